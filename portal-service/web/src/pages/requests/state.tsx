import { ChangeRequest_State as State, type ChangeRequest } from "../../gen/serin/v1/requests_pb";
import { t } from "../../i18n";
import { StateTag, Tag, type Looks } from "../../ui/tag";

const STATES: Looks<State> = {
  [State.APPROVED]: ["Approved", "info"],
  [State.APPLIED]: ["Applied", "good"],
  [State.REVERTED]: ["Reverted", "neutral"],
  [State.REJECTED]: ["Rejected", "bad"],
  [State.WITHDRAWN]: ["Withdrawn", "neutral"],
  [State.STALE]: ["Stale", "neutral"],
  [State.FAILED]: ["Failed", "bad"],
};

export function RequestState({ request }: { request: ChangeRequest }) {
  const { state, approvals, requiredApprovals, scheduleTime, emergency } = request;
  const given = approvals.filter(({ lapsed }) => !lapsed).length;
  if (state === State.PENDING)
    return (
      <Tag tone="pending">
        {t("{given} of {needed} approvals", { given, needed: requiredApprovals })}
      </Tag>
    );
  if (state === State.APPROVED && scheduleTime) return <Tag tone="info">{t("Scheduled")}</Tag>;
  return (
    <>
      <StateTag value={state} looks={STATES} />{" "}
      {emergency && <Tag tone="bad">{t("Emergency")}</Tag>}
    </>
  );
}
