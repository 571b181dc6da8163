-- Groups

CREATE TABLE user_groups (
  id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  name        text NOT NULL,
  name_key    name_key NOT NULL UNIQUE,
  description text NOT NULL,
  create_time timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE group_members (
  group_id bigint NOT NULL REFERENCES user_groups ON DELETE CASCADE,
  user_id  bigint NOT NULL REFERENCES users ON DELETE CASCADE,
  PRIMARY KEY (group_id, user_id)
);
CREATE INDEX ON group_members (user_id);

ALTER TABLE grants
  ALTER COLUMN user_id DROP NOT NULL,
  ADD COLUMN group_id bigint REFERENCES user_groups ON DELETE CASCADE,
  ADD CHECK (num_nonnulls(user_id, group_id) = 1),
  ADD UNIQUE (group_id, role, scope_key);

-- Each user's grants, and those of their groups.
CREATE VIEW held_grants AS
  SELECT id, user_id, role, app_id, environment_id, cluster, namespace
  FROM grants WHERE user_id IS NOT NULL
  UNION ALL
  SELECT g.id, m.user_id, role, app_id, environment_id, cluster, namespace
  FROM grants g JOIN group_members m USING (group_id);

-- Approvals, schedules and freezes

ALTER TABLE environments ADD COLUMN required_approvals integer NOT NULL DEFAULT 0;

CREATE TABLE freezes (
  id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  environment_id bigint NOT NULL REFERENCES environments ON DELETE CASCADE,
  start_time     timestamptz NOT NULL,
  end_time       timestamptz NOT NULL,
  reason         text NOT NULL,
  creator        text NOT NULL
);
CREATE INDEX ON freezes (environment_id, end_time);

-- With no foreign key, so that a request to delete an app outlives it.
CREATE TABLE change_requests (
  id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  app_id   bigint NOT NULL,
  app      text NOT NULL,
  app_key  name_key NOT NULL,
  request  bytea NOT NULL,  -- serin.internal.v1.StoredChangeRequest
  due_time timestamptz      -- When it next needs a look. NULL once nothing more will happen.
);
CREATE INDEX ON change_requests (app_key, id);
CREATE INDEX ON change_requests (due_time) WHERE due_time IS NOT NULL;

-- Who has edited a key since it was last published or, on a branch, ever.
CREATE TABLE key_editors (
  namespace_id bigint NOT NULL REFERENCES namespaces ON DELETE CASCADE,
  key          text COLLATE "C" NOT NULL,
  editor       text NOT NULL,
  PRIMARY KEY (namespace_id, key, editor)
);

ALTER TABLE releases
  -- Whether its clients had the release before it, so that going back there needs nobody's leave.
  ADD COLUMN undoable boolean NOT NULL DEFAULT false,
  -- Shared by releases that were published together, and by those that restore them.
  ADD COLUMN batch text NOT NULL DEFAULT '',
  ADD COLUMN change_request text NOT NULL DEFAULT '';
UPDATE releases r SET undoable = true
FROM namespaces n WHERE n.id = r.namespace_id AND n.parent_id IS NULL AND kind <> 'rollback';
CREATE INDEX ON releases (batch) WHERE batch <> '';

-- Schemas

CREATE TABLE namespace_schemas (
  definition_id bigint PRIMARY KEY REFERENCES namespace_definitions ON DELETE CASCADE,
  schema        text NOT NULL,
  author        text NOT NULL,
  update_time   timestamptz NOT NULL DEFAULT now()
);

-- Secrets

-- The id of the key that encrypts. There is no row until something is secret.
CREATE TABLE sealing_key (
  only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
  key_id   text NOT NULL
);

CREATE TABLE secret_keys (
  definition_id  bigint NOT NULL REFERENCES namespace_definitions ON DELETE CASCADE,
  environment_id bigint NOT NULL REFERENCES environments ON DELETE CASCADE,
  app_id         bigint NOT NULL REFERENCES apps ON DELETE CASCADE,
  key            text COLLATE "C" NOT NULL,
  PRIMARY KEY (definition_id, environment_id, app_id, key)
);

-- An override has its own secret keys, and those of the public namespace.
CREATE FUNCTION secret_keys_of(definition bigint, environment bigint, app bigint)
RETURNS TABLE (key text) LANGUAGE sql STABLE AS $$
  SELECT DISTINCT s.key FROM secret_keys s JOIN namespace_definitions d ON d.id = s.definition_id
  WHERE s.definition_id = definition AND s.environment_id = environment
    AND s.app_id IN (app, d.app_id)
$$;

CREATE TABLE secret_readers (
  definition_id  bigint NOT NULL REFERENCES namespace_definitions ON DELETE CASCADE,
  environment_id bigint NOT NULL REFERENCES environments ON DELETE CASCADE,
  app_id         bigint NOT NULL REFERENCES apps ON DELETE CASCADE,
  PRIMARY KEY (definition_id, environment_id, app_id)
);
CREATE INDEX ON secret_readers (app_id);

-- A value's text never changes, but where there is a seal_key, `value` is encrypted with that key.
-- The three ids find a key's values even in a cluster that has been deleted.
ALTER TABLE config_values
  ADD COLUMN seal_key text,
  ADD COLUMN author text NOT NULL DEFAULT '',
  ADD COLUMN definition_id bigint NOT NULL DEFAULT 0,
  ADD COLUMN environment_id bigint NOT NULL DEFAULT 0,
  ADD COLUMN app_id bigint NOT NULL DEFAULT 0;
UPDATE config_values v
SET definition_id = n.definition_id, environment_id = c.environment_id, app_id = c.app_id
FROM namespaces n JOIN clusters c ON c.id = n.cluster_id WHERE n.id = v.namespace_id;
CREATE INDEX ON config_values (definition_id, environment_id, key);
CREATE INDEX ON config_values (seal_key) WHERE seal_key IS NOT NULL;

ALTER TABLE access_keys ADD COLUMN seal_key text;
ALTER TABLE config_replicas ADD COLUMN key_ids text[] NOT NULL DEFAULT '{}';

-- Audit

ALTER TABLE audit_events
  ADD COLUMN kind text NOT NULL DEFAULT 'change'
    CHECK (kind IN ('change', 'refusal', 'reveal', 'emergency')),
  ADD COLUMN message text NOT NULL DEFAULT '',
  ADD COLUMN change_request text NOT NULL DEFAULT '',
  -- Tells an app from a later one of the same name.
  ADD COLUMN app_id bigint,
  ADD COLUMN actor_key name_key GENERATED ALWAYS AS (lower(actor COLLATE "C")) STORED,
  ADD COLUMN resource_key name_key GENERATED ALWAYS AS (lower(resource COLLATE "C") || '/') STORED;
UPDATE audit_events e SET app_id = a.id FROM apps a
WHERE starts_with(e.resource_key, 'apps/' || a.name_key || '/') AND e.create_time >= a.create_time;
CREATE INDEX ON audit_events (actor_key, id);
CREATE INDEX ON audit_events (resource_key);
CREATE INDEX ON audit_events (create_time);
CREATE INDEX ON audit_events (kind, id) WHERE kind <> 'change';

-- Webhooks

CREATE TABLE webhooks (
  id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  name         text NOT NULL,
  name_key     name_key NOT NULL UNIQUE,
  endpoint_key name_key NOT NULL REFERENCES endpoints (name_key),
  scope        text NOT NULL,
  events       text NOT NULL,  -- With spaces between.
  secret       bytea NOT NULL,
  seal_key     text,
  -- It has one call under way at most, so that a receiver which hangs holds up no other.
  busy_until   timestamptz NOT NULL DEFAULT now(),
  create_time  timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE webhook_deliveries (
  id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  webhook_id  bigint NOT NULL REFERENCES webhooks ON DELETE CASCADE,
  event_id    text NOT NULL,
  event_type  text NOT NULL,
  resource    text NOT NULL,
  body        text NOT NULL,
  tries       integer NOT NULL DEFAULT 0,
  message     text NOT NULL DEFAULT '',
  delivered   boolean NOT NULL DEFAULT false,
  due_time    timestamptz DEFAULT now(),  -- NULL once it is delivered or abandoned.
  create_time timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON webhook_deliveries (webhook_id, id);
CREATE INDEX ON webhook_deliveries (webhook_id, due_time, id) WHERE due_time IS NOT NULL;
CREATE INDEX ON webhook_deliveries (create_time);
