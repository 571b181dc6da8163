import { NativeSelect, Stack } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { idOf, shortName } from "../../api/names";
import { listAll, LIVE, useList } from "../../api/queries";
import { Permission } from "../../gen/serin/v1/authorization_pb";
import { BranchService, type Branch } from "../../gen/serin/v1/branches_pb";
import { NamespaceService } from "../../gen/serin/v1/catalog_pb";
import { RolloutService } from "../../gen/serin/v1/rollouts_pb";
import { t } from "../../i18n";
import { Action } from "../../ui/action";
import { DataTable } from "../../ui/data-table";
import { Page, ResourceLink, timeText } from "../../ui/page";
import { Empty, Loaded } from "../../ui/states";
import { StateTag, Tag } from "../../ui/tag";
import { usePlace } from "../app/place";
import { StartForm } from "./start-form";
import { ROLLOUT_STATUS } from "./status";

async function readyBranches(place: string): Promise<Branch[]> {
  const namespaces = await listAll(
    NamespaceService.method.listNamespaces,
    { parent: place },
    (page) => page.namespaces,
  );
  const branches = await Promise.all(
    namespaces.map(({ name }) =>
      listAll(BranchService.method.listBranches, { parent: name }, (page) => page.branches),
    ),
  );
  return branches
    .flat()
    .filter((branch) => branch.currentRelease > 0 && !branch.rollout && !branch.workload);
}

function ChooseBranch({ place }: { place: string }) {
  const branches = useQuery({
    queryKey: ["ready", place],
    queryFn: () => readyBranches(place),
    gcTime: 0,
    meta: { frozen: true },
    refetchOnWindowFocus: false,
  });
  const [chosen, setChosen] = useState("");
  return (
    <Loaded query={branches}>
      {(all) => {
        const branch = all.find(({ name }) => name === chosen) ?? all[0];
        if (!branch)
          return <Empty>{t("A rollout needs a gray branch that has been published.")}</Empty>;
        return (
          <Stack>
            <NativeSelect
              label={t("Branch")}
              value={branch.name}
              onChange={(event) => setChosen(event.target.value)}
              data={all.map(({ name }) => ({ value: name, label: shortName(name) }))}
            />
            <StartForm branch={branch} />
          </Stack>
        );
      }}
    </Loaded>
  );
}

export function Rollouts() {
  const { place } = usePlace();
  const rollouts = useList(
    RolloutService.method.listRollouts,
    { parent: place },
    (page) => page.rollouts,
    { poll: 2 * LIVE, limit: 100 },
  );
  return (
    <Page
      title={t("Rollouts")}
      actions={
        <Action
          label={t("Start a rollout")}
          look="primary"
          needs={Permission.RELEASE}
          on={place}
          dialog={<ChooseBranch place={place} />}
        />
      }
    >
      <Loaded query={rollouts}>
        {(rows) => (
          <DataTable
            label={t("Rollouts")}
            rows={rows}
            keyOf={({ name }) => name}
            columns={[
              [t("Rollout"), ({ name }) => <ResourceLink name={name}>#{idOf(name)}</ResourceLink>],
              [t("Target"), ({ target }) => shortName(target)],
              [
                t("State"),
                ({ status, stages }) => (
                  <>
                    <StateTag value={status} looks={ROLLOUT_STATUS} />{" "}
                    {stages.some((stage) => stage.awaitsJudgment) && (
                      <Tag tone="pending">{t("Awaits approval")}</Tag>
                    )}
                  </>
                ),
              ],
              [t("By"), ({ starter }) => idOf(starter)],
              [t("Started"), ({ startTime }) => timeText(startTime)],
            ]}
            empty={t(
              "A rollout gives a gray branch to more and more clients, and rolls it back by itself if they are not healthy.",
            )}
          />
        )}
      </Loaded>
    </Page>
  );
}
