import { randomUUID } from "node:crypto";
import { sendEvent, sendJson } from "./messages-api.ts";
import type { Api, Reply } from "./model-api.ts";

interface Tool {
  name?: string;
  type: string;
  /** A namespace holds tools of its own. */
  tools?: Tool[];
}

interface Body {
  model: string;
  tools?: Tool[];
  text?: { format?: { schema?: { properties?: object } } };
  input: { type: string; tools?: Tool[]; output?: unknown }[];
}

/** OpenAI's Responses API, as far as Codex uses it. */
export const responsesApi: Api = {
  path: "/v1/responses",

  read(body) {
    const { model, tools = [], text, input }: Body = JSON.parse(body);
    const fields = text?.format?.schema?.properties;
    return {
      role: !fields ? "probe" : "verdict" in fields ? "reviewer" : "implementer",
      model,
      tools: [...tools, ...input.flatMap((item) => item.tools ?? [])]
        .flatMap((tool) => tool.tools ?? tool)
        .map(({ name, type }) => name ?? type),
      toolResults: input
        .filter(({ type }) => type?.endsWith("_call_output"))
        .map(({ output }) => JSON.stringify(output)),
    };
  },

  write(response, reply) {
    if (reply.kind === "error") return sendJson(response, reply.status, { error: { message: reply.message } });
    if (reply.kind === "limit") {
      const resets_at = reply.usage?.resetsAt && Math.ceil(reply.usage.resetsAt / 1000);
      return sendJson(response, 429, { error: { type: "usage_limit_reached", plan_type: "plus", resets_at } });
    }
    if (reply.kind === "stall" && reply.at === "headers") return;
    if (reply.usage) {
      response.setHeader("x-codex-primary-used-percent", 100);
      response.setHeader("x-codex-primary-reset-at", Math.ceil((reply.usage.resetsAt ?? 0) / 1000));
      response.setHeader("x-codex-credits-has-credits", `${reply.usage.state === "overage"}`);
      response.setHeader("x-codex-credits-unlimited", "false");
    }
    const id = `resp_${randomUUID()}`;
    sendEvent(response, "response.created", { response: { id } });
    if (reply.kind === "stall") return;

    const usage = { input_tokens: 100, output_tokens: 10, total_tokens: 110 };
    sendEvent(response, "response.output_item.done", { output_index: 0, item: itemFor(reply) });
    sendEvent(response, "response.completed", { response: { id, usage } });
    response.end();
  },
};

/** Codex's models call every tool from JavaScript, through the one tool `exec`. */
function itemFor(reply: Reply & { kind: "text" | "result" | "tool" }): object {
  if (reply.kind === "tool") {
    const argument = "patch" in reply.input ? reply.input.patch : reply.input;
    const input = `// @exec: {"yield_time_ms": 60000}\ntext(await tools.${reply.name}(${JSON.stringify(argument)}))`;
    return { type: "custom_tool_call", call_id: `call_${randomUUID()}`, namespace: "functions", name: "exec", input };
  }
  const text = reply.kind === "text" ? reply.text : JSON.stringify(reply.result);
  return { type: "message", id: `msg_${randomUUID()}`, role: "assistant", content: [{ type: "output_text", text }] };
}
