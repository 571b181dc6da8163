import { create, type Message } from "@bufbuild/protobuf";
import { anyUnpack, timestampFromDate } from "@bufbuild/protobuf/wkt";
import { Checkbox, Group, Stack, TextInput } from "@mantine/core";
import { useState, type ReactNode } from "react";
import { useNavigate } from "react-router-dom";

import { methodTaking, registry, type GuardedCall } from "../api/actions";
import { call, reasonOf } from "../api/client";
import { useEnvironment } from "../api/environments";
import { idOf, partsOf, pathOf, upTo } from "../api/names";
import { Permission } from "../gen/serin/v1/authorization_pb";
import {
  ActionSchema,
  ChangeRequestService,
  type Action,
  type ChangeRequest,
} from "../gen/serin/v1/requests_pb";
import { t } from "../i18n";
import { useRefusal } from "./action";
import { announce, Form, type Fields } from "./form";
import { FreezeNotice } from "./freeze-notice";
import { Notice } from "./tag";

function openRequest(on: string, action: Action, fields: Fields): Promise<ChangeRequest> {
  if (!fields.has("reason"))
    throw new Error(t("This goes through a change request, which needs a reason."));
  return call(ChangeRequestService.method.createChangeRequest, {
    parent: upTo(on, "apps"),
    action,
    reason: fields.text("reason"),
    emergency: fields.has("emergency"),
    scheduleTime: fields.has("at") ? timestampFromDate(new Date(fields.text("at"))) : undefined,
    revertAfter: fields.has("revert")
      ? { seconds: BigInt(fields.number("revert") * 60) }
      : undefined,
  });
}

/** Null if it needs approval. */
async function tryDirectly({ call: { value } }: Action): Promise<Message | null> {
  try {
    return value ? await call(methodTaking(value.$typeName), value) : null;
  } catch (error) {
    if (reasonOf(error) === "APPROVAL_REQUIRED") return null;
    throw error;
  }
}

interface Props {
  submit: string;
  /** What to say once it has been made. */
  done: string;
  on: string;
  action: (fields: Fields) => GuardedCall | Promise<GuardedCall>;
  /** Whether it is sure to need the environment's approvals. Otherwise the server is asked. */
  advances?: boolean;
  revertible?: boolean;
  danger?: boolean;
  onDone?: (reply: Message) => void;
  onError?: (error: unknown) => void;
  children: ReactNode;
}

/** A form for a change to what clients get, which becomes a change request where it has to. */
export function ChangeForm({
  submit,
  done,
  on,
  action,
  advances,
  revertible,
  danger,
  onDone,
  onError,
  children,
}: Props) {
  const navigate = useNavigate();
  const environment = useEnvironment(partsOf(on).envs);
  const mayHurry = !useRefusal(Permission.EMERGENCY, on);
  const [isEmergency, setIsEmergency] = useState(false);
  const approvals = advances && !isEmergency ? (environment?.requiredApprovals ?? 0) : 0;

  async function send(fields: Fields) {
    const wanted = create(ActionSchema, { call: await action(fields) });
    const hasTerms = ["emergency", "at", "revert"].some((name) => fields.has(name));
    let reply = approvals > 0 || hasTerms ? null : await tryDirectly(wanted);
    if (!reply) {
      const request = await openRequest(on, wanted, fields);
      reply = (request.reply && anyUnpack(request.reply, registry)) ?? null;
      if (!reply) {
        announce(
          t("Opened request {number}. Nothing has changed yet.", { number: idOf(request.name) }),
        );
        navigate(pathOf(request.name));
        return;
      }
    }
    announce(done, "warnings" in reply ? (reply.warnings as string[]) : []);
    onDone?.(reply);
  }

  return (
    <Form
      submit={approvals > 0 ? t("Request approval") : submit}
      danger={danger}
      forceable
      onSubmit={(fields) =>
        send(fields).catch((error: unknown) => {
          onError?.(error);
          throw error;
        })
      }
    >
      {approvals > 0 && (
        <Notice tone="pending">{t("Approvals needed: {count}.", { count: approvals })}</Notice>
      )}
      {advances && <FreezeNotice env={partsOf(on).envs} />}
      {children}
      <TextInput
        name="reason"
        label={t("Reason")}
        required={approvals > 0 || isEmergency}
        autoComplete="off"
      />
      <details>
        <summary>{t("Schedule, or emergency")}</summary>
        <Stack mt="xs" gap="xs">
          <Group grow>
            <TextInput
              name="at"
              type="datetime-local"
              label={t("Apply at (your local time)")}
              disabled={isEmergency}
            />
            {revertible && (
              <TextInput name="revert" type="number" min={1} label={t("Revert after (minutes)")} />
            )}
          </Group>
          <Checkbox
            name="emergency"
            label={t("Emergency: skip approvals and freezes")}
            description={
              mayHurry
                ? t("It stands out in the audit trail.")
                : t("This needs the responder role.")
            }
            disabled={!mayHurry}
            onChange={(event) => setIsEmergency(event.target.checked)}
          />
        </Stack>
      </details>
    </Form>
  );
}
