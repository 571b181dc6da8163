import { create } from "@bufbuild/protobuf";
import { Group, Text } from "@mantine/core";

import { call } from "../../api/client";
import { Permission } from "../../gen/serin/v1/authorization_pb";
import { DraftService, type Item } from "../../gen/serin/v1/drafts_pb";
import { DiffResponse_ChangeSchema, type DiffResponse } from "../../gen/serin/v1/releases_pb";
import { t } from "../../i18n";
import { Action } from "../../ui/action";
import { Form } from "../../ui/form";
import { Notice } from "../../ui/tag";
import type { Inherited } from "./key-rows";
import type { Target } from "./target";

/** Whether what it inherits is another cluster's release, which its first one replaces whole. */
export function followsFallback({ namespace, branch, release }: Target): boolean {
  return !branch && !namespace.isOverride && release === 0n;
}

/** A first release's diff, against what its clients have instead of against nothing. */
export function againstFallback(diff: DiffResponse, inherited: Inherited[]): DiffResponse {
  const changes = new Map(diff.changes.map((change) => [change.key, change]));
  for (const { key, value, secret } of inherited) {
    const own = changes.get(key);
    const hidden = secret || !!own?.secret;
    const change = { key, oldValue: value, newValue: own?.newValue, secret: hidden };
    if (change.newValue === value && !hidden) changes.delete(key);
    else changes.set(key, create(DiffResponse_ChangeSchema, change));
  }
  return { ...diff, changes: [...changes.values()] };
}

interface Props {
  target: Target;
  items: Item[];
  inherited: Inherited[];
}

export function KeysLeftBehind({ target, items, inherited }: Props) {
  const { name, pending } = target;
  const own = new Set(items.map(({ key }) => key));
  const keys = inherited.map(({ key }) => key).filter((key) => !own.has(key));
  if (!followsFallback(target) || keys.length === 0) return null;
  const request = { name, source: inherited[0]?.origin, keys, etag: pending.etag };
  return (
    <Notice tone="pending">
      <Group justify="space-between" wrap="nowrap">
        {t("Once this cluster publishes, its clients get only its own keys and inherit none.")}
        <Action
          label={t("Copy the inherited keys")}
          needs={Permission.EDIT}
          on={name}
          dialog={
            <Form submit={t("Copy")} onSubmit={() => call(DraftService.method.copyKeys, request)}>
              <Text size="sm">
                {t("Keys to add to the draft: {count}", { count: keys.length })}
              </Text>
            </Form>
          }
        />
      </Group>
    </Notice>
  );
}
