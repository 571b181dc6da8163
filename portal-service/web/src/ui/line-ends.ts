import { diffArrays } from "diff";

const LINE_END = /\r\n?|\n/g;

/** As a browser's editors hold it: with only \n. */
export function plainEnds(text: string): string {
  return text.replace(LINE_END, "\n");
}

/** For each of `after`, the index of the line of `before` that it is, replaces or follows. */
function originsOf(before: string[], after: string[]): number[] {
  const parts = diffArrays(before, after, { timeout: 2000 });
  // They have too little in common to be worth aligning.
  if (!parts) return after.map((_, i) => i);
  const origins: number[] = [];
  let [next, replaced] = [0, 0];
  for (const { added, removed, count } of parts) {
    for (let i = 0; i < count && !removed; i++)
      origins.push(added ? Math.max(0, Math.min(next - replaced + i, next - 1)) : next + i);
    if (!added) next += count;
    replaced = removed ? count : 0;
  }
  return origins;
}

/** `edited`, in which each line ends as it did in `original`, and a new one as the line above. */
export function withEndsOf(original: string, edited: string): string {
  const ends = original.match(LINE_END) ?? [];
  const last = ends.at(-1) ?? "\n";
  const lines = edited.split(LINE_END);
  if (ends.every((end) => end === last)) return lines.join(last);
  const origins = originsOf(original.split(LINE_END), lines);
  let above = "";
  return lines
    .map((line, i) => {
      if (i === lines.length - 1) return line;
      const end = ends[origins[i] ?? i] ?? last;
      // \r and then \n would be read as one line end.
      above = above === "\r" && !line && end === "\n" ? above : end;
      return line + above;
    })
    .join("");
}
