import { create } from "@bufbuild/protobuf";
import { DurationSchema, type Duration } from "@bufbuild/protobuf/wkt";
import { Group, NativeSelect } from "@mantine/core";

import { t, type Phrase } from "../i18n";
import type { Fields } from "./form";
import { NumberField } from "./number-field";

const SECOND: [number, Phrase] = [1, "s"];
const UNITS: [seconds: number, name: Phrase][] = [[86_400, "d"], [3600, "h"], [60, "min"], SECOND];

/** In the largest unit that loses nothing. One day reads better as 24 hours. */
function split(seconds: number): { count: number; size: number; unit: Phrase } {
  const [size, unit] =
    UNITS.find(([one, name]) => seconds % one === 0 && (name !== "d" || seconds > one)) ?? SECOND;
  return { count: seconds / size, size, unit };
}

export function spanText(span: Duration | undefined): string {
  if (!span) return "";
  const { count, unit } = split(Number(span.seconds));
  return `${count} ${t(unit)}`;
}

interface Props {
  name: string;
  label: string;
  description: string;
  seconds: number;
}

export function SpanInput({ name, label, description, seconds }: Props) {
  const { count, size } = split(seconds);
  return (
    <Group align="end" gap="xs" wrap="nowrap">
      <NumberField
        name={name}
        label={label}
        description={description}
        min={1}
        whole
        required
        defaultValue={count}
        inputWrapperOrder={["label", "description", "error", "input"]}
        flex={1}
      />
      <NativeSelect
        name={`${name}-unit`}
        aria-label={t("Unit")}
        defaultValue={size}
        data={UNITS.map(([value, unit]) => ({ value: String(value), label: t(unit) }))}
      />
    </Group>
  );
}

export function spanIn(fields: Fields, name: string): Duration {
  return create(DurationSchema, {
    seconds: BigInt(fields.number(name)) * BigInt(fields.number(`${name}-unit`)),
  });
}
