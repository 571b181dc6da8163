import { Group, ScrollArea, Stack, Text, TextInput } from "@mantine/core";
import { useNavigate, useParams } from "react-router-dom";

import { call } from "../../api/client";
import { idOf, pathOf } from "../../api/names";
import { LIVE, useList, useRpc } from "../../api/queries";
import { Permission } from "../../gen/serin/v1/authorization_pb";
import {
  JudgeRolloutRequest_Decision as Decision,
  Rollout_LastWatch as LastWatch,
  Rollout_Status as Status,
  RolloutService,
  type Rollout,
  type Rollout_Stage,
} from "../../gen/serin/v1/rollouts_pb";
import { t } from "../../i18n";
import { Action } from "../../ui/action";
import { ChangeForm } from "../../ui/change-form";
import { DataTable } from "../../ui/data-table";
import { Form } from "../../ui/form";
import { Facts, Page, ResourceLink, Section, timeText } from "../../ui/page";
import { Loaded } from "../../ui/states";
import { Notice, StateTag, Warnings } from "../../ui/tag";
import { usePlace } from "../app/place";
import { PinnedGates } from "./gates";
import { StageGraph } from "./stage-graph";
import { ROLLOUT_STATUS } from "./status";
import { VerdictPanel } from "./verdict";

const { method } = RolloutService;

interface SteerProps {
  rollout: Rollout;
  label: string;
  consequence: string;
  look?: "primary" | "danger";
  send: (comment: string) => Promise<unknown>;
}

function Steer({ rollout, label, consequence, look, send }: SteerProps) {
  return (
    <Action
      label={label}
      look={look}
      needs={Permission.RELEASE}
      on={rollout.target}
      dialog={
        <Form
          submit={label}
          danger={look === "danger"}
          onSubmit={(fields) => send(fields.text("comment"))}
        >
          <Text size="sm">{consequence}</Text>
          <TextInput name="comment" label={t("Comment")} data-autofocus />
        </Form>
      }
    />
  );
}

function RetryForm({ rollout: { name, target } }: { rollout: Rollout }) {
  const navigate = useNavigate();
  return (
    <ChangeForm
      submit={t("Retry")}
      done={t("The rollout has started.")}
      on={target}
      advances
      action={() => ({ case: "retryRollout", value: { name } })}
      onDone={(next) => navigate(pathOf((next as Rollout).name))}
    >
      <Text size="sm">{t("Runs the same pipeline on the branch's current release.")}</Text>
    </ChangeForm>
  );
}

function Controls({ rollout }: { rollout: Rollout }) {
  const { name, status, target } = rollout;
  if ((status === Status.TERMINAL || status === Status.CANCELED) && !rollout.ownsBranch) {
    return (
      <Action
        label={t("Retry")}
        needs={Permission.RELEASE}
        on={target}
        dialog={<RetryForm rollout={rollout} />}
      />
    );
  }
  if (status !== Status.RUNNING && status !== Status.PAUSED) return null;
  return (
    <>
      {status === Status.RUNNING ? (
        <Steer
          rollout={rollout}
          label={t("Pause")}
          consequence={t("Clients keep what they have. If it harms them, it is still rolled back.")}
          send={(comment) => call(method.pauseRollout, { name, comment })}
        />
      ) : (
        <Steer
          rollout={rollout}
          label={t("Resume")}
          consequence={t("It goes on from where it was.")}
          send={(comment) => call(method.resumeRollout, { name, comment })}
        />
      )}
      <Steer
        rollout={rollout}
        label={t("Abort")}
        look="danger"
        consequence={t("Everything that it has done is rolled back.")}
        send={(comment) => call(method.abortRollout, { name, comment })}
      />
    </>
  );
}

function Judgment({ rollout, stage }: { rollout: Rollout; stage: Rollout_Stage }) {
  const judge = (decision: Decision) => (comment: string) =>
    call(method.judgeRollout, { name: rollout.name, stage: stage.refId, decision, comment });
  return (
    <Notice tone="pending">
      <Group justify="space-between">
        <span>
          <b>{stage.displayName}</b>: {stage.message}
        </span>
        <Group gap="xs">
          <Steer
            rollout={rollout}
            label={t("Reject")}
            consequence={t("The stage fails.")}
            send={judge(Decision.REJECT)}
          />
          <Steer
            rollout={rollout}
            label={t("Approve")}
            look="primary"
            consequence={t("It goes on from where it was.")}
            send={judge(Decision.APPROVE)}
          />
        </Group>
      </Group>
    </Notice>
  );
}

function Events({ rollout }: { rollout: Rollout }) {
  // Once more after it has ended, for its last events.
  const isOver = !!rollout.endTime && rollout.lastWatch !== LastWatch.RUNNING;
  const input = { parent: rollout.name, pageSize: isOver ? 1 : 0 };
  const events = useList(method.listRolloutEvents, input, (page) => page.events, {
    poll: !isOver && 2 * LIVE,
  });
  const stageName = (id: string) => rollout.stages.find(({ refId }) => refId === id)?.displayName;
  return (
    <Section title={t("Events")}>
      <Loaded query={events}>
        {(rows) => (
          <DataTable
            label={t("Events")}
            rows={rows.toReversed()}
            keyOf={({ number }) => number}
            columns={[
              [t("Time"), ({ time }) => timeText(time)],
              [t("Stage"), ({ stage }) => stageName(stage)],
              [t("What happened"), ({ message }) => message],
              [t("By"), ({ actor }) => idOf(actor)],
            ]}
            empty={null}
          />
        )}
      </Loaded>
    </Section>
  );
}

function Course({ rollout }: { rollout: Rollout }) {
  const { target, stages, message, status } = rollout;
  return (
    <>
      <Facts
        facts={[
          [t("Target"), <ResourceLink name={target} />],
          [
            t("Pipeline"),
            rollout.pipeline && `${idOf(rollout.pipeline)} #${rollout.pipelineVersion}`,
          ],
          [t("Strategy"), idOf(rollout.strategy)],
          [t("Started"), `${timeText(rollout.startTime)} · ${idOf(rollout.starter)}`],
          [t("Ended"), timeText(rollout.endTime)],
        ]}
      />
      {message && <Notice tone={status === Status.SUCCEEDED ? "pending" : "bad"}>{message}</Notice>}
      <Warnings texts={rollout.warnings} />
      {stages
        .filter((stage) => stage.awaitsJudgment)
        .map((stage) => (
          <Judgment key={stage.refId} rollout={rollout} stage={stage} />
        ))}
      <Section title={t("Stages")}>
        <Group align="start" gap="xl">
          <ScrollArea maw="100%" viewportProps={{ tabIndex: 0, style: { padding: 3 } }}>
            <StageGraph stages={stages} />
          </ScrollArea>
          <Stack flex={1} miw="min(520px, 100%)">
            {rollout.watch && (
              <VerdictPanel
                title={rollout.lastWatch ? t("After the promotion") : t("Between gates")}
                verdict={rollout.watch}
              />
            )}
            {stages
              .toReversed()
              .map(
                ({ refId, displayName, verdict }) =>
                  verdict && <VerdictPanel key={refId} title={displayName} verdict={verdict} />,
              )}
          </Stack>
        </Group>
      </Section>
      <PinnedGates gates={rollout.gates} />
      <Events rollout={rollout} />
    </>
  );
}

export function RolloutPage() {
  const { number = "" } = useParams();
  const rollout = useRpc(
    method.getRollout,
    { name: `${usePlace().place}/rollouts/${number}` },
    { poll: LIVE },
  );
  const { data } = rollout;
  return (
    <Page
      title={t("Rollout {number}", { number })}
      tags={data && <StateTag value={data.status} looks={ROLLOUT_STATUS} />}
      actions={data && <Controls rollout={data} />}
    >
      <Loaded query={rollout}>{(shown) => <Course rollout={shown} />}</Loaded>
    </Page>
  );
}
