CREATE TABLE bindings (
  id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  app_id         bigint NOT NULL REFERENCES apps ON DELETE CASCADE,
  environment_id bigint NOT NULL REFERENCES environments ON DELETE CASCADE,
  name_key       name_key NOT NULL UNIQUE,  -- apps/shop/envs/prod
  cluster        text NOT NULL,
  namespace      text NOT NULL,
  binding        bytea NOT NULL             -- serin.v1.Binding
);
CREATE INDEX ON bindings (cluster, namespace);

CREATE TABLE workloads (
  id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  binding_id     bigint NOT NULL REFERENCES bindings ON DELETE CASCADE,
  name_key       name_key NOT NULL,
  intent         bytea NOT NULL,             -- serin.internal.v1.WorkloadIntent
  sight          bytea NOT NULL DEFAULT '',  -- serin.internal.v1.WorkloadSight
  -- Copied from the intent, for queries.
  generation     bigint NOT NULL,
  held_namespace name_key NOT NULL,          -- The parent of its canary's branch, or empty.
  rollout        text NOT NULL,
  -- When it next needs a look, and whether that is only to watch it.
  wake_time      timestamptz NOT NULL DEFAULT now(),
  resting        boolean NOT NULL DEFAULT false,
  UNIQUE (binding_id, name_key)
) WITH (fillfactor = 50);
CREATE INDEX ON workloads (wake_time);
CREATE INDEX ON workloads (rollout);

CREATE TABLE workload_history (
  id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  workload_id bigint NOT NULL REFERENCES workloads ON DELETE CASCADE,
  version     bytea NOT NULL  -- serin.internal.v1.PastVersion
);
CREATE INDEX ON workload_history (workload_id, id);

-- The name of the workload whose canary has the branch to itself.
ALTER TABLE branches ADD COLUMN workload text;
CREATE INDEX ON branches (workload) WHERE workload IS NOT NULL;

-- The revision of the configuration that the replica last said it serves.
ALTER TABLE config_replicas ADD COLUMN revision bigint NOT NULL DEFAULT 0;
