import { Rollout_Status as Status } from "../../gen/serin/v1/rollouts_pb";
import type { Looks } from "../../ui/tag";

export const STAGE_STATUS: Looks<Status> = {
  [Status.NOT_STARTED]: ["Not started", "neutral"],
  [Status.RUNNING]: ["Running", "info"],
  [Status.PAUSED]: ["Paused", "pending"],
  [Status.ROLLING_BACK]: ["Rolling back", "bad"],
  [Status.SUCCEEDED]: ["Succeeded", "good"],
  [Status.TERMINAL]: ["Failed", "bad"],
  [Status.CANCELED]: ["Cancelled", "neutral"],
  [Status.STOPPED]: ["Failed", "bad"],
  [Status.FAILED_CONTINUE]: ["Failed, and ignored", "pending"],
};

export const ROLLOUT_STATUS: Looks<Status> = {
  ...STAGE_STATUS,
  [Status.TERMINAL]: ["Failed and rolled back", "bad"],
  [Status.CANCELED]: ["Aborted and rolled back", "neutral"],
};
