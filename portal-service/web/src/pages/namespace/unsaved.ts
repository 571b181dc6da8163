import { diff3Merge } from "node-diff3";
import { useSyncExternalStore } from "react";

/** Text that has been typed and not saved, with the draft that it began from. */
export interface Unsaved {
  /** With only \n for line ends. */
  text: string;
  /** As it is stored. */
  base: string;
  etag: string;
  /** The colleague's change that has been merged into it, if any. */
  theirs?: { before: string; after: string };
}

// It outlasts going to another page, but is never written to disk, since it may hold a secret.
const byTarget = new Map<string, Unsaved>();
const listeners = new Set<() => void>();
window.addEventListener("beforeunload", (event) => {
  if (byTarget.size > 0) event.preventDefault();
});

export function unsavedOf(name: string): Unsaved | undefined {
  return byTarget.get(name);
}

export function setUnsaved(name: string, next: Unsaved | undefined): void {
  if (next) byTarget.set(name, next);
  else byTarget.delete(name);
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useUnsaved(name: string): Unsaved | undefined {
  return useSyncExternalStore(subscribe, () => unsavedOf(name));
}

const OPENING = "<<<<<<< yours";
const CLOSING = ">>>>>>> theirs";

/** Where both have changed the same lines, both versions are kept, between markers. */
export function merge(base: string, yours: string, theirs: string): string {
  return diff3Merge(yours.split("\n"), base.split("\n"), theirs.split("\n"))
    .flatMap(
      ({ ok, conflict }) =>
        ok ?? [OPENING, ...(conflict?.a ?? []), "=======", ...(conflict?.b ?? []), CLOSING],
    )
    .join("\n");
}

/** The number of the first line that is such a marker, or 0. */
export function markerLine(text: string): number {
  return text.split("\n").findIndex((line) => line === OPENING || line === CLOSING) + 1;
}
