import { structuredPatch } from "diff";
import { useMemo, type ReactNode } from "react";

import { shortName } from "../api/names";
import { Format } from "../gen/serin/v1/catalog_pb";
import type { DiffResponse_Change } from "../gen/serin/v1/releases_pb";
import { t } from "../i18n";
import { DataTable } from "./data-table";
import { Empty } from "./states";
import { Notice, type Tone } from "./tag";

/** Stands for a secret. Written to a secret key, it keeps the value. */
export const HIDDEN = "<secret hidden>";

const LINE_TONES: Partial<Record<string, Tone>> = { "+": "good", "-": "bad", "@": "info" };

function linesOf(before: string, after: string): string[] {
  const patch = structuredPatch("", "", before, after, "", "", { context: 3, timeout: 500 });
  if (patch)
    return patch.hunks.flatMap((hunk) => [
      `@@ -${hunk.oldStart} +${hunk.newStart} @@`,
      ...hunk.lines,
    ]);
  // They have too little in common to be worth aligning.
  return [
    ...before.split("\n").map((line) => `-${line}`),
    ...after.split("\n").map((line) => `+${line}`),
  ];
}

export function LineDiff({ before, after }: { before: string; after: string }) {
  const runs = useMemo(() => {
    const joined: { tone?: Tone; text: string }[] = [];
    for (const line of linesOf(before, after)) {
      const tone = LINE_TONES[line.charAt(0)];
      const last = joined.at(-1);
      if (last && last.tone === tone) last.text += `\n${line}`;
      else joined.push({ tone, text: line });
    }
    return joined;
  }, [before, after]);
  return (
    <div className="sheet lines mono" tabIndex={0} role="group" aria-label={t("Changes")}>
      {runs.map(({ tone, text }, i) => (
        <div key={i} data-tone={tone}>
          {text}
        </div>
      ))}
    </div>
  );
}

function Origin({ release }: { release: string }) {
  if (!release) return null;
  return <div className="dimmed">{t("From {origin}", { origin: shortName(release) })}</div>;
}

function Value({ text }: { text?: string }) {
  if (text === undefined) return <span className="dimmed">{t("not set")}</span>;
  if (text === "") return <i>{t("empty")}</i>;
  const visible = text.trimEnd();
  return (
    <span className="mono">
      {visible}
      {visible !== text && (
        <span className="spaces">{text.slice(visible.length).replaceAll("\n", "↵")}</span>
      )}
    </span>
  );
}

interface Props {
  diff: { changes: DiffResponse_Change[]; keyChanges?: DiffResponse_Change[]; format: Format };
  sides?: [before: string, after: string];
  actions?: (change: DiffResponse_Change) => ReactNode;
}

export function DiffView({
  diff: { changes, keyChanges = [], format },
  sides = [t("Before"), t("After")],
  actions,
}: Props) {
  const [file] = changes;
  if (file && format > Format.PROPERTIES) {
    if (file.secret && [file.oldValue, file.newValue].includes(HIDDEN))
      return <Empty>{t("The file is secret, so its changes are not shown.")}</Empty>;
    // A secret looks the same in both texts.
    const unseen = keyChanges.filter((key) => key.secret && key.oldValue === key.newValue);
    const { oldValue = "", newValue = "" } = file;
    return (
      <>
        {oldValue !== newValue && <LineDiff before={oldValue} after={newValue} />}
        {unseen.length > 0 && (
          <Notice tone="pending">
            {t("These secrets differ: {keys}", { keys: unseen.map(({ key }) => key).join(", ") })}
          </Notice>
        )}
      </>
    );
  }
  return (
    <DataTable
      label={t("Changes")}
      maxHeight="50vh"
      even
      rows={changes}
      keyOf={(change) => change.key}
      columns={[
        [t("Key"), (change) => <span className="mono">{change.key}</span>],
        [
          sides[0],
          (change) => (
            <>
              <Value text={change.oldValue} />
              <Origin release={change.oldOrigin} />
            </>
          ),
          (change) => (change.oldValue === undefined ? undefined : "bad"),
        ],
        [
          sides[1],
          (change) => (
            <>
              <Value text={change.newValue} />
              <Origin release={change.newOrigin} />
            </>
          ),
          (change) => (change.newValue === undefined ? undefined : "good"),
        ],
      ]}
      actions={actions}
      empty={t("No differences.")}
    />
  );
}
