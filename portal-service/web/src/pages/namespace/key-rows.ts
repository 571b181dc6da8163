import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";

import { call, ifFound } from "../../api/client";
import { partsOf, upTo } from "../../api/names";
import { CALM, useRpc } from "../../api/queries";
import { DraftService, type Item } from "../../gen/serin/v1/drafts_pb";
import { ReleaseService, type DiffResponse_Change } from "../../gen/serin/v1/releases_pb";
import { SchemaService, type CheckDraftResponse_Violation } from "../../gen/serin/v1/schemas_pb";
import type { Target } from "./target";

export interface Inherited {
  key: string;
  value: string;
  secret: boolean;
  /** The release that it comes from. */
  origin: string;
}

export interface KeyRow {
  key: string;
  own?: Item;
  inherited?: Inherited;
  /** How it differs from what is live. */
  change?: DiffResponse_Change;
  /** The schema's rules that it breaks. */
  faults: string[];
}

function followsOthers({ namespace, branch }: Target): boolean {
  return !branch && (namespace.isOverride || namespace.currentRelease === 0n);
}

/** What its clients get from a parent, a public namespace or the default cluster. */
async function loadInherited(target: Target): Promise<Inherited[]> {
  const { namespace, branch } = target;
  if (branch && namespace.currentRelease > 0) {
    const { name, entries } = await call(ReleaseService.method.getRelease, {
      name: namespace.name,
    });
    return entries.map(({ key, value, secret }) => ({ key, value, secret, origin: name }));
  }
  if (!followsOthers(target)) return [];
  const served = await ifFound(call(ReleaseService.method.resolve, { name: namespace.name }));
  return (served?.entries ?? [])
    .map(({ key, value, secret, layer }) => ({
      key,
      value,
      secret,
      origin: served?.layers[layer]?.release ?? "",
    }))
    .filter(
      ({ origin }) => upTo(origin, "namespaces") !== namespace.name && !partsOf(origin).branches,
    );
}

export function rowsOf(
  items: Item[],
  inherited: Inherited[],
  changes: DiffResponse_Change[],
  violations: CheckDraftResponse_Violation[],
): KeyRow[] {
  const rows = new Map<string, KeyRow>();
  const rowFor = (key: string) => {
    const row = rows.get(key) ?? { key, faults: [] };
    rows.set(key, row);
    return row;
  };
  for (const item of items) rowFor(item.key).own = item;
  for (const change of changes) rowFor(change.key).change = change;
  for (const entry of inherited) rowFor(entry.key).inherited = entry;
  for (const { key, rule } of violations) rows.get(key)?.faults.push(rule);
  return [...rows.values()];
}

interface Contents {
  items: Item[];
  inherited: Inherited[];
  violations: CheckDraftResponse_Violation[];
}

/** Read again only when the draft or a release under it changes, since it can be large. */
export function useContents(target: Target): UseQueryResult<Contents> {
  const { name, pending, namespace } = target;
  const served = useRpc(
    ReleaseService.method.resolve,
    { name },
    { poll: CALM, enabled: followsOthers(target) },
  );
  return useQuery({
    queryKey: [
      "contents",
      name,
      pending.etag,
      String(namespace.currentRelease),
      served.data?.viewId,
    ],
    placeholderData: keepPreviousData,
    gcTime: 10_000,
    queryFn: async () => {
      const [draft, inherited, checked] = await Promise.all([
        call(DraftService.method.getDraft, { name }),
        loadInherited(target),
        target.blocked ? undefined : call(SchemaService.method.checkDraft, { name }),
      ]);
      return { items: draft.items, inherited, violations: checked?.violations ?? [] };
    },
  });
}
