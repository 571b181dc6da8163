import { equals } from "@bufbuild/protobuf";
import { useState } from "react";

import { call } from "../../api/client";
import { BranchService, RuleSchema, type Branch, type Rule } from "../../gen/serin/v1/branches_pb";
import { describeRules } from "./rules";

interface SeenRules {
  rules: Rule[];
  /** Returns the branch's etag. If its rules have changed, throws `complaint` about them, once. */
  confirm: (complaint: (rules: string) => string) => Promise<string>;
}

/** A branch's rules as a dialog has shown them. */
export function useSeenRules(branch: Branch | undefined): SeenRules {
  const [rules, setRules] = useState(branch?.rules ?? []);
  const isSeen = (rule: Rule, i: number) => !!rules[i] && equals(RuleSchema, rule, rules[i]);
  return {
    rules,
    async confirm(complaint) {
      if (!branch) return "";
      const now = await call(BranchService.method.getBranch, { name: branch.name });
      if (now.rules.length === rules.length && now.rules.every(isSeen)) return now.etag;
      setRules(now.rules);
      throw new Error(complaint(describeRules(now.rules)));
    },
  };
}
