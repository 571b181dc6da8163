import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";

import { call } from "../../api/client";
import { partsOf, upTo } from "../../api/names";
import { Format } from "../../gen/serin/v1/catalog_pb";
import { DraftService, type Draft_Inherited, type Item } from "../../gen/serin/v1/drafts_pb";
import type { DiffResponse, DiffResponse_Change } from "../../gen/serin/v1/releases_pb";
import { SchemaService, type CheckDraftResponse_Violation } from "../../gen/serin/v1/schemas_pb";
import { CONTENT, hasPaths, type Target } from "./target";

export interface KeyRow {
  key: string;
  own?: Item;
  inherited?: Draft_Inherited;
  /** Whether the draft differs from the release in it. */
  edited?: boolean;
  /** What that edit changes for clients, if anything. */
  change?: DiffResponse_Change;
  /** The schema's rules that it breaks. */
  faults: string[];
}

/** Which kind of release an inherited value comes from. */
export function sourceOf(
  { namespace }: Target,
  origin: string,
): "parent" | "default cluster" | "public namespace" {
  if (upTo(origin, "namespaces") === namespace.name) return "parent";
  return partsOf(origin).apps === partsOf(namespace.name).apps
    ? "default cluster"
    : "public namespace";
}

/** The changes that come from edits to the draft, and not from leaving the default cluster. */
export function editsIn({ changes, editedKeys }: DiffResponse): DiffResponse_Change[] {
  const edited = new Set(editedKeys);
  return changes.filter(({ key }) => edited.has(key));
}

/** The diff with a file's keys in the place of its text. */
export function byKey(diff: DiffResponse): DiffResponse {
  if (!hasPaths(diff.format)) return diff;
  const editedKeys = diff.editedKeys.filter((key) => key !== CONTENT);
  return { ...diff, format: Format.PROPERTIES, changes: diff.keyChanges, editedKeys };
}

export function rowsOf(
  items: Item[],
  inherited: Draft_Inherited[],
  pending: DiffResponse,
  violations: CheckDraftResponse_Violation[],
): KeyRow[] {
  const rows = new Map<string, KeyRow>();
  const rowFor = (key: string) => {
    const row = rows.get(key) ?? { key, faults: [] };
    rows.set(key, row);
    return row;
  };
  for (const item of items) rowFor(item.key).own = item;
  for (const key of pending.editedKeys) rowFor(key).edited = true;
  for (const change of editsIn(pending)) rowFor(change.key).change = change;
  for (const entry of inherited) rowFor(entry.key).inherited = entry;
  for (const { key, rule } of violations) rows.get(key)?.faults.push(rule);
  return [...rows.values()];
}

interface Contents {
  /** Whether a file's keys were asked for, and it has any that can be shown. */
  byKey: boolean;
  wholeFile: boolean;
  items: Item[];
  inherited: Draft_Inherited[];
  violations: CheckDraftResponse_Violation[];
}

/** Read again only when the draft or a release under it changes, since it can be large. */
export function useContents(target: Target, wantsKeys = false): UseQueryResult<Contents> {
  const { name, pending } = target;
  return useQuery({
    queryKey: ["contents", name, pending.etag, pending.baseViewId, wantsKeys],
    placeholderData: keepPreviousData,
    gcTime: 10_000,
    queryFn: async () => {
      const [{ items, inherited, byKey, wholeFile }, checked] = await Promise.all([
        call(DraftService.method.getDraft, { name, showInherited: true, byKey: wantsKeys }),
        target.blocked ? undefined : call(SchemaService.method.checkDraft, { name }),
      ]);
      return { items, inherited, byKey, wholeFile, violations: checked?.violations ?? [] };
    },
  });
}
