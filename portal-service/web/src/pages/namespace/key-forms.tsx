import type { MessageInitShape } from "@bufbuild/protobuf";
import { Checkbox, Text, Textarea, TextInput } from "@mantine/core";
import { useRef } from "react";

import { call } from "../../api/client";
import { DraftService, type EditSchema, type Item } from "../../gen/serin/v1/drafts_pb";
import { SecretService } from "../../gen/serin/v1/secrets_pb";
import { t } from "../../i18n";
import { announce, Form, ShownOnce, type Fields } from "../../ui/form";
import type { KeyRow } from "./key-rows";
import type { Target } from "./target";

const MONOSPACE = { input: { fontFamily: "var(--mantine-font-family-monospace)" } };

type Edit = MessageInitShape<typeof EditSchema>;

function isSame(a: Item | undefined, b: Item | undefined): boolean {
  return a?.value === b?.value && a?.comment === b?.comment && a?.deleted === b?.deleted;
}

function conflictText(now: Item | undefined, seen: Item | undefined): string {
  if (!now || now.deleted)
    return t(
      "Conflict: somebody has deleted this key. What you typed is still here; save again to bring it back.",
    );
  if (now.secret)
    return t(
      "Conflict: the draft has changed, and this secret may have too. What you typed is still here; save again to replace it.",
    );
  if (now.value === seen?.value && !seen.deleted)
    return t(
      "Conflict: this key's comment is now “{comment}”. What you typed is still here; save again to replace it.",
      { comment: now.comment.slice(0, 500) },
    );
  return t(
    "Conflict: the draft now has “{value}” for this key. What you typed is still here; save again to replace theirs.",
    { value: now.value.slice(0, 500) },
  );
}

/**
 * Edits one key. Others' edits to other keys are no conflict, unless this one's value is hidden. One
 * to this key is shown once, and a second try then replaces it.
 */
function useKeyEdit({ name, pending }: Target, atFirst: Item | undefined) {
  const seen = useRef({ key: atFirst?.key, item: atFirst, etag: pending.etag });
  return async (key: string, edit: Edit, prepare?: () => Promise<unknown>) => {
    const draft = await call(DraftService.method.getDraft, { name });
    const now = draft.items.find((item) => item.key === key);
    const before = seen.current.key === key ? seen.current.item : undefined;
    if (!isSame(now, before) || (now?.secret && draft.etag !== seen.current.etag)) {
      seen.current = { key, item: now, etag: draft.etag };
      throw new Error(conflictText(now, before));
    }
    await prepare?.();
    const { warnings } = await call(DraftService.method.editDraft, {
      name,
      etag: draft.etag,
      edits: [edit],
    });
    announce(t("Saved to the draft."), warnings);
  };
}

export function KeyForm({ target, row }: { target: Target; row?: KeyRow }) {
  const edit = useKeyEdit(target, row?.own);
  const from = row?.own && !row.own.deleted ? row.own : row?.inherited;
  const before = from?.value ?? row?.change?.oldValue ?? "";
  const isSecret = from?.secret ?? row?.change?.secret ?? false;
  // Only the draft's own hidden value can be kept without being typed.
  const isKept = isSecret && from !== undefined && from === row?.own;

  function save(fields: Fields) {
    const key = row?.key ?? fields.text("key");
    // A browser turns every line break into \n, which must not change a value that was left alone.
    const typed = fields.exact("value").replaceAll("\r\n", "\n");
    const value = typed === before.replace(/\r\n?/g, "\n") || (isKept && !typed) ? before : typed;
    const mark = () =>
      call(SecretService.method.markSecrets, { name: target.namespace.name, keys: [key] });
    return edit(
      key,
      { action: { case: "set", value: { key, value, comment: fields.text("comment") } } },
      fields.has("secret") ? mark : undefined,
    );
  }

  return (
    <Form submit={t("Save")} onSubmit={save}>
      {!row && (
        <TextInput
          name="key"
          label={t("Key")}
          required
          autoComplete="off"
          styles={MONOSPACE}
          data-autofocus
        />
      )}
      <Textarea
        name="value"
        label={t("Value")}
        description={isKept && t("It is secret. Leave this empty to keep it.")}
        required={isSecret && !isKept}
        defaultValue={isSecret ? "" : before}
        autosize
        minRows={2}
        maxRows={14}
        spellCheck={false}
        styles={MONOSPACE}
        data-autofocus
      />
      <Textarea name="comment" label={t("Comment")} defaultValue={row?.own?.comment} autosize />
      {!isSecret && (
        <Checkbox
          name="secret"
          label={t("Secret")}
          description={t("Encrypted and hidden. Only clients with an access key get it.")}
        />
      )}
    </Form>
  );
}

export function DropForm({
  target,
  row,
  how,
}: {
  target: Target;
  row: KeyRow;
  how: "unset" | "inherit";
}) {
  const edit = useKeyEdit(target, row.own);
  return (
    <Form
      submit={how === "unset" ? t("Delete") : t("Inherit")}
      danger={how === "unset"}
      onSubmit={() => edit(row.key, { action: { case: how, value: row.key } })}
    >
      <Text size="sm">
        {how === "unset"
          ? t("Clients lose the key when this is published.")
          : t("The branch's clients get the main value when this is published.")}
      </Text>
    </Form>
  );
}

export function RevealForm({ name, keys }: { name: string; keys: string[] }) {
  async function reveal(fields: Fields) {
    const { values } = await call(SecretService.method.revealSecrets, {
      name,
      keys,
      draft: true,
      reason: fields.text("reason"),
    });
    return new ShownOnce(Object.values(values).join(), t("This is the value in the draft."));
  }
  return (
    <Form submit={t("Reveal")} onSubmit={reveal}>
      <TextInput
        name="reason"
        label={t("Reason")}
        description={t("Each reveal goes into the audit trail.")}
        data-autofocus
      />
    </Form>
  );
}
