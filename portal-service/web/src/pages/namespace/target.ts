import { useOutletContext } from "react-router-dom";

import { idOf, partsOf } from "../../api/names";
import { Branch_State, type Branch } from "../../gen/serin/v1/branches_pb";
import { Format, type Namespace } from "../../gen/serin/v1/catalog_pb";
import type { DiffResponse } from "../../gen/serin/v1/releases_pb";
import { t } from "../../i18n";

/** The namespace or branch that a page is about. */
export interface Target {
  name: string;
  namespace: Namespace;
  branch?: Branch;
  /** The namespace's active branches. */
  branches: Branch[];
  release: bigint;
  /** What publishing would change. */
  pending: DiffResponse;
  /** Why nothing in it can be changed now, if so. */
  blocked: string;
}

export function useTarget(): Target {
  return useOutletContext<Target>();
}

export function branchLabel({ name, unnamed, state }: Branch): string {
  return unnamed && state === Branch_State.ACTIVE ? "gray" : idOf(name);
}

export function whyBlocked(branch: Branch | undefined): string {
  if (!branch) return "";
  if (branch.state !== Branch_State.ACTIVE) return t("This branch has ended.");
  if (branch.rollout)
    return t("Rollout {number} has this branch until it ends.", { number: idOf(branch.rollout) });
  return branch.workload
    ? t("The canary of {workload} has this branch until it ends.", {
        workload: partsOf(branch.workload).workloads ?? "",
      })
    : "";
}

/** The key that stands for a file's whole text. */
export const CONTENT = "content";

/** Whether it is a file whose values have paths, which work as keys. */
export function hasPaths(format: Format): boolean {
  return format === Format.YAML || format === Format.JSON;
}
