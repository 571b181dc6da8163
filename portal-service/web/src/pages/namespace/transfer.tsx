import { Button, Checkbox, Input, NativeSelect } from "@mantine/core";
import { notifications } from "@mantine/notifications";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { call } from "../../api/client";
import { idOf } from "../../api/names";
import { Permission } from "../../gen/serin/v1/authorization_pb";
import { Format } from "../../gen/serin/v1/catalog_pb";
import { DraftService, type DraftUpdate } from "../../gen/serin/v1/drafts_pb";
import { t } from "../../i18n";
import { Action } from "../../ui/action";
import { announce, Form } from "../../ui/form";
import { Facts } from "../../ui/page";
import { messageOf } from "../../ui/states";
import { Notice, Warnings } from "../../ui/tag";
import { hasPaths, type Target } from "./target";

// The most that the portal takes in one request.
const LARGEST_FILE = 32 << 20;
const ENCODINGS = ["UTF-8", "UTF-16LE", "GB18030", "Big5", "Shift_JIS", "windows-1252"];

async function textOf(file: File, encoding: string): Promise<string> {
  if (file.size > LARGEST_FILE) throw new Error(t("The file is too large."));
  const bytes = await file.arrayBuffer();
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Error(
      t("The file is not {encoding}. Choose the encoding that it was saved in.", { encoding }),
    );
  }
}

export function Preview({ update: { changed, changes, warnings } }: { update: DraftUpdate }) {
  const some = (keys: string[] = []) =>
    keys.length > 0 &&
    `${keys.length}: ${keys.slice(0, 10).join(", ")}${keys.length > 10 ? " …" : ""}`;
  return (
    <>
      {!changed && <Notice tone="neutral">{t("No differences.")}</Notice>}
      <Facts
        facts={[
          [t("Added"), some(changes?.added)],
          [t("Changed"), some(changes?.modified)],
          [t("Deleted"), some(changes?.deleted)],
        ]}
      />
      <Warnings texts={warnings} />
    </>
  );
}

function ImportForm({ target: { name, namespace } }: { target: Target }) {
  const hasKeys = namespace.format === Format.PROPERTIES;
  const [file, setFile] = useState<File>();
  const [encoding, setEncoding] = useState("UTF-8");
  const [merge, setMerge] = useState(hasKeys);
  const preview = useQuery({
    queryKey: ["import", name, file?.name, file?.lastModified, encoding, merge],
    enabled: !!file,
    gcTime: 0,
    refetchOnWindowFocus: false,
    queryFn: async () => {
      if (!file) return null;
      if (hasKeys && /\.(ya?ml|json|xml)$/i.test(file.name)) {
        throw new Error(
          t("This namespace holds properties, and would misread {file}.", { file: file.name }),
        );
      }
      const { etag } = await call(DraftService.method.getDraft, { name });
      const request = {
        name,
        text: await textOf(file, encoding),
        merge,
        etag,
        fileName: file.name,
      };
      return {
        request,
        update: await call(DraftService.method.importDraft, { ...request, validateOnly: true }),
      };
    },
  });

  async function save() {
    if (!preview.data) throw new Error(t("Choose a file that can be read."));
    try {
      await call(DraftService.method.importDraft, preview.data.request);
    } catch (error) {
      void preview.refetch();
      throw error;
    }
    announce(t("Saved to the draft."));
  }

  return (
    <Form submit={t("Import")} onSubmit={save}>
      <Input.Wrapper id="import-file" label={t("File")}>
        <div>
          <input
            id="import-file"
            type="file"
            required
            data-autofocus
            onChange={(event) => setFile(event.target.files?.[0])}
          />
        </div>
      </Input.Wrapper>
      <NativeSelect
        label={t("Encoding")}
        data={ENCODINGS}
        value={encoding}
        onChange={(event) => setEncoding(event.target.value)}
      />
      {(hasKeys || hasPaths(namespace.format)) && (
        <Checkbox
          label={t("Keep the keys that the file lacks")}
          checked={merge}
          onChange={(event) => setMerge(event.target.checked)}
        />
      )}
      {preview.isError ? (
        <Notice tone="bad">{messageOf(preview.error)}</Notice>
      ) : (
        preview.data && <Preview update={preview.data.update} />
      )}
    </Form>
  );
}

async function download({ name, namespace }: Target): Promise<void> {
  const { text } = await call(DraftService.method.exportDraft, { name });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download =
    idOf(namespace.name) + (namespace.format === Format.PROPERTIES ? ".properties" : "");
  link.click();
  URL.revokeObjectURL(link.href);
}

/** Importing a file into the draft, and exporting the draft. */
export function Transfer({ target }: { target: Target }) {
  const save = () =>
    void download(target).catch((error: unknown) =>
      notifications.show({ message: messageOf(error), color: "red" }),
    );
  return (
    <>
      <Button variant="default" onClick={save}>
        {t("Export")}
      </Button>
      <Action
        label={t("Import")}
        needs={Permission.EDIT}
        on={target.name}
        blocked={target.blocked}
        dialog={<ImportForm target={target} />}
      />
    </>
  );
}
