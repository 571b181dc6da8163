-- The bindings and users for Nacos's clients. A row is an entry of the change log's group 'nacos'.
CREATE TABLE nacos_entries (
  environment_id bigint NOT NULL REFERENCES environments ON DELETE CASCADE,
  key            text COLLATE "C" NOT NULL,
  data           bytea NOT NULL,  -- serin.internal.v1.NacosEntry
  -- The next three are NULL for a user, and the last two of them for a tenant's binding.
  claim          text COLLATE "C",  -- What is bound: app//, /cluster/ or app/cluster/namespace.
  app_key        text COLLATE "C",
  group_key      text COLLATE "C",  -- The key that a binding of its group would have.
  only_config    boolean NOT NULL,  -- As in serin.v1.NacosBinding.
  PRIMARY KEY (environment_id, key)
);
-- Each is partial, so that a look-up by another column cannot be planned as a walk through all of an
-- environment's part of it, as it would be until the table has statistics.
CREATE INDEX ON nacos_entries (environment_id, claim) WHERE claim IS NOT NULL;
CREATE INDEX ON nacos_entries (environment_id, app_key) WHERE app_key IS NOT NULL;
CREATE INDEX ON nacos_entries (environment_id, group_key) WHERE group_key IS NOT NULL;
