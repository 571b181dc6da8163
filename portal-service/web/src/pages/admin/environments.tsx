import { timestampFromDate } from "@bufbuild/protobuf/wkt";
import { Checkbox, Group, Stack, Text, TextInput } from "@mantine/core";
import { Link } from "react-router-dom";

import { call } from "../../api/client";
import { changesTo } from "../../api/masks";
import { isProduction, useEnvironments, useFreezes } from "../../api/environments";
import { idOf, partsOf, pathOf, sameId } from "../../api/names";
import { Permission } from "../../gen/serin/v1/authorization_pb";
import { EnvironmentService, type Environment } from "../../gen/serin/v1/catalog_pb";
import { FreezeService } from "../../gen/serin/v1/freezes_pb";
import { t } from "../../i18n";
import { Action } from "../../ui/action";
import { checkConfirmed, ConfirmName } from "../../ui/confirm-name";
import { DataTable } from "../../ui/data-table";
import { Form, warn, type Fields } from "../../ui/form";
import { NumberField } from "../../ui/number-field";
import { Section, timeText } from "../../ui/page";
import { SpanInput, spanIn, spanText } from "../../ui/span";
import { Loaded } from "../../ui/states";
import { Tag } from "../../ui/tag";
import { AccessTag, useAppAccess } from "../app/access";

const ROW = { look: "row", needs: Permission.ADMINISTER } as const;
const USUAL_UNDO_SECONDS = 86_400;
const APPS_NAMED = 10;

function EnvironmentForm({ existing }: { existing?: Environment }) {
  async function save(fields: Fields) {
    const undo = spanIn(fields, "undo");
    const environment = {
      description: fields.text("description"),
      configAddress: fields.text("address"),
      requiredApprovals: fields.number("approvals"),
      requireAccessKey: fields.has("keys"),
      undoWindow: undo.seconds === existing?.undoWindow?.seconds ? existing.undoWindow : undo,
    };
    if (!existing)
      return call(EnvironmentService.method.createEnvironment, {
        environmentId: fields.text("id"),
        environment,
      });
    const [changed, updateMask] = changesTo(existing, environment);
    const { warnings } = await call(EnvironmentService.method.updateEnvironment, {
      environment: changed,
      updateMask,
    });
    warn(warnings);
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
      <NumberField
        name="approvals"
        whole
        required
        min={0}
        max={10}
        label={t("Required approvals")}
        defaultValue={existing?.requiredApprovals ?? 0}
      />
      <SpanInput
        name="undo"
        label={t("Undo window")}
        description={t(
          "For this long, the latest change can be undone without approvals, even in a freeze.",
        )}
        seconds={Number(existing?.undoWindow?.seconds ?? USUAL_UNDO_SECONDS)}
      />
      <Checkbox
        name="keys"
        label={t("Refuse clients without an access key")}
        description={t(
          "Otherwise anybody who reaches a config service can read every app that is not closed itself.",
        )}
        defaultChecked={existing?.requireAccessKey ?? true}
      />
    </Form>
  );
}

function OpenApps({ env }: { env: string }) {
  const open = useAppAccess(env, true);
  return (
    <Loaded query={open}>
      {(apps) => (
        <Group gap="0 8px">
          {apps.length === 0 && <span className="dimmed">{t("None")}</span>}
          {apps.slice(0, APPS_NAMED).map(({ name }) => (
            <Link key={name} className="link" to={`${pathOf(name)}/keys`}>
              {partsOf(name).apps}
            </Link>
          ))}
          {apps.length > APPS_NAMED && (
            <details>
              <summary>{t("{count} more", { count: apps.length - APPS_NAMED })}</summary>
              {apps
                .slice(APPS_NAMED)
                .map(({ name }) => partsOf(name).apps)
                .join(", ")}
            </details>
          )}
        </Group>
      )}
    </Loaded>
  );
}

function Delete({ environment: { name, requiredApprovals } }: { environment: Environment }) {
  const hasFreeze = useFreezes().data?.some((one) => sameId(partsOf(one.name).envs, idOf(name)));
  function remove(fields: Fields) {
    checkConfirmed(fields, name);
    return call(EnvironmentService.method.deleteEnvironment, { name, force: fields.has("force") });
  }
  return (
    <Action
      {...ROW}
      label={t("Delete")}
      subject={idOf(name)}
      on={name}
      blocked={
        (requiredApprovals > 0 || hasFreeze) &&
        t("Its approvals or a freeze guard what is in it. Lift them first.")
      }
      dialog={
        <Form submit={t("Delete")} danger forceable onSubmit={remove}>
          <Text size="sm">
            {t(
              "Every app's drafts, releases and access keys in it go too, with its registered instances and its records of workloads. This cannot be undone.",
            )}
          </Text>
          <ConfirmName name={name} />
        </Form>
      }
    />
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
      <Text size="sm">
        {t(
          "A freeze stops changes, except emergencies, an undo within its window, revoking a key and draining.",
        )}
      </Text>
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
                [
                  t("Config service"),
                  ({ configAddress }) => <span className="one-line">{configAddress}</span>,
                ],
                [t("Required approvals"), ({ requiredApprovals }) => requiredApprovals],
                [t("Undo window"), ({ undoWindow }) => spanText(undoWindow)],
                [t("Access"), ({ requireAccessKey }) => <AccessTag open={!requireAccessKey} />],
                [t("Open apps"), ({ name }) => <OpenApps env={name} />],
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
                  <Delete environment={one} />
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
