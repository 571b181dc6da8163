import { Link, Navigate, Route, Routes } from "react-router-dom";

import { t } from "./i18n";
import { Account } from "./pages/admin/account";
import { Administration } from "./pages/admin/administration";
import { Environments } from "./pages/admin/environments";
import { Grants } from "./pages/admin/grants";
import { Groups } from "./pages/admin/groups";
import { UserPage, Users } from "./pages/admin/users";
import { AccessKeys } from "./pages/app/access-keys";
import { AppFrame, FirstNamespace } from "./pages/app/app-frame";
import { Apps } from "./pages/app/apps";
import { AppSettings } from "./pages/app/settings";
import { Audit, AuditEventPage } from "./pages/audit";
import { Clients } from "./pages/namespace/clients";
import { Compare } from "./pages/namespace/compare";
import { Gray } from "./pages/namespace/gray";
import { History } from "./pages/namespace/history";
import { KeyListing, Keys } from "./pages/namespace/keys";
import { NamespaceFrame } from "./pages/namespace/namespace-frame";
import { SecretsPage } from "./pages/namespace/secrets";
import { TextEditing } from "./pages/namespace/text";
import { ServicePage } from "./pages/registry/service";
import { FirstRegistry, Services } from "./pages/registry/services";
import { RequestPage } from "./pages/requests/request";
import { Requests } from "./pages/requests/requests";
import { RolloutPage } from "./pages/rollouts/rollout";
import { Rollouts } from "./pages/rollouts/rollouts";
import { Workloads } from "./pages/workloads";
import { Frame } from "./shell/frame";
import { Page } from "./ui/page";
import { Empty } from "./ui/states";

function Unknown() {
  return (
    <Page title={t("There is no such page")}>
      <Empty>
        <Link className="link" to="/apps">
          {t("Go to the apps")}
        </Link>
      </Empty>
    </Page>
  );
}

export function Pages() {
  return (
    <Routes>
      <Route element={<Frame />}>
        <Route index element={<Navigate to="apps" replace />} />
        <Route path="apps" element={<Apps />} />
        <Route path="apps/:app" element={<FirstNamespace />} />
        <Route path="apps/:app/envs/:env" element={<AppFrame />}>
          {["", "/branches/:branch"].map((branch) => (
            <Route
              key={branch}
              path={`clusters/:cluster/namespaces/:ns${branch}`}
              element={<NamespaceFrame />}
            >
              <Route index element={<Keys />} />
              <Route path="table" element={<KeyListing />} />
              <Route path="text" element={<TextEditing />} />
              <Route path="gray" element={<Gray />} />
              <Route path="history" element={<History />} />
              <Route path="compare" element={<Compare />} />
              <Route path="clients" element={<Clients />} />
              <Route path="secrets" element={<SecretsPage />} />
            </Route>
          ))}
          <Route path="rollouts" element={<Rollouts />} />
          <Route path="rollouts/:number" element={<RolloutPage />} />
          <Route path="workloads" element={<Workloads />} />
          <Route path="keys" element={<AccessKeys />} />
          <Route path="settings" element={<AppSettings />} />
          <Route index element={<FirstNamespace />} />
        </Route>
        <Route path="apps/:app/requests/:number" element={<RequestPage />} />
        <Route path="requests" element={<Requests />} />
        <Route path="envs" element={<FirstRegistry />} />
        <Route path="envs/:env" element={<Services />} />
        <Route
          path="envs/:env/tenants/:tenant/groups/:group/services/:service"
          element={<ServicePage />}
        />
        <Route path="audit" element={<Audit />} />
        <Route path="audit/:id" element={<AuditEventPage />} />
        <Route path="account" element={<Account />} />
        <Route path="admin" element={<Administration />}>
          <Route index element={<Navigate to="users" replace />} />
          <Route path="users" element={<Users />} />
          <Route path="groups" element={<Groups />} />
          <Route path="grants" element={<Grants scope="apps/*" />} />
          <Route path="environments" element={<Environments />} />
        </Route>
        <Route path="admin/users/:user" element={<UserPage />} />
        <Route path="*" element={<Unknown />} />
      </Route>
    </Routes>
  );
}
