import { Stack, Text } from "@mantine/core";

import { LIVE, useList, useRpc } from "../../api/queries";
import {
  Client_Progress as Progress,
  Client_Protocol,
  Client_State,
  ClientService,
  type Client,
  type ClientSummary,
} from "../../gen/serin/v1/clients_pb";
import { t } from "../../i18n";
import { Bar } from "../../ui/bar";
import { DataTable } from "../../ui/data-table";
import { Facts, Section, timeText } from "../../ui/page";
import { Empty, Loaded } from "../../ui/states";
import { Notice, StateTag, Tag, type Looks, type Tone } from "../../ui/tag";
import { branchLabel, useTarget, type Target } from "./target";

const protocolNames: Record<Client_Protocol, string> = {
  [Client_Protocol.UNSPECIFIED]: "-",
  [Client_Protocol.GRPC]: "gRPC",
  [Client_Protocol.APOLLO]: "Apollo",
  [Client_Protocol.SPRING]: "Spring",
  [Client_Protocol.NACOS]: "Nacos",
};

const MOST_LISTED = 200;
const PROGRESS: Looks<Progress> = {
  [Progress.CURRENT]: ["Up to date", "good"],
  [Progress.PENDING]: ["On its way", "pending"],
  [Progress.REJECTED]: ["Rejected", "bad"],
  [Progress.NOT_WATCHING]: ["Not watching", "neutral"],
};

type Holding = Pick<Client, "release" | "branch" | "branchRelease">;

function holdingText({ release, branch, branchRelease }: Holding, { branches }: Target): string {
  const known = branches.find(({ name }) => name.endsWith(`/${branch}`));
  const parts = [
    release > 0 && `#${release}`,
    branch && `@${known ? branchLabel(known) : branch} #${branchRelease}`,
  ];
  return parts.filter(Boolean).join(" + ") || t("No release");
}

function Chart({ summary, target }: { summary: ClientSummary; target: Target }) {
  const total = summary.groups.reduce((sum, group) => sum + group.clients, 0);
  const groups = summary.groups.toSorted(
    (a, b) => b.rejected - a.rejected || b.clients - a.clients,
  );
  return (
    <Section title={t("Who has which release")}>
      {summary.replicas === 0 && (
        <Notice tone="pending">
          {t("No config service of this environment is reporting, so these counts say nothing.")}
        </Notice>
      )}
      {total === 0 ? (
        <Empty>{t("No client is reading this now.")}</Empty>
      ) : (
        <Stack className="panel" gap="sm">
          {groups.map((group) => {
            const { clients, rejected, branch, release } = group;
            const tone: Tone = branch
              ? "gray"
              : release === target.namespace.currentRelease
                ? "good"
                : "pending";
            const text = [
              holdingText(group, target),
              t("Clients: {count}", { count: clients }),
              rejected > 0 && t("Rejected by {count}", { count: rejected }),
            ]
              .filter(Boolean)
              .join(" · ");
            return (
              <div key={holdingText(group, target)}>
                <Text size="sm" mb={4}>
                  {text}
                </Text>
                <Bar
                  label={text}
                  total={total}
                  parts={[
                    [rejected, "bad"],
                    [clients - rejected, tone],
                  ]}
                />
              </div>
            );
          })}
          <Facts
            facts={[
              [t("On its way"), summary.pending],
              [t("Not watching"), summary.notWatching],
            ]}
          />
        </Stack>
      )}
    </Section>
  );
}

export function Clients() {
  const target = useTarget();
  const parent = target.name;
  const paging = { poll: 2 * LIVE, limit: MOST_LISTED };
  const summary = useRpc(ClientService.method.summarizeClients, { parent }, { poll: LIVE });
  const rejecting =
    useList(
      ClientService.method.listClients,
      { parent, progress: Progress.REJECTED },
      (page) => page.clients,
      paging,
    ).data ?? [];
  const listed =
    useList(ClientService.method.listClients, { parent }, (page) => page.clients, paging).data ??
    [];
  const clients = [
    ...rejecting,
    ...listed.filter(({ progress }) => progress !== Progress.REJECTED),
  ];
  return (
    <Stack gap="xl">
      <Loaded query={summary}>{(counts) => <Chart summary={counts} target={target} />}</Loaded>
      {clients.length > 0 && (
        <Section
          title={t("Clients")}
          actions={
            listed.length >= MOST_LISTED && (
              <span className="dimmed">
                {t("Only the first {count} are shown.", { count: clients.length })}
              </span>
            )
          }
        >
          <DataTable
            label={t("Clients")}
            rows={clients.map((client, i) => ({ ...client, place: String(i) }))}
            keyOf={({ place }) => place}
            columns={[
              [
                t("Client"),
                ({ id, ip }) => (
                  <>
                    {id || ip} {id && <span className="dimmed">{ip}</span>}
                  </>
                ),
              ],
              [
                t("State"),
                ({ progress, state, reason }) => (
                  <span className="lined">
                    {state === Client_State.RETRYING ? (
                      <Tag tone="pending">{t("Retrying")}</Tag>
                    ) : state === Client_State.NEEDS_RESTART && progress === Progress.CURRENT ? (
                      <Tag tone="pending">{t("Needs a restart")}</Tag>
                    ) : (
                      <StateTag value={progress} looks={PROGRESS} />
                    )}{" "}
                    {reason}
                  </span>
                ),
              ],
              [t("Release"), (client) => holdingText(client, target)],
              [t("Labels"), ({ labels }) => labels.join(", ")],
              [
                t("App"),
                ({ app, cluster, protocol }) => `${app}/${cluster} · ${protocolNames[protocol]}`,
              ],
              [t("Updated"), ({ updateTime }) => timeText(updateTime)],
            ]}
            empty={null}
          />
        </Section>
      )}
    </Stack>
  );
}
