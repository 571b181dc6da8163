import { Checkbox, Stack, Text, TextInput } from "@mantine/core";
import { useNavigate } from "react-router-dom";

import { call } from "../../api/client";
import { idOf, pathOf } from "../../api/names";
import { CALM, useList, useRpc } from "../../api/queries";
import { Permission } from "../../gen/serin/v1/authorization_pb";
import { Branch_State, BranchService, type Branch } from "../../gen/serin/v1/branches_pb";
import { ReleaseService } from "../../gen/serin/v1/releases_pb";
import { t } from "../../i18n";
import { Action } from "../../ui/action";
import { ChangeForm } from "../../ui/change-form";
import { DataTable } from "../../ui/data-table";
import { DiffView } from "../../ui/diff-view";
import { announce, Form } from "../../ui/form";
import { ResourceLink, Section, timeText, useParameter } from "../../ui/page";
import { Empty, Loaded } from "../../ui/states";
import { Notice, StateTag, type Looks } from "../../ui/tag";
import { StartForm } from "../rollouts/start-form";
import { StrategyNotice } from "../rollouts/strategy-notice";
import { describeRules } from "./rules";
import { PickedClients, RulesForm } from "./rules-form";
import { branchLabel, useTarget, type Target } from "./target";

const STATES: Looks<Branch_State> = {
  [Branch_State.ACTIVE]: ["Active", "gray"],
  [Branch_State.PROMOTED]: ["Promoted", "good"],
  [Branch_State.ABANDONED]: ["Abandoned", "neutral"],
};

function NewBranch({ parent }: { parent: string }) {
  const navigate = useNavigate();
  return (
    <Form
      submit={t("Create")}
      onSubmit={async (fields) =>
        navigate(
          pathOf(
            (await call(BranchService.method.createBranch, { parent, branchId: fields.text("id") }))
              .name,
          ),
        )
      }
    >
      <Text size="sm">
        {t("Override some keys on it, publish them, and set rules for who gets them.")}
      </Text>
      <TextInput name="id" label={t("Name")} placeholder="gray" data-autofocus />
    </Form>
  );
}

function Branches({ name }: { name: string }) {
  const [ended, setEnded] = useParameter("ended");
  const branches = useList(
    BranchService.method.listBranches,
    { parent: name, showEnded: !!ended },
    (page) => page.branches,
    { poll: CALM },
  );
  return (
    <Section
      title={t("Gray branches")}
      actions={
        <>
          <Checkbox
            label={t("Include those that have ended")}
            checked={!!ended}
            onChange={(event) => setEnded(event.target.checked ? "1" : "")}
          />
          <Action
            label={t("New branch")}
            needs={Permission.EDIT}
            on={name}
            dialog={<NewBranch parent={name} />}
          />
        </>
      }
    >
      <Loaded query={branches}>
        {(rows) => (
          <DataTable
            label={t("Gray branches")}
            rows={rows}
            keyOf={(branch) => branch.name}
            columns={[
              [
                t("Branch"),
                (branch) => <ResourceLink name={branch.name}>@{branchLabel(branch)}</ResourceLink>,
              ],
              [t("State"), (branch) => <StateTag value={branch.state} looks={STATES} />],
              [t("Rules"), (branch) => describeRules(branch.rules)],
              [
                t("Release"),
                (branch) =>
                  branch.currentRelease > 0 ? `#${branch.currentRelease}` : t("Never published"),
              ],
              [
                t("Created"),
                (branch) => `${timeText(branch.createTime)} · ${idOf(branch.creator)}`,
              ],
            ]}
            empty={t("A gray branch gives a change to some clients first.")}
          />
        )}
      </Loaded>
    </Section>
  );
}

/** How what the branch's clients get differs from what its parent's do. */
function Overrides({ target: { name, release } }: { target: Target }) {
  const diff = useRpc(
    ReleaseService.method.diff,
    { name: `${name}/releases/${release}`, againstParent: true },
    { poll: CALM },
  );
  return (
    <Loaded query={diff}>
      {(shown) => <DiffView diff={shown} sides={[t("Main"), t("Gray")]} />}
    </Loaded>
  );
}

function PromoteForm({ target }: { target: Target }) {
  const navigate = useNavigate();
  const { name, namespace, release, pending } = target;
  return (
    <ChangeForm
      submit={t("Promote")}
      done={t("Promoted to every client.")}
      on={name}
      advances
      forceable
      revertible={namespace.currentRelease > 0}
      action={(fields) => ({
        case: "promoteBranch",
        value: {
          name,
          branchRelease: release,
          message: fields.text("reason"),
          force: fields.has("force"),
        },
      })}
      onDone={() => navigate(pathOf(namespace.name))}
    >
      <Text size="sm">{t("Every client gets these changes, and the branch ends.")}</Text>
      <StrategyNotice name={name} />
      <Overrides target={target} />
      {pending.editedKeys.length > 0 && (
        <Notice tone="pending">{t("The branch's unpublished changes are left behind.")}</Notice>
      )}
    </ChangeForm>
  );
}

function AbandonForm({ target: { name, namespace } }: { target: Target }) {
  const navigate = useNavigate();
  async function abandon() {
    await call(BranchService.method.abandonBranch, { name });
    announce(t("Abandoned."));
    navigate(pathOf(namespace.name));
  }
  return (
    <Form submit={t("Abandon")} danger onSubmit={abandon}>
      <Text size="sm">
        {t("Its clients return to the main values at once, and the branch ends.")}
      </Text>
    </Form>
  );
}

function OneBranch({ target, branch }: { target: Target; branch: Branch }) {
  const { name, blocked, release, namespace } = target;
  const releasing = { needs: Permission.RELEASE, on: name, blocked };
  const unfit = blocked || (release === 0n && t("Publish the branch first."));
  return (
    <Stack gap="xl">
      <Section
        title={t("Who gets it")}
        actions={
          <Action
            {...releasing}
            label={t("Edit the rules")}
            wide
            dialog={<RulesForm branch={branch} isPublic={namespace.isPublic} />}
          />
        }
      >
        <Stack className="panel" gap="xs">
          <Text size="sm" fw={550}>
            {describeRules(branch.rules)}
          </Text>
          <PickedClients branch={name} rules={branch.rules} />
        </Stack>
      </Section>
      <Section
        title={t("What they get")}
        actions={
          <>
            <Action
              {...releasing}
              label={t("Abandon")}
              look="danger"
              dialog={<AbandonForm target={target} />}
            />
            <Action
              {...releasing}
              label={t("Start a rollout")}
              blocked={unfit}
              dialog={<StartForm branch={branch} />}
            />
            <Action
              {...releasing}
              label={t("Promote")}
              wide
              blocked={unfit}
              dialog={<PromoteForm target={target} />}
            />
          </>
        }
      >
        {release > 0 ? (
          <Overrides target={target} />
        ) : (
          <Empty>{t("Publish the branch first.")}</Empty>
        )}
      </Section>
    </Stack>
  );
}

export function Gray() {
  const target = useTarget();
  return target.branch ? (
    <OneBranch target={target} branch={target.branch} />
  ) : (
    <Branches name={target.name} />
  );
}
