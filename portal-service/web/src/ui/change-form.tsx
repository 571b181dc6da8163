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
import { NumberField } from "./number-field";
import { Notice } from "./tag";

function openRequest(on: string, action: Action, fields: Fields): Promise<ChangeRequest> {
  if (partsOf(on).apps === "*")
    throw new Error(
      t(
        "A change request belongs to an app, and this service has none. Give it one with: serin service update --app",
      ),
    );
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

/** The call's reply, or else the request in which it waits. */
type Outcome = { reply: Message; warnings: string[] } | { waiting: ChangeRequest };

/** Makes a change on the terms in `fields`, through a change request if it has to. */
export async function makeChange(
  on: string,
  wanted: GuardedCall,
  fields: Fields,
  needsApproval = false,
): Promise<Outcome> {
  const action = create(ActionSchema, { call: wanted });
  const hasTerms = ["emergency", "at", "revert"].some((name) => fields.has(name));
  let reply = needsApproval || hasTerms ? null : await tryDirectly(action);
  if (!reply) {
    const request = await openRequest(on, action, fields);
    reply = (request.reply && anyUnpack(request.reply, registry)) ?? null;
    if (!reply) return { waiting: request };
  }
  return { reply, warnings: "warnings" in reply ? (reply.warnings as string[]) : [] };
}

/** Returns how to go to a request that has just been opened. */
export function useShowRequest(): (request: ChangeRequest) => void {
  const navigate = useNavigate();
  return ({ name }) => {
    announce(t("Opened request {number}. Nothing has changed yet.", { number: idOf(name) }));
    navigate(pathOf(name));
  };
}

interface TermsProps {
  on: string;
  needsApproval?: boolean;
  revertible?: boolean;
  onEmergency?: (isEmergency: boolean) => void;
}

/** The inputs that `makeChange` reads. */
export function ChangeTerms({ on, needsApproval, revertible, onEmergency }: TermsProps) {
  const isGuarded = !!useEnvironment(partsOf(on).envs)?.requiredApprovals;
  const mayHurry = !useRefusal(Permission.EMERGENCY, on);
  const [isEmergency, setIsEmergency] = useState(false);
  const isRequired = !!needsApproval || isEmergency;
  return (
    <>
      <TextInput
        name="reason"
        label={t("Reason")}
        description={
          isGuarded &&
          !isRequired &&
          t("If this needs approval, a request is opened with this reason.")
        }
        required={isRequired}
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
              <NumberField name="revert" min={1} whole label={t("Revert after (minutes)")} />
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
            onChange={({ target: { checked } }) => {
              setIsEmergency(checked);
              onEmergency?.(checked);
            }}
          />
        </Stack>
      </details>
    </>
  );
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
  /** Whether `action` passes on the field `force`. */
  forceable?: boolean;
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
  forceable,
  onDone,
  onError,
  children,
}: Props) {
  const showRequest = useShowRequest();
  const environment = useEnvironment(partsOf(on).envs);
  const [isEmergency, setIsEmergency] = useState(false);
  const approvals = advances && !isEmergency ? (environment?.requiredApprovals ?? 0) : 0;

  async function send(fields: Fields) {
    const outcome = await makeChange(on, await action(fields), fields, approvals > 0);
    if ("waiting" in outcome) return showRequest(outcome.waiting);
    announce(done, outcome.warnings);
    onDone?.(outcome.reply);
  }

  return (
    <Form
      submit={approvals > 0 ? t("Request approval") : submit}
      danger={danger}
      forceable={forceable}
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
      <ChangeTerms
        on={on}
        needsApproval={approvals > 0}
        revertible={revertible}
        onEmergency={setIsEmergency}
      />
    </Form>
  );
}
