import { useSyncExternalStore } from "react";

import { zh } from "./zh";

/** English text that has a translation. The type checker refuses any other. */
export type Phrase = keyof typeof zh;
export type Language = "en" | "zh-CN";

const STORED = "serin-language";
const listeners = new Set<() => void>();
let language: Language = (localStorage.getItem(STORED) ?? navigator.language).startsWith("zh")
  ? "zh-CN"
  : "en";
document.documentElement.lang = language;

export function t(phrase: Phrase, values: Record<string, string | number | bigint> = {}): string {
  const text: string = language === "en" ? phrase : zh[phrase];
  return text.replace(/\{(\w+)\}/g, (_, name: string) => String(values[name]));
}

export function currentLanguage(): Language {
  return language;
}

export function setLanguage(next: Language): void {
  language = next;
  localStorage.setItem(STORED, next);
  document.documentElement.lang = next;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useLanguage(): Language {
  return useSyncExternalStore(subscribe, currentLanguage);
}
