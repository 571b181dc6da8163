import { Button, Group, NativeSelect, Stack, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "react-router-dom";

import { call } from "../../api/client";
import { idOf, partsOf, shortName } from "../../api/names";
import { CALM, useList, useRpc } from "../../api/queries";
import { Permission } from "../../gen/serin/v1/authorization_pb";
import {
  Release_Kind as Kind,
  ReleaseService,
  type Release,
  type ReleaseOutcome,
} from "../../gen/serin/v1/releases_pb";
import { t } from "../../i18n";
import { Action } from "../../ui/action";
import { actorText } from "../../ui/actor";
import { ChangeForm } from "../../ui/change-form";
import { DataTable } from "../../ui/data-table";
import { DiffView } from "../../ui/diff-view";
import { ResourceLink, Section, timeText, useParameter } from "../../ui/page";
import { Empty, Loaded } from "../../ui/states";
import { Tag, Warnings } from "../../ui/tag";
import { useTarget, type Target } from "./target";

function KindTag({ release: { kind, source } }: { release: Release }) {
  if (kind === Kind.PROMOTE) return <Tag tone="gray">{t("Promotion")}</Tag>;
  if (kind !== Kind.ROLLBACK) return <Tag>{t("Publish")}</Tag>;
  return (
    <Tag tone="pending">
      {source ? t("Rollback to #{number}", { number: idOf(source) }) : t("Rollback")}
    </Tag>
  );
}

function Difference({
  name,
  base,
  sides,
}: {
  name: string;
  base: string;
  sides?: [string, string];
}) {
  const diff = useRpc(ReleaseService.method.diff, { name, base });
  return <Loaded query={diff}>{(shown) => <DiffView diff={shown} sides={sides} />}</Loaded>;
}

function RollbackPreview({ outcome: { release, changes, warnings } }: { outcome: ReleaseOutcome }) {
  if (!release) return null;
  const live = release.name.replace(/\d+$/, String(release.number - 1n));
  const keys = [
    ...(changes?.added ?? []),
    ...(changes?.modified ?? []),
    ...(changes?.deleted ?? []),
  ];
  return (
    <>
      <Text size="sm" fw={550}>
        {shortName(live)}
        {release.source && ` → #${partsOf(release.source).releases}`}
      </Text>
      {release.source ? (
        <Difference
          name={release.source}
          base={live}
          sides={[t("Live"), t("After the rollback")]}
        />
      ) : (
        <span className="mono">{keys.join(", ")}</span>
      )}
      <Warnings texts={warnings} />
    </>
  );
}

/** Without `to`, undoes what is live, together with whatever was published with it. */
function RollbackForm({ target: { name, release }, to = 0n }: { target: Target; to?: bigint }) {
  const request = { name, toRelease: to, fromRelease: release };
  const preview = useQuery({
    queryKey: ["rollback", name, String(to), String(release)],
    gcTime: 0,
    meta: { frozen: true },
    refetchOnWindowFocus: false,
    queryFn: () =>
      call(ReleaseService.method.rollback, { ...request, force: true, validateOnly: true }),
  });
  return (
    <Loaded query={preview}>
      {(outcome) => (
        <ChangeForm
          submit={t("Roll back")}
          done={t("Rolled back.")}
          danger
          forceable
          on={name}
          action={(fields) => ({
            case: "rollback",
            value: { ...request, message: fields.text("reason"), force: fields.has("force") },
          })}
        >
          {[outcome, ...outcome.others].map((one) => (
            <RollbackPreview key={one.release?.name} outcome={one} />
          ))}
        </ChangeForm>
      )}
    </Loaded>
  );
}

function Between({ name, releases }: { name: string; releases: Release[] }) {
  const [to, setTo] = useParameter("to", String(releases[0]?.number));
  const [from, setFrom] = useParameter("from");
  const choices = [...new Set([...releases.map(({ number }) => String(number)), to, from])]
    .filter(Boolean)
    .map((value) => ({ value, label: `#${value}` }));
  return (
    <Section title={t("Changes")}>
      <Group>
        <NativeSelect
          label={t("From")}
          value={from}
          onChange={(event) => setFrom(event.target.value)}
          data={[{ value: "", label: t("The release before") }, ...choices]}
        />
        <NativeSelect
          label={t("To")}
          miw={100}
          value={to}
          onChange={(event) => setTo(event.target.value)}
          data={choices}
        />
      </Group>
      <Difference
        name={`${name}/releases/${to}`}
        base={from && `${name}/releases/${from}`}
        sides={[from ? `#${from}` : t("Before"), `#${to}`]}
      />
    </Section>
  );
}

export function History() {
  const target = useTarget();
  const { name, release, blocked } = target;
  const [limit, setLimit] = useState(50);
  const history = useList(
    ReleaseService.method.listReleases,
    { parent: name },
    (page) => page.releases,
    { limit, poll: CALM },
  );
  const rollback = { needs: Permission.RELEASE, on: name, blocked, wide: true };
  return (
    <Loaded query={history}>
      {(releases) =>
        releases.length === 0 ? (
          <Empty>{t("Nothing has been published yet.")}</Empty>
        ) : (
          <Stack gap="xl">
            <Section
              title={t("Releases")}
              actions={
                <Action
                  {...rollback}
                  label={t("Roll back")}
                  dialog={<RollbackForm target={target} />}
                />
              }
            >
              <DataTable
                label={t("Releases")}
                maxHeight="38vh"
                rows={releases}
                keyOf={({ number }) => number}
                columns={[
                  [
                    t("Release"),
                    ({ number }) => (
                      <>
                        <Link className="link" to={`?to=${number}`}>
                          #{number}
                        </Link>{" "}
                        {number === release && <Tag tone="good">{t("Live")}</Tag>}
                      </>
                    ),
                  ],
                  [t("Kind"), (one) => <KindTag release={one} />],
                  [
                    t("Reason"),
                    ({ message, changeRequest }) => (
                      <>
                        {message}{" "}
                        {changeRequest && (
                          <ResourceLink name={changeRequest}>
                            {t("Request {number}", { number: idOf(changeRequest) })}
                          </ResourceLink>
                        )}
                      </>
                    ),
                  ],
                  [t("By"), ({ author, onBehalfOf }) => actorText(author, onBehalfOf)],
                  [t("Time"), ({ createTime }) => timeText(createTime)],
                ]}
                actions={({ number }) =>
                  number !== release && (
                    <Action
                      {...rollback}
                      label={t("Restore")}
                      subject={`#${number}`}
                      look="row"
                      dialog={<RollbackForm target={target} to={number} />}
                    />
                  )
                }
                empty={null}
              />
              {releases.length >= limit && (
                <Group>
                  <Button variant="default" onClick={() => setLimit(limit * 4)}>
                    {t("Show older ones")}
                  </Button>
                </Group>
              )}
            </Section>
            <Between name={name} releases={releases} />
          </Stack>
        )
      }
    </Loaded>
  );
}
