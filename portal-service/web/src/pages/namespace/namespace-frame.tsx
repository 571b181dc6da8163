import { NativeSelect, Text } from "@mantine/core";
import { Outlet, useNavigate, useParams } from "react-router-dom";

import { call } from "../../api/client";
import { pathOf } from "../../api/names";
import { CALM, useList, useRpc } from "../../api/queries";
import { Permission } from "../../gen/serin/v1/authorization_pb";
import { BranchService } from "../../gen/serin/v1/branches_pb";
import { Format, NamespaceService } from "../../gen/serin/v1/catalog_pb";
import { DraftService } from "../../gen/serin/v1/drafts_pb";
import { ReleaseService } from "../../gen/serin/v1/releases_pb";
import { t } from "../../i18n";
import { Action } from "../../ui/action";
import { DiffView } from "../../ui/diff-view";
import { Form } from "../../ui/form";
import { Page, ResourceLink, Tabs } from "../../ui/page";
import { Loaded } from "../../ui/states";
import { Notice, Tag } from "../../ui/tag";
import { usePlace } from "../app/place";
import { byKey, editsIn } from "./key-rows";
import { OpenRequests } from "./open-requests";
import { PublishForm } from "./publish";
import { describeRules } from "./rules";
import { PartialReleases } from "./secrets";
import { branchLabel, hasPaths, whyBlocked, type Target } from "./target";

function Standing({ target: { release, pending, branch, branches } }: { target: Target }) {
  // A file whose comments alone were edited has one change, and no key.
  const count = byKey(pending).editedKeys.length || pending.editedKeys.length;
  const reaching = branches.filter(
    ({ rules, currentRelease }) => rules.length > 0 && currentRelease > 0,
  );
  return (
    <>
      {branch && <Tag tone="gray">@{branchLabel(branch)}</Tag>}
      {release > 0 ? (
        <Tag tone="good">{t("Release {number} is live", { number: release })}</Tag>
      ) : (
        <Tag>{t("Never published")}</Tag>
      )}
      {!branch && reaching.length > 0 && (
        <Tag tone="gray">
          {t("Some clients are on {branches}", {
            branches: reaching.map((one) => `@${branchLabel(one)}`).join(", "),
          })}
        </Tag>
      )}
      {count > 0 && <Tag tone="pending">{t("Unpublished changes: {count}", { count })}</Tag>}
    </>
  );
}

function DraftActions({ target }: { target: Target }) {
  const navigate = useNavigate();
  const { name, namespace, branch, branches, pending, release } = target;
  const isClean = pending.editedKeys.length === 0 && t("The draft has no changes.");
  const others = branches.filter((other) => other.name !== branch?.name);
  const discard = (
    <Form
      submit={t("Discard")}
      danger
      onSubmit={() => call(DraftService.method.discardDraft, { name, etag: pending.etag })}
    >
      <Text size="sm">{t("These changes are lost, whoever made them.")}</Text>
      <DiffView diff={{ ...pending, changes: editsIn(pending) }} />
    </Form>
  );
  return (
    <>
      {(branch ?? others.length > 0) && (
        <NativeSelect
          aria-label={t("Branch")}
          value={name}
          onChange={(event) => navigate(pathOf(event.target.value))}
          data={[
            { value: namespace.name, label: t("Main") },
            ...(branch ? [branch, ...others] : others).map((one) => ({
              value: one.name,
              label: `@${branchLabel(one)}`,
            })),
          ]}
        />
      )}
      <Action
        label={t("Discard")}
        wide
        needs={Permission.EDIT}
        on={name}
        blocked={target.blocked || isClean}
        dialog={discard}
      />
      <Action
        label={t("Publish")}
        wide
        look="primary"
        needs={Permission.RELEASE}
        on={name}
        blocked={target.blocked || (release > 0 && isClean)}
        dialog={<PublishForm target={target} />}
      />
    </>
  );
}

function Body({ target }: { target: Target }) {
  const { branch, blocked, namespace } = target;
  const holder = branch?.rollout || branch?.workload;
  const hasKeys = namespace.format === Format.PROPERTIES;
  return (
    <>
      {branch && (
        <Notice tone="gray">
          {blocked ||
            (branch.rules.length > 0
              ? t("A gray branch, for: {rules}", { rules: describeRules(branch.rules) })
              : t("A gray branch. It has no rules, so it reaches nobody."))}{" "}
          {holder && <ResourceLink name={holder}>{t("Show it")}</ResourceLink>}
        </Notice>
      )}
      <PartialReleases namespace={namespace} />
      <OpenRequests name={target.name} />
      <Tabs
        label={t("Namespace")}
        links={[
          [".", hasKeys ? t("Table") : t("Text")],
          ...(hasKeys ? [["text", t("Text")] as [string, string]] : []),
          ...(hasPaths(namespace.format) ? [["table", t("Table")] as [string, string]] : []),
          ["gray", t("Gray")],
          ["history", t("History")],
          ["compare", t("Compare")],
          ["clients", t("Clients")],
          ["secrets", t("Secrets")],
        ]}
      />
      <Outlet key={target.name} context={target} />
    </>
  );
}

export function NamespaceFrame() {
  const { cluster = "", ns = "", branch: branchId } = useParams();
  const root = `${usePlace().place}/clusters/${cluster}/namespaces/${ns}`;
  const asked = branchId ? `${root}/branches/${branchId}` : root;
  const namespace = useRpc(NamespaceService.method.getNamespace, { name: root }, { poll: CALM });
  const branch = useRpc(
    BranchService.method.getBranch,
    { name: asked },
    { poll: CALM, enabled: !!branchId },
  );
  const branches = useList(
    BranchService.method.listBranches,
    { parent: root },
    (page) => page.branches,
    { poll: CALM },
  );
  const pending = useRpc(ReleaseService.method.diff, { name: asked }, { poll: CALM });
  const own = branchId ? branch.data : namespace.data;
  const target: Target | undefined = own &&
    namespace.data &&
    pending.data && {
      name: own.name,
      namespace: namespace.data,
      branch: branch.data,
      branches: branches.data ?? [],
      release: own.currentRelease,
      pending: pending.data,
      blocked: whyBlocked(branch.data),
    };
  return (
    <Page
      title={ns}
      tags={target && <Standing target={target} />}
      actions={target && <DraftActions target={target} />}
    >
      <Loaded query={pending}>{() => target && <Body target={target} />}</Loaded>
    </Page>
  );
}
