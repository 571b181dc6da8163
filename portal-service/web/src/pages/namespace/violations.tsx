import type { CheckDraftResponse_Violation } from "../../gen/serin/v1/schemas_pb";
import { t } from "../../i18n";
import { Notice } from "../../ui/tag";

export function Violations({ violations }: { violations: CheckDraftResponse_Violation[] }) {
  if (violations.length === 0) return null;
  return (
    <Notice tone="bad">
      {t("The draft breaks its schema, so it cannot be published.")}
      {violations.map(({ key, rule, when }) => (
        <div key={key + rule} className="mono">
          {key ? `${key} → ${rule}` : rule}
          {when && ` (${when})`}
        </div>
      ))}
    </Notice>
  );
}
