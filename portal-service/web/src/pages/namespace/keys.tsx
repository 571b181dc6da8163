import { Checkbox, Group } from "@mantine/core";
import { useMemo } from "react";

import { Permission } from "../../gen/serin/v1/authorization_pb";
import { Format } from "../../gen/serin/v1/catalog_pb";
import { t } from "../../i18n";
import { Action } from "../../ui/action";
import { Filter, matches } from "../../ui/filter";
import { useParameter } from "../../ui/page";
import { Empty, Loaded } from "../../ui/states";
import { KeyForm } from "./key-forms";
import { byKey, rowsOf, useContents } from "./key-rows";
import { KeyTable } from "./key-table";
import { KeysLeftBehind } from "./keys-left-behind";
import { hasPaths, useTarget } from "./target";
import { TextEditing } from "./text";
import { Transfer } from "./transfer";
import { Violations } from "./violations";
import { WholeFileNotice } from "./whole-file";

export function KeyListing() {
  const target = useTarget();
  const isFile = hasPaths(target.namespace.format);
  const contents = useContents(target, isFile);
  const [filter] = useParameter("q");
  const [onlyChanged, setOnlyChanged] = useParameter("changed");
  const { data } = contents;
  const { pending } = target;
  const all = useMemo(
    () => (data ? rowsOf(data.items, data.inherited, byKey(pending), data.violations) : []),
    [data, pending],
  );
  const rows = all.filter(
    ({ key, own, inherited, edited }) =>
      (!onlyChanged || edited) &&
      matches(filter, key, (own ?? inherited)?.value ?? "", own?.comment ?? ""),
  );
  if (isFile && data && !data.byKey)
    return <Empty>{t("This file has no keys that can be shown. Edit it as text.")}</Empty>;
  return (
    <>
      <Group justify="space-between">
        <Group>
          <Filter label={t("Filter keys and values")} />
          <Checkbox
            label={t("Only unpublished")}
            checked={!!onlyChanged}
            onChange={(event) => setOnlyChanged(event.target.checked ? "1" : "")}
          />
        </Group>
        <Group gap="xs">
          <Transfer target={target} />
          <Action
            label={t("Add a key")}
            needs={Permission.EDIT}
            on={target.name}
            blocked={target.blocked}
            dialog={<KeyForm target={target} />}
          />
        </Group>
      </Group>
      <Loaded query={contents}>
        {({ items, inherited, violations, wholeFile }) => (
          <>
            {wholeFile && <WholeFileNotice target={target} />}
            <KeysLeftBehind target={target} items={items} inherited={inherited} />
            <Violations violations={violations} />
            {rows.length > 0 ? (
              <KeyTable target={target} rows={rows} />
            ) : (
              <Empty>
                {all.length > 0
                  ? t("Nothing matches.")
                  : t("There are no keys yet. Add one, or import a file.")}
              </Empty>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}

export function Keys() {
  return useTarget().namespace.format === Format.PROPERTIES ? <KeyListing /> : <TextEditing />;
}
