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
