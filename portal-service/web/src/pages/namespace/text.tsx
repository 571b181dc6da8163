import { Button, Group, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { lazy, Suspense, useMemo, useState } from "react";

import { call, reasonOf } from "../../api/client";
import { noteFailure, refreshAll } from "../../api/queries";
import { Permission } from "../../gen/serin/v1/authorization_pb";
import { Format } from "../../gen/serin/v1/catalog_pb";
import { DraftService, type ExportDraftResponse } from "../../gen/serin/v1/drafts_pb";
import { t } from "../../i18n";
import { Action, useRefusal } from "../../ui/action";
import type { Problem } from "../../ui/code-editor";
import { LineDiff } from "../../ui/diff-view";
import { announce } from "../../ui/form";
import { Loaded, Loading, messageOf } from "../../ui/states";
import { Notice, Tag } from "../../ui/tag";
import { RevealForm } from "./key-forms";
import { useContents } from "./key-rows";
import { useTarget, type Target } from "./target";
import { Transfer } from "./transfer";
import { markerLine, merge, useUnsaved, type Unsaved } from "./unsaved";
import { Violations } from "./violations";

const CodeEditor = lazy(() => import("../../ui/code-editor"));

// The editor has only \n. A file that came with \r\n keeps that.
const plainBreaks = (text: string) => text.replaceAll("\r\n", "\n");

/** Follows a key's path down the text. That is a guess, which the message beside it does not need. */
function lineOfKey(text: string, key: string, format: Format): number | undefined {
  const lines = text.split("\n").map((line) => line.replace(/^[\s"'{,-]+/, ""));
  let at = -1;
  for (const step of format === Format.PROPERTIES
    ? [key]
    : key.replace(/\[\d+\]/g, "").split(".")) {
    const next = lines.findIndex(
      (line, i) =>
        i >= at && line.startsWith(step) && /^["']?\s*[:= ]/.test(line.slice(step.length)),
    );
    if (next >= 0) at = next;
  }
  return key && at >= 0 ? at + 1 : undefined;
}

/** The server's parser is the judge, so that the editor and a save never disagree. */
function useSyntaxError(name: string, unsaved: Unsaved | undefined): string {
  const [text] = useDebouncedValue(unsaved?.text, 400);
  const { error } = useQuery({
    queryKey: ["syntax", name, text],
    enabled: text !== undefined,
    gcTime: 0,
    queryFn: ({ signal }) =>
      call(DraftService.method.importDraft, { name, text, validateOnly: true }, signal),
  });
  return unsaved && error && reasonOf(error) !== "" ? messageOf(error) : "";
}

function Editor({ target, saved }: { target: Target; saved: ExportDraftResponse }) {
  const { name, namespace, branch, blocked } = target;
  const contents = useContents(target).data;
  const [unsaved, setUnsaved] = useUnsaved(name);
  const mayEdit = !useRefusal(Permission.EDIT, name);
  const [theirs, setTheirs] = useState<{ before: string; after: string }>();
  const isFile = namespace.format !== Format.PROPERTIES;
  const inherited = isFile && !saved.text ? contents?.inherited[0] : undefined;
  const original = inherited?.value ?? saved.text;
  const base = plainBreaks(original);
  const text = unsaved?.text ?? base;
  const marker = markerLine(unsaved?.text ?? "");
  const syntaxError = useSyntaxError(name, unsaved);
  const fault = marker
    ? t("Choose between your lines and theirs, and remove the markers.")
    : syntaxError;
  const violations = contents?.violations;

  const problems = useMemo<Problem[]>(() => {
    if (fault) return [{ line: marker || Number(/line (\d+)/.exec(fault)?.[1]), message: fault }];
    return (violations ?? []).map(({ key, rule }) => ({
      line: lineOfKey(text, key, namespace.format),
      message: `${key} → ${rule}`,
    }));
  }, [fault, marker, violations, text, namespace.format]);

  const saving = useMutation({
    gcTime: 0,
    onError: noteFailure,
    mutationFn: async (mine: Unsaved) => {
      const sent = original.includes("\r\n") ? mine.text.replaceAll("\n", "\r\n") : mine.text;
      try {
        const { warnings } = await call(DraftService.method.importDraft, {
          name,
          text: sent,
          etag: mine.etag,
        });
        await refreshAll();
        setUnsaved(undefined);
        setTheirs(undefined);
        announce(t("Saved to the draft."), warnings);
      } catch (error) {
        if (reasonOf(error) !== "STALE_ETAG") throw error;
        const now = await call(DraftService.method.exportDraft, { name });
        const after = plainBreaks(now.text);
        setUnsaved({ text: merge(mine.base, mine.text, after), base: after, etag: now.etag });
        setTheirs({ before: mine.base, after });
      }
    },
  });

  return (
    <>
      <Group justify="space-between">
        <Group gap="xs">
          {unsaved && <Tag tone="pending">{t("Not saved")}</Tag>}
          {inherited && <Tag>{t("From {origin}", { origin: branch ? t("Main") : "default" })}</Tag>}
          {branch && !isFile && (
            <Text size="sm" c="dimmed">
              {t("Only this branch's own keys.")}
            </Text>
          )}
        </Group>
        <Group gap="xs">
          {isFile && contents?.items[0]?.secret && (
            <Action
              label={t("Reveal")}
              needs={Permission.REVEAL}
              on={name}
              wide
              dialog={<RevealForm name={name} keys={[]} />}
            />
          )}
          <Transfer target={target} />
          {unsaved && (
            <Button
              variant="default"
              onClick={() => {
                setUnsaved(undefined);
                setTheirs(undefined);
              }}
            >
              {t("Drop my typing")}
            </Button>
          )}
          <Action
            label={t("Save to the draft")}
            needs={Permission.EDIT}
            on={name}
            blocked={blocked || (!unsaved && t("Nothing has been typed.")) || (marker > 0 && fault)}
            onClick={() => unsaved && !saving.isPending && saving.mutate(unsaved)}
          />
        </Group>
      </Group>
      {theirs && (
        <>
          <Notice tone="pending">
            {t(
              "Conflict: somebody saved the changes below while you were typing. They have been merged into your text. Check it, and save again.",
            )}
          </Notice>
          <LineDiff {...theirs} />
        </>
      )}
      <Suspense fallback={<Loading />}>
        <CodeEditor
          label={t("The draft as text")}
          format={namespace.format}
          text={text}
          problems={problems}
          readOnly={!mayEdit || !!blocked || saving.isPending}
          onChange={(typed) =>
            setUnsaved(
              typed === base && !theirs
                ? undefined
                : { base, etag: saved.etag, ...unsaved, text: typed },
            )
          }
        />
      </Suspense>
      {(fault || saving.isError) && <Notice tone="bad">{fault || messageOf(saving.error)}</Notice>}
      <Violations violations={violations ?? []} />
    </>
  );
}

export function TextEditing() {
  const target = useTarget();
  const { name, pending } = target;
  const saved = useQuery({
    queryKey: ["text", name, pending.etag],
    placeholderData: keepPreviousData,
    gcTime: 10_000,
    queryFn: () => call(DraftService.method.exportDraft, { name }),
  });
  return <Loaded query={saved}>{(draft) => <Editor target={target} saved={draft} />}</Loaded>;
}
