import { Group, NativeSelect } from "@mantine/core";
import { Navigate, useNavigate, useParams } from "react-router-dom";

import { isProduction, useEnvironments } from "../../api/environments";
import { idOf, partsOf, pathOf } from "../../api/names";
import { CALM, useList } from "../../api/queries";
import { RegistryService, type Service } from "../../gen/serin/v1/registry_pb";
import { t } from "../../i18n";
import { EnvironmentBanner } from "../../shell/environment-banner";
import { DataTable } from "../../ui/data-table";
import { Filter, matches } from "../../ui/filter";
import { Page, ResourceLink, useParameter } from "../../ui/page";
import { Empty, Loaded } from "../../ui/states";
import { Tag } from "../../ui/tag";

export function FirstRegistry() {
  const environments = useEnvironments();
  return (
    <Page title={t("Registry")}>
      <Loaded query={environments}>
        {(all) => {
          const first = all.find((environment) => !isProduction(environment)) ?? all[0];
          return first ? (
            <Navigate to={pathOf(first.name)} replace />
          ) : (
            <Empty>{t("There is nothing here that you have a role in.")}</Empty>
          );
        }}
      </Loaded>
    </Page>
  );
}

export function HealthTag({ service: { healthyCount, instanceCount } }: { service: Service }) {
  const tone = healthyCount === 0 ? "bad" : healthyCount < instanceCount ? "pending" : "good";
  return (
    <Tag tone={tone}>
      {t("{healthy} of {total} healthy", { healthy: healthyCount, total: instanceCount })}
    </Tag>
  );
}

export function Services() {
  const { env = "" } = useParams();
  const navigate = useNavigate();
  const [filter] = useParameter("q");
  const envs = useEnvironments().data?.map(({ name }) => idOf(name)) ?? [env];
  const services = useList(
    RegistryService.method.listServices,
    { parent: `envs/${env}` },
    (page) => page.services,
    { poll: CALM },
  );
  return (
    <>
      <EnvironmentBanner env={env} />
      <Page title={t("Registry")}>
        <Group>
          <NativeSelect
            aria-label={t("Environment")}
            data={envs}
            value={env}
            onChange={(event) => navigate(pathOf(`envs/${event.target.value}`))}
          />
          <Filter label={t("Search")} />
        </Group>
        <Loaded query={services}>
          {(rows) => (
            <DataTable
              label={t("Services")}
              rows={rows.filter(({ name, app }) => matches(filter, idOf(name), app))}
              keyOf={({ name }) => name}
              columns={[
                [t("Service"), ({ name }) => <ResourceLink name={name}>{idOf(name)}</ResourceLink>],
                [t("Instances"), (service) => <HealthTag service={service} />],
                [t("App"), ({ app }) => app],
                [
                  t("Tenant and group"),
                  ({ name }) => `${partsOf(name).tenants} / ${partsOf(name).groups}`,
                ],
              ]}
              empty={
                filter
                  ? t("Nothing matches.")
                  : t("A service appears here when its first instance registers.")
              }
            />
          )}
        </Loaded>
      </Page>
    </>
  );
}
