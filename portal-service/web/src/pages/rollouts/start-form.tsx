import type { MessageInitShape } from "@bufbuild/protobuf";
import { Checkbox, Group, NativeSelect, Text, Textarea, TextInput } from "@mantine/core";
import { useState } from "react";
import { useNavigate } from "react-router-dom";

import { useEnvironment } from "../../api/environments";
import { idOf, partsOf, pathOf, shortName, upTo } from "../../api/names";
import { useList } from "../../api/queries";
import type { Branch } from "../../gen/serin/v1/branches_pb";
import { GateService } from "../../gen/serin/v1/gates_pb";
import { PipelineService } from "../../gen/serin/v1/pipelines_pb";
import type { Rollout, StartRolloutRequestSchema } from "../../gen/serin/v1/rollouts_pb";
import { t } from "../../i18n";
import { ChangeForm } from "../../ui/change-form";
import type { Fields } from "../../ui/form";
import { NumberField, numberIn } from "../../ui/number-field";
import { pairsIn } from "../../ui/pairs";

function planOf(
  pipeline: string,
  fields: Fields,
): MessageInitShape<typeof StartRolloutRequestSchema> {
  if (pipeline)
    return {
      plan: { case: "pipeline", value: pipeline },
      parameters: pairsIn(fields.exact("parameters")),
    };
  const percents = fields.words("percents").map((word) => numberIn(word.replace(/%$/, "")));
  if (percents.some(Number.isNaN))
    throw new Error(t("Write the steps as percentages, like 1, 10, 50."));
  const steps = {
    percents,
    bake: fields.has("bake") ? { seconds: BigInt(fields.number("bake")) } : undefined,
    gates: fields.all("gate"),
    livenessOnly: fields.has("liveness"),
    message: fields.text("reason"),
    force: fields.has("force"),
  };
  return { plan: { case: "steps", value: steps } };
}

export function StartForm({ branch }: { branch: Branch }) {
  const navigate = useNavigate();
  const parent = upTo(branch.name, "apps");
  const pipelines =
    useList(PipelineService.method.listPipelines, { parent }, (page) => page.pipelines).data ?? [];
  const gates = useList(GateService.method.listGates, { parent }, (page) => page.gates).data ?? [];
  const strategy = useEnvironment(partsOf(branch.name).envs)?.strategy;
  const byStrategy = strategy ? t("As in the strategy {strategy}", { strategy }) : undefined;
  const [pipeline, setPipeline] = useState("");
  return (
    <ChangeForm
      submit={t("Start")}
      done={t("The rollout has started.")}
      on={branch.name}
      advances
      forceable={!pipeline}
      action={(fields) => ({
        case: "startRollout",
        value: {
          ...planOf(pipeline, fields),
          target: branch.name,
          branchRelease: branch.currentRelease,
        },
      })}
      onDone={(rollout) => navigate(pathOf((rollout as Rollout).name))}
    >
      <Text size="sm">
        {t(
          "Gives {release} to more and more clients, and takes it back by itself if they are not healthy.",
          { release: shortName(`${branch.name}/releases/${branch.currentRelease}`) },
        )}
      </Text>
      {pipelines.length > 0 && (
        <NativeSelect
          label={t("Plan")}
          value={pipeline}
          onChange={(event) => setPipeline(event.target.value)}
          data={[
            { value: "", label: t("Steps by percentage") },
            ...pipelines.map(({ name }) => idOf(name)),
          ]}
        />
      )}
      {pipeline ? (
        <Textarea
          name="parameters"
          label={t("Parameters")}
          description={t("One KEY=VALUE a line.")}
          autosize
          minRows={2}
        />
      ) : (
        <>
          <Group grow>
            <TextInput
              name="percents"
              label={t("Steps (%)")}
              placeholder={byStrategy ?? "1, 10, 50"}
              data-autofocus
            />
            <NumberField
              name="bake"
              whole
              min={1}
              label={t("Seconds that each must be healthy")}
              placeholder={byStrategy ?? "300"}
            />
          </Group>
          {gates.map(({ name, description }) => (
            <Checkbox
              key={name}
              name="gate"
              value={idOf(name)}
              label={t("Gate {name}", { name: idOf(name) })}
              description={description}
              defaultChecked
            />
          ))}
          <Checkbox
            name="liveness"
            label={t("It is enough that the clients stay alive")}
            description={t(
              "For clients that cannot reject a release, and whose requests are not measured.",
            )}
          />
        </>
      )}
    </ChangeForm>
  );
}
