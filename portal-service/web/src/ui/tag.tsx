import type { ReactNode } from "react";

import { t, type Phrase } from "../i18n";

export type Tone = "neutral" | "good" | "pending" | "bad" | "info" | "gray";
/** How each value of an enum is shown. */
export type Looks<Value extends number> = Partial<Record<Value, [Phrase, Tone]>>;

export function Tag({ tone = "neutral", children }: { tone?: Tone; children: ReactNode }) {
  return (
    <span className="tag" data-tone={tone}>
      {children}
    </span>
  );
}

export function StateTag<Value extends number>({
  value,
  looks,
}: {
  value: Value;
  looks: Looks<Value>;
}) {
  const look = looks[value];
  return look ? <Tag tone={look[1]}>{t(look[0])}</Tag> : null;
}

export function Notice({ tone, children }: { tone: Tone; children: ReactNode }) {
  return (
    <div className="notice" data-tone={tone} role={tone === "bad" ? "alert" : "status"}>
      {children}
    </div>
  );
}

export function Warnings({ texts }: { texts: string[] }) {
  return texts.map((text) => (
    <Notice key={text} tone="pending">
      {text}
    </Notice>
  ));
}
