-- Upgrades

-- A running config replica goes on following if its own schema is at least this. A migration raises
-- it only if it takes away something that replicas read.
ALTER TABLE schema_migrations ADD COLUMN oldest_replica integer NOT NULL DEFAULT 0;

ALTER TABLE config_replicas
  ADD COLUMN host text NOT NULL DEFAULT '',
  ADD COLUMN trouble text NOT NULL DEFAULT '',
  ADD COLUMN loading boolean NOT NULL DEFAULT false,
  ADD COLUMN holding boolean NOT NULL DEFAULT false,
  ADD COLUMN has_left boolean NOT NULL DEFAULT false,
  ADD COLUMN report_time timestamptz NOT NULL DEFAULT now(),
  -- When it was last up to date, or got further.
  ADD COLUMN progress_time timestamptz NOT NULL DEFAULT now();

-- Restores

-- Differs whenever the database may have gone back in time. The part before the space differs for
-- a copy from a dump. The rest differs after a restart, and on a standby.
CREATE FUNCTION database_epoch() RETURNS text LANGUAGE sql STABLE AS $$
  SELECT (SELECT oid FROM pg_database WHERE datname = current_database()) || '/' ||
    'revision_counters'::regclass::oid || ' ' || extract(epoch FROM pg_postmaster_start_time())
$$;

-- The last epoch in which the config replicas have had their say on what is missing. What is being
-- migrated may be a backup, so it starts with none.
ALTER TABLE revision_counters ADD COLUMN checked_epoch text NOT NULL DEFAULT '';
ALTER TABLE revision_counters ALTER COLUMN checked_epoch SET DEFAULT database_epoch();

-- The epochs that an environment has been through. A replica that comes late finds here where the
-- database's history left its own.
CREATE TABLE epochs (
  id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  environment_id bigint NOT NULL REFERENCES environments ON DELETE CASCADE,
  epoch          text NOT NULL,
  start_revision bigint NOT NULL,
  -- The revision when a replica first reported that this epoch lacks something, which may have been
  -- in a later one.
  loss_revision  bigint,
  UNIQUE (environment_id, epoch)
);
CREATE POLICY own ON epochs FOR SELECT USING (environment_id IN (SELECT id FROM environments));
ALTER TABLE epochs ENABLE ROW LEVEL SECURITY;
GRANT SELECT ON epochs TO PUBLIC;

-- Those of an environment since its database last went back.
CREATE FUNCTION epochs_since_restore(bigint) RETURNS SETOF text LANGUAGE sql STABLE AS $$
  SELECT epoch FROM epochs WHERE environment_id = $1
    AND loss_revision = (SELECT max(loss_revision) FROM epochs WHERE environment_id = $1)
$$;

CREATE VIEW unchecked_environments AS
  SELECT environment_id, checked_epoch FROM revision_counters
  WHERE stream = 'config' AND checked_epoch <> database_epoch();

-- The entries of the change log that replicas have and the database has lost. In the group
-- 'paused', what waits for a decision on those.
CREATE TABLE restore_differences (
  id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  environment_id bigint NOT NULL REFERENCES environments ON DELETE CASCADE,
  entry_group    text NOT NULL,
  key            text COLLATE "C" NOT NULL,
  epoch          text NOT NULL DEFAULT '',  -- in which `revision` was written
  revision       bigint NOT NULL,
  name           text NOT NULL,
  has_content    boolean NOT NULL DEFAULT false,
  content        bytea NOT NULL DEFAULT '',  -- serin.internal.v1.Snapshot, encrypted
  seal_key       text,
  UNIQUE (environment_id, entry_group, key)
);
CREATE POLICY own ON restore_differences FOR SELECT USING (environment_id IN (SELECT id FROM environments));
ALTER TABLE restore_differences ENABLE ROW LEVEL SECURITY;
GRANT SELECT (environment_id, entry_group, key, epoch, revision) ON restore_differences TO PUBLIC;

-- At `revision`, a replica reported what it had of a lost epoch up to `heard_revision`. Whatever
-- was written before that was written in ignorance of it.
CREATE TABLE restore_reports (
  environment_id bigint NOT NULL REFERENCES environments ON DELETE CASCADE,
  epoch          text NOT NULL,
  heard_revision bigint NOT NULL,
  revision       bigint NOT NULL,
  PRIMARY KEY (environment_id, epoch, heard_revision)
);
CREATE POLICY own ON restore_reports FOR SELECT USING (environment_id IN (SELECT id FROM environments));
ALTER TABLE restore_reports ENABLE ROW LEVEL SECURITY;
GRANT SELECT ON restore_reports TO PUBLIC;

-- Tells a key that was made after a restore from one that had been deleted before it.
ALTER TABLE access_keys ADD COLUMN create_epoch text NOT NULL DEFAULT '';
ALTER TABLE access_keys ALTER COLUMN create_epoch SET DEFAULT database_epoch();

-- Retention

ALTER TABLE audit_events ADD COLUMN count bigint NOT NULL DEFAULT 1, ADD COLUMN last_time timestamptz;
CREATE INDEX ON audit_events (actor_key, create_time) WHERE kind = 'refusal';
CREATE INDEX ON draft_items (value_id);
