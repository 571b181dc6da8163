import { Group, VisuallyHidden } from "@mantine/core";
import { useVirtualizer } from "@tanstack/react-virtual";
import { memo, useRef } from "react";

import { partsOf, shortName } from "../../api/names";
import { Permission } from "../../gen/serin/v1/authorization_pb";
import { t } from "../../i18n";
import { Action } from "../../ui/action";
import { Tag } from "../../ui/tag";
import { DropForm, KeyForm, RevealForm } from "./key-forms";
import { sourceOf, type KeyRow } from "./key-rows";
import type { Target } from "./target";

const ROW_HEIGHT = 41;

interface RowProps {
  target: Target;
  row: KeyRow;
}

function Status({ target, row: { own, inherited, edited, change, faults } }: RowProps) {
  if (faults.length > 0) return <Tag tone="bad">{faults.join("; ")}</Tag>;
  if (change) {
    if (change.newValue === undefined) return <Tag tone="pending">{t("Deleted, unpublished")}</Tag>;
    return (
      <Tag tone="pending">
        {change.oldValue === undefined ? t("New, unpublished") : t("Changed, unpublished")}
      </Tag>
    );
  }
  if (edited) return <Tag tone="pending">{t("Edited, the same for clients")}</Tag>;
  if (own?.deleted) return <Tag tone="gray">{t("Deleted on this branch")}</Tag>;
  if (own)
    return target.branch ? (
      <Tag tone="gray">{t("Gray")}</Tag>
    ) : (
      <span className="dimmed">{t("Live")}</span>
    );
  const origin = inherited?.origin ?? "";
  return (
    <Tag>
      {t("From {origin}", {
        origin:
          sourceOf(target, origin) === "parent"
            ? `${t("Main")} #${partsOf(origin).releases}`
            : shortName(origin),
      })}
    </Tag>
  );
}

function RowActions({ target, row }: RowProps) {
  const { key, own, inherited } = row;
  const edit = {
    subject: key,
    look: "row",
    needs: Permission.EDIT,
    on: target.name,
    blocked: target.blocked,
  } as const;
  const isParents = !!inherited && sourceOf(target, inherited.origin) === "parent";
  return (
    <Group gap={6} justify="end" wrap="nowrap">
      {own?.secret && (
        <Action
          label={t("Reveal")}
          subject={key}
          look="row"
          needs={Permission.REVEAL}
          on={target.name}
          dialog={<RevealForm name={target.name} keys={[key]} />}
        />
      )}
      {target.branch && own && inherited && (
        <Action
          {...edit}
          label={t("Inherit")}
          dialog={<DropForm target={target} row={row} how="inherit" />}
        />
      )}
      <Action
        {...edit}
        label={own ? t("Edit") : inherited ? t("Override") : t("Restore")}
        dialog={<KeyForm target={target} row={row} />}
      />
      {(own ? !own.deleted : isParents) && (
        <Action
          {...edit}
          label={t("Delete")}
          dialog={<DropForm target={target} row={row} how="unset" />}
        />
      )}
    </Group>
  );
}

const inOneLine = (value: string) => value.slice(0, 300).replaceAll("\n", "↵");

const Row = memo(function Row({ target, row, index }: RowProps & { index: number }) {
  const { key, own, inherited, edited, change, faults } = row;
  const isGone = own ? own.deleted : !inherited;
  const value = (isGone ? (change?.oldValue ?? inherited?.value) : (own ?? inherited)?.value) ?? "";
  const shown = inOneLine(value);
  const replaced = !isGone && !change?.secret ? change?.oldValue : undefined;
  return (
    <tr
      style={{ height: ROW_HEIGHT }}
      aria-rowindex={index + 2}
      data-tone={faults.length > 0 ? "bad" : edited && "pending"}
    >
      <td className="mono one-line" title={key}>
        {key}
      </td>
      <td className={`mono one-line ${own && !isGone ? "" : "dimmed"}`} title={shown}>
        {isGone ? <s>{shown}</s> : shown}
        {replaced !== undefined && (
          <>
            {"  "}
            <del className="dimmed">{inOneLine(replaced)}</del>
          </>
        )}
      </td>
      <td className="dimmed one-line" title={own?.comment}>
        {own?.comment.replaceAll("\n", " ")}
      </td>
      <td className="one-line">
        <Status target={target} row={row} />
      </td>
      <td>
        <RowActions target={target} row={row} />
      </td>
    </tr>
  );
});

/** Only the rows in view are in the page. */
export function KeyTable({ target, rows }: { target: Target; rows: KeyRow[] }) {
  const scroller = useRef<HTMLDivElement>(null);
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 6,
  });
  const inView = virtual.getVirtualItems();
  return (
    <div
      ref={scroller}
      className="sheet fixed"
      style={{ maxHeight: "max(320px, 100vh - 290px)" }}
      tabIndex={0}
      role="group"
      aria-label={t("Keys")}
    >
      <table aria-label={t("Keys")} aria-rowcount={rows.length + 1}>
        <thead>
          <tr aria-rowindex={1}>
            <th style={{ width: "20%" }}>{t("Key")}</th>
            <th>{t("Value")}</th>
            <th style={{ width: "20%" }}>{t("Comment")}</th>
            <th style={{ width: "17%" }}>{t("State")}</th>
            <th style={{ width: target.branch ? 230 : 180 }}>
              <VisuallyHidden>{t("Actions")}</VisuallyHidden>
            </th>
          </tr>
        </thead>
        <tbody>
          <tr aria-hidden style={{ height: inView[0]?.start ?? 0 }} />
          {inView.map(
            ({ index }) =>
              rows[index] && (
                <Row key={rows[index].key} target={target} row={rows[index]} index={index} />
              ),
          )}
          <tr aria-hidden style={{ height: virtual.getTotalSize() - (inView.at(-1)?.end ?? 0) }} />
        </tbody>
      </table>
    </div>
  );
}
