import { ConnectError } from "@connectrpc/connect";
import { Button, Group, Skeleton, Stack } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { t } from "../i18n";
import { Notice } from "./tag";

export function messageOf(error: unknown): string {
  const cause = error instanceof ConnectError ? error.cause : error;
  // That is how fetch fails.
  if (cause instanceof TypeError)
    return t("The portal cannot be reached. Clients are still being served.");
  if (error instanceof ConnectError) return error.rawMessage;
  return error instanceof Error ? error.message : String(error);
}

export function Loading() {
  return (
    <Stack gap="xs" role="status" aria-label={t("Loading")} aria-busy>
      {[0, 1, 2].map((row) => (
        <Skeleton key={row} height={32} />
      ))}
    </Stack>
  );
}

export function Empty({ children }: { children: ReactNode }) {
  return <div className="empty">{children}</div>;
}

/** Shows a query's data. If asking again fails, what was there stays, under the error. */
export function Loaded<T>({
  query,
  children,
}: {
  query: UseQueryResult<T>;
  children: (data: T) => ReactNode;
}) {
  return (
    <>
      {query.isError && (
        <Notice tone="bad">
          <Group justify="space-between">
            {messageOf(query.error)}
            <Button size="compact-sm" variant="default" onClick={() => void query.refetch()}>
              {t("Try again")}
            </Button>
          </Group>
        </Notice>
      )}
      {query.data === undefined ? !query.isError && <Loading /> : children(query.data)}
    </>
  );
}
