import { Text } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";

import { partsOf, shortName } from "../../api/names";
import { CALM, useList } from "../../api/queries";
import { Permission } from "../../gen/serin/v1/authorization_pb";
import {
  AccessKeyService,
  AppAccess_Source as Source,
  type AppAccess,
} from "../../gen/serin/v1/keys_pb";
import { t, type Phrase } from "../../i18n";
import { Action } from "../../ui/action";
import { ChangeForm } from "../../ui/change-form";
import { DataTable } from "../../ui/data-table";
import { Section } from "../../ui/page";
import { Loaded } from "../../ui/states";
import { Tag } from "../../ui/tag";

const SOURCES: Partial<Record<Source, Phrase>> = {
  [Source.ENVIRONMENT]: "Its environment's setting",
  [Source.APP]: "Its own setting",
  [Source.ENFORCED_KEY]: "An enforced key",
};

/** `parent` is an app, an environment, or an app in one. */
export function useAppAccess(parent: string, openOnly = false): UseQueryResult<AppAccess[]> {
  return useList(AccessKeyService.method.listAppAccess, { parent, openOnly }, (page) => page.apps, {
    poll: 3 * CALM,
  });
}

export function AccessTag({ open }: { open: boolean }) {
  return open ? (
    <Tag tone="pending">{t("Open to anybody")}</Tag>
  ) : (
    <Tag tone="good">{t("Closed: needs a key")}</Tag>
  );
}

export function openText(place: string): string {
  return t(
    "Anybody who reaches a config service can read {place}, except its secrets, and register its services.",
    { place: shortName(place) },
  );
}

function SetAccess({ access: { name, open, source } }: { access: AppAccess }) {
  const label = open ? t("Close the app") : t("Open the app");
  return (
    <Action
      label={label}
      subject={partsOf(name).envs}
      look="row"
      needs={Permission.MANAGE}
      on={name}
      blocked={source === Source.ENFORCED_KEY && t("An enforced key keeps it closed.")}
      dialog={
        <ChangeForm
          submit={label}
          done={open ? t("The app is closed.") : t("The app is open.")}
          on={name}
          advances
          danger={!open}
          forceable={open}
          action={(fields) => ({
            case: "setAppAccess",
            value: { name, open: !open, force: fields.has("force") },
          })}
        >
          <Text size="sm">
            {open ? t("Clients without an access key are refused at once.") : openText(name)}
          </Text>
        </ChangeForm>
      }
    />
  );
}

/** Whether an app is open, in each environment. */
export function AppAccessSection({ appName }: { appName: string }) {
  const access = useAppAccess(appName);
  return (
    <Section title={t("Who gets in")}>
      <Loaded query={access}>
        {(rows) => (
          <DataTable
            label={t("Who gets in")}
            rows={rows}
            keyOf={({ name }) => name}
            columns={[
              [t("Environment"), ({ name }) => partsOf(name).envs],
              [t("Access"), ({ open }) => <AccessTag open={open} />],
              [t("Decided by"), ({ source }) => SOURCES[source] && t(SOURCES[source])],
            ]}
            actions={(one) => <SetAccess access={one} />}
            empty={t("There is nothing here that you have a role in.")}
          />
        )}
      </Loaded>
    </Section>
  );
}
