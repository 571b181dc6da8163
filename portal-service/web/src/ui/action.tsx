import { Button, Tooltip } from "@mantine/core";
import type { ReactNode } from "react";

import { shortName } from "../api/names";
import { useRpc } from "../api/queries";
import { AccessService } from "../gen/serin/v1/access_pb";
import { Permission } from "../gen/serin/v1/authorization_pb";
import { t, type Phrase } from "../i18n";
import { openDialog } from "./dialog";

const ROLES: Partial<Record<Permission, Phrase>> = {
  [Permission.VIEW]: "viewer",
  [Permission.EDIT]: "editor",
  [Permission.RELEASE]: "releaser",
  [Permission.MANAGE]: "owner",
  [Permission.REVEAL]: "revealer",
  [Permission.EMERGENCY]: "responder",
};

/** Why the user may not do something, in the server's judgment. Empty if they may. */
export function useRefusal(needs: Permission | Permission[], on = ""): string {
  const held = useRpc(AccessService.method.testPermissions, { resource: on }, { staleTime: 30_000 })
    .data?.permissions;
  if (!held) return t("Loading");
  const lacking = [needs].flat().find((permission) => !held.includes(permission));
  if (lacking === undefined) return "";
  const role = ROLES[lacking];
  if (!role) return t("Only an administrator may do this.");
  return t("This needs the {role} role on {scope}.", {
    role: t(role),
    scope: on ? shortName(on) : t("every app"),
  });
}

interface Props {
  label: string;
  /** What it is about, where the label alone does not say: for screen readers, and the dialog's title. */
  subject?: string;
  needs: Permission | Permission[];
  on?: string;
  /** Why it cannot be done now, if it cannot. */
  blocked?: string | false;
  look?: "primary" | "danger" | "row";
  wide?: boolean;
  /** Shown in a dialog, which outlives the button and keeps the props that it was opened with. */
  dialog?: ReactNode;
  onClick?: () => void;
}

/** A button for a change. When that is not possible, it can still be focused, and says why. */
export function Action({ label, subject, needs, on, blocked, look, wide, dialog, onClick }: Props) {
  const why = useRefusal(needs, on) || blocked || "";
  const title = subject ? `${label}: ${subject}` : label;
  const act = onClick ?? (() => openDialog(title, on ?? "", dialog, wide));
  return (
    <Tooltip
      label={why}
      disabled={!why}
      multiline
      maw={320}
      events={{ hover: true, focus: true, touch: true }}
    >
      <Button
        size={look === "row" ? "compact-xs" : "sm"}
        variant={look === "primary" ? "filled" : "default"}
        c={look === "danger" && !why ? "var(--bad)" : undefined}
        flex="none"
        aria-label={look === "row" ? title : undefined}
        aria-description={why || undefined}
        aria-disabled={!!why}
        data-disabled={why ? true : undefined}
        onClick={why ? undefined : act}
      >
        {label}
      </Button>
    </Tooltip>
  );
}
