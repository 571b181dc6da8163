ALTER TABLE environments ADD COLUMN require_access_key boolean NOT NULL DEFAULT false;

CREATE TABLE access_keys (
  id             bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  app_id         bigint NOT NULL REFERENCES apps ON DELETE CASCADE,
  environment_id bigint NOT NULL REFERENCES environments ON DELETE CASCADE,
  name_key       name_key NOT NULL UNIQUE,
  secret         bytea NOT NULL,  -- Not hashed: checking Apollo's signatures takes the secret itself.
  mode           text NOT NULL CHECK (mode IN ('enforce', 'observe', 'disabled')),
  description    text NOT NULL,
  etag           text NOT NULL DEFAULT new_etag(),
  create_time    timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON access_keys (app_id, environment_id);

CREATE TABLE config_replicas (
  id             text PRIMARY KEY,
  environment_id bigint NOT NULL REFERENCES environments ON DELETE CASCADE,
  grpc_address   text NOT NULL,
  http_url       text NOT NULL,
  sequence       bigint NOT NULL,
  start_time     timestamptz NOT NULL DEFAULT now(),  -- Of its unbroken run of reports.
  expire_time    timestamptz NOT NULL
);

-- A session is live until its depart_time or, without one, until its replica expires. Its client is
-- then expected back for as long as the replica's row is kept. The columns that change with each
-- release are not indexed, and pages leave room, so updates stay in place.
CREATE TABLE client_sessions (
  environment_id bigint NOT NULL REFERENCES environments ON DELETE CASCADE,
  id             text COLLATE "C" NOT NULL,
  replica_id     text,             -- Only for a stream.
  client_key     bytea,            -- Only for a stream: the same for its client's next one.
  app_key        name_key NOT NULL,
  poll_key       text,             -- Only for a fetch.
  sender_key     text,             -- A second poll key, until a poll comes with the first.
  poll_replicas  text[] NOT NULL DEFAULT '{}',  -- Those at which it is polling.
  session        bytea NOT NULL,   -- serin.internal.v1.ClientSession
  namespaces     text[] NOT NULL,  -- The keys of the ids that it asks for.
  sources        text[] NOT NULL,  -- The change log's keys for the namespaces that it is served.
  revision       bigint NOT NULL,
  connect_time   timestamptz NOT NULL DEFAULT now(),
  update_time    timestamptz NOT NULL DEFAULT now(),
  poll_until     timestamptz,
  poll_end_time  timestamptz,
  start_time     timestamptz,      -- Of the latest process that polled, and of the one before.
  previous_start_time timestamptz,
  depart_time    timestamptz,
  PRIMARY KEY (environment_id, id)
) WITH (fillfactor = 50);
CREATE INDEX ON client_sessions (environment_id, app_key, id);
CREATE INDEX ON client_sessions (replica_id) WHERE depart_time IS NULL;
CREATE INDEX ON client_sessions (poll_key) WHERE poll_key IS NOT NULL;
CREATE INDEX ON client_sessions (sender_key) WHERE sender_key IS NOT NULL;
CREATE INDEX ON client_sessions (client_key, connect_time) WHERE client_key IS NOT NULL;
CREATE INDEX ON client_sessions (depart_time) WHERE depart_time IS NOT NULL;
