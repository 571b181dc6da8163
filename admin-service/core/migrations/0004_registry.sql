ALTER TABLE revision_counters ADD COLUMN trimmed_revision bigint NOT NULL DEFAULT 0;
INSERT INTO revision_counters (environment_id, stream) SELECT id, 'registry' FROM environments;
CREATE INDEX ON change_log (environment_id, revision) WHERE stream = 'registry' AND data IS NULL;

CREATE TABLE services (
  id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  environment_id bigint NOT NULL REFERENCES environments ON DELETE CASCADE,
  key            name_key NOT NULL,  -- As in the change log.
  service        bytea NOT NULL,     -- serin.v1.Service, as in the change log.
  etag           text NOT NULL DEFAULT new_etag(),
  create_time    timestamptz NOT NULL DEFAULT now(),
  -- When an instance last left. NULL once an operator has had a hand in it, so that it stays.
  leave_time     timestamptz,
  UNIQUE (environment_id, key)
);
CREATE INDEX ON services (leave_time) WHERE leave_time IS NOT NULL;

CREATE TABLE instances (
  environment_id bigint NOT NULL,
  key            name_key NOT NULL,  -- As in the change log.
  service_id     bigint NOT NULL REFERENCES services ON DELETE CASCADE,
  instance       bytea NOT NULL,     -- serin.internal.v1.RegisteredInstance
  healthy        boolean NOT NULL,   -- The same as in there, for counting.
  -- For a stream: which one, and at which config replica. Otherwise empty.
  claim          bytea NOT NULL,
  attempt        bigint NOT NULL,
  replica_id     text NOT NULL,
  register_time  timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (environment_id, key)
);
CREATE INDEX ON instances (service_id, key);

-- Outlives its instance for a while, so that one which comes back is still drained.
CREATE TABLE instance_overlays (
  environment_id bigint NOT NULL,
  key            name_key NOT NULL,
  service_id     bigint NOT NULL REFERENCES services ON DELETE CASCADE,
  identity       bytea NOT NULL,  -- Of the instance that it was made for.
  overlay        bytea NOT NULL,  -- serin.v1.Instance.Overlay
  orphan_time    timestamptz,     -- When its instance went.
  PRIMARY KEY (environment_id, key)
);
CREATE INDEX ON instance_overlays (service_id);
CREATE INDEX ON instance_overlays (orphan_time) WHERE orphan_time IS NOT NULL;

-- The admin replica that decides which of an environment's instances are alive. After expire_time
-- any replica may take its place. Each of an owner's transactions raises the fence.
CREATE TABLE registry_owners (
  environment_id bigint PRIMARY KEY REFERENCES environments ON DELETE CASCADE,
  holder         text NOT NULL,
  address        text NOT NULL,
  fence          bigint NOT NULL DEFAULT 1,
  expire_time    timestamptz NOT NULL
) WITH (fillfactor = 10);
