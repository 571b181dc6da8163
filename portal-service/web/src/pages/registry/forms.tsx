import { Checkbox, Text, Textarea, TextInput } from "@mantine/core";

import { call } from "../../api/client";
import { changesTo } from "../../api/masks";
import { RegistryService, type Instance, type Service } from "../../gen/serin/v1/registry_pb";
import { t } from "../../i18n";
import { Form, type Fields } from "../../ui/form";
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

export function ServiceForm({ service }: { service: Service }) {
  function save(fields: Fields) {
    const { set, clearKeys } = metadataEdit(service.metadata, fields);
    const [changed, updateMask] = changesTo(service, {
      protectThreshold: fields.number("threshold"),
      selector: fields.text("selector"),
    });
    return call(RegistryService.method.updateService, {
      service: changed,
      updateMask,
      setMetadata: set,
      clearKeys,
    });
  }
  return (
    <Form submit={t("Save")} onSubmit={save}>
      <MetadataInput metadata={service.metadata} description={t("One KEY=VALUE a line.")} />
      <TextInput
        name="threshold"
        type="number"
        min={0}
        max={1}
        step="any"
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
    </Form>
  );
}

export function InstanceForm({ instance }: { instance: Instance }) {
  function save(fields: Fields) {
    const { set, clearKeys } = metadataEdit(instance.metadata, fields);
    const weight = fields.number("weight");
    const edit = fields.has("reset")
      ? { clearWeight: true, clearMetadata: true }
      : {
          clearKeys,
          set: { metadata: set, weight: weight === instance.weight ? undefined : weight },
        };
    return call(RegistryService.method.updateInstance, { name: instance.name, edit });
  }
  return (
    <Form submit={t("Save")} onSubmit={save}>
      <TextInput
        name="weight"
        type="number"
        min={0}
        max={10000}
        step="any"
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
    </Form>
  );
}

export function DrainForm({ instance: { name, enabled, registration } }: { instance: Instance }) {
  // An instance that registered as enabled needs nothing laid over that.
  const edit =
    !enabled && registration?.enabled !== false
      ? { clearEnabled: true }
      : { set: { enabled: !enabled } };
  return (
    <Form
      submit={enabled ? t("Drain") : t("Undrain")}
      danger={enabled}
      onSubmit={() => call(RegistryService.method.updateInstance, { name, edit })}
    >
      <Text size="sm">
        {enabled
          ? t("It leaves every subscriber's list. Calls under way are not waited for.")
          : t("Subscribers get it again.")}
      </Text>
    </Form>
  );
}
