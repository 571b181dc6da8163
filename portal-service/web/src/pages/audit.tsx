import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import { Button, Group, NativeSelect, TextInput } from "@mantine/core";
import { useState } from "react";
import { Link, useParams, useSearchParams } from "react-router-dom";

import { idOf, nameFromShort, partsOf, shortName } from "../api/names";
import { useList, useRpc } from "../api/queries";
import { AuditEvent_Kind as Kind, AuditService } from "../gen/serin/v1/audit_pb";
import { Format } from "../gen/serin/v1/catalog_pb";
import { t } from "../i18n";
import { actorText } from "../ui/actor";
import { DataTable } from "../ui/data-table";
import { DiffView } from "../ui/diff-view";
import { Facts, Page, ResourceLink, Section, timeText } from "../ui/page";
import { Loaded } from "../ui/states";
import { StateTag, Tag, type Looks } from "../ui/tag";

const KINDS: Looks<Kind> = {
  [Kind.CHANGE]: ["Change", "neutral"],
  [Kind.REFUSAL]: ["Refusal", "pending"],
  [Kind.REVEAL]: ["Reveal", "gray"],
  [Kind.EMERGENCY]: ["Emergency", "bad"],
};

function Exemptions({ names }: { names: string[] }) {
  return (
    <Group gap={4}>
      {names.map((name) => (
        <Tag key={name} tone="info">
          {name}
        </Tag>
      ))}
    </Group>
  );
}

function timeOf(text: string) {
  const time = new Date(text);
  return Number.isNaN(time.getTime()) ? undefined : timestampFromDate(time);
}

/** A name from the API stays as it is. */
function resourceNamed(text: string): string {
  const isName = /^(apps|envs|users|groups|webhooks|endpoints)\//.test(text);
  return isName || !text ? text : nameFromShort(text);
}

export function Audit() {
  const [parameters, setParameters] = useSearchParams();
  const [limit, setLimit] = useState(100);
  const given = (name: string) => parameters.get(name)?.trim() ?? "";
  const field = (name: string) => ({ name, defaultValue: given(name) });
  const events = useList(
    AuditService.method.listAuditEvents,
    {
      resource: resourceNamed(given("resource")),
      actor: given("actor") && `users/${given("actor")}`,
      kind: Number(given("kind")) || undefined,
      exemption: given("exemption"),
      startTime: timeOf(given("since")),
      endTime: timeOf(given("until")),
    },
    (page) => page.events,
    { limit },
  );
  return (
    <Page title={t("Audit")}>
      <form
        key={parameters.toString()}
        onSubmit={(event) => {
          event.preventDefault();
          setParameters(
            [...new FormData(event.currentTarget)].flatMap(([name, value]) =>
              typeof value === "string" && value ? [[name, value] as [string, string]] : [],
            ),
          );
        }}
      >
        <Group align="end" gap="xs">
          <TextInput label={t("Resource")} placeholder="shop/prod" w={200} {...field("resource")} />
          <TextInput label={t("User")} w={140} {...field("actor")} />
          <NativeSelect
            label={t("Kind")}
            {...field("kind")}
            data={[
              { value: "", label: t("All") },
              ...Object.entries(KINDS).map(([value, [label]]) => ({ value, label: t(label) })),
            ]}
          />
          <TextInput
            label={t("Exemption")}
            placeholder="revoke-key"
            w={140}
            {...field("exemption")}
          />
          <TextInput label={t("From")} type="datetime-local" {...field("since")} />
          <TextInput label={t("Until")} type="datetime-local" {...field("until")} />
          <Button type="submit" variant="default">
            {t("Search")}
          </Button>
        </Group>
      </form>
      <Loaded query={events}>
        {(rows) => (
          <>
            <DataTable
              label={t("Events")}
              rows={rows}
              keyOf={({ id }) => id}
              columns={[
                [
                  t("Time"),
                  ({ id, time }) => (
                    <Link className="link one-line" to={String(id)}>
                      {timeText(time)}
                    </Link>
                  ),
                ],
                [
                  t("Kind"),
                  ({ kind, count }) => (
                    <span className="one-line">
                      <StateTag value={kind} looks={KINDS} /> {count > 1 && `× ${count}`}
                    </span>
                  ),
                ],
                [
                  t("User"),
                  ({ actor, onBehalfOf }) => (
                    <span className="one-line">{actorText(actor, onBehalfOf)}</span>
                  ),
                ],
                [
                  t("Call"),
                  ({ method }) => (
                    <span className="one-line">{method.replace(/^serin\.v1\.\w+\./, "")}</span>
                  ),
                ],
                [t("Resource"), ({ resource }) => shortName(resource)],
                [t("Exemption"), ({ exemptions }) => <Exemptions names={exemptions} />],
                [t("Reason"), ({ message }) => message.slice(0, 200)],
              ]}
              empty={t("No event matches. You see the events of what you own.")}
            />
            {rows.length >= limit && (
              <Group>
                <Button variant="default" onClick={() => setLimit(limit * 4)}>
                  {t("Show older ones")}
                </Button>
              </Group>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}

export function AuditEventPage() {
  const { id = "" } = useParams();
  const event = useRpc(AuditService.method.getAuditEvent, {
    id: /^\d{1,18}$/.test(id) ? BigInt(id) : 0n,
  });
  return (
    <Page
      title={t("Audit event {number}", { number: id })}
      tags={event.data && <StateTag value={event.data.kind} looks={KINDS} />}
    >
      <Loaded query={event}>
        {({
          time,
          count,
          lastTime,
          actor,
          onBehalfOf,
          token,
          method,
          resource,
          message,
          changeRequest,
          request,
          changes,
          exemptions,
        }) => (
          <>
            <Facts
              facts={[
                [t("Time"), timeText(time)],
                [t("Last time"), lastTime && `${timeText(lastTime)} (× ${count})`],
                [t("User"), actorText(actor, onBehalfOf)],
                [t("Token"), token],
                [t("Call"), method],
                [t("Resource"), resource],
                [t("Reason"), message],
                [t("Exemption"), exemptions.length > 0 && <Exemptions names={exemptions} />],
                [
                  t("Request"),
                  changeRequest && (
                    <ResourceLink name={changeRequest}>#{idOf(changeRequest)}</ResourceLink>
                  ),
                ],
                [t("Arguments"), request !== "{}" && <span className="mono">{request}</span>],
              ]}
            />
            {changes.length > 0 && (
              <Section title={t("Changes")}>
                <DiffView
                  diff={{
                    changes,
                    format:
                      changes[0]?.key === "content" &&
                      /\.(ya?ml|json|xml|txt)$/i.test(partsOf(resource).namespaces ?? "")
                        ? Format.TEXT
                        : Format.PROPERTIES,
                  }}
                />
              </Section>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}
