import { Group } from "@mantine/core";
import { useParams } from "react-router-dom";

import { idOf } from "../../api/names";
import { LIVE, useList, useRpc } from "../../api/queries";
import { Permission } from "../../gen/serin/v1/authorization_pb";
import { RegistryService, type Instance, type Service } from "../../gen/serin/v1/registry_pb";
import { t } from "../../i18n";
import { EnvironmentBanner } from "../../shell/environment-banner";
import { Action } from "../../ui/action";
import { DataTable } from "../../ui/data-table";
import { Filter, matches } from "../../ui/filter";
import { Facts, Page, Section, useParameter } from "../../ui/page";
import { pairsText } from "../../ui/pairs";
import { Loaded } from "../../ui/states";
import { Tag, type Tone } from "../../ui/tag";
import { DrainForm, InstanceForm, ServiceForm, UndrainForm } from "./forms";
import { HealthTag } from "./services";

function Metadata({
  metadata,
  overridden = {},
}: {
  metadata: Record<string, string>;
  overridden?: Record<string, string>;
}) {
  return (
    <Group gap={4}>
      {Object.keys(metadata)
        .sort()
        .map((key) => (
          <Tag key={key} tone={Object.hasOwn(overridden, key) ? "info" : "neutral"}>
            {key}={metadata[key]?.slice(0, 60)}
            {Object.hasOwn(overridden, key) && " *"}
          </Tag>
        ))}
    </Group>
  );
}

function stateOf({ enabled, healthy }: Instance): [text: string, tone: Tone] {
  if (!enabled) return [t("Drained"), "pending"];
  return healthy ? [t("Healthy"), "good"] : [t("Unhealthy"), "bad"];
}

function State({ instance }: { instance: Instance }) {
  const [text, tone] = stateOf(instance);
  return <Tag tone={tone}>{text}</Tag>;
}

const numerically = new Intl.Collator("en", { numeric: true });

function Instances({ service, scope }: { service: Service; scope: string }) {
  const [filter] = useParameter("q");
  const instances = useList(
    RegistryService.method.listInstances,
    { parent: service.name },
    (page) => page.instances,
    { poll: 2 * LIVE + service.instanceCount },
  );
  const addressOf = ({ name }: Instance) => idOf(name).replace(/:[^:]*$/, "");
  return (
    <Section title={t("Instances")} actions={<Filter label={t("Search")} />}>
      <Loaded query={instances}>
        {(rows) => (
          <DataTable
            label={t("Instances")}
            rows={rows
              .filter((one) =>
                matches(filter, idOf(one.name), stateOf(one)[0], pairsText(one.metadata)),
              )
              .sort((a, b) => numerically.compare(a.name, b.name))}
            keyOf={({ name }) => name}
            columns={[
              [t("Address"), (instance) => <span className="mono">{addressOf(instance)}</span>],
              [t("State"), (instance) => <State instance={instance} />],
              [
                t("Weight"),
                ({ weight, overlay }) =>
                  overlay?.weight === undefined ? weight : <Tag tone="info">{weight} *</Tag>,
              ],
              [t("Cluster"), ({ cluster }) => cluster],
              [
                t("Metadata"),
                ({ metadata, overlay }) => (
                  <Metadata metadata={metadata} overridden={overlay?.metadata} />
                ),
              ],
            ]}
            actions={(instance) => {
              const row = {
                subject: addressOf(instance),
                look: "row",
                needs: Permission.RELEASE,
                on: scope,
              } as const;
              return (
                <>
                  <Action
                    {...row}
                    label={t("Edit")}
                    dialog={<InstanceForm instance={instance} scope={scope} />}
                  />
                  <Action
                    {...row}
                    label={instance.enabled ? t("Drain") : t("Undrain")}
                    dialog={
                      instance.enabled ? (
                        <DrainForm instance={instance} />
                      ) : (
                        <UndrainForm instance={instance} scope={scope} />
                      )
                    }
                  />
                </>
              );
            }}
            empty={filter ? t("Nothing matches.") : t("No instance is registered.")}
          />
        )}
      </Loaded>
      <span className="dimmed">
        {t("* Set by an operator, over what the instance registered.")}
      </span>
    </Section>
  );
}

export function ServicePage() {
  const { env = "", tenant = "", group = "", service: id = "" } = useParams();
  const service = useRpc(
    RegistryService.method.getService,
    { name: `envs/${env}/tenants/${tenant}/groups/${group}/services/${id}` },
    { poll: 2 * LIVE },
  );
  const { data } = service;
  const scope = `apps/${data?.app || "*"}/envs/${env}`;
  return (
    <>
      <EnvironmentBanner env={env} />
      <Page
        title={id}
        tags={data && <HealthTag service={data} />}
        actions={
          data && (
            <Action
              label={t("Edit the service")}
              needs={Permission.RELEASE}
              on={scope}
              dialog={<ServiceForm service={data} scope={scope} />}
            />
          )
        }
      >
        <Loaded query={service}>
          {(shown) => (
            <>
              <Facts
                facts={[
                  [t("Environment"), env],
                  [t("Tenant and group"), `${tenant} / ${group}`],
                  [t("App"), shown.app],
                  [
                    t("Metadata"),
                    Object.keys(shown.metadata).length > 0 && (
                      <Metadata metadata={shown.metadata} />
                    ),
                  ],
                  [t("Protection threshold"), shown.protectThreshold],
                  [t("Selector"), shown.selector],
                  [
                    t("Traffic split"),
                    shown.split?.key &&
                      `${shown.split.percent}% → ${shown.split.key}=${shown.split.value}`,
                  ],
                ]}
              />
              <Instances service={shown} scope={scope} />
            </>
          )}
        </Loaded>
      </Page>
    </>
  );
}
