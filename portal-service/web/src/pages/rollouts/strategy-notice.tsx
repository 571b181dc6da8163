import { useEnvironment } from "../../api/environments";
import { partsOf } from "../../api/names";
import { t } from "../../i18n";
import { Notice } from "../../ui/tag";

/** For a change to `name` that would otherwise reach all of its clients at once. */
export function StrategyNotice({ name }: { name: string }) {
  const strategy = useEnvironment(partsOf(name).envs)?.strategy;
  if (!strategy) return null;
  return (
    <Notice tone="pending">
      {t("If it has live clients, it goes out step by step, by the strategy {strategy}.", {
        strategy,
      })}
    </Notice>
  );
}
