import { Text, TextInput } from "@mantine/core";
import { useNavigate } from "react-router-dom";

import type { GuardedCall } from "../../api/actions";
import { call } from "../../api/client";
import { changesTo } from "../../api/masks";
import { idOf } from "../../api/names";
import { useList, useRpc } from "../../api/queries";
import { Permission } from "../../gen/serin/v1/authorization_pb";
import {
  AppService,
  ClusterService,
  NamespaceService,
  type App,
} from "../../gen/serin/v1/catalog_pb";
import { t } from "../../i18n";
import { Action } from "../../ui/action";
import { ChangeForm } from "../../ui/change-form";
import { checkConfirmed, ConfirmName } from "../../ui/confirm-name";
import { DataTable } from "../../ui/data-table";
import { Form, type Fields } from "../../ui/form";
import { Facts, Page, Section } from "../../ui/page";
import { Loaded } from "../../ui/states";
import { Grants } from "../admin/grants";
import { usePlace } from "./place";

type Deletion = Extract<
  GuardedCall["case"],
  "deleteApp" | "deleteCluster" | "deleteNamespaceDefinition" | "deleteOverride"
>;

function DeleteForm({ name, kind }: { name: string; kind: Deletion }) {
  const navigate = useNavigate();
  return (
    <ChangeForm
      submit={t("Delete")}
      done={t("Deleted.")}
      danger
      forceable
      on={name}
      action={(fields) => {
        checkConfirmed(fields, name);
        return { case: kind, value: { name, force: fields.has("force") } };
      }}
      onDone={() => kind === "deleteApp" && navigate("/apps")}
    >
      <Text size="sm">
        {kind === "deleteApp" || kind === "deleteNamespaceDefinition"
          ? t("Its drafts and releases go too, in every environment. This cannot be undone.")
          : t("Its drafts and releases go too. This cannot be undone.")}
      </Text>
      <ConfirmName name={name} />
    </ChangeForm>
  );
}

function Delete({ name, kind, builtIn }: { name: string; kind: Deletion; builtIn?: boolean }) {
  return (
    <Action
      label={kind === "deleteApp" ? t("Delete the app") : t("Delete")}
      subject={idOf(name)}
      look={kind === "deleteApp" ? "danger" : "row"}
      needs={Permission.MANAGE}
      on={name}
      blocked={builtIn && t("Every app has this one.")}
      dialog={<DeleteForm name={name} kind={kind} />}
    />
  );
}

function AppForm({ app }: { app: App }) {
  function save(fields: Fields) {
    const [changed, updateMask] = changesTo(app, {
      displayName: fields.text("name"),
      description: fields.text("description"),
    });
    return call(AppService.method.updateApp, { app: changed, updateMask });
  }
  return (
    <Form submit={t("Save")} onSubmit={save}>
      <TextInput
        name="name"
        label={t("Display name")}
        defaultValue={app.displayName}
        data-autofocus
      />
      <TextInput name="description" label={t("Description")} defaultValue={app.description} />
    </Form>
  );
}

function Clusters({ place }: { place: string }) {
  const clusters = useList(
    ClusterService.method.listClusters,
    { parent: place },
    (page) => page.clusters,
  );
  const form = (
    <Form
      submit={t("Create")}
      onSubmit={(fields) =>
        call(ClusterService.method.createCluster, {
          parent: place,
          clusterId: fields.text("id"),
          cluster: { description: fields.text("description") },
        })
      }
    >
      <TextInput
        name="id"
        label={t("Name")}
        description={t("Its clients get the default cluster's values until it publishes its own.")}
        required
        data-autofocus
      />
      <TextInput name="description" label={t("Description")} />
    </Form>
  );
  return (
    <Section
      title={t("Clusters")}
      actions={
        <Action label={t("New cluster")} needs={Permission.MANAGE} on={place} dialog={form} />
      }
    >
      <Loaded query={clusters}>
        {(rows) => (
          <DataTable
            label={t("Clusters")}
            rows={rows}
            keyOf={({ name }) => name}
            columns={[
              [t("Name"), ({ name }) => idOf(name)],
              [t("Description"), ({ description }) => description],
            ]}
            actions={({ name }) => (
              <Delete name={name} kind="deleteCluster" builtIn={idOf(name) === "default"} />
            )}
            empty={t("There is nothing here that you have a role in.")}
          />
        )}
      </Loaded>
    </Section>
  );
}

function Namespaces({ place }: { place: string }) {
  const namespaces = useList(
    NamespaceService.method.listNamespaces,
    { parent: place },
    (page) => page.namespaces,
  );
  return (
    <Section title={t("Namespaces")}>
      <Loaded query={namespaces}>
        {(all) => (
          <DataTable
            label={t("Namespaces")}
            rows={[...new Map(all.map((one) => [one.isOverride ? one.name : one.definition, one]))]}
            keyOf={([name]) => name}
            columns={[
              [t("Name"), ([name]) => idOf(name)],
              [
                t("Kind"),
                ([name, one]) =>
                  one.isOverride
                    ? `${t("Override")} (${name.split("/")[5]})`
                    : one.isPublic
                      ? t("Public")
                      : t("Private"),
              ],
            ]}
            actions={([name, one]) => (
              <Delete
                name={name}
                kind={one.isOverride ? "deleteOverride" : "deleteNamespaceDefinition"}
                builtIn={idOf(name) === "application"}
              />
            )}
            empty={t("There is nothing here that you have a role in.")}
          />
        )}
      </Loaded>
    </Section>
  );
}

export function AppSettings() {
  const { appName, place } = usePlace();
  const app = useRpc(AppService.method.getApp, { name: appName });
  return (
    <Page
      title={t("Settings")}
      actions={
        app.data && (
          <>
            <Action
              label={t("Edit the app")}
              needs={Permission.MANAGE}
              on={appName}
              dialog={<AppForm app={app.data} />}
            />
            <Delete name={appName} kind="deleteApp" />
          </>
        )
      }
    >
      <Loaded query={app}>
        {({ name, displayName, description }) => (
          <Facts
            facts={[
              [t("App id"), idOf(name)],
              [t("Display name"), displayName],
              [t("Description"), description],
            ]}
          />
        )}
      </Loaded>
      <Grants scope={appName} />
      <Clusters place={place} />
      <Namespaces place={place} />
    </Page>
  );
}
