import { Text } from "@mantine/core";

import { reasonOf } from "../../api/client";
import { shortName } from "../../api/names";
import { useRpc } from "../../api/queries";
import { ReleaseService, type ReleaseOutcome } from "../../gen/serin/v1/releases_pb";
import { t } from "../../i18n";
import { ChangeForm } from "../../ui/change-form";
import { DiffView } from "../../ui/diff-view";
import { warn } from "../../ui/form";
import { Loaded } from "../../ui/states";
import { Notice, Warnings } from "../../ui/tag";
import { StrategyNotice } from "../rollouts/strategy-notice";
import { describeRules } from "./rules";
import { useSeenRules } from "./seen-rules";
import type { Target } from "./target";
import { unsavedOf } from "./unsaved";

function noteHidden({ hidden }: ReleaseOutcome): void {
  const note = ({ branch, keys }: ReleaseOutcome["hidden"][number]) =>
    t("The clients of {branch} do not see the change to {keys}.", {
      branch: shortName(branch),
      keys: keys.slice(0, 5).join(", "),
    });
  warn(hidden.map(note));
}

/** Publishes the diff that it shows, or nothing. */
export function PublishForm({ target }: { target: Target }) {
  const { name, branch, release } = target;
  const diff = useRpc(ReleaseService.method.diff, { name }, { frozen: true });
  const seen = useSeenRules(branch);
  const audience = branch ? describeRules(seen.rules) : t("every client");
  return (
    <Loaded query={diff}>
      {(shown) => (
        <ChangeForm
          submit={t("Publish")}
          done={t("Published.")}
          on={name}
          advances={!branch || seen.rules.length > 0}
          forceable
          revertible={release > 0}
          action={async (fields) => {
            await seen.confirm((rules) =>
              t(
                "The rules are now “{rules}”, so nothing was published. Publish again if you still mean to.",
                { rules },
              ),
            );
            return {
              case: "publish",
              value: {
                name,
                etag: shown.etag,
                message: fields.text("reason"),
                force: fields.has("force"),
              },
            };
          }}
          onDone={(reply) => noteHidden(reply as ReleaseOutcome)}
          onError={(error) => {
            if (reasonOf(error) !== "STALE_ETAG") return;
            void diff.refetch();
            throw new Error(
              t(
                "Somebody has changed the draft, so nothing was published. Review the changes above again.",
              ),
            );
          }}
        >
          <Text size="sm">
            {t("Exactly these changes to {name} go to: {audience}", {
              name: shortName(name),
              audience,
            })}
          </Text>
          {!branch && <StrategyNotice name={name} />}
          {unsavedOf(name) && (
            <Notice tone="pending">
              {t("The text that you have typed and not saved is not among them.")}
            </Notice>
          )}
          <DiffView diff={shown} sides={[t("Live"), t("To be published")]} />
          <Warnings texts={shown.warnings} />
        </ChangeForm>
      )}
    </Loaded>
  );
}
