-- What Apollo's tools expect to read back. A `creator` or an `updater` is the user whom the call was
-- made for.

ALTER TABLE apps
  ADD COLUMN organization_id text NOT NULL DEFAULT '',
  ADD COLUMN organization_name text NOT NULL DEFAULT '',
  ADD COLUMN contact_name text NOT NULL DEFAULT '',
  ADD COLUMN contact_email text NOT NULL DEFAULT '',
  ADD COLUMN creator text NOT NULL DEFAULT '',
  ADD COLUMN updater text NOT NULL DEFAULT '',
  ADD COLUMN update_time timestamptz NOT NULL DEFAULT now();
ALTER TABLE clusters ADD COLUMN creator text NOT NULL DEFAULT '';
ALTER TABLE namespace_definitions ADD COLUMN creator text NOT NULL DEFAULT '';

ALTER TABLE draft_items
  ADD COLUMN type smallint NOT NULL DEFAULT 0,  -- serin.v1.ValueType
  ADD COLUMN creator text NOT NULL DEFAULT '',
  ADD COLUMN create_time timestamptz NOT NULL DEFAULT now(),
  ADD COLUMN updater text NOT NULL DEFAULT '',
  ADD COLUMN update_time timestamptz NOT NULL DEFAULT now();

-- Apollo's ids have 32 bits, so an imported release can keep its own.
CREATE SEQUENCE release_ids START 4294967296;
ALTER TABLE releases
  ADD COLUMN id bigint NOT NULL DEFAULT nextval('release_ids'),
  ADD COLUMN on_behalf_of text NOT NULL DEFAULT '';
CREATE INDEX ON releases (id);

ALTER TABLE audit_events ADD COLUMN on_behalf_of text NOT NULL DEFAULT '';
ALTER TABLE tokens ADD COLUMN open_api_rate_limit integer NOT NULL DEFAULT 0;

-- What was imported, so that the next import can tell a change there from a change here.

CREATE TABLE import_marks (
  namespace_id bigint PRIMARY KEY REFERENCES namespaces ON DELETE CASCADE,
  mark         bytea NOT NULL  -- serin.internal.v1.ImportMark
);

-- Of users, tokens, access keys and grants. A row outlives what it is about, but not its app or its
-- environment.
CREATE TABLE import_states (
  key            name_key PRIMARY KEY,
  app_id         bigint REFERENCES apps ON DELETE CASCADE,
  environment_id bigint REFERENCES environments ON DELETE CASCADE,
  state          text NOT NULL
);
CREATE INDEX ON import_states (app_id);
