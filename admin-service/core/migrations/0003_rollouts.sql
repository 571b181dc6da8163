CREATE TABLE endpoints (
  id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  name        text NOT NULL,
  name_key    name_key NOT NULL UNIQUE,
  url         text NOT NULL,
  headers     text NOT NULL,  -- One a line.
  scope       text NOT NULL,
  description text NOT NULL,
  etag        text NOT NULL DEFAULT new_etag(),
  create_time timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE gates (
  app_id       bigint NOT NULL REFERENCES apps ON DELETE CASCADE,
  name         text NOT NULL,
  name_key     name_key NOT NULL,
  endpoint_key name_key NOT NULL REFERENCES endpoints (name_key),
  gate         bytea NOT NULL,  -- serin.v1.Gate, without the fields that have columns.
  etag         text NOT NULL DEFAULT new_etag(),
  create_time  timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (app_id, name_key)
);
CREATE INDEX ON gates (endpoint_key);

CREATE TABLE pipeline_versions (
  app_id      bigint NOT NULL REFERENCES apps ON DELETE CASCADE,
  name        text NOT NULL,
  name_key    name_key NOT NULL,
  version     bigint NOT NULL,
  source      bytea NOT NULL,  -- serin.v1.PipelineText
  description text NOT NULL,
  author      text NOT NULL,
  etag        text NOT NULL DEFAULT new_etag(),
  create_time timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (app_id, name_key, version)
);

-- The target is named and not referred to, so that a rollout's record outlives its branch.
CREATE TABLE rollouts (
  id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  app_id         bigint NOT NULL REFERENCES apps ON DELETE CASCADE,
  environment_id bigint NOT NULL REFERENCES environments ON DELETE CASCADE,
  number         bigint NOT NULL,
  scope_key      name_key NOT NULL,  -- The target's name without its branch.
  branch_key     name_key NOT NULL,
  unnamed_branch boolean NOT NULL,
  source         bytea NOT NULL,     -- serin.v1.PipelineText
  state          bytea NOT NULL,     -- serin.internal.v1.StoredRollout
  ended          boolean NOT NULL DEFAULT false,
  UNIQUE (app_id, environment_id, number)
);
CREATE INDEX ON rollouts (app_id, id);
CREATE UNIQUE INDEX ON rollouts (scope_key, branch_key) WHERE NOT ended;

-- A row for each rollout that has not ended: when it next needs a step, and which admin replica is
-- to take it. After expire_time any replica may, and that raises the fence.
CREATE TABLE rollout_leases (
  rollout_id  bigint PRIMARY KEY REFERENCES rollouts ON DELETE CASCADE,
  holder      text NOT NULL DEFAULT '',
  fence       bigint NOT NULL DEFAULT 0,
  wake_time   timestamptz NOT NULL DEFAULT now(),
  expire_time timestamptz NOT NULL DEFAULT now()
) WITH (fillfactor = 50);

CREATE TABLE rollout_events (
  rollout_id bigint NOT NULL REFERENCES rollouts ON DELETE CASCADE,
  number     bigint NOT NULL,
  event      bytea NOT NULL,  -- serin.v1.RolloutEvent
  PRIMARY KEY (rollout_id, number)
);

-- The name of the rollout that has the branch to itself.
ALTER TABLE branches ADD COLUMN rollout text;
CREATE INDEX ON branches (rollout) WHERE rollout IS NOT NULL;
