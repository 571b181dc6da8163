import {
  create,
  toJsonString,
  type DescMessage,
  type DescMethodUnary,
  type MessageInitShape,
  type MessageShape,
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

// After these, a write may or may not have been made.
const OUTCOME_UNKNOWN = [Code.Unavailable, Code.DeadlineExceeded, Code.Unknown, Code.Canceled];
// Later than this, the same write is more likely meant anew than tried again.
const RETRY_WINDOW_MS = 5 * 60_000;

/** The latest write, while its outcome is unknown. Sending it again reuses its id. */
let unanswered: { write: string; id: string; time: number } | undefined;

export function newRequestId(): string {
  // crypto.randomUUID is missing on plain HTTP.
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (n) => n.toString(36)).join("-");
}

/** Gives a write a `request_id` if it has none, so that trying again cannot make it twice. */
export async function call<I extends DescMessage, O extends DescMessage>(
  method: DescMethodUnary<I, O>,
  input: MessageInitShape<I>,
  signal?: AbortSignal,
): Promise<MessageShape<O>> {
  const send = async (request: MessageInitShape<I>) =>
    (await transport.unary(method, signal, undefined, MARK, request)).message;
  const request = create(method.input, input);
  const needsId = "requestId" in request && "validateOnly" in request;
  if (!needsId || request.requestId || request.validateOnly) return send(input);

  const write = method.input.typeName + toJsonString(method.input, request, { registry });
  if (unanswered?.write !== write || Date.now() - unanswered.time > RETRY_WINDOW_MS)
    unanswered = { write, id: newRequestId(), time: Date.now() };
  try {
    const reply = await send({ ...input, requestId: unanswered.id });
    unanswered = undefined;
    return reply;
  } catch (error) {
    if (!OUTCOME_UNKNOWN.some((code) => hasCode(error, code))) unanswered = undefined;
    throw error;
  }
}

function infoOf(error: unknown): { reason?: string; metadata?: { resource?: string } } {
  const detail = error instanceof ConnectError ? error.details[0] : undefined;
  const debug = detail && "debug" in detail ? detail.debug : undefined;
  return debug && typeof debug === "object" && !Array.isArray(debug) ? debug : {};
}

/** The reason that the server gave for an error, such as `STALE_ETAG`. */
export function reasonOf(error: unknown): string {
  return infoOf(error).reason ?? "";
}

/** The resource that an error names: for `REQUEST_OPENED`, the change request. */
export function resourceOf(error: unknown): string {
  return infoOf(error).metadata?.resource ?? "";
}

export function hasCode(error: unknown, code: Code): boolean {
  return error instanceof ConnectError && error.code === code;
}

export function changeSession(verb: "sign-in" | "sign-out", body: object = {}): Promise<Response> {
  return fetch(`/console/${verb}`, { method: "POST", headers: MARK, body: JSON.stringify(body) });
}
