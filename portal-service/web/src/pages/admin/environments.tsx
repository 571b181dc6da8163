import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import { Checkbox, Group, Stack, Text, TextInput } from "@mantine/core";

import { call } from "../../api/client";
import { changesTo } from "../../api/masks";
import { isProduction, useEnvironments, useFreezes } from "../../api/environments";
import { idOf, partsOf } from "../../api/names";
import { Permission } from "../../gen/serin/v1/authorization_pb";
import { EnvironmentService, type Environment } from "../../gen/serin/v1/catalog_pb";
import { FreezeService } from "../../gen/serin/v1/freezes_pb";
import { t } from "../../i18n";
import { Action } from "../../ui/action";
import { DataTable } from "../../ui/data-table";
import { Form, type Fields } from "../../ui/form";
import { Section, timeText } from "../../ui/page";
import { Loaded } from "../../ui/states";
import { Tag } from "../../ui/tag";

const ROW = { look: "row", needs: Permission.ADMINISTER } as const;

function EnvironmentForm({ existing }: { existing?: Environment }) {
  function save(fields: Fields) {
    const environment = {
      description: fields.text("description"),
      configAddress: fields.text("address"),
      requiredApprovals: fields.number("approvals"),
      requireAccessKey: fields.has("keys"),
    };
    if (!existing)
      return call(EnvironmentService.method.createEnvironment, {
        environmentId: fields.text("id"),
        environment,
      });
    const [changed, updateMask] = changesTo(existing, environment);
    return call(EnvironmentService.method.updateEnvironment, { environment: changed, updateMask });
  }
  return (
    <Form submit={existing ? t("Save") : t("Create")} onSubmit={save}>
      {!existing && (
        <TextInput
          name="id"
          label={t("Name")}
          description={t("It needs a config service of its own.")}
          required
          data-autofocus
        />
      )}
      <TextInput
        name="description"
        label={t("Description")}
        defaultValue={existing?.description}
        data-autofocus
      />
      <TextInput
        name="address"
        label={t("Config service")}
        placeholder="host:9080"
        defaultValue={existing?.configAddress}
      />
      <TextInput
        name="approvals"
        type="number"
        min={0}
        max={10}
        label={t("Required approvals")}
        defaultValue={existing?.requiredApprovals ?? 0}
      />
      <Checkbox
        name="keys"
        label={t("Refuse clients without an access key")}
        defaultChecked={existing?.requireAccessKey}
      />
    </Form>
  );
}

function FreezeForm({ parent }: { parent: string }) {
  function save(fields: Fields) {
    const time = (name: string) =>
      fields.has(name) ? timestampFromDate(new Date(fields.text(name))) : undefined;
    return call(FreezeService.method.createFreeze, {
      parent,
      freeze: { startTime: time("from"), endTime: time("until"), reason: fields.text("reason") },
    });
  }
  return (
    <Form submit={t("Freeze")} onSubmit={save}>
      <Text size="sm">{t("Only going back and emergencies work during a freeze.")}</Text>
      <Group grow>
        <TextInput name="from" type="datetime-local" label={t("From (by default now)")} />
        <TextInput name="until" type="datetime-local" label={t("Until")} required />
      </Group>
      <TextInput name="reason" label={t("Reason")} required />
    </Form>
  );
}

function Freezes() {
  const freezes = useFreezes();
  return (
    <Section title={t("Freezes")}>
      <Loaded query={freezes}>
        {(rows) => (
          <DataTable
            label={t("Freezes")}
            rows={rows}
            keyOf={({ name }) => name}
            columns={[
              [t("Environment"), ({ name }) => partsOf(name).envs],
              [t("From"), ({ startTime }) => timeText(startTime)],
              [t("Until"), ({ endTime }) => timeText(endTime)],
              [t("Reason"), ({ reason }) => reason],
            ]}
            actions={({ name }) => (
              <Action
                {...ROW}
                label={t("Lift")}
                subject={partsOf(name).envs}
                dialog={
                  <Form
                    submit={t("Lift")}
                    onSubmit={() => call(FreezeService.method.deleteFreeze, { name })}
                  >
                    <Text size="sm">
                      {t("Changes can be made again, and waiting rollouts go on.")}
                    </Text>
                  </Form>
                }
              />
            )}
            empty={t("No environment is frozen, or going to be.")}
          />
        )}
      </Loaded>
    </Section>
  );
}

export function Environments() {
  const environments = useEnvironments();
  return (
    <Stack gap="xl">
      <Section
        title={t("Environments")}
        actions={
          <Action
            label={t("New environment")}
            needs={Permission.ADMINISTER}
            dialog={<EnvironmentForm />}
          />
        }
      >
        <Loaded query={environments}>
          {(rows) => (
            <DataTable
              label={t("Environments")}
              rows={rows}
              keyOf={({ name }) => name}
              columns={[
                [
                  t("Name"),
                  (one) => (
                    <>
                      {idOf(one.name)}{" "}
                      {isProduction(one) && <Tag tone="bad">{t("Production")}</Tag>}
                    </>
                  ),
                ],
                [t("Description"), ({ description }) => description],
                [t("Config service"), ({ configAddress }) => configAddress],
                [t("Required approvals"), ({ requiredApprovals }) => requiredApprovals],
                [
                  t("Access keys"),
                  ({ requireAccessKey }) => (requireAccessKey ? t("Required") : t("Optional")),
                ],
              ]}
              actions={(one) => (
                <>
                  <Action
                    {...ROW}
                    label={t("Edit")}
                    subject={idOf(one.name)}
                    dialog={<EnvironmentForm existing={one} />}
                  />
                  <Action
                    {...ROW}
                    label={t("Freeze")}
                    subject={idOf(one.name)}
                    dialog={<FreezeForm parent={one.name} />}
                  />
                  <Action
                    {...ROW}
                    label={t("Delete")}
                    subject={idOf(one.name)}
                    dialog={
                      <Form
                        submit={t("Delete")}
                        danger
                        forceable
                        onSubmit={(fields) =>
                          call(EnvironmentService.method.deleteEnvironment, {
                            name: one.name,
                            force: fields.has("force"),
                          })
                        }
                      >
                        <Text size="sm">
                          {t(
                            "Every app's drafts and releases in it go too. This cannot be undone.",
                          )}
                        </Text>
                      </Form>
                    }
                  />
                </>
              )}
              empty={t("There are no environments yet.")}
            />
          )}
        </Loaded>
      </Section>
      <Freezes />
    </Stack>
  );
}
