import { Outlet } from "react-router-dom";

import { Permission } from "../../gen/serin/v1/authorization_pb";
import { t } from "../../i18n";
import { useRefusal } from "../../ui/action";
import { Page, Tabs } from "../../ui/page";
import { Empty } from "../../ui/states";

export function Administration() {
  const refusal = useRefusal(Permission.ADMINISTER);
  return (
    <Page title={t("Administration")}>
      <Tabs
        label={t("Administration")}
        links={[
          ["users", t("Users")],
          ["groups", t("Groups")],
          ["grants", t("Grants")],
          ["environments", t("Environments")],
        ]}
      />
      {refusal ? (
        <Empty>
          {refusal} {t("An app's own grants and access keys are on its pages.")}
        </Empty>
      ) : (
        <Outlet />
      )}
    </Page>
  );
}
