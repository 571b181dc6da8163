import { idOf } from "../../api/names";
import { t } from "../../i18n";
import { useCaller } from "../../shell/session";
import { Facts, Page } from "../../ui/page";
import { SetPassword } from "./password";
import { rolesText } from "./roles";
import { Tokens } from "./tokens";

export function Account() {
  const { user, roles } = useCaller();
  return (
    <Page title={idOf(user)} actions={<SetPassword user={user} />}>
      <Facts facts={[[t("Roles"), rolesText(roles) || t("None")]]} />
      <Tokens user={user} />
    </Page>
  );
}
