import { Group, Text } from "@mantine/core";

import {
  Rollout_Stage_Undo as Undo,
  Rollout_Status as Status,
  type Rollout_Stage as Stage,
} from "../../gen/serin/v1/rollouts_pb";
import { t } from "../../i18n";
import { StateTag, Tag } from "../../ui/tag";
import { STAGE_STATUS } from "./status";

const WIDTH = 340;
const HEIGHT = 58;
const GAP = 20;

/** Each stage goes one row below the lowest that it waits for. */
function layOut(stages: Stage[]): Map<string, { x: number; y: number }> {
  const byId = new Map(stages.map((stage) => [stage.refId, stage]));
  const rows = new Map<string, number>();
  const rowOf = (id: string): number => {
    const row =
      rows.get(id) ?? Math.max(-1, ...(byId.get(id)?.requisiteStageRefIds ?? []).map(rowOf)) + 1;
    rows.set(id, row);
    return row;
  };
  const taken: number[] = [];
  return new Map(
    stages.map(({ refId }) => {
      const row = rowOf(refId);
      const column = taken[row] ?? 0;
      taken[row] = column + 1;
      return [refId, { x: column * (WIDTH + GAP), y: row * (HEIGHT + GAP) }];
    }),
  );
}

export function StageGraph({ stages }: { stages: Stage[] }) {
  const places = layOut(stages);
  const placeOf = (id: string) => places.get(id) ?? { x: 0, y: 0 };
  const width = Math.max(0, ...[...places.values()].map(({ x }) => x)) + WIDTH;
  const height = Math.max(0, ...[...places.values()].map(({ y }) => y)) + HEIGHT;
  const edges = stages.flatMap(({ refId, requisiteStageRefIds }) =>
    requisiteStageRefIds.map((earlier) => {
      const [from, to] = [placeOf(earlier), placeOf(refId)];
      return `M${from.x + WIDTH / 2} ${from.y + HEIGHT} V${to.y - GAP / 2} H${to.x + WIDTH / 2} V${to.y}`;
    }),
  );
  return (
    <div className="graph" style={{ width, height }}>
      <svg width={width} height={height} aria-hidden>
        <path d={edges.join(" ")} />
      </svg>
      <ol aria-label={t("Stages")}>
        {stages.map(({ refId, displayName, status, message, undo, undoMessage }) => (
          <li
            key={refId}
            style={{ left: placeOf(refId).x, top: placeOf(refId).y, width: WIDTH, height: HEIGHT }}
            data-tone={undo === Undo.DONE ? "neutral" : STAGE_STATUS[status]?.[1]}
            aria-current={status === Status.RUNNING ? "step" : undefined}
          >
            <Group justify="space-between" wrap="nowrap" gap={4}>
              <Text size="sm" fw={550} truncate>
                {displayName}
              </Text>
              {undo === Undo.DONE ? (
                <Tag>{t("Undone")}</Tag>
              ) : undo ? (
                <Tag tone="bad">{t("Being undone")}</Tag>
              ) : (
                <StateTag value={status} looks={STAGE_STATUS} />
              )}
            </Group>
            <Text size="xs" c="dimmed" truncate title={undoMessage || message}>
              {undoMessage || message}
            </Text>
          </li>
        ))}
      </ol>
    </div>
  );
}
