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
import { DataTable } from "../../ui/data-table";
import { Form, ShownOnce, type Fields } from "../../ui/form";
import { Page, timeText } from "../../ui/page";
import { Loaded } from "../../ui/states";
import { StateTag, type Looks } from "../../ui/tag";
import { usePlace } from "./place";

const MODES: Looks<Mode> = {
  [Mode.ENFORCE]: ["Enforced", "good"],
  [Mode.OBSERVE]: ["Observed", "pending"],
  [Mode.DISABLED]: ["Disabled", "neutral"],
};

function KeyForm({ place, existing }: { place: string; existing?: AccessKey }) {
  async function save(fields: Fields) {
    const accessKey = {
      mode: fields.number("mode"),
      description: fields.text("description"),
    };
    if (existing) {
      const [changed, updateMask] = changesTo(existing, accessKey);
      return call(AccessKeyService.method.updateAccessKey, { accessKey: changed, updateMask });
    }
    return new ShownOnce(
      (await call(AccessKeyService.method.createAccessKey, { parent: place, accessKey })).secret,
    );
  }
  return (
    <Form submit={existing ? t("Save") : t("Create")} onSubmit={save}>
      <NativeSelect
        name="mode"
        label={t("Mode")}
        description={t(
          "An enforced key shuts out every client that lacks one. An observed key refuses nobody.",
        )}
        defaultValue={existing?.mode ?? Mode.OBSERVE}
        data={Object.entries(MODES).map(([value, [label]]) => ({ value, label: t(label) }))}
        data-autofocus
      />
      <TextInput name="description" label={t("Description")} defaultValue={existing?.description} />
    </Form>
  );
}

export function AccessKeys() {
  const { place } = usePlace();
  const keys = useList(
    AccessKeyService.method.listAccessKeys,
    { parent: place },
    (page) => page.accessKeys,
  );
  return (
    <Page
      title={t("Access keys")}
      actions={
        <Action
          label={t("New key")}
          look="primary"
          needs={[Permission.MANAGE, Permission.REVEAL]}
          on={place}
          dialog={<KeyForm place={place} />}
        />
      }
    >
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
            actions={(key) => (
              <>
                <Action
                  label={t("Edit")}
                  subject={idOf(key.name)}
                  look="row"
                  needs={Permission.MANAGE}
                  on={place}
                  dialog={<KeyForm place={place} existing={key} />}
                />
                <Action
                  label={t("Delete")}
                  subject={idOf(key.name)}
                  look="row"
                  needs={Permission.MANAGE}
                  on={place}
                  dialog={
                    <Form
                      submit={t("Delete")}
                      danger
                      onSubmit={() =>
                        call(AccessKeyService.method.deleteAccessKey, { name: key.name })
                      }
                    >
                      <Text size="sm">{t("It stops working at once.")}</Text>
                    </Form>
                  }
                />
              </>
            )}
            empty={t(
              "Without a key, any client that can reach the config service may read all but the secrets, unless the environment requires one.",
            )}
          />
        )}
      </Loaded>
    </Page>
  );
}
