import type { Tone } from "./tag";

/** Parts of `total`, side by side. */
export function Bar({
  label,
  total,
  parts,
}: {
  label: string;
  total: number;
  parts: [size: number, tone: Tone][];
}) {
  return (
    <div className="bar" role="img" aria-label={label}>
      {parts.map(
        ([size, tone], i) =>
          size > 0 && (
            <div key={i} data-tone={tone} style={{ width: `${(100 * size) / total}%` }} />
          ),
      )}
    </div>
  );
}
