import { TextInput, type TextInputProps } from "@mantine/core";
import { useLayoutEffect, useRef, useState } from "react";

import { t } from "../i18n";

/** NaN unless it is plainly one number. `1,5` is, but `1,500` could be either of two. */
export function numberIn(text: string): number {
  const plain = text.trim().replace(/,(?=\d{1,2}$)/, ".");
  return /^-?(\d+\.?\d*|\.\d+)(e-\d+)?$/.test(plain) ? Number(plain) : NaN;
}

interface Props extends Omit<TextInputProps, "min" | "max" | "value" | "defaultValue"> {
  min: number;
  max?: number;
  whole?: boolean;
  value?: string;
  defaultValue?: number;
}

function faultOf(text: string, { min, max = Number.MAX_SAFE_INTEGER, whole }: Props): string {
  const number = numberIn(text);
  if (!text || (number >= min && number <= max && (!whole || Number.isInteger(number)))) return "";
  if (max === Number.MAX_SAFE_INTEGER) return t("Enter a whole number from {min} up.", { min });
  return whole
    ? t("Enter a whole number from {min} to {max}.", { min, max })
    : t("Enter a number from {min} to {max}.", { min, max });
}

/**
 * Keeps what was typed, and stops its form until that is a number in range. Mantine's NumberInput
 * clamps and rounds, and the browser's drops keys, so that `1,5` becomes 15.
 */
export function NumberField({ min, max, whole, value, defaultValue, onChange, ...rest }: Props) {
  const input = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState(String(defaultValue ?? ""));
  const text = value ?? typed;
  const fault = faultOf(text, { min, max, whole });
  useLayoutEffect(() => input.current?.setCustomValidity(fault), [fault]);
  return (
    <TextInput
      {...rest}
      ref={input}
      inputMode={whole ? "numeric" : "decimal"}
      autoComplete="off"
      value={text}
      error={fault}
      errorProps={{ c: "var(--bad)" }}
      styles={{ input: { color: "var(--mantine-color-text)" } }}
      onChange={(event) => {
        setTyped(event.target.value);
        onChange?.(event);
      }}
    />
  );
}
