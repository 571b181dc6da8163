import { NativeSelect, TextInput } from "@mantine/core";

import { nameFromShort } from "../../api/names";
import { Role, type ScopedRole } from "../../gen/serin/v1/access_pb";
import { t, type Phrase } from "../../i18n";
import type { Fields } from "../../ui/form";

const ROLES = new Map<Role, [name: Phrase, may: Phrase]>([
  [Role.VIEWER, ["viewer", "reads"]],
  [Role.EDITOR, ["editor", "changes drafts"]],
  [Role.RELEASER, ["releaser", "changes what clients get"]],
  [Role.OWNER, ["owner", "edits, releases and manages"]],
  [Role.REVEALER, ["revealer", "sees secrets"]],
  [Role.RESPONDER, ["responder", "makes emergency changes"]],
  [Role.ADMINISTRATOR, ["administrator", "may do everything"]],
]);

export function roleName(role: Role): string {
  const names = ROLES.get(role);
  return names ? t(names[0]) : String(role);
}

function idsIn(scope: string): string {
  return scope
    .split("/")
    .filter((_, i) => i % 2)
    .join("/");
}

export function scopeText(scope: string): string {
  return scope === "apps/*" ? t("every app") : idsIn(scope);
}

export function rolesText(roles: ScopedRole[]): string {
  return roles
    .map(({ role, scope }) =>
      t("{role} on {scope}", { role: roleName(role), scope: scopeText(scope) }),
    )
    .join(", ");
}

/** `none` adds a choice of no role, with that label. */
export function RoleInputs({ scope, none }: { scope: string; none?: string }) {
  const choices = [...ROLES].map(([role, [name, may]]) => ({
    value: String(role),
    label: `${t(name)}: ${t(may)}`,
  }));
  return (
    <>
      <NativeSelect
        name="role"
        label={t("Role")}
        data={none ? [...choices, { value: "", label: none }] : choices}
      />
      <TextInput
        name="scope"
        label={t("Scope")}
        description={t("APP[/ENV[/CLUSTER[/NAMESPACE]]], where * means every.")}
        defaultValue={idsIn(scope)}
        required
      />
    </>
  );
}

/** A token's limits. One without a role has no scope either, so the form must not show it one. */
export function limitsIn(fields: Fields): { role: Role; scope: string }[] {
  if (fields.has("role")) return [roleIn(fields)];
  if (nameFromShort(fields.text("scope")) === "apps/*") return [];
  throw new Error(t("Choose a role to hold the token to this scope, or set the scope to *."));
}

export function roleIn(fields: Fields): { role: Role; scope: string } {
  return { role: fields.number("role"), scope: nameFromShort(fields.text("scope")) };
}
