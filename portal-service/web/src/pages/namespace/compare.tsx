import { Checkbox, Group, NativeSelect, Text } from "@mantine/core";

import { call } from "../../api/client";
import { idOf, partsOf, shortName, upTo } from "../../api/names";
import { CALM, useList, useRpc } from "../../api/queries";
import { Permission } from "../../gen/serin/v1/authorization_pb";
import { Format, NamespaceService, type Namespace } from "../../gen/serin/v1/catalog_pb";
import { DraftService } from "../../gen/serin/v1/drafts_pb";
import { ReleaseService } from "../../gen/serin/v1/releases_pb";
import { t } from "../../i18n";
import { Action } from "../../ui/action";
import { DiffView } from "../../ui/diff-view";
import { announce, Form } from "../../ui/form";
import { useParameter } from "../../ui/page";
import { Empty, Loaded } from "../../ui/states";
import { Notice } from "../../ui/tag";
import { byKey, editsIn } from "./key-rows";
import { CONTENT, useTarget, type Target } from "./target";

const placeOf = (name: string) => `${partsOf(name).envs}/${partsOf(name).clusters}`;

interface Copy {
  name: string;
  source: string;
  sourceDraft: boolean;
  keys: string[];
}

function CopyForm(request: Copy) {
  const { name, source, keys } = request;
  const pending = useRpc(ReleaseService.method.diff, { name }, { frozen: true });
  async function copy(etag: string) {
    try {
      const { warnings } = await call(DraftService.method.copyKeys, { ...request, etag });
      announce(t("Saved to the draft."), warnings);
    } catch (error) {
      void pending.refetch();
      throw error;
    }
  }
  return (
    <Loaded query={pending}>
      {(diff) => {
        const shown = keys.includes(CONTENT) ? diff : byKey(diff);
        const { format, etag } = shown;
        const lost = editsIn(shown).filter(({ key }) => keys.includes(key));
        return (
          <Form submit={t("Copy")} onSubmit={() => copy(etag)}>
            <Text size="sm">
              {t(
                "This copies from {source} into the draft of {name}. Clients see nothing until you publish.",
                { source: shortName(source), name: shortName(name) },
              )}
            </Text>
            {lost.length > 0 && (
              <>
                <Notice tone="pending">{t("These changes are lost, whoever made them.")}</Notice>
                <DiffView diff={{ changes: lost, format }} />
              </>
            )}
          </Form>
        );
      }}
    </Loaded>
  );
}

function Comparison({
  target,
  other,
  drafts,
}: {
  target: Target;
  other: Namespace;
  drafts: boolean;
}) {
  const { name, release, blocked } = target;
  const source = drafts ? other.name : `${other.name}/releases/${other.currentRelease}`;
  const unpublished =
    !drafts && (release === 0n ? name : other.currentRelease === 0n && other.name);
  const diff = useRpc(
    ReleaseService.method.diff,
    { name: source, base: drafts ? name : `${name}/releases/${release}` },
    { enabled: !unpublished, poll: CALM },
  );
  if (unpublished)
    return (
      <Empty>
        {t("{name} has no release yet. Compare the drafts instead.", {
          name: shortName(unpublished),
        })}
      </Empty>
    );

  const copy = (keys: string[], look?: "row") => (
    <Action
      label={t("Copy here")}
      subject={look && keys[0]}
      look={look}
      needs={Permission.EDIT}
      on={name}
      blocked={blocked}
      dialog={<CopyForm name={name} source={source} sourceDraft={drafts} keys={keys} />}
    />
  );
  return (
    <Loaded query={diff}>
      {(whole) => {
        const shown = whole.keyChanges.length > 0 ? byKey(whole) : whole;
        return (
          <>
            {shown.format !== Format.PROPERTIES && shown.changes.length > 0 && (
              <Group justify="space-between">
                <span className="mono">{`- ${shortName(name)}\n+ ${shortName(other.name)}`}</span>
                {!shown.changes[0]?.newOrigin && copy([CONTENT])}
              </Group>
            )}
            <DiffView
              diff={shown}
              sides={[shortName(name), shortName(other.name)]}
              actions={({ key, newValue, newOrigin }) =>
                newValue !== undefined && !newOrigin && copy([key], "row")
              }
            />
          </>
        );
      }}
    </Loaded>
  );
}

export function Compare() {
  const target = useTarget();
  const { name } = target.namespace;
  const [wanted, setWanted] = useParameter("with");
  const [drafts, setDrafts] = useParameter("drafts");
  const namespaces = useList(
    NamespaceService.method.listNamespaces,
    { parent: upTo(name, "apps") },
    (page) => page.namespaces,
    { poll: CALM },
  );
  return (
    <Loaded query={namespaces}>
      {(all) => {
        const others = all.filter(
          (one) => idOf(one.name) === idOf(name) && one.name !== target.name,
        );
        const other =
          others.find((one) => placeOf(one.name) === wanted) ??
          others.find((one) => one.currentRelease > 0) ??
          others[0];
        if (!other)
          return (
            <Empty>{t("There is no other environment or cluster that you have a role in.")}</Empty>
          );
        return (
          <>
            <Group align="end">
              <NativeSelect
                label={t("Compare with")}
                value={placeOf(other.name)}
                onChange={(event) => setWanted(event.target.value)}
                data={others.map((one) => placeOf(one.name))}
              />
              <Checkbox
                mb={8}
                label={t("Drafts, not releases")}
                checked={!!drafts}
                onChange={(event) => setDrafts(event.target.checked ? "1" : "")}
              />
            </Group>
            <Comparison target={target} other={other} drafts={!!drafts} />
          </>
        );
      }}
    </Loaded>
  );
}
