import { PasswordInput } from "@mantine/core";

import { call } from "../../api/client";
import { idOf, sameId } from "../../api/names";
import { AccessService } from "../../gen/serin/v1/access_pb";
import { Permission } from "../../gen/serin/v1/authorization_pb";
import { t } from "../../i18n";
import { signIn, useCaller } from "../../shell/session";
import { Action } from "../../ui/action";
import { announce, Form, type Fields } from "../../ui/form";

export function SetPassword({ user }: { user: string }) {
  const isOwn = sameId(user, useCaller().user);
  async function save(fields: Fields) {
    const password = fields.exact("password");
    if (password !== fields.exact("again")) throw new Error(t("The two passwords differ."));
    await call(AccessService.method.setPassword, {
      name: user,
      password,
      currentPassword: fields.exact("current"),
    });
    if (isOwn) await signIn(idOf(user), password);
    announce(t("The password is set, and other sessions have ended."));
  }
  return (
    <Action
      label={t("Set the password")}
      needs={Permission.ACCOUNT}
      on={user}
      dialog={
        <Form submit={t("Save")} onSubmit={save}>
          {isOwn && (
            <PasswordInput
              name="current"
              label={t("Current password")}
              autoComplete="current-password"
              required
              data-autofocus
            />
          )}
          <PasswordInput
            name="password"
            label={t("New password")}
            description={t("At least 10 characters.")}
            autoComplete="new-password"
            required
            data-autofocus
          />
          <PasswordInput
            name="again"
            label={t("The same again")}
            autoComplete="new-password"
            required
          />
        </Form>
      }
    />
  );
}
