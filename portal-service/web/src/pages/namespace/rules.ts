import type { Rule } from "../../gen/serin/v1/branches_pb";
import { t } from "../../i18n";

function some(terms: string[]): string {
  return terms.slice(0, 5).join(", ") + (terms.length > 5 ? ` … (${terms.length})` : "");
}

function describeRule({ app, labels, clientIds, ips, percent, except }: Rule): string {
  const terms = [
    labels.length > 0 && t("label {terms}", { terms: some(labels) }),
    clientIds.length > 0 && t("client id {terms}", { terms: some(clientIds) }),
    ips.length > 0 && t("address {terms}", { terms: some(ips) }),
    percent > 0 && t("{percent}% of clients", { percent }),
    except.length > 0 && t("except {terms}", { terms: some(except) }),
  ].filter(Boolean);
  return (app ? `${app}: ` : "") + (terms.join(" · ") || t("nobody"));
}

export function describeRules(rules: Rule[]): string {
  return rules.map(describeRule).join("; ") || t("nobody");
}
