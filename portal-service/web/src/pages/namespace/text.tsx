import { Button, Group, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useMutation, useQuery } from "@tanstack/react-query";
import { lazy, Suspense, useMemo } from "react";

import { call, reasonOf } from "../../api/client";
import { shortName } from "../../api/names";
import { noteFailure } from "../../api/queries";
import { Permission } from "../../gen/serin/v1/authorization_pb";
import { Format } from "../../gen/serin/v1/catalog_pb";
import { DraftService, type ExportDraftResponse } from "../../gen/serin/v1/drafts_pb";
import { t } from "../../i18n";
import { Action, useRefusal } from "../../ui/action";
import type { Problem } from "../../ui/code-editor";
import { HIDDEN, LineDiff } from "../../ui/diff-view";
import { plainEnds } from "../../ui/line-ends";
import { Loaded, Loading, messageOf } from "../../ui/states";
import { Notice, Tag } from "../../ui/tag";
import { saveText, useDraftText } from "./draft-text";
import { RevealForm } from "./key-forms";
import { sourceOf, useContents } from "./key-rows";
import { hasPaths, useTarget, type Target } from "./target";
import { Transfer } from "./transfer";
import { markerLine, setUnsaved, useUnsaved, type Unsaved } from "./unsaved";
import { Violations } from "./violations";
import { WholeFileNotice } from "./whole-file";

const CodeEditor = lazy(() => import("../../ui/code-editor"));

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
  const unsaved = useUnsaved(name);
  const mayEdit = !useRefusal(Permission.EDIT, name);
  const isFile = namespace.format !== Format.PROPERTIES;
  const fallback = isFile ? contents?.inherited[0] : undefined;
  const inherited = saved.text ? undefined : fallback;
  const base = inherited?.value ?? saved.text;
  const savedText = useMemo(() => plainEnds(base), [base]);
  const text = unsaved?.text ?? savedText;
  const theirs = unsaved?.theirs;
  // A change to a secret shows in neither text, so it cannot be merged.
  const typedLines = new Set(text.split("\n"));
  const replacesSecret = theirs?.after
    .split("\n")
    .some((line) => line.includes(HIDDEN) && !typedLines.has(line));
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
    mutationFn: () => saveText(name, fallback?.value ?? ""),
  });

  return (
    <>
      <Group justify="space-between">
        <Group gap="xs">
          {unsaved && <Tag tone="pending">{t("Not saved")}</Tag>}
          {inherited && (
            <Tag>
              {t("From {origin}", {
                origin:
                  sourceOf(target, inherited.origin) === "parent"
                    ? t("Main")
                    : shortName(inherited.origin),
              })}
            </Tag>
          )}
          {branch && !isFile && (
            <Text size="sm" c="dimmed">
              {t("Only this branch's own keys.")}
            </Text>
          )}
          {branch && hasPaths(namespace.format) && contents?.wholeFile === false && (
            <Text size="sm" c="dimmed">
              {t("The branch keeps only the keys that differ from Main.")}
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
            <Button variant="default" onClick={() => setUnsaved(name, undefined)}>
              {t("Drop my typing")}
            </Button>
          )}
          <Action
            label={t("Save to the draft")}
            needs={Permission.EDIT}
            on={name}
            blocked={blocked || (!unsaved && t("Nothing has been typed.")) || (marker > 0 && fault)}
            onClick={() => !saving.isPending && saving.mutate()}
          />
        </Group>
      </Group>
      {contents?.wholeFile && <WholeFileNotice target={target} />}
      {theirs && (
        <>
          <Notice tone="pending">
            {t(
              "Conflict: somebody saved the changes below while you were typing. They have been merged into your text. Check it, and save again.",
            )}
          </Notice>
          {replacesSecret && (
            <Notice tone="bad">
              {t(
                "They may also have changed a secret, which cannot be shown or merged. Saving again replaces it with yours.",
              )}
            </Notice>
          )}
          <LineDiff {...theirs} />
        </>
      )}
      <Suspense fallback={<Loading />}>
        <CodeEditor
          label={t("The draft as text")}
          format={namespace.format}
          text={text}
          problems={problems}
          readOnly={!mayEdit || !!blocked}
          onChange={(typed) =>
            setUnsaved(
              name,
              typed === savedText && !theirs && !saving.isPending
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
  const saved = useDraftText(target);
  return <Loaded query={saved}>{(draft) => <Editor target={target} saved={draft} />}</Loaded>;
}
