import { diff3Merge } from "node-diff3";
import { useState } from "react";

/** Text that has been typed and not saved, with the draft that it began from. */
export interface Unsaved {
  text: string;
  base: string;
  etag: string;
}

// It outlasts going to another page, but is never written to disk, since it may hold a secret.
const byTarget = new Map<string, Unsaved>();
window.addEventListener("beforeunload", (event) => {
  if (byTarget.size > 0) event.preventDefault();
});

export function hasUnsaved(name: string): boolean {
  return byTarget.has(name);
}

export function useUnsaved(
  name: string,
): [Unsaved | undefined, (next: Unsaved | undefined) => void] {
  const [unsaved, setUnsaved] = useState(byTarget.get(name));
  return [
    unsaved,
    (next) => {
      if (next) byTarget.set(name, next);
      else byTarget.delete(name);
      setUnsaved(next);
    },
  ];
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
