import { timestampFromMs } from "@bufbuild/protobuf/wkt";
import { Text, TextInput } from "@mantine/core";

import { call } from "../../api/client";
import { idOf } from "../../api/names";
import { useList } from "../../api/queries";
import { AccessService, type Token } from "../../gen/serin/v1/access_pb";
import { Permission } from "../../gen/serin/v1/authorization_pb";
import { t } from "../../i18n";
import { Action } from "../../ui/action";
import { DataTable } from "../../ui/data-table";
import { Form, ShownOnce, type Fields } from "../../ui/form";
import { NumberField } from "../../ui/number-field";
import { Section, timeText } from "../../ui/page";
import { Loaded } from "../../ui/states";
import { limitsIn, RoleInputs, rolesText } from "./roles";

const DAY = 86_400_000;

function reachOf({ name, limited, limits }: Token): string {
  if (idOf(name) === "console") return t("Sessions in this console, and what they have started");
  return limited ? rolesText(limits) : t("All that its user may");
}

export function Tokens({ user }: { user: string }) {
  const tokens = useList(AccessService.method.listTokens, { parent: user }, (page) => page.tokens);
  async function create(fields: Fields) {
    const token = {
      limits: limitsIn(fields),
      expireTime: fields.has("days")
        ? timestampFromMs(Date.now() + fields.number("days") * DAY)
        : undefined,
    };
    return ShownOnce.ofNew(
      (
        await call(AccessService.method.createToken, {
          parent: user,
          tokenId: fields.text("id"),
          token,
        })
      ).secret,
    );
  }
  const form = (
    <Form submit={t("Create")} onSubmit={create}>
      <TextInput name="id" label={t("Name")} required data-autofocus />
      <RoleInputs scope="apps/*" none={t("All that its user may")} />
      <NumberField
        name="days"
        whole
        min={1}
        max={36500}
        label={t("Days until it expires")}
        description={t("Leave this empty for never.")}
        defaultValue={90}
      />
    </Form>
  );
  return (
    <Section
      title={t("Tokens")}
      actions={<Action label={t("New token")} needs={Permission.ACCOUNT} on={user} dialog={form} />}
    >
      <Loaded query={tokens}>
        {(rows) => (
          <DataTable
            label={t("Tokens")}
            rows={rows}
            keyOf={({ name }) => name}
            columns={[
              [t("Name"), ({ name }) => idOf(name)],
              [t("Allowed"), reachOf],
              [t("Ends with the token"), ({ parent }) => idOf(parent)],
              [t("Expires"), ({ expireTime }) => timeText(expireTime) || t("Never")],
            ]}
            actions={({ name }) => (
              <Action
                label={t("Revoke")}
                subject={idOf(name)}
                look="row"
                needs={Permission.ACCOUNT}
                on={user}
                dialog={
                  <Form
                    submit={t("Revoke")}
                    danger
                    onSubmit={() => call(AccessService.method.revokeToken, { name })}
                  >
                    <Text size="sm">
                      {t(
                        "It stops working at once, also for the rollouts and requests that it began.",
                      )}{" "}
                      {t("Tokens that were created with it end too.")}
                    </Text>
                  </Form>
                }
              />
            )}
            empty={t("A token lets the command line or a script act as this user.")}
          />
        )}
      </Loaded>
    </Section>
  );
}
