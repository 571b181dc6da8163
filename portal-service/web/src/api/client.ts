import type {
  DescMessage,
  DescMethodUnary,
  MessageInitShape,
  MessageShape,
} from "@bufbuild/protobuf";
import { Code, ConnectError } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";

import { registry } from "./actions";

// The portal takes the session's cookie only with this header, which no other site can send.
const MARK = { "X-Serin-Console": "1" };
const transport = createConnectTransport({
  baseUrl: "/",
  jsonOptions: { registry },
  defaultTimeoutMs: 60_000,
});

export async function call<I extends DescMessage, O extends DescMessage>(
  method: DescMethodUnary<I, O>,
  input: MessageInitShape<I>,
  signal?: AbortSignal,
): Promise<MessageShape<O>> {
  return (await transport.unary(method, signal, undefined, MARK, input)).message;
}

/** The reason that the server gave for an error, such as `STALE_ETAG`. */
export function reasonOf(error: unknown): string {
  const detail = error instanceof ConnectError ? error.details[0] : undefined;
  const debug = detail && "debug" in detail ? detail.debug : undefined;
  const reason = debug && typeof debug === "object" && "reason" in debug ? debug.reason : "";
  return typeof reason === "string" ? reason : "";
}

export function hasCode(error: unknown, code: Code): boolean {
  return error instanceof ConnectError && error.code === code;
}

/** Turns "not found" into null. */
export async function ifFound<T>(answer: Promise<T>): Promise<T | null> {
  try {
    return await answer;
  } catch (error) {
    if (hasCode(error, Code.NotFound)) return null;
    throw error;
  }
}

export function changeSession(verb: "sign-in" | "sign-out", body: object = {}): Promise<Response> {
  return fetch(`/console/${verb}`, { method: "POST", headers: MARK, body: JSON.stringify(body) });
}
