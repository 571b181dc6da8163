import { Group, NativeSelect, Text, TextInput } from "@mantine/core";

import { call } from "../../api/client";
import { idOf } from "../../api/names";
import { useList } from "../../api/queries";
import { AccessService, Role } from "../../gen/serin/v1/access_pb";
import { Permission } from "../../gen/serin/v1/authorization_pb";
import { t } from "../../i18n";
import { useCaller } from "../../shell/session";
import { Action, useRefusal } from "../../ui/action";
import { DataTable } from "../../ui/data-table";
import { Form } from "../../ui/form";
import { Section } from "../../ui/page";
import { Loaded } from "../../ui/states";
import { Tag } from "../../ui/tag";
import { roleIn, RoleInputs, roleName, scopeText } from "./roles";

export function Grants({ scope }: { scope: string }) {
  const grants = useList(AccessService.method.listGrants, { scope }, (page) => page.grants);
  // The owner of only a part of it grants roles there.
  const ownedPart = useCaller().roles.find(
    (held) =>
      held.role === Role.OWNER &&
      `${held.scope}/`.startsWith(scope === "apps/*" ? "apps/" : `${scope}/`),
  );
  const managed = (useRefusal(Permission.MANAGE, scope) && ownedPart?.scope) || scope;
  const form = (
    <Form
      submit={t("Grant")}
      onSubmit={(fields) =>
        call(AccessService.method.grantRole, {
          grant: { grantee: `${fields.text("kind")}/${fields.text("grantee")}`, ...roleIn(fields) },
        })
      }
    >
      <Group grow>
        <NativeSelect
          name="kind"
          label={t("Kind")}
          data={[
            { value: "users", label: t("User") },
            { value: "groups", label: t("Group") },
          ]}
        />
        <TextInput name="grantee" label={t("Name")} required data-autofocus />
      </Group>
      <RoleInputs scope={managed} />
    </Form>
  );
  return (
    <Section
      title={t("Grants")}
      actions={
        <Action label={t("Grant a role")} needs={Permission.MANAGE} on={managed} dialog={form} />
      }
    >
      <Loaded query={grants}>
        {(rows) => (
          <DataTable
            label={t("Grants")}
            rows={rows}
            keyOf={(grant) => `${grant.grantee} ${grant.role} ${grant.scope}`}
            columns={[
              [
                t("Name"),
                ({ grantee }) => (
                  <>
                    {idOf(grantee)} {grantee.startsWith("groups/") && <Tag>{t("Group")}</Tag>}
                  </>
                ),
              ],
              [t("Role"), ({ role }) => roleName(role)],
              [t("Scope"), (grant) => scopeText(grant.scope)],
            ]}
            actions={(grant) => (
              <Action
                label={t("Revoke")}
                subject={`${idOf(grant.grantee)}, ${roleName(grant.role)}`}
                look="row"
                needs={Permission.MANAGE}
                on={grant.scope}
                dialog={
                  <Form
                    submit={t("Revoke")}
                    danger
                    onSubmit={() => call(AccessService.method.revokeRole, { grant })}
                  >
                    <Text size="sm">{t("It stops working at once.")}</Text>
                  </Form>
                }
              />
            )}
            empty={t("There are no grants here that you may manage.")}
          />
        )}
      </Loaded>
    </Section>
  );
}
