import { idOf } from "../api/names";
import { t } from "../i18n";

/** Who did something, with the operator that Apollo named for it, if any. */
export function actorText(user: string, onBehalfOf: string): string {
  return onBehalfOf
    ? t("{user} for {operator}", { user: idOf(user), operator: idOf(onBehalfOf) })
    : idOf(user);
}
