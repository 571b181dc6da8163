import { Button, Group, TextInput } from "@mantine/core";
import { useNavigate } from "react-router-dom";

import { call } from "../../api/client";
import { idOf, pathOf } from "../../api/names";
import { useList } from "../../api/queries";
import { Permission } from "../../gen/serin/v1/authorization_pb";
import { AppService } from "../../gen/serin/v1/catalog_pb";
import { SearchService } from "../../gen/serin/v1/search_pb";
import { t } from "../../i18n";
import { Action } from "../../ui/action";
import { DataTable } from "../../ui/data-table";
import { Filter, matches } from "../../ui/filter";
import { Form } from "../../ui/form";
import { Page, ResourceLink, Section, useParameter } from "../../ui/page";
import { Loaded } from "../../ui/states";
import { Tag } from "../../ui/tag";

const MOST_HITS = 200;

function NewApp() {
  const navigate = useNavigate();
  return (
    <Form
      submit={t("Create")}
      onSubmit={async (fields) => {
        const app = await call(AppService.method.createApp, {
          appId: fields.text("id"),
          app: { displayName: fields.text("name"), description: fields.text("description") },
        });
        navigate(pathOf(app.name));
      }}
    >
      <TextInput
        name="id"
        label={t("App id")}
        description={t("What its clients call it. It cannot be changed.")}
        required
        data-autofocus
      />
      <TextInput name="name" label={t("Display name")} />
      <TextInput name="description" label={t("Description")} />
    </Form>
  );
}

function KeyHits({ text }: { text: string }) {
  const hits = useList(
    SearchService.method.searchKeys,
    { scope: "apps/*", text },
    (page) => page.hits,
    { limit: MOST_HITS },
  );
  return (
    <Section title={t("Keys and values with “{text}”", { text })}>
      <Loaded query={hits}>
        {(rows) => (
          <>
            <DataTable
              label={t("Keys")}
              rows={rows}
              keyOf={(hit) => `${hit.target} ${hit.key} ${hit.inDraft}`}
              columns={[
                [t("Namespace"), (hit) => <ResourceLink name={hit.target} />],
                [
                  t("Key"),
                  (hit) => (
                    <span className="mono">
                      {hit.line ? t("Line {number}", { number: hit.line }) : hit.key}
                    </span>
                  ),
                ],
                [t("Value"), (hit) => <span className="mono">{hit.value}</span>],
                [
                  t("State"),
                  (hit) =>
                    hit.inRelease ? (
                      <Tag tone="good">{t("Live")}</Tag>
                    ) : (
                      <Tag tone="pending">{t("Unpublished")}</Tag>
                    ),
                ],
              ]}
              empty={t("Nothing matches.")}
            />
            {rows.length >= MOST_HITS && (
              <span className="dimmed">
                {t("Only the first {count} are shown.", { count: rows.length })}
              </span>
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}

export function Apps() {
  const apps = useList(AppService.method.listApps, {}, (page) => page.apps);
  const [filter] = useParameter("q");
  const [searched, search] = useParameter("keys");
  return (
    <Page
      title={t("Apps")}
      actions={
        <Action label={t("New app")} look="primary" needs={Permission.MANAGE} dialog={<NewApp />} />
      }
    >
      <Group gap="xs">
        <Filter label={t("Search")} />
        {filter && (
          <Button variant="default" onClick={() => search(filter)}>
            {t("Look in keys and values too")}
          </Button>
        )}
      </Group>
      <Loaded query={apps}>
        {(rows) => (
          <DataTable
            label={t("Apps")}
            rows={rows.filter((app) =>
              matches(filter, idOf(app.name), app.displayName, app.description),
            )}
            keyOf={(app) => app.name}
            columns={[
              [t("App id"), (app) => <ResourceLink name={app.name} />],
              [t("Display name"), (app) => app.displayName],
              [t("Description"), (app) => app.description],
            ]}
            empty={
              filter
                ? t("Nothing matches.")
                : t("You have no apps yet. Create one, or ask an owner for a role.")
            }
          />
        )}
      </Loaded>
      {searched && searched === filter && <KeyHits text={searched} />}
    </Page>
  );
}
