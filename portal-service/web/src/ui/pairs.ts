import { t } from "../i18n";

/** Reads one KEY=VALUE a line. */
export function pairsIn(text: string): Record<string, string> {
  const pairs = new Map<string, string>();
  for (const [i, line] of text.split(/\r?\n/).entries()) {
    if (!line.trim()) continue;
    const at = line.indexOf("=");
    const key = line.slice(0, Math.max(at, 0)).trim();
    if (!key || pairs.has(key))
      throw new Error(
        t("Line {number} must be KEY=VALUE, with a key that no other line has.", { number: i + 1 }),
      );
    pairs.set(key, line.slice(at + 1).trim());
  }
  return Object.fromEntries(pairs);
}

export function pairsText(pairs: Record<string, string>): string {
  return Object.entries(pairs)
    .map(([key, value]) => `${key}=${value}`)
    .sort()
    .join("\n");
}
