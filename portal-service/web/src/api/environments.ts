import type { UseQueryResult } from "@tanstack/react-query";

import { EnvironmentService, type Environment } from "../gen/serin/v1/catalog_pb";
import { FreezeService, type Freeze } from "../gen/serin/v1/freezes_pb";
import { idOf, sameId } from "./names";
import { CALM, useList } from "./queries";

export function useEnvironments(): UseQueryResult<Environment[]> {
  return useList(EnvironmentService.method.listEnvironments, {}, (page) => page.environments);
}

export function useEnvironment(id: string | undefined): Environment | undefined {
  return useEnvironments().data?.find((environment) => sameId(idOf(environment.name), id));
}

export function isProduction(environment: Environment | undefined): boolean {
  return (
    !!environment &&
    (environment.requiredApprovals > 0 ||
      /^(pro|prod|prd|production)($|[-_.\d])/i.test(idOf(environment.name)))
  );
}

export function useFreezes(): UseQueryResult<Freeze[]> {
  return useList(FreezeService.method.listFreezes, {}, (page) => page.freezes, { poll: 3 * CALM });
}
