import { Checkbox, NativeSelect, SegmentedControl, TextInput } from "@mantine/core";
import { useState } from "react";
import { useNavigate } from "react-router-dom";

import { call } from "../../api/client";
import { idOf, pathOf, shortName, upTo } from "../../api/names";
import { useList } from "../../api/queries";
import { NamespaceService } from "../../gen/serin/v1/catalog_pb";
import { t } from "../../i18n";
import { Form, type Fields } from "../../ui/form";

export function NewNamespace({ cluster }: { cluster: string }) {
  const navigate = useNavigate();
  const app = upTo(cluster, "apps");
  const [kind, setKind] = useState("own");
  const shared =
    useList(NamespaceService.method.listPublicNamespaces, {}, (page) => page.definitions).data ??
    [];

  async function create(fields: Fields) {
    const made =
      kind === "own"
        ? await call(NamespaceService.method.createNamespaceDefinition, {
            parent: app,
            namespaceId: fields.text("id"),
            definition: { isPublic: fields.has("public") },
          })
        : await call(NamespaceService.method.createOverride, {
            name: `${cluster}/namespaces/${fields.text("shared")}`,
          });
    navigate(pathOf(`${cluster}/namespaces/${idOf(made.name)}`));
  }

  return (
    <Form submit={t("Create")} onSubmit={create}>
      <SegmentedControl
        value={kind}
        onChange={setKind}
        data={[
          { value: "own", label: t("A new namespace") },
          { value: "override", label: t("Override a public one") },
        ]}
      />
      {kind === "own" ? (
        <>
          <TextInput
            name="id"
            label={t("Name")}
            description={t(
              "End it in .yaml, .json, .xml or .txt for a file. Any other holds properties.",
            )}
            required
            data-autofocus
          />
          <Checkbox name="public" label={t("Other apps may read and override it")} />
        </>
      ) : (
        <NativeSelect
          name="shared"
          label={t("Public namespace")}
          required
          data={shared
            .filter(({ name }) => upTo(name, "apps") !== app)
            .map(({ name }) => ({ value: idOf(name), label: shortName(name) }))}
        />
      )}
    </Form>
  );
}
