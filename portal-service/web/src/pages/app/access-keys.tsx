import { NativeSelect, Text, TextInput } from "@mantine/core";

import { call } from "../../api/client";
import { changesTo } from "../../api/masks";
import { idOf } from "../../api/names";
import { useList } from "../../api/queries";
import { Permission } from "../../gen/serin/v1/authorization_pb";
import {
  AccessKey_Mode as Mode,
  AccessKeyService,
  type AccessKey,
} from "../../gen/serin/v1/keys_pb";
import { t } from "../../i18n";
import { Action } from "../../ui/action";
import { ChangeForm } from "../../ui/change-form";
import { DataTable } from "../../ui/data-table";
import { announce, Form, ShownOnce, type Fields } from "../../ui/form";
import { Page, timeText } from "../../ui/page";
import { Loaded } from "../../ui/states";
import { StateTag, type Looks } from "../../ui/tag";
import { OpenRequests } from "../namespace/open-requests";
import { AppAccessSection, useAppAccess } from "./access";
import { usePlace } from "./place";

const MODES: Looks<Mode> = {
  [Mode.ENFORCE]: ["Enforced", "good"],
  [Mode.OBSERVE]: ["Observed", "pending"],
  [Mode.DISABLED]: ["Disabled", "neutral"],
};

function KeyInputs({ mode, description }: { mode: Mode; description?: string }) {
  return (
    <>
      <NativeSelect
        name="mode"
        label={t("Mode")}
        description={t(
          "An enforced key shuts out every client that lacks one. An observed key refuses nobody.",
        )}
        defaultValue={mode}
        data={Object.entries(MODES).map(([value, [label]]) => ({ value, label: t(label) }))}
        data-autofocus
      />
      <TextInput name="description" label={t("Description")} defaultValue={description} />
    </>
  );
}

function keyIn(fields: Fields): { mode: Mode; description: string } {
  return { mode: fields.number("mode"), description: fields.text("description") };
}

function NewKeyForm({ place, mode }: { place: string; mode: Mode }) {
  async function create(fields: Fields) {
    const { secret, warnings } = await call(AccessKeyService.method.createAccessKey, {
      parent: place,
      accessKey: keyIn(fields),
    });
    return ShownOnce.ofNew(secret, warnings);
  }
  return (
    <Form submit={t("Create")} onSubmit={create}>
      <KeyInputs mode={mode} />
    </Form>
  );
}

function RevokeForm({ name }: { name: string }) {
  async function revoke(fields: Fields) {
    await call(AccessKeyService.method.revokeAccessKey, { name, reason: fields.text("reason") });
    announce(t("The key is revoked."));
  }
  return (
    <Form submit={t("Revoke")} danger onSubmit={revoke}>
      <Text size="sm">
        {t(
          "For a key that has leaked. It stops working at once, without waiting for approvals or a freeze.",
        )}
      </Text>
      <TextInput
        name="reason"
        label={t("Reason")}
        description={t("It stands out in the audit trail.")}
        required
        autoComplete="off"
        data-autofocus
      />
    </Form>
  );
}

function KeyActions({ place, accessKey }: { place: string; accessKey: AccessKey }) {
  const { name, mode, description } = accessKey;
  const row = { subject: idOf(name), look: "row", needs: Permission.MANAGE, on: place } as const;
  const edit = (
    <ChangeForm
      submit={t("Save")}
      done={t("Saved.")}
      on={place}
      action={(fields) => {
        const [changed, updateMask] = changesTo(accessKey, keyIn(fields));
        return { case: "updateAccessKey", value: { accessKey: changed, updateMask } };
      }}
    >
      <KeyInputs mode={mode} description={description} />
    </ChangeForm>
  );
  const remove = (
    <ChangeForm
      submit={t("Delete")}
      done={t("Deleted.")}
      on={place}
      danger
      action={() => ({ case: "deleteAccessKey", value: { name } })}
    >
      <Text size="sm">{t("The key stops working. A closed app stays closed.")}</Text>
    </ChangeForm>
  );
  return (
    <>
      <Action {...row} label={t("Edit")} dialog={edit} />
      <Action {...row} label={t("Delete")} dialog={remove} />
      <Action {...row} label={t("Revoke")} dialog={<RevokeForm name={name} />} />
    </>
  );
}

export function AccessKeys() {
  const { appName, place } = usePlace();
  const keys = useList(
    AccessKeyService.method.listAccessKeys,
    { parent: place },
    (page) => page.accessKeys,
  );
  const isOpen = useAppAccess(place).data?.[0]?.open ?? true;
  const has = (mode: Mode) => keys.data?.some((key) => key.mode === mode);
  // The mode in which a new key works, and shuts out no client.
  const usual = has(Mode.ENFORCE) || !(isOpen || has(Mode.OBSERVE)) ? Mode.ENFORCE : Mode.OBSERVE;
  return (
    <Page
      title={t("Access keys")}
      actions={
        <Action
          label={t("New key")}
          look="primary"
          needs={[Permission.MANAGE, Permission.REVEAL]}
          on={place}
          blocked={keys.isPending && t("Loading")}
          dialog={<NewKeyForm place={place} mode={usual} />}
        />
      }
    >
      <OpenRequests name={place} />
      <Loaded query={keys}>
        {(rows) => (
          <DataTable
            label={t("Access keys")}
            rows={rows}
            keyOf={(key) => key.name}
            columns={[
              [t("Id"), (key) => <span className="mono">{idOf(key.name)}</span>],
              [t("Mode"), (key) => <StateTag value={key.mode} looks={MODES} />],
              [t("Description"), (key) => key.description],
              [t("Created"), (key) => timeText(key.createTime)],
            ]}
            actions={(key) => <KeyActions place={place} accessKey={key} />}
            empty={t(
              "A client needs an access key to read a closed app, or a release with a secret.",
            )}
          />
        )}
      </Loaded>
      <AppAccessSection appName={appName} />
    </Page>
  );
}
