import { createRegistry, type DescMethodUnary, type MessageInitShape } from "@bufbuild/protobuf";

import { file_serin_v1_requests, type ActionSchema } from "../gen/serin/v1/requests_pb";

/** A call that a change request can carry. */
export type GuardedCall = NonNullable<MessageInitShape<typeof ActionSchema>["call"]>;

const files = file_serin_v1_requests.dependencies;
const methods = files.flatMap((file) => file.services).flatMap((service) => service.methods);

/** For reading an action's own reply, which a change request holds as an Any. */
export const registry = createRegistry(...files, ...methods.map((method) => method.output));

export function methodTaking(typeName: string): DescMethodUnary {
  const method = methods.find((candidate) => candidate.input.typeName === typeName);
  if (!method) throw new Error(`no method takes ${typeName}`);
  return method as DescMethodUnary;
}
