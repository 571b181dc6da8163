import { idOf } from "../../api/names";
import { Gate_Kind as Kind, type Gate } from "../../gen/serin/v1/gates_pb";
import { t } from "../../i18n";
import { DataTable } from "../../ui/data-table";
import { Section } from "../../ui/page";

export function boundsText({ min, max }: { min?: number; max?: number }): string {
  return [min !== undefined && `≥ ${min}`, max !== undefined && `≤ ${max}`]
    .filter(Boolean)
    .join(", ");
}

/** A rollout's own copies of its gates. */
export function PinnedGates({ gates }: { gates: Gate[] }) {
  if (gates.length === 0) return null;
  return (
    <Section title={t("Gates, as they were at the start")}>
      <DataTable
        label={t("Gates, as they were at the start")}
        rows={gates}
        keyOf={({ name }) => name}
        columns={[
          [t("Gate"), ({ name }) => idOf(name)],
          [t("Kind"), ({ kind }) => (kind === Kind.WEBHOOK ? "Webhook" : "Prometheus")],
          [t("Endpoint"), ({ endpoint }) => endpoint],
          [t("Query"), ({ query }) => <span className="mono">{query}</span>],
          [t("Allowed"), boundsText],
        ]}
        empty={null}
      />
    </Section>
  );
}
