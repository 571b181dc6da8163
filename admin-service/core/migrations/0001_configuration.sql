-- Names keep their spelling in `name` and are compared by `name_key`, which the service derives, so
-- that no collation decides which names are equal.
CREATE DOMAIN name_key AS text COLLATE "C";

CREATE FUNCTION new_etag() RETURNS text LANGUAGE sql VOLATILE
  AS $$ SELECT left(md5(gen_random_uuid()::text), 16) $$;

-- Catalog

CREATE TABLE environments (
  id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  name           text NOT NULL,
  name_key       name_key NOT NULL UNIQUE,
  description    text NOT NULL,
  config_address text NOT NULL,
  etag           text NOT NULL DEFAULT new_etag(),
  create_time    timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE apps (
  id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  name         text NOT NULL,
  name_key     name_key NOT NULL UNIQUE,
  display_name text NOT NULL,
  description  text NOT NULL,
  etag         text NOT NULL DEFAULT new_etag(),
  create_time  timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE clusters (
  id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  app_id         bigint NOT NULL REFERENCES apps ON DELETE CASCADE,
  environment_id bigint NOT NULL REFERENCES environments ON DELETE CASCADE,
  name           text NOT NULL,
  name_key       name_key NOT NULL,
  description    text NOT NULL,
  create_time    timestamptz NOT NULL DEFAULT now(),
  UNIQUE (app_id, environment_id, name_key)
);

CREATE TABLE namespace_definitions (
  id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  app_id      bigint NOT NULL REFERENCES apps ON DELETE CASCADE,
  name        text NOT NULL,
  name_key    name_key NOT NULL,
  is_public   boolean NOT NULL,
  description text NOT NULL,
  create_time timestamptz NOT NULL DEFAULT now(),
  UNIQUE (app_id, name_key)
);
CREATE INDEX ON namespace_definitions (name_key, app_id);
CREATE UNIQUE INDEX ON namespace_definitions (name_key) WHERE is_public;

-- What a namespace's name means to an app: its own definition, or else the public one. Two look-ups,
-- since a join by the name may go through every app that has an `application`.
CREATE FUNCTION definition_meant(app bigint, wanted name_key) RETURNS bigint LANGUAGE plpgsql STABLE AS $$
BEGIN
  RETURN coalesce((SELECT id FROM namespace_definitions WHERE name_key = wanted AND app_id = app),
                  (SELECT id FROM namespace_definitions WHERE name_key = wanted AND is_public));
END $$;

-- A draft and its releases. A branch is a namespace with a parent, and the parent's row is the lock
-- for both. An override is a namespace whose definition is another app's.
CREATE TABLE namespaces (
  id                  bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  cluster_id          bigint NOT NULL REFERENCES clusters ON DELETE CASCADE,
  definition_id       bigint NOT NULL REFERENCES namespace_definitions ON DELETE CASCADE,
  parent_id           bigint REFERENCES namespaces ON DELETE CASCADE,
  current_release     bigint NOT NULL DEFAULT 0,
  current_release_uid uuid,
  draft_etag          text NOT NULL DEFAULT new_etag(),
  draft_trailer       text NOT NULL DEFAULT ''
);
CREATE UNIQUE INDEX ON namespaces (definition_id, cluster_id) WHERE parent_id IS NULL;
CREATE INDEX ON namespaces (cluster_id, definition_id);
CREATE INDEX ON namespaces (definition_id) WHERE parent_id IS NOT NULL;
CREATE INDEX ON namespaces (parent_id) WHERE parent_id IS NOT NULL;

CREATE TABLE branches (
  id          bigint PRIMARY KEY REFERENCES namespaces ON DELETE CASCADE,
  parent_id   bigint NOT NULL,
  name        text NOT NULL,
  name_key    name_key NOT NULL,
  unnamed     boolean NOT NULL,
  state       text NOT NULL DEFAULT 'active' CHECK (state IN ('active', 'promoted', 'abandoned')),
  salt        bytea NOT NULL,
  rules       bytea NOT NULL DEFAULT '',  -- serin.internal.v1.StoredRules
  etag        text NOT NULL DEFAULT new_etag(),
  creator     text NOT NULL,
  create_time timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON branches (parent_id, name_key);
CREATE UNIQUE INDEX ON branches (parent_id, name_key) WHERE state = 'active';
CREATE UNIQUE INDEX ON branches (parent_id) WHERE state = 'active' AND unnamed;

-- Content

-- The only table that holds values. A row never changes, and outlives its namespace because the
-- audit trail refers to it.
CREATE TABLE config_values (
  id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  namespace_id bigint NOT NULL,  -- For a branch's value, its parent's.
  key          text NOT NULL,
  value        bytea,            -- NULL on a branch that takes the key away.
  base_release bigint NOT NULL   -- The parent's release when the branch began to override the key.
);

CREATE TABLE draft_items (
  namespace_id bigint NOT NULL REFERENCES namespaces ON DELETE CASCADE,
  key          text COLLATE "C" NOT NULL,
  value_id     bigint NOT NULL REFERENCES config_values,
  comment      text NOT NULL,
  preamble     text NOT NULL,
  place        bigint NOT NULL,
  PRIMARY KEY (namespace_id, key)
);

-- A draft without its values: the order of its keys, and its comments. Most releases share theirs
-- with the one before.
CREATE TABLE layouts (
  namespace_id bigint NOT NULL REFERENCES namespaces ON DELETE CASCADE,
  sha256       bytea NOT NULL,
  data         bytea NOT NULL,  -- serin.v1.Draft
  PRIMARY KEY (namespace_id, sha256)
);

CREATE TABLE releases (
  namespace_id        bigint NOT NULL REFERENCES namespaces ON DELETE CASCADE,
  number              bigint NOT NULL,
  uid                 uuid NOT NULL UNIQUE DEFAULT gen_random_uuid(),
  kind                text NOT NULL CHECK (kind IN ('publish', 'rollback', 'promote')),
  message             text NOT NULL,
  author              text NOT NULL,
  source              text NOT NULL,
  value_ids           bigint[] NOT NULL,  -- In order.
  undo_to             bigint NOT NULL,    -- What a rollback from here restores; 0 for nothing.
  withdrawn_value_ids bigint[] NOT NULL,  -- What this rollback took out.
  layout_sha256       bytea,              -- The only column that can change. No client sees it.
  create_time         timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (namespace_id, number)
);
CREATE INDEX ON releases (namespace_id, number) WHERE kind = 'rollback';

-- The change log

CREATE TABLE revision_counters (
  environment_id bigint NOT NULL REFERENCES environments ON DELETE CASCADE,
  stream         text NOT NULL,
  revision       bigint NOT NULL DEFAULT 0,
  PRIMARY KEY (environment_id, stream)
);

-- The latest entry for each key.
CREATE TABLE change_log (
  environment_id bigint NOT NULL,
  stream         text NOT NULL,
  revision       bigint NOT NULL,
  entry_group    text NOT NULL,
  key            text COLLATE "C" NOT NULL,
  data           bytea,  -- NULL if the key was deleted.
  PRIMARY KEY (environment_id, entry_group, key),
  FOREIGN KEY (environment_id, stream) REFERENCES revision_counters ON DELETE CASCADE
);
CREATE INDEX ON change_log (environment_id, stream, revision);

-- Access

CREATE TABLE users (
  id           bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  name         text NOT NULL,
  name_key     name_key NOT NULL UNIQUE,
  display_name text NOT NULL,
  email        text NOT NULL,
  disabled     boolean NOT NULL,
  etag         text NOT NULL DEFAULT new_etag(),
  create_time  timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE tokens (
  id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  user_id       bigint NOT NULL REFERENCES users ON DELETE CASCADE,
  name          text NOT NULL,
  name_key      name_key NOT NULL,
  secret_sha256 bytea NOT NULL UNIQUE,
  limited       boolean NOT NULL,  -- Stays true when its limits go with the apps they named.
  expire_time   timestamptz,
  revoke_time   timestamptz,
  create_time   timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX ON tokens (user_id, name_key) WHERE revoke_time IS NULL;

-- So that a restart does not bring back a bootstrap token that was revoked, or its deleted user.
CREATE TABLE used_bootstrap_tokens (
  secret_sha256 bytea PRIMARY KEY
);

-- In a scope, NULL and '' mean "every".
CREATE TABLE grants (
  id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  user_id        bigint NOT NULL REFERENCES users ON DELETE CASCADE,
  role           text NOT NULL,
  app_id         bigint REFERENCES apps ON DELETE CASCADE,
  environment_id bigint REFERENCES environments ON DELETE CASCADE,
  cluster        text NOT NULL,
  namespace      text NOT NULL,
  scope_key      name_key NOT NULL,
  UNIQUE (user_id, role, scope_key)
);
CREATE INDEX ON grants (app_id);

CREATE TABLE token_limits (
  id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  token_id       bigint NOT NULL REFERENCES tokens ON DELETE CASCADE,
  role           text NOT NULL,
  app_id         bigint REFERENCES apps ON DELETE CASCADE,
  environment_id bigint REFERENCES environments ON DELETE CASCADE,
  cluster        text NOT NULL,
  namespace      text NOT NULL,
  scope_key      name_key NOT NULL,
  UNIQUE (token_id, role, scope_key)
);
CREATE INDEX ON token_limits (app_id);

-- Every write

CREATE TABLE request_log (
  user_id        bigint NOT NULL,
  method         text NOT NULL,
  request_id     text NOT NULL,
  request_sha256 bytea NOT NULL,
  reply          bytea NOT NULL DEFAULT '',
  create_time    timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (user_id, method, request_id)
);
CREATE INDEX ON request_log (create_time);

-- By name and with no foreign key, so that a row outlives what it is about.
CREATE TABLE audit_events (
  id            bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  create_time   timestamptz NOT NULL DEFAULT now(),
  actor         text NOT NULL,  -- Empty for the service itself.
  token         text NOT NULL,
  method        text NOT NULL,
  resource      text NOT NULL,
  request       json NOT NULL,  -- Without its sensitive fields.
  old_value_ids bigint[] NOT NULL,
  new_value_ids bigint[] NOT NULL
);
