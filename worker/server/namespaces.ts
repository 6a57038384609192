// The two gRPC calls that a start needs, made by hand: Temporal's client would triple the keeper's memory, and the
// server's own "ready" banner comes most of a second after it can serve.
import { connect } from "node:http2";

export function hasNamespace(address: string, name: string): Promise<boolean> {
  return succeeds(address, "DescribeNamespace", nested(1, Buffer.from(name)));
}

export function setRetention(address: string, name: string, days: number): Promise<boolean> {
  const duration = Buffer.from([1 << 3, ...varint(days * 86_400)]);
  // UpdateNamespaceRequest { 1: namespace, 3: config { 1: workflow_execution_retention_ttl { 1: seconds } } }
  const request = Buffer.concat([nested(1, Buffer.from(name)), nested(3, nested(1, duration))]);
  return succeeds(address, "UpdateNamespace", request);
}

function succeeds(address: string, method: string, message: Buffer): Promise<boolean> {
  const session = connect(`http://${address}`);
  const prefix = Buffer.alloc(5);
  prefix.writeUInt32BE(message.length, 1);
  return new Promise<boolean>((resolve) => {
    session.on("error", () => resolve(false));
    const path = `/temporal.api.workflowservice.v1.WorkflowService/${method}`;
    const headers = { ":method": "POST", ":path": path, "content-type": "application/grpc", te: "trailers" };
    session
      .request(headers, { signal: AbortSignal.timeout(5000) })
      .on("trailers", (trailers) => resolve(trailers["grpc-status"] === "0"))
      .on("error", () => resolve(false))
      .on("close", () => resolve(false))
      .resume()
      .end(Buffer.concat([prefix, message]));
  }).finally(() => session.destroy());
}

function nested(field: number, bytes: Buffer): Buffer {
  return Buffer.from([(field << 3) | 2, ...varint(bytes.length), ...bytes]);
}

function varint(value: number): number[] {
  return value < 128 ? [value] : [(value & 127) | 128, ...varint(value >>> 7)];
}
