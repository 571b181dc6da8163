import { Button, Fieldset, Group, SimpleGrid, TagsInput, Text, TextInput } from "@mantine/core";
import { useDebouncedValue, useListState } from "@mantine/hooks";

import { LIVE, useRpc } from "../../api/queries";
import type { Branch, Rule } from "../../gen/serin/v1/branches_pb";
import { ClientService } from "../../gen/serin/v1/clients_pb";
import { t } from "../../i18n";
import { Bar } from "../../ui/bar";
import { ChangeForm } from "../../ui/change-form";
import { NumberField, numberIn } from "../../ui/number-field";
import { messageOf } from "../../ui/states";
import { Notice } from "../../ui/tag";
import { useSeenRules } from "./seen-rules";

type Terms = Pick<Rule, "app" | "labels" | "clientIds" | "ips" | "percent" | "except">;
/** The percentage is text while it is half typed, as in `1.`. */
type Typed = Omit<Terms, "percent"> & { percent: string };
const BLANK: Typed = { app: "", labels: [], clientIds: [], ips: [], percent: "", except: [] };

function rulesIn(typed: Typed[]): Terms[] {
  return typed
    .map((rule) => ({ ...rule, percent: rule.percent ? numberIn(rule.percent) : 0 }))
    .filter(
      ({ labels, clientIds, ips, percent }) =>
        percent !== 0 || labels.length + clientIds.length + ips.length > 0,
    );
}

export function PickedClients({ branch, rules }: { branch: string; rules: Terms[] }) {
  const counts = useRpc(
    ClientService.method.countPickedClients,
    { name: branch, rules },
    { poll: 2 * LIVE },
  );
  if (counts.isError) return <Notice tone="bad">{messageOf(counts.error)}</Notice>;
  const { picked = 0, total = 0 } = counts.data ?? {};
  const text = counts.data
    ? t("These rules pick {picked} of {total} live clients.", { picked, total })
    : t("Loading");
  return (
    <div>
      <Text size="sm" mb={4} role="status">
        {text}
      </Text>
      <Bar label={text} total={total} parts={[[picked, "gray"]]} />
    </div>
  );
}

export function RulesForm({ branch, isPublic }: { branch: Branch; isPublic: boolean }) {
  const [rules, list] = useListState<Typed>(
    branch.rules.length > 0
      ? branch.rules.map(({ app, labels, clientIds, ips, percent, except }) => ({
          app,
          except,
          labels,
          clientIds,
          ips,
          percent: String(percent || ""),
        }))
      : [BLANK],
  );
  const [settled] = useDebouncedValue(rules, 250);
  const counted = rulesIn(settled);
  const seen = useSeenRules(branch);
  return (
    <ChangeForm
      submit={t("Set the rules")}
      done={t("The rules apply now.")}
      on={branch.name}
      forceable
      action={async (fields) => {
        const etag = await seen.confirm((theirs) =>
          t(
            "Conflict: the rules are now “{rules}”. What you typed is still here; save again to replace them.",
            { rules: theirs },
          ),
        );
        return {
          case: "setBranchRules",
          value: { name: branch.name, etag, rules: rulesIn(rules), force: fields.has("force") },
        };
      }}
    >
      <Text size="sm">
        {t(
          "A client is on the branch if any of these picks it. Press Enter after each label, id or address.",
        )}
      </Text>
      {rules.map((rule, i) => {
        const terms = (field: "labels" | "clientIds" | "ips" | "except") => ({
          value: rule[field],
          splitChars: [",", "，"],
          onChange: (value: string[]) => list.setItemProp(i, field, value),
        });
        return (
          <Fieldset key={i} legend={t("Rule {number}", { number: i + 1 })}>
            <SimpleGrid cols={2}>
              <TagsInput label={t("Labels")} {...terms("labels")} data-autofocus />
              <NumberField
                label={t("Percentage")}
                min={0}
                max={100}
                value={rule.percent}
                onChange={(event) => list.setItemProp(i, "percent", event.target.value)}
              />
              <TagsInput label={t("Client ids")} {...terms("clientIds")} />
              <TagsInput
                label={t("Addresses or ranges")}
                placeholder="10.1.0.0/16"
                {...terms("ips")}
              />
              {branch.rules.some(({ except }) => except.length > 0) && (
                <TagsInput label={t("Left out of the percentage")} {...terms("except")} />
              )}
              {(isPublic || rule.app) && (
                <TextInput
                  label={t("Only this app's clients")}
                  value={rule.app}
                  onChange={(event) => list.setItemProp(i, "app", event.target.value)}
                />
              )}
            </SimpleGrid>
            <Button mt="xs" size="compact-xs" variant="default" onClick={() => list.remove(i)}>
              {t("Remove this rule")}
            </Button>
          </Fieldset>
        );
      })}
      <Group>
        <Button size="compact-sm" variant="default" onClick={() => list.append(BLANK)}>
          {t("Add a rule")}
        </Button>
      </Group>
      {counted.every(({ percent }) => !Number.isNaN(percent)) && (
        <PickedClients branch={branch.name} rules={counted} />
      )}
    </ChangeForm>
  );
}
