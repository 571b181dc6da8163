import type { MessageInitShape } from "@bufbuild/protobuf";
import { Checkbox, Text, Textarea, TextInput } from "@mantine/core";
import { useRef, useState } from "react";

import { call, newRequestId } from "../../api/client";
import { idOf } from "../../api/names";
import { DraftService, type EditSchema, type Item } from "../../gen/serin/v1/drafts_pb";
import { ChangeRequest_State as State, ChangeRequestService } from "../../gen/serin/v1/requests_pb";
import { SecretService } from "../../gen/serin/v1/secrets_pb";
import { t } from "../../i18n";
import { ChangeTerms, makeChange, useShowRequest } from "../../ui/change-form";
import { HIDDEN } from "../../ui/diff-view";
import { announce, Form, ShownOnce, warn, type Fields } from "../../ui/form";
import { plainEnds, withEndsOf } from "../../ui/line-ends";
import { sourceOf, type KeyRow } from "./key-rows";
import { MarkNotice } from "./secrets";
import { hasPaths, type Target } from "./target";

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
 * to this key is shown once, and a second try then replaces it. `prepare` runs once there is no
 * conflict, and returns what to say at the end.
 */
function useKeyEdit({ name, namespace, pending }: Target, atFirst: Item | undefined) {
  const seen = useRef({ key: atFirst?.key, item: atFirst, etag: pending.etag });
  return async (key: string, edit: Edit, prepare?: () => Promise<string>) => {
    const draft = await call(DraftService.method.getDraft, {
      name,
      byKey: hasPaths(namespace.format),
    });
    const now = draft.items.find((item) => item.key === key);
    const before = seen.current.key === key ? seen.current.item : undefined;
    if (!isSame(now, before) || (now?.secret && draft.etag !== seen.current.etag)) {
      seen.current = { key, item: now, etag: draft.etag };
      throw new Error(conflictText(now, before));
    }
    const done = (await prepare?.()) ?? t("Saved to the draft.");
    const { warnings } = await call(DraftService.method.editDraft, {
      name,
      etag: draft.etag,
      edits: [edit],
    });
    announce(done, warnings);
  };
}

/** Returns how to make a key secret, which gives the request that it waits in, if any. */
function useMark(name: string) {
  const opened = useRef("");
  return async (key: string, fields: Fields) => {
    if (opened.current) {
      const earlier = await call(ChangeRequestService.method.getChangeRequest, {
        name: opened.current,
      });
      const { call: asked } = earlier.action ?? {};
      const isOpen = earlier.state === State.PENDING || earlier.state === State.APPROVED;
      if (isOpen && asked?.case === "markSecrets" && asked.value.keys.includes(key))
        return earlier.name;
    }
    const outcome = await makeChange(
      { case: "markSecrets", value: { name, keys: [key], force: fields.has("force") } },
      fields,
    );
    if (!("waiting" in outcome)) return void warn(outcome.warnings);
    opened.current = outcome.waiting;
    return outcome.waiting;
  };
}

export function KeyForm({ target, row }: { target: Target; row?: KeyRow }) {
  const edit = useKeyEdit(target, row?.own);
  const from = row?.own && !row.own.deleted ? row.own : row?.inherited;
  const before = from?.value ?? row?.change?.oldValue ?? "";
  const isSecret = from?.secret ?? row?.change?.secret ?? false;
  // Only the draft's own hidden value can be kept without being typed.
  const isKept = isSecret && from !== undefined && from === row?.own;
  const [makesSecret, setMakesSecret] = useState(false);
  const mark = useMark(target.namespace.name);
  const showRequest = useShowRequest();

  async function save(fields: Fields) {
    const key = row?.key ?? fields.text("key");
    const typed = withEndsOf(before, fields.exact("value"));
    const comment = fields.text("comment");
    const set = (value: string): Edit => ({
      action: { case: "set", value: { key, value, comment } },
    });
    if (!makesSecret) return edit(key, set(isKept && !typed ? before : typed));

    const keepsValue = !!from && from === row?.own && typed === before;
    if (keepsValue && plainEnds(comment) === plainEnds(row.own?.comment ?? "").trim()) {
      const waiting = await mark(key, fields);
      return waiting ? showRequest(waiting) : announce(t("It is secret now."));
    }
    return edit(key, set(keepsValue ? HIDDEN : typed), async () => {
      const waiting = await mark(key, fields);
      // Until then the value would be stored in plain text.
      if (waiting)
        throw new Error(
          t(
            "Request {number} asks to make it secret. What you typed is not saved yet: save again once that has been applied.",
            { number: idOf(waiting) },
          ),
        );
      return t("It is secret now, and what you typed is saved to the draft.");
    });
  }

  return (
    <Form
      submit={makesSecret ? t("Make secret now, and save") : t("Save")}
      forceable={makesSecret}
      onSubmit={save}
    >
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
      {!hasPaths(target.namespace.format) && (
        <Textarea name="comment" label={t("Comment")} defaultValue={row?.own?.comment} autosize />
      )}
      {!isSecret && (
        <Checkbox
          label={t("Secret")}
          description={t("Encrypted and hidden. Only clients with an access key get it.")}
          checked={makesSecret}
          onChange={(event) => setMakesSecret(event.target.checked)}
        />
      )}
      {makesSecret && (
        <>
          <MarkNotice />
          <ChangeTerms on={target.namespace.name} />
        </>
      )}
    </Form>
  );
}

function dropText(target: Target, { inherited }: KeyRow, how: "unset" | "inherit"): string {
  if (how === "inherit" && inherited && sourceOf(target, inherited.origin) === "parent")
    return t("The branch's clients get the main value when this is published.");
  return inherited?.inPublic
    ? t("Clients get the public namespace's value when this is published.")
    : t("Clients lose the key when this is published.");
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
      <Text size="sm">{dropText(target, row, how)}</Text>
    </Form>
  );
}

export function RevealForm({ name, keys }: { name: string; keys: string[] }) {
  async function reveal(fields: Fields) {
    const { values } = await call(SecretService.method.revealSecrets, {
      name,
      keys,
      draft: true,
      // A repeated call would answer without the value.
      requestId: newRequestId(),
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
