import { queryOptions, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useEffect } from "react";

import { call, reasonOf } from "../../api/client";
import { queryClient, refreshAll } from "../../api/queries";
import { DraftService, type ExportDraftResponse } from "../../gen/serin/v1/drafts_pb";
import { t } from "../../i18n";
import { announce } from "../../ui/form";
import { plainEnds, withEndsOf } from "../../ui/line-ends";
import type { Target } from "./target";
import { merge, setUnsaved, unsavedOf } from "./unsaved";

// One entry for a draft, whatever its etag, so that an older text never stands in for a newer one.
const textQuery = (name: string) =>
  queryOptions({
    queryKey: ["text", name],
    gcTime: 0,
    queryFn: ({ signal }) => call(DraftService.method.exportDraft, { name }, signal),
  });

export function useDraftText({ name, pending }: Target): UseQueryResult<ExportDraftResponse> {
  const query = useQuery(textQuery(name));
  const { refetch } = query;
  const seen = query.data?.etag;
  useEffect(() => {
    if (seen !== undefined && seen !== pending.etag) void refetch();
  }, [seen, pending.etag, refetch]);
  return query;
}

async function reload(name: string): Promise<ExportDraftResponse> {
  const now = await call(DraftService.method.exportDraft, { name });
  const { queryKey } = textQuery(name);
  await queryClient.cancelQueries({ queryKey });
  queryClient.setQueryData(queryKey, now);
  return now;
}

async function mergeTheirs(name: string, inherited: string): Promise<void> {
  const { text, etag } = await reload(name);
  const mine = unsavedOf(name);
  if (!mine) return;
  const base = text || inherited;
  const theirs = { before: plainEnds(mine.base), after: plainEnds(base) };
  setUnsaved(name, { text: merge(theirs.before, mine.text, theirs.after), base, etag, theirs });
}

/**
 * Saves what has been typed or, if the draft has changed, merges that into it. Typing may go on
 * meanwhile, so it is read anew after each wait. `inherited` is what an empty draft stands for.
 */
export async function saveText(name: string, inherited: string): Promise<void> {
  const mine = unsavedOf(name);
  if (!mine) return;
  const text = withEndsOf(mine.base, mine.text);
  const update = await call(DraftService.method.importDraft, { name, text, etag: mine.etag }).catch(
    (error: unknown) => {
      if (reasonOf(error) !== "STALE_ETAG") throw error;
    },
  );
  if (update) {
    setUnsaved(name, { text: unsavedOf(name)?.text ?? mine.text, base: text, etag: update.etag });
    await reload(name);
    if (unsavedOf(name)?.text === mine.text) setUnsaved(name, undefined);
    announce(t("Saved to the draft."), update.warnings);
  } else {
    await mergeTheirs(name, inherited);
  }
  void refreshAll();
}
