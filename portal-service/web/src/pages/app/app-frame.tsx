import { Group, NativeSelect, Stack, Text, Title } from "@mantine/core";
import {
  Link,
  Navigate,
  NavLink,
  Outlet,
  useLocation,
  useNavigate,
  useParams,
} from "react-router-dom";

import { isProduction, useEnvironment, useEnvironments } from "../../api/environments";
import { idOf, partsOf, pathOf, sameId } from "../../api/names";
import { useList } from "../../api/queries";
import { Permission } from "../../gen/serin/v1/authorization_pb";
import { ClusterService, NamespaceService, type Namespace } from "../../gen/serin/v1/catalog_pb";
import { t } from "../../i18n";
import { EnvironmentBanner } from "../../shell/environment-banner";
import { Action } from "../../ui/action";
import { Page } from "../../ui/page";
import { Empty, Loaded } from "../../ui/states";
import { Notice, Tag } from "../../ui/tag";
import { AccessTag, openText, useAppAccess } from "./access";
import { NewNamespace } from "./new-namespace";
import { usePlace } from "./place";

function usualOf(namespaces: Namespace[]): Namespace | undefined {
  const inDefault = namespaces.filter(({ name }) => partsOf(name).clusters === "default");
  return (
    inDefault.find(({ name }) => idOf(name) === "application") ?? inDefault[0] ?? namespaces[0]
  );
}

/** Goes on to a namespace that the user has a role in, outside production if there is one. */
export function FirstNamespace() {
  const { app, env, appName, place } = usePlace();
  const environments = useEnvironments();
  const namespaces = useList(
    NamespaceService.method.listNamespaces,
    { parent: env ? place : appName },
    (page) => page.namespaces,
  );
  const isSafe = ({ name }: Namespace) =>
    !isProduction(environments.data?.find((one) => sameId(idOf(one.name), partsOf(name).envs)));
  return (
    <Page title={app}>
      <Loaded query={namespaces}>
        {(all) => {
          const first = usualOf(all.filter(isSafe)) ?? usualOf(all);
          return first ? (
            !environments.isPending && <Navigate to={pathOf(first.name)} replace />
          ) : (
            <Empty>{t("There is nothing here that you have a role in.")}</Empty>
          );
        }}
      </Loaded>
    </Page>
  );
}

export function AppFrame() {
  const { app, env, appName, place } = usePlace();
  const { cluster = "default", ns, branch } = useParams();
  const navigate = useNavigate();
  const { pathname } = useLocation();
  const clusters =
    useList(ClusterService.method.listClusters, { parent: appName }, (page) => page.clusters)
      .data ?? [];
  const access = useAppAccess(place).data?.[0];
  const isCritical = isProduction(useEnvironment(env));
  const clusterName = `${place}/clusters/${cluster}`;
  const namespaces =
    useList(
      NamespaceService.method.listNamespaces,
      { parent: clusterName },
      (page) => page.namespaces,
    ).data ?? [];
  const envs = [...new Set([...clusters.map(({ name }) => partsOf(name).envs ?? ""), env])];
  const clustersIn = (id: string) =>
    clusters.filter(({ name }) => sameId(partsOf(name).envs, id)).map(({ name }) => idOf(name));

  // The same page there. A branch or a rollout is of one place, so it is left behind.
  function moveTo(toEnv: string, toCluster: string) {
    const there = `${appName}/envs/${toEnv}`;
    const tab = pathname.split("/")[branch ? 11 : 9] ?? "";
    if (ns)
      navigate(`${pathOf(`${there}/clusters/${toCluster}/namespaces/${ns}`)}${tab && `/${tab}`}`);
    else navigate(`${pathOf(there)}/${pathname.split("/")[5] ?? ""}`);
  }

  return (
    <>
      <EnvironmentBanner env={env} />
      {isCritical && access?.open && <Notice tone="pending">{openText(place)}</Notice>}
      <div className="split" data-production={isCritical || undefined}>
        <aside>
          <Stack gap="xs">
            <Text fw={650} size="lg" px={10} className="one-line">
              {app}
            </Text>
            <NativeSelect
              label={t("Environment")}
              data={envs}
              value={env}
              onChange={({ target: { value } }) =>
                moveTo(
                  value,
                  [cluster, "default"].find((id) => clustersIn(value).includes(id)) ??
                    clustersIn(value)[0] ??
                    cluster,
                )
              }
            />
            {access && (
              <Link to="keys">
                <AccessTag open={access.open} />
              </Link>
            )}
            {ns && (
              <NativeSelect
                label={t("Cluster")}
                data={[...new Set([...clustersIn(env), cluster])]}
                value={cluster}
                onChange={(event) => moveTo(env, event.target.value)}
              />
            )}
            <Group justify="space-between" mt="xs">
              <Title order={2}>{t("Namespaces")}</Title>
              <Action
                label={t("Add")}
                subject={t("Namespace")}
                look="row"
                needs={Permission.MANAGE}
                on={clusterName}
                dialog={<NewNamespace cluster={clusterName} />}
              />
            </Group>
            <nav className="menu" aria-label={t("Namespaces")}>
              {namespaces.map(({ name, isOverride, isPublic }) => (
                <Link
                  key={name}
                  to={pathOf(name)}
                  aria-current={sameId(idOf(name), ns) ? "page" : undefined}
                >
                  {idOf(name)}
                  {isPublic && (
                    <span>
                      <Tag>{isOverride ? t("Override") : t("Public")}</Tag>
                    </span>
                  )}
                </Link>
              ))}
            </nav>
            <Title order={2} mt="xs">
              {t("In {env}", { env })}
            </Title>
            <nav className="menu" aria-label={t("In {env}", { env })}>
              <NavLink to="rollouts">{t("Rollouts")}</NavLink>
              <NavLink to="workloads">{t("Workloads")}</NavLink>
              <NavLink to="keys">{t("Access keys")}</NavLink>
              <NavLink to="settings">{t("Settings")}</NavLink>
            </nav>
          </Stack>
        </aside>
        <Outlet />
      </div>
    </>
  );
}
