-- Clients

ALTER TABLE client_sessions
  DROP COLUMN previous_start_time,
  -- Only for a fetch. Whether its process has started and has yet to poll, whether it has fetched
  -- only as one that holds nothing, and what its other namespaces' sessions have in common with it.
  ADD COLUMN awaits_first_poll boolean NOT NULL DEFAULT false,
  ADD COLUMN is_cold boolean NOT NULL DEFAULT false,
  ADD COLUMN process_key text;
CREATE INDEX ON client_sessions (process_key) WHERE process_key IS NOT NULL;

-- A few minutes of what streams have served, which nothing needs after a crash.
CREATE UNLOGGED TABLE traffic_samples (
  environment_id bigint NOT NULL,
  app_key        name_key NOT NULL,
  time           timestamptz NOT NULL DEFAULT clock_timestamp(),
  samples        bytea NOT NULL  -- serin.internal.v1.TrafficSamples
);
CREATE INDEX ON traffic_samples (environment_id, app_key, time);

-- Rollouts

-- Apart from the rollout's row, since it is larger and changes less often. It goes with the lease.
CREATE TABLE rollout_watches (
  rollout_id bigint PRIMARY KEY REFERENCES rollout_leases ON DELETE CASCADE,
  memory     bytea NOT NULL  -- serin.internal.v1.WatchMemory
);

CREATE TABLE app_series (
  app_id bigint PRIMARY KEY REFERENCES apps ON DELETE CASCADE,
  series bytea NOT NULL  -- serin.v1.Series
);

CREATE TABLE strategies (
  name        text NOT NULL,
  name_key    name_key PRIMARY KEY,
  pace        bytea NOT NULL,  -- serin.v1.Pace
  description text NOT NULL,
  etag        text NOT NULL DEFAULT new_etag(),
  create_time timestamptz NOT NULL DEFAULT now()
);

ALTER TABLE environments
  ADD COLUMN strategy_key name_key REFERENCES strategies,
  ADD COLUMN metrics_key name_key REFERENCES endpoints (name_key);

-- One without an app is shared.
ALTER TABLE gates DROP CONSTRAINT gates_pkey, ALTER COLUMN app_id DROP NOT NULL;
CREATE UNIQUE INDEX ON gates (coalesce(app_id, 0), name_key);
CREATE INDEX ON gates (app_id);
ALTER TABLE pipeline_versions
  DROP CONSTRAINT pipeline_versions_pkey, ALTER COLUMN app_id DROP NOT NULL;
CREATE UNIQUE INDEX ON pipeline_versions (coalesce(app_id, 0), name_key, version);
CREATE INDEX ON pipeline_versions (app_id);
