import {
  create,
  toJsonString,
  type DescMessage,
  type DescMethodUnary,
  type MessageInitShape,
  type MessageShape,
} from "@bufbuild/protobuf";
import { Code } from "@connectrpc/connect";
import {
  QueryCache,
  QueryClient,
  useQuery,
  type QueryKey,
  type UseQueryResult,
} from "@tanstack/react-query";

import { call, hasCode } from "./client";

export const CALLER: QueryKey = ["caller"];
/** How often to ask again, in milliseconds, for what moves by itself and for what people change. */
export const LIVE = 1000;
export const CALM = 5000;

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({
    onError: (error, query) => query.queryKey !== CALLER && noteFailure(error),
  }),
  defaultOptions: {
    // The portal may well be reachable where the internet is not.
    queries: {
      networkMode: "always",
      retry: (failures, error) => failures < 2 && hasCode(error, Code.Unavailable),
    },
    mutations: { networkMode: "always" },
  },
});

/** Brings up the sign-in form if the session has ended. */
export function noteFailure(error: unknown): void {
  if (hasCode(error, Code.Unauthenticated))
    void queryClient.invalidateQueries({ queryKey: CALLER });
}

export function refreshAll(): Promise<void> {
  return queryClient.invalidateQueries({ predicate: (query) => !query.meta?.frozen });
}

interface Options {
  poll?: number | false;
  enabled?: boolean;
  staleTime?: number;
  /** For what a person is about to agree to: read when it is shown, and never changed by itself. */
  frozen?: boolean;
}

function useCall<I extends DescMessage, T>(
  method: DescMethodUnary<I>,
  input: MessageInitShape<I>,
  shape: string,
  { poll, frozen, ...options }: Options,
  load: (signal: AbortSignal) => Promise<T>,
): UseQueryResult<T> {
  return useQuery({
    queryKey: [
      method.input.typeName,
      toJsonString(method.input, create(method.input, input)),
      shape,
      frozen,
    ],
    queryFn: ({ signal }) => load(signal),
    refetchInterval: poll,
    ...options,
    ...(frozen && {
      meta: { frozen },
      gcTime: 0,
      refetchOnWindowFocus: false,
      refetchOnReconnect: false,
    }),
  });
}

export function useRpc<I extends DescMessage, O extends DescMessage>(
  method: DescMethodUnary<I, O>,
  input: MessageInitShape<I>,
  options: Options = {},
): UseQueryResult<MessageShape<O>> {
  return useCall(method, input, "one", options, (signal) => call(method, input, signal));
}

/** The items of every page of a list, or of as many pages as it takes to have `limit`. */
export async function listAll<I extends DescMessage, O extends DescMessage, Item>(
  method: DescMethodUnary<I, O>,
  input: MessageInitShape<I>,
  itemsOf: (page: MessageShape<O>) => Item[],
  { limit = Infinity, signal }: { limit?: number; signal?: AbortSignal } = {},
): Promise<Item[]> {
  const items: Item[] = [];
  let pageToken = "";
  do {
    const page = await call(
      method,
      { ...input, pageToken, pageSize: Math.min(1000, limit) },
      signal,
    );
    items.push(...itemsOf(page));
    pageToken = "nextPageToken" in page ? String(page.nextPageToken) : "";
  } while (pageToken && items.length < limit);
  return items;
}

export function useList<I extends DescMessage, O extends DescMessage, Item>(
  method: DescMethodUnary<I, O>,
  input: MessageInitShape<I>,
  itemsOf: (page: MessageShape<O>) => Item[],
  { limit = Infinity, ...options }: Options & { limit?: number } = {},
): UseQueryResult<Item[]> {
  return useCall(method, input, `up to ${limit}`, options, (signal) =>
    listAll(method, input, itemsOf, { limit, signal }),
  );
}
