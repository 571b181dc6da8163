import { create, isMessage, type Message } from "@bufbuild/protobuf";
import { anyUnpack, timestampFromDate } from "@bufbuild/protobuf/wkt";
import { Checkbox, Group, Stack, TextInput } from "@mantine/core";
import { useState, type ReactNode } from "react";
import { useNavigate } from "react-router-dom";

import { methodTaking, registry, type GuardedCall } from "../api/actions";
import { call, reasonOf, resourceOf } from "../api/client";
import { useEnvironment } from "../api/environments";
import { idOf, partsOf, pathOf } from "../api/names";
import { Permission } from "../gen/serin/v1/authorization_pb";
import {
  ChangeOptions_IfBlocked as IfBlocked,
  ChangeOptionsSchema,
} from "../gen/serin/v1/changes_pb";
import { ReleaseOutcomeSchema } from "../gen/serin/v1/releases_pb";
import { ActionSchema, ChangeRequestService, type Action } from "../gen/serin/v1/requests_pb";
import { t } from "../i18n";
import { useRefusal } from "./action";
import { announce, Form, type Fields } from "./form";
import { FreezeNotice } from "./freeze-notice";
import { NumberField } from "./number-field";
import { Notice } from "./tag";

/** The call's reply, or else the name of the request in which it waits. */
type Outcome = { reply: Message; warnings: string[] } | { waiting: string };

function made(reply: Message): Outcome {
  return { reply, warnings: "warnings" in reply ? (reply.warnings as string[]) : [] };
}

const needsReason = () => new Error(t("This goes through a change request, which needs a reason."));

async function requestOnTerms(action: Action, fields: Fields): Promise<Outcome> {
  if (!fields.has("reason")) throw needsReason();
  const { name, reply } = await call(ChangeRequestService.method.createChangeRequest, {
    parent: "apps/*",
    action,
    reason: fields.text("reason"),
    emergency: fields.has("emergency"),
    scheduleTime: fields.has("at") ? timestampFromDate(new Date(fields.text("at"))) : undefined,
    revertAfter: fields.has("revert")
      ? { seconds: BigInt(fields.number("revert") * 60) }
      : undefined,
  });
  const unpacked = reply && anyUnpack(reply, registry);
  return unpacked ? made(unpacked) : { waiting: name };
}

/** Makes a change on the terms in `fields`. The server opens a change request if it has to. */
export async function makeChange(wanted: GuardedCall, fields: Fields): Promise<Outcome> {
  const action = create(ActionSchema, { call: wanted });
  const { value } = action.call;
  if (!value || ["emergency", "at", "revert"].some((name) => fields.has(name)))
    return requestOnTerms(action, fields);
  value.changeOptions = create(ChangeOptionsSchema, {
    reason: fields.text("reason"),
    ifBlocked: IfBlocked.OPEN_REQUEST,
  });
  try {
    return made(await call(methodTaking(value.$typeName), value));
  } catch (error) {
    if (reasonOf(error) === "REQUEST_OPENED") return { waiting: resourceOf(error) };
    throw reasonOf(error) === "APPROVAL_REQUIRED" ? needsReason() : error;
  }
}

/** Returns how to go to a request that has just been opened. */
export function useShowRequest(): (name: string) => void {
  const navigate = useNavigate();
  return (name) => {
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
  const navigate = useNavigate();
  const approvals = advances && !isEmergency ? (environment?.requiredApprovals ?? 0) : 0;

  async function send(fields: Fields) {
    const outcome = await makeChange(await action(fields), fields);
    if ("waiting" in outcome) return showRequest(outcome.waiting);
    const { reply, warnings } = outcome;
    if (isMessage(reply, ReleaseOutcomeSchema) && reply.rollout) {
      announce(t("The rollout has started."), warnings);
      return navigate(pathOf(reply.rollout));
    }
    announce(done, warnings);
    onDone?.(reply);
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
