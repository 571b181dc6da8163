import { Button, Group, VisuallyHidden } from "@mantine/core";
import { useState, type ReactNode } from "react";

import { t } from "../i18n";
import { Empty } from "./states";
import type { Tone } from "./tag";

const ROWS_AT_A_TIME = 200;

interface Props<Row> {
  label: string;
  rows: Row[];
  keyOf: (row: Row) => string | bigint;
  columns: [
    heading: string,
    cell: (row: Row) => ReactNode,
    tone?: (row: Row) => Tone | undefined,
  ][];
  actions?: (row: Row) => ReactNode;
  empty: ReactNode;
  maxHeight?: string;
  /** Its columns are equally wide. */
  even?: boolean;
}

export function DataTable<Row>({
  label,
  rows,
  keyOf,
  columns,
  actions,
  empty,
  maxHeight,
  even,
}: Props<Row>) {
  const [shown, setShown] = useState(ROWS_AT_A_TIME);
  if (rows.length === 0) return <Empty>{empty}</Empty>;
  return (
    <div
      className={even ? "sheet even" : "sheet"}
      style={{ maxHeight }}
      tabIndex={0}
      role="group"
      aria-label={label}
    >
      <table aria-label={label}>
        <thead>
          <tr>
            {columns.map(([heading], i) => (
              <th key={i}>{heading}</th>
            ))}
            {actions && (
              <th className="actions">
                <VisuallyHidden>{t("Actions")}</VisuallyHidden>
              </th>
            )}
          </tr>
        </thead>
        <tbody>
          {rows.slice(0, shown).map((row) => (
            <tr key={keyOf(row)}>
              {columns.map(([, cell, tone], i) => (
                <td key={i} data-tone={tone?.(row)}>
                  {cell(row)}
                </td>
              ))}
              {actions && (
                <td>
                  <Group gap={6} justify="end" wrap="nowrap">
                    {actions(row)}
                  </Group>
                </td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
      {rows.length > shown && (
        <Button m="xs" variant="default" onClick={() => setShown(shown * 5)}>
          {t("Show more ({count} left)", { count: rows.length - shown })}
        </Button>
      )}
    </div>
  );
}
