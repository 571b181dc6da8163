import { TextInput } from "@mantine/core";

import { idOf, sameId } from "../api/names";
import { t } from "../i18n";
import type { Fields } from "./form";

/** Asks for the id of what is about to be deleted. Its form must call `checkConfirmed`. */
export function ConfirmName({ name }: { name: string }) {
  return (
    <TextInput
      name="confirm"
      label={t("Type “{name}” to confirm", { name: idOf(name) })}
      required
      autoComplete="off"
      data-autofocus
    />
  );
}

export function checkConfirmed(fields: Fields, name: string): void {
  if (!sameId(fields.text("confirm"), idOf(name))) throw new Error(t("That is not its name."));
}
