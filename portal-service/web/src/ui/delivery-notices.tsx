import { CALM, useList } from "../api/queries";
import { ConfigReplica_State as State, ReplicaService } from "../gen/serin/v1/replicas_pb";
import { RestoreService } from "../gen/serin/v1/restores_pb";
import { t } from "../i18n";
import { Notice } from "./tag";

/** Says so where a change may not reach clients, or clients have more than the database does. */
export function DeliveryNotices({ env }: { env: string }) {
  const environment = `envs/${env}`;
  const replicas = useList(
    ReplicaService.method.listConfigReplicas,
    { parent: environment },
    (page) => page.replicas,
    { poll: CALM },
  );
  const differences = useList(
    RestoreService.method.listRestoreDifferences,
    { environment },
    (page) => page.differences,
    { poll: 3 * CALM, limit: 1 },
  );
  const hostsThatAre = (wanted: State) =>
    replicas.data?.flatMap(({ state, host }) => (state === wanted ? [host] : [])).join(", ");
  const stalled = hostsThatAre(State.NOT_FOLLOWING);
  const silent = hostsThatAre(State.SILENT);
  return (
    <>
      {stalled && (
        <Notice tone="bad">
          {t("No change reaches the clients of these config replicas: {hosts}", { hosts: stalled })}
        </Notice>
      )}
      {silent && (
        <Notice tone="pending">
          {t("These config replicas have stopped reporting: {hosts}", { hosts: silent })}
        </Notice>
      )}
      {!!differences.data?.length && (
        <Notice tone="bad">
          {t(
            "The database has been restored, and clients have later releases than these pages show. See {command}.",
            { command: "serin restore status" },
          )}
        </Notice>
      )}
    </>
  );
}
