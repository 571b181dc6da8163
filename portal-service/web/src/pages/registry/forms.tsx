import { Checkbox, Text, Textarea, TextInput } from "@mantine/core";

import type { GuardedCall } from "../../api/actions";
import { call } from "../../api/client";
import { changesTo } from "../../api/masks";
import { RegistryService, type Instance, type Service } from "../../gen/serin/v1/registry_pb";
import { t } from "../../i18n";
import { ChangeForm } from "../../ui/change-form";
import { Form, type Fields } from "../../ui/form";
import { NumberField } from "../../ui/number-field";
import { pairsIn, pairsText } from "../../ui/pairs";

/** Only what was changed is sent, so that a colleague's change to another key stands. */
function metadataEdit(before: Record<string, string>, fields: Fields) {
  const shown = pairsIn(fields.exact("shown"));
  const after = pairsIn(fields.exact("metadata"));
  return {
    set: Object.fromEntries(Object.entries(after).filter(([key, value]) => shown[key] !== value)),
    clearKeys: Object.keys(shown).filter(
      (key) => Object.hasOwn(before, key) && !Object.hasOwn(after, key),
    ),
  };
}

function MetadataInput({
  metadata,
  description,
}: {
  metadata: Record<string, string>;
  description: string;
}) {
  // A pair that a line cannot hold is left out, and so left alone.
  const text = pairsText(
    Object.fromEntries(
      Object.entries(metadata).filter(
        ([key, value]) => !/[=\r\n]/.test(key) && !/[\r\n]/.test(value),
      ),
    ),
  );
  return (
    <>
      <input type="hidden" name="shown" value={text} />
      <Textarea
        name="metadata"
        label={t("Metadata")}
        description={description}
        defaultValue={text}
        autosize
        minRows={3}
        spellCheck={false}
      />
    </>
  );
}

/** `scope` is the service's app in its environment. */
export function ServiceForm({ service, scope }: { service: Service; scope: string }) {
  function change(fields: Fields): GuardedCall {
    const { set, clearKeys } = metadataEdit(service.metadata, fields);
    const [changed, updateMask] = changesTo(service, {
      protectThreshold: fields.number("threshold"),
      selector: fields.text("selector"),
    });
    return {
      case: "updateService",
      value: { service: changed, updateMask, setMetadata: set, clearKeys },
    };
  }
  return (
    <ChangeForm submit={t("Save")} done={t("Saved.")} on={scope} action={change}>
      <MetadataInput metadata={service.metadata} description={t("One KEY=VALUE a line.")} />
      <NumberField
        name="threshold"
        required
        min={0}
        max={1}
        label={t("Protection threshold")}
        description={t("When no more than this share is healthy, all are served.")}
        defaultValue={service.protectThreshold}
      />
      <TextInput
        name="selector"
        label={t("Selector")}
        placeholder="CONSUMER.label.zone = PROVIDER.label.zone"
        defaultValue={service.selector}
      />
    </ChangeForm>
  );
}

interface InstanceProps {
  instance: Instance;
  scope: string;
}

export function InstanceForm({ instance, scope }: InstanceProps) {
  function change(fields: Fields): GuardedCall {
    const { set, clearKeys } = metadataEdit(instance.metadata, fields);
    const weight = fields.number("weight");
    const edit = fields.has("reset")
      ? { clearWeight: true, clearMetadata: true }
      : {
          clearKeys,
          set: { metadata: set, weight: weight === instance.weight ? undefined : weight },
        };
    return { case: "updateInstance", value: { name: instance.name, edit } };
  }
  return (
    <ChangeForm submit={t("Save")} done={t("Saved.")} on={scope} action={change}>
      <NumberField
        name="weight"
        min={0}
        max={10000}
        label={t("Weight")}
        defaultValue={instance.weight}
        required
        data-autofocus
      />
      <MetadataInput
        metadata={instance.metadata}
        description={t(
          "One KEY=VALUE a line. A key that the instance registered comes back if you remove it.",
        )}
      />
      <Checkbox name="reset" label={t("Go back to the weight and metadata that it registered")} />
    </ChangeForm>
  );
}

export function DrainForm({ instance: { name } }: { instance: Instance }) {
  const edit = { set: { enabled: false } };
  return (
    <Form
      submit={t("Drain")}
      danger
      onSubmit={() => call(RegistryService.method.updateInstance, { name, edit })}
    >
      <Text size="sm">
        {t("It leaves every subscriber's list. Calls under way are not waited for.")}
      </Text>
    </Form>
  );
}

export function UndrainForm({ instance: { name, registration }, scope }: InstanceProps) {
  // An instance that registered as enabled needs nothing laid over that.
  const edit =
    registration?.enabled === false ? { set: { enabled: true } } : { clearEnabled: true };
  return (
    <ChangeForm
      submit={t("Undrain")}
      done={t("Saved.")}
      on={scope}
      action={() => ({ case: "updateInstance", value: { name, edit } })}
    >
      <Text size="sm">{t("Subscribers get it again.")}</Text>
    </ChangeForm>
  );
}
