import { Group, Stack, Text, Title } from "@mantine/core";

import {
  Verdict_Outcome as Outcome,
  Verdict_Suspect_Trouble as Trouble,
  type Verdict,
} from "../../gen/serin/v1/gates_pb";
import { t } from "../../i18n";
import { Bar } from "../../ui/bar";
import { DataTable } from "../../ui/data-table";
import { timeText } from "../../ui/page";
import { StateTag, type Looks } from "../../ui/tag";
import { boundsText } from "./gates";

const OUTCOMES: Looks<Outcome> = {
  [Outcome.HEALTHY]: ["Healthy", "good"],
  [Outcome.INCONCLUSIVE]: ["Inconclusive", "pending"],
  [Outcome.FAILED]: ["Failed", "bad"],
  [Outcome.PASSED]: ["Passed", "good"],
};

const TROUBLES: Looks<Trouble> = {
  [Trouble.REJECTED]: ["Rejected", "bad"],
  [Trouble.VANISHED]: ["Vanished", "bad"],
  [Trouble.RESTARTING]: ["Restarting", "bad"],
  [Trouble.PENDING]: ["On its way", "pending"],
  [Trouble.STRANDED]: ["Lost its replica", "pending"],
  [Trouble.ERRORS]: ["More errors", "bad"],
  [Trouble.SLOW]: ["Slower", "bad"],
  [Trouble.SILENT]: ["Stopped serving", "bad"],
  [Trouble.NEEDS_RESTART]: ["Needs a restart", "pending"],
};

/** A health gate's numbers. */
export function VerdictPanel({ title, verdict }: { title: string; verdict: Verdict }) {
  const [baked, bake] = [Number(verdict.baked?.seconds ?? 0), Number(verdict.bake?.seconds ?? 0)];
  const baking = t("Healthy for {baked} of {bake} seconds", { baked: Math.min(baked, bake), bake });
  return (
    <Stack className="panel" gap="xs">
      <Group justify="space-between">
        <Title order={3}>{title}</Title>
        <Group gap="xs">
          {!verdict.live && verdict.time && (
            <Text size="xs" c="dimmed">
              {t("As of {time}", { time: timeText(verdict.time) })}
            </Text>
          )}
          <StateTag value={verdict.outcome} looks={OUTCOMES} />
        </Group>
      </Group>
      <Text size="sm">{verdict.message}</Text>
      {verdict.bake && verdict.outcome !== Outcome.FAILED && (
        <>
          <Text size="xs" c="dimmed">
            {baking}
          </Text>
          <Bar label={baking} total={Math.max(bake, baked)} parts={[[baked, "good"]]} />
        </>
      )}
      <DataTable
        label={`${title}: ${t("Clients")}`}
        rows={[
          { side: t("On the branch"), ...verdict.onBranch },
          { side: t("Off the branch"), ...verdict.offBranch },
        ]}
        keyOf={({ side }) => side}
        columns={[
          [t("Side"), ({ side }) => side],
          [t("Clients"), ({ clients = 0 }) => clients],
          [
            t("Rejected"),
            ({ rejected = 0 }) => rejected,
            ({ rejected }) => (rejected ? "bad" : undefined),
          ],
          [t("Vanished"), ({ vanished = 0 }) => vanished],
          [t("Restarting"), ({ restarting = 0 }) => restarting],
          [t("On its way"), ({ pending = 0 }) => pending],
        ]}
        empty={null}
      />
      {verdict.uncounted > 0 && (
        <Text size="sm">
          {t(
            "Live clients that are not counted, since they lack an access key or an app: {count}",
            { count: verdict.uncounted },
          )}
        </Text>
      )}
      {verdict.readings.length > 0 && (
        <DataTable
          label={`${title}: ${t("Gates")}`}
          rows={verdict.readings}
          keyOf={({ gate }) => gate}
          columns={[
            [t("Gate"), ({ gate }) => gate],
            [t("Value"), ({ value }) => value],
            [t("Allowed"), boundsText],
            [
              t("State"),
              ({ outcome, message }) => (
                <>
                  <StateTag value={outcome} looks={OUTCOMES} /> {message}
                </>
              ),
            ],
          ]}
          empty={null}
        />
      )}
      {verdict.suspects.map(({ trouble, client }, i) => (
        <div key={i} className="lined">
          <StateTag value={trouble} looks={TROUBLES} /> <b>{client?.id || client?.ip}</b>{" "}
          {client?.reason}
        </div>
      ))}
    </Stack>
  );
}
