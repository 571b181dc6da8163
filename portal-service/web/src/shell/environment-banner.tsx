import { isProduction, useEnvironment } from "../api/environments";
import { t } from "../i18n";
import { DeliveryNotices } from "../ui/delivery-notices";
import { FreezeNotice } from "../ui/freeze-notice";

export function EnvironmentBanner({ env }: { env: string }) {
  const environment = useEnvironment(env);
  const approvals = environment?.requiredApprovals ?? 0;
  return (
    <>
      {isProduction(environment) && (
        <div className="production">
          {t("Production: {env}", { env })}
          {approvals > 0 && ` · ${t("Approvals needed: {count}.", { count: approvals })}`}
        </div>
      )}
      <FreezeNotice env={env} />
      <DeliveryNotices env={env} />
    </>
  );
}
