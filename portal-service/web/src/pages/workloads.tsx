import { Group, Stack, Text, Title } from "@mantine/core";

import { call } from "../api/client";
import { idOf } from "../api/names";
import { LIVE, useList } from "../api/queries";
import { Permission } from "../gen/serin/v1/authorization_pb";
import {
  Workload_State as State,
  WorkloadService,
  type Workload,
} from "../gen/serin/v1/workloads_pb";
import { t } from "../i18n";
import { Action } from "../ui/action";
import { Bar } from "../ui/bar";
import { ChangeForm } from "../ui/change-form";
import { DataTable } from "../ui/data-table";
import { Form } from "../ui/form";
import { NumberField } from "../ui/number-field";
import { Facts, Page, ResourceLink } from "../ui/page";
import { Empty, Loaded } from "../ui/states";
import { Notice, StateTag, Tag, Warnings, type Looks } from "../ui/tag";
import { usePlace } from "./app/place";

const STATES: Looks<State> = {
  [State.RELEASING]: ["Releasing", "info"],
  [State.STABLE]: ["Stable", "good"],
  [State.CANARY]: ["Canary", "gray"],
  [State.RATIFYING]: ["Ratifying", "info"],
  [State.RETRACTING]: ["Retracting", "pending"],
  [State.DELETING]: ["Deleting", "bad"],
};

function CanaryControls({
  workload: { name, state, rollout, weight, branch, canary },
}: {
  workload: Workload;
}) {
  const releasing = { needs: Permission.RELEASE, on: name, subject: idOf(name) };
  const blocked = rollout
    ? t("Rollout {number} steers this canary.", { number: idOf(rollout) })
    : state !== State.CANARY && t("The canary is already ending.");
  const started = t("The change is under way.");
  return (
    <Group gap="xs">
      <Action
        {...releasing}
        label={t("Retract")}
        look="danger"
        blocked={state === State.RETRACTING && blocked}
        dialog={
          <Form
            submit={t("Retract")}
            danger
            onSubmit={() => call(WorkloadService.method.retractCanary, { name })}
          >
            <Text size="sm">
              {t("All traffic returns to the stable version, and the canary's pods go.")}
            </Text>
          </Form>
        }
      />
      <Action
        {...releasing}
        label={t("Change the weight")}
        blocked={blocked}
        dialog={
          <ChangeForm
            submit={t("Save")}
            done={started}
            on={name}
            action={(fields) => ({
              case: "setCanaryWeight",
              value: { name, weight: fields.number("weight") },
            })}
          >
            <NumberField
              name="weight"
              whole
              min={0}
              max={100}
              label={t("The canary's share of the traffic (%)")}
              defaultValue={weight}
              required
              data-autofocus
            />
          </ChangeForm>
        }
      />
      <Action
        {...releasing}
        label={t("Ratify")}
        look="primary"
        blocked={blocked}
        dialog={
          <ChangeForm
            submit={t("Ratify")}
            done={started}
            on={name}
            advances
            forceable
            action={async (fields) => {
              const now = await call(WorkloadService.method.getWorkload, { name });
              if (now.canary?.iteration !== canary?.iteration)
                throw new Error(
                  t("The canary is another one by now. Close this, and look at it first."),
                );
              return {
                case: "ratifyCanary",
                value: { name, message: fields.text("reason"), force: fields.has("force") },
              };
            }}
          >
            <Text size="sm">
              {t("The canary gets all the traffic, and the old pods go.")}{" "}
              {branch && t("Then its branch is promoted.")}
            </Text>
          </ChangeForm>
        }
      />
    </Group>
  );
}

function WorkloadPanel({ workload }: { workload: Workload }) {
  const { name, stable, canary, gateway, message, trouble, branch, rollout } = workload;
  const split = t("Traffic: {stable}% stable, {canary}% canary", {
    stable: stable?.weight ?? 0,
    canary: canary?.weight ?? 0,
  });
  return (
    <Stack component="section" className="panel">
      <Group justify="space-between">
        <Group gap="xs">
          <Title order={2}>{idOf(name)}</Title>
          <StateTag value={workload.state} looks={STATES} />
        </Group>
        {canary && <CanaryControls workload={workload} />}
      </Group>
      {message && (trouble || !workload.settled) && (
        <Notice tone={trouble ? "bad" : "info"}>{message}</Notice>
      )}
      {(gateway ?? workload.mesh) && (
        <div>
          <Text size="sm" mb={4}>
            {split}
          </Text>
          <Bar
            label={split}
            total={100}
            parts={[
              [stable?.weight ?? 0, "good"],
              [canary?.weight ?? 0, "gray"],
            ]}
          />
        </div>
      )}
      <DataTable
        label={`${idOf(name)}: ${t("Versions")}`}
        rows={[stable, canary].filter((version) => !!version)}
        keyOf={({ deployment }) => deployment}
        columns={[
          [
            t("Version"),
            (version) =>
              version === stable ? (
                <Tag tone="good">{t("Stable")}</Tag>
              ) : (
                <Tag tone="gray">{t("Canary")}</Tag>
              ),
          ],
          ["Deployment", ({ deployment }) => deployment],
          [t("Images"), ({ images }) => <span className="mono">{images.join("\n")}</span>],
          [t("Pods ready"), ({ readyReplicas, replicas }) => `${readyReplicas} / ${replicas}`],
        ]}
        empty={null}
      />
      <Facts
        facts={[
          ["Kubernetes", `${workload.cluster} / ${workload.namespace}`],
          [t("Route"), gateway && gateway.host + gateway.path],
          [t("Header for the canary"), workload.header],
          [t("Branch"), branch && <ResourceLink name={branch} />],
          [t("Rollout"), rollout && <ResourceLink name={rollout}>#{idOf(rollout)}</ResourceLink>],
        ]}
      />
      <Warnings texts={[...workload.drift, ...workload.warnings]} />
    </Stack>
  );
}

export function Workloads() {
  const { app, env, place } = usePlace();
  const workloads = useList(
    WorkloadService.method.listWorkloads,
    { parent: place },
    (page) => page.workloads,
    { poll: LIVE },
  );
  return (
    <Page title={t("Workloads")}>
      <Loaded query={workloads}>
        {(all) =>
          all.length > 0 ? (
            all.map((workload) => <WorkloadPanel key={workload.name} workload={workload} />)
          ) : (
            <Empty>
              {t("Nothing has been deployed to Kubernetes from here. Begin with:")}{" "}
              <span className="mono">
                serin deploy {app}/{env} -f pod.yaml
              </span>
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}
