import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import type { Api, Reply } from "./model-api.ts";

interface Body {
  model: string;
  stream?: boolean;
  tools?: { name: string; input_schema?: { properties?: object } }[];
  messages: { content: string | { type: string; content?: unknown }[] }[];
}

const RESULT_TOOL = "StructuredOutput";
const ERROR_TYPES: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

/** Anthropic's Messages API, as far as Claude Code uses it. */
export const messagesApi: Api = {
  path: "/v1/messages",

  read(text) {
    const { model, tools = [], messages }: Body = JSON.parse(text);
    const fields = tools.find(({ name }) => name === RESULT_TOOL)?.input_schema?.properties;
    return {
      role: !fields ? "probe" : "verdict" in fields ? "reviewer" : "implementer",
      model,
      tools: tools.map(({ name }) => name),
      toolResults: messages
        .flatMap(({ content }) => (typeof content === "string" ? [] : content))
        .filter(({ type }) => type === "tool_result")
        .map(({ content }) => (typeof content === "string" ? content : JSON.stringify(content))),
    };
  },

  write(response, reply, text) {
    const { model, stream }: Body = JSON.parse(text);
    for (const [name, value] of Object.entries(usageHeaders(reply.usage))) {
      response.setHeader(`anthropic-ratelimit-unified-${name}`, value);
    }
    if (reply.kind === "limit") return sendError(response, 429, "The account's usage limit is reached");
    if (reply.kind === "error") return sendError(response, reply.status, reply.message);

    const usage = { input_tokens: 100, output_tokens: 10 };
    const message = { id: `msg_${randomUUID()}`, type: "message", role: "assistant", model, content: [], usage };
    if (reply.kind === "stall") {
      if (stream && reply.at === "body") sendEvent(response, "message_start", { message });
      return;
    }

    const call = reply.kind === "result" ? { name: RESULT_TOOL, input: reply.result } : reply;
    const block =
      "text" in call
        ? { type: "text", text: call.text }
        : { type: "tool_use", id: `toolu_${randomUUID()}`, name: call.name, input: call.input };
    const stop_reason = "text" in call ? "end_turn" : "tool_use";
    if (!stream) return sendJson(response, 200, { ...message, content: [block], stop_reason });

    const [opening, delta] =
      "text" in call
        ? [{ text: "" }, { type: "text_delta", text: call.text }]
        : [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(call.input) }];
    sendEvent(response, "message_start", { message });
    sendEvent(response, "content_block_start", { index: 0, content_block: { ...block, ...opening } });
    sendEvent(response, "content_block_delta", { index: 0, delta });
    sendEvent(response, "content_block_stop", { index: 0 });
    sendEvent(response, "message_delta", { delta: { stop_reason }, usage });
    sendEvent(response, "message_stop", {});
    response.end();
  },
};

function usageHeaders(usage: Reply["usage"]): Record<string, string> {
  if (!usage) return {};
  return {
    status: "rejected",
    "representative-claim": "five_hour",
    ...(usage.resetsAt && { reset: String(Math.ceil(usage.resetsAt / 1000)) }),
    ...(usage.state === "overage" && { "overage-status": "allowed" }),
  };
}

function sendError(response: ServerResponse, status: number, message: string): void {
  sendJson(response, status, { type: "error", error: { type: ERROR_TYPES[status] ?? "api_error", message } });
}

export function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

export function sendEvent(response: ServerResponse, type: string, fields: object): void {
  if (!response.headersSent) response.writeHead(200, { "content-type": "text/event-stream" });
  response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
}
