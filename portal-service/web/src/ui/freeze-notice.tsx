import { timestampMs } from "@bufbuild/protobuf/wkt";

import { useFreezes } from "../api/environments";
import { partsOf, sameId } from "../api/names";
import { t } from "../i18n";
import { timeText } from "./page";
import { Notice } from "./tag";

export function FreezeNotice({ env }: { env?: string }) {
  const freezes = useFreezes();
  const freeze = freezes.data?.find(
    ({ name, startTime }) =>
      sameId(partsOf(name).envs, env) &&
      startTime &&
      timestampMs(startTime) <= freezes.dataUpdatedAt,
  );
  if (!freeze) return null;
  const time = timeText(freeze.endTime);
  return (
    <Notice tone="info">
      {t("Frozen until {time}: {reason}", { time, reason: freeze.reason })}
    </Notice>
  );
}
