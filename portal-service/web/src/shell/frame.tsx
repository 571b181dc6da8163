import { Button, Group } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import type { ReactNode } from "react";
import { Link, Outlet, useLocation } from "react-router-dom";

import { idOf, partsOf } from "../api/names";
import { CALM, useList } from "../api/queries";
import { ChangeRequest_State, ChangeRequestService } from "../gen/serin/v1/requests_pb";
import { t } from "../i18n";
import logo from "../logo.svg";
import { Dialogs } from "../ui/dialog";
import { messageOf } from "../ui/states";
import { Tag } from "../ui/tag";
import { Preferences } from "./preferences";
import { signOut, useCaller } from "./session";

function SectionLink({ section, children }: { section: string; children: ReactNode }) {
  const { pathname } = useLocation();
  // A change request's name begins with its app's.
  const current = partsOf(pathname.slice(1)).requests ? "requests" : pathname.split("/")[1];
  return (
    <Link to={`/${section}`} aria-current={section === current ? "page" : undefined}>
      {children}
    </Link>
  );
}

export function Frame() {
  const requests = useList(
    ChangeRequestService.method.listChangeRequests,
    { scope: "apps/*" },
    (page) => page.changeRequests,
    { poll: 3 * CALM, limit: 100 },
  );
  const pending =
    requests.data?.filter((request) => request.state === ChangeRequest_State.PENDING).length ?? 0;
  const leave = () =>
    void signOut().catch((error: unknown) =>
      notifications.show({ message: messageOf(error), color: "red" }),
    );
  return (
    <Dialogs>
      <header className="top">
        <a className="skip" href="#content">
          {t("Skip to the content")}
        </a>
        <Link className="brand" to="/apps">
          <img src={logo} alt="" width={26} />
          Serin
        </Link>
        <nav className="tabs" aria-label={t("Sections")}>
          <SectionLink section="apps">{t("Apps")}</SectionLink>
          <SectionLink section="envs">{t("Registry")}</SectionLink>
          <SectionLink section="requests">
            {t("Approvals")} {pending > 0 && <Tag tone="pending">{pending}</Tag>}
          </SectionLink>
          <SectionLink section="audit">{t("Audit")}</SectionLink>
          <SectionLink section="admin">{t("Administration")}</SectionLink>
        </nav>
        <Group gap="xs">
          <Link className="link" to="/account">
            {idOf(useCaller().user)}
          </Link>
          <Preferences />
          <Button size="compact-sm" variant="default" onClick={leave}>
            {t("Sign out")}
          </Button>
        </Group>
      </header>
      <main id="content" tabIndex={-1}>
        <Outlet />
      </main>
    </Dialogs>
  );
}
