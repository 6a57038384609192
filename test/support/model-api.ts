import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { messagesApi } from "./messages-api.ts";
import { responsesApi } from "./responses-api.ts";

/** A request for a model's answer, whatever API carried it. */
export interface ModelRequest {
  role: "implementer" | "reviewer" | "probe";
  model: string;
  bytes: number;
  tools: string[];
  /** The key or token that it was sent with. */
  credential: string | undefined;
  /** What each tool call of the conversation so far gave back. Its length says which step is next. */
  toolResults: string[];
  /** The whole body, for asking what the model was told. */
  text: string;
}

export type Reply = (
  | { kind: "text"; text: string }
  | { kind: "tool"; name: string; input: object }
  | { kind: "result"; result: object }
  | { kind: "limit" }
  | { kind: "error"; status: number; message: string }
  | { kind: "stall"; at: "headers" | "body" }
) & {
  /** What a subscription's headers say of its usage. */
  usage?: { state: "rejected" | "overage"; resetsAt: number | undefined };
};

/** One vendor's wire format. */
export interface Api {
  path: string;
  read(body: string): Omit<ModelRequest, "bytes" | "credential" | "text">;
  write(response: ServerResponse, reply: Reply, body: string): void;
}

export interface ModelApi {
  url: string;
  requests: ModelRequest[];
  /** The hosts that were asked for through it as a proxy, and refused. */
  refused: string[];
  close(): Promise<void>;
}

export const say = (text: string): Reply => ({ kind: "text", text });
export const callTool = (name: string, input: object): Reply => ({ kind: "tool", name, input });
export const giveResult = (result: object): Reply => ({ kind: "result", result });
export const apiError = (status: number, message = "Something went wrong"): Reply => ({
  kind: "error",
  status,
  message,
});
export const stall = (at: "headers" | "body"): Reply => ({ kind: "stall", at });
/** `resetsAt` is in milliseconds, and is sent in whole seconds. */
export const usageLimit = (resetsAt?: number): Reply => ({ kind: "limit", usage: { state: "rejected", resetsAt } });
export const onOverage = (reply: Reply, resetsAt?: number): Reply => ({
  ...reply,
  usage: { state: "overage", resetsAt },
});

const APIS: Api[] = [messagesApi, responsesApi];

/** A stand-in for the model API on a loopback port. */
export async function startModelApi(answer: (request: ModelRequest) => Reply | Promise<Reply>): Promise<ModelApi> {
  const requests: ModelRequest[] = [];
  const refused: string[] = [];

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const api = APIS.find(({ path }) => incoming.method === "POST" && incoming.url?.split("?")[0] === path);
    if (!api) return void response.writeHead(404).end();
    const body = await text(incoming);
    const credential =
      incoming.headers["x-api-key"]?.toString() ?? incoming.headers.authorization?.replace("Bearer ", "");
    const request = { ...api.read(body), bytes: Buffer.byteLength(body), credential, text: body };
    requests.push(request);
    api.write(response, await answer(request), body);
  }

  const server = createServer((incoming, response) => {
    serve(incoming, response).catch((error) => {
      response.destroy();
      // A CLI that is ended mid-request is no fault of the test's.
      if (incoming.complete) throw error;
    });
  });
  server.on("connect", (incoming, socket) => {
    refused.push(incoming.url ?? "");
    socket.on("error", () => socket.destroy()).end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  // This answer sends Codex from WebSocket to plain HTTP at once.
  server.on("upgrade", (_incoming, socket) => {
    socket.on("error", () => socket.destroy()).end("HTTP/1.1 426 Upgrade Required\r\n\r\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    refused,
    async close() {
      server.close().closeAllConnections();
      await once(server, "close");
    },
  };
}
