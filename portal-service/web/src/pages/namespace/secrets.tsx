import { Group, Stack, Text, TextInput } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";

import { idOf } from "../../api/names";
import { CALM, useRpc } from "../../api/queries";
import { Permission } from "../../gen/serin/v1/authorization_pb";
import { Format, type Namespace } from "../../gen/serin/v1/catalog_pb";
import { SecretService, type Secrets } from "../../gen/serin/v1/secrets_pb";
import { t } from "../../i18n";
import { Action } from "../../ui/action";
import { ChangeForm } from "../../ui/change-form";
import { DataTable } from "../../ui/data-table";
import { Section } from "../../ui/page";
import { Loaded } from "../../ui/states";
import { Notice, Tag } from "../../ui/tag";
import { CONTENT, hasPaths, useTarget } from "./target";

const REVEALING = [Permission.MANAGE, Permission.REVEAL];

function useSecrets({ name }: Namespace): UseQueryResult<Secrets> {
  return useRpc(SecretService.method.getSecrets, { name }, { poll: 3 * CALM });
}

export function MarkNotice() {
  return (
    <Notice tone="pending">
      {t(
        "This does not wait for a publish. It becomes secret at once, in every cluster and branch of this environment. Wherever it is published, clients without an access key are locked out or lose it.",
      )}
    </Notice>
  );
}

function MarkForm({ namespace: { name, format } }: { namespace: Namespace }) {
  const hasKeys = format === Format.PROPERTIES;
  return (
    <ChangeForm
      submit={t("Make secret now")}
      done={t("It is secret now.")}
      on={name}
      forceable
      action={(fields) => ({
        case: "markSecrets",
        value: { name, keys: [fields.text("key") || CONTENT], force: fields.has("force") },
      })}
    >
      {hasKeys && (
        <TextInput name="key" label={t("Key")} required autoComplete="off" data-autofocus />
      )}
      {hasPaths(format) && (
        <TextInput
          name="key"
          label={t("Key")}
          description={t("A path such as db.password. Leave it empty for the whole file.")}
          autoComplete="off"
          data-autofocus
        />
      )}
      <MarkNotice />
    </ChangeForm>
  );
}

function SecretKeys({ namespace, secrets }: { namespace: Namespace; secrets: Secrets }) {
  const { name } = namespace;
  const isFile = (key: string) => namespace.format !== Format.PROPERTIES && key === CONTENT;
  const labelOf = (key: string) => (isFile(key) ? idOf(name) : key);
  return (
    <Section
      title={t("Secret keys")}
      actions={
        <Action
          label={t("Make secret")}
          needs={Permission.EDIT}
          on={name}
          blocked={secrets.keys.some(isFile) && t("It is secret now.")}
          dialog={<MarkForm namespace={namespace} />}
        />
      }
    >
      <DataTable
        label={t("Secret keys")}
        rows={secrets.keys}
        keyOf={(key) => key}
        columns={[
          [
            t("Key"),
            (key) => (
              <>
                <span className="mono">{labelOf(key)}</span>{" "}
                {secrets.unusedKeys.includes(key) && <Tag>{t("Never had a value")}</Tag>}
              </>
            ),
          ],
        ]}
        actions={(key) => (
          <Action
            label={t("Make plain")}
            subject={labelOf(key)}
            look="row"
            needs={REVEALING}
            on={name}
            dialog={
              <ChangeForm
                submit={t("Make plain")}
                done={t("It is no longer secret.")}
                on={name}
                danger
                action={() => ({
                  case: "unmarkSecrets",
                  value: { name, keys: [key] },
                })}
              >
                <Text size="sm">
                  {t("Every viewer and every client can read it at once, and its history too.")}
                </Text>
              </ChangeForm>
            }
          />
        )}
        empty={t("Nothing here is secret.")}
      />
    </Section>
  );
}

function Readers({ name, readers }: { name: string; readers: string[] }) {
  const share = (
    <ChangeForm
      submit={t("Share")}
      done={t("The secrets are shared.")}
      on={name}
      action={(fields) => ({
        case: "shareSecrets",
        value: { name, reader: `apps/${fields.text("app")}` },
      })}
    >
      <TextInput
        name="app"
        label={t("App id")}
        description={t("Its clients that have an access key get the secrets at once.")}
        required
        data-autofocus
      />
    </ChangeForm>
  );
  return (
    <Section
      title={t("Shared with")}
      actions={<Action label={t("Share")} needs={REVEALING} on={name} dialog={share} />}
    >
      <DataTable
        label={t("Shared with")}
        rows={readers}
        keyOf={(reader) => reader}
        columns={[[t("App"), idOf]]}
        actions={(reader) => (
          <Action
            label={t("Stop sharing")}
            subject={idOf(reader)}
            look="row"
            needs={Permission.MANAGE}
            on={name}
            dialog={
              <ChangeForm
                submit={t("Stop sharing")}
                done={t("The secrets are no longer shared.")}
                on={name}
                danger
                action={() => ({ case: "unshareSecrets", value: { name, reader } })}
              >
                <Text size="sm">{t("Its clients lose the secrets at once.")}</Text>
              </ChangeForm>
            }
          />
        )}
        empty={t("Other apps get only the keys that are not secret.")}
      />
    </Section>
  );
}

/** Where an upgrade has left clients without an access key a release minus its secrets. */
export function PartialReleases({ namespace }: { namespace: Namespace }) {
  const { name } = namespace;
  if (!useSecrets(namespace).data?.partialReleases) return null;
  return (
    <Notice tone="pending">
      <Group justify="space-between">
        {t("Clients without an access key get this namespace minus its secrets.")}
        <Action
          label={t("Refuse them instead")}
          subject={idOf(name)}
          look="row"
          needs={Permission.MANAGE}
          on={name}
          dialog={
            <ChangeForm
              submit={t("Refuse them")}
              done={t("Clients get a whole release or none.")}
              on={name}
              advances
              danger
              forceable
              action={(fields) => ({
                case: "requireWholeReleases",
                value: { name, force: fields.has("force") },
              })}
            >
              <Text size="sm">
                {t(
                  "A client then needs an access key for a release with a secret, in every cluster of this environment. This cannot be undone.",
                )}
              </Text>
            </ChangeForm>
          }
        />
      </Group>
    </Notice>
  );
}

export function SecretsPage() {
  const { namespace } = useTarget();
  const secrets = useSecrets(namespace);
  return (
    <Loaded query={secrets}>
      {(shown) => (
        <Stack gap="xl">
          <SecretKeys namespace={namespace} secrets={shown} />
          {namespace.isPublic && !namespace.isOverride && (
            <Readers name={namespace.name} readers={shown.readers} />
          )}
        </Stack>
      )}
    </Loaded>
  );
}
