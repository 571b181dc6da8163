import { Group, Text } from "@mantine/core";

import { call } from "../../api/client";
import { Permission } from "../../gen/serin/v1/authorization_pb";
import { DraftService, type Draft_Inherited, type Item } from "../../gen/serin/v1/drafts_pb";
import { t } from "../../i18n";
import { Action } from "../../ui/action";
import { Form } from "../../ui/form";
import { Notice } from "../../ui/tag";
import { sourceOf } from "./key-rows";
import type { Target } from "./target";

interface Props {
  target: Target;
  items: Item[];
  inherited: Draft_Inherited[];
}

/** Offers to copy the default cluster's keys that a first release would take from clients. */
export function KeysLeftBehind({ target, items, inherited }: Props) {
  const { name, pending } = target;
  const own = new Set(items.map(({ key }) => key));
  const left = inherited.filter(
    ({ key, origin }) => !own.has(key) && sourceOf(target, origin) === "default cluster",
  );
  if (left.length === 0 || target.blocked) return null;
  const keys = left.map(({ key }) => key);
  const request = { name, source: left[0]?.origin, keys, etag: pending.etag };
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
