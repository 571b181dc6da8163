-- The bindings and users for Nacos's clients. A row is an entry of the change log's group 'nacos'.
CREATE TABLE nacos_entries (
  environment_id bigint NOT NULL REFERENCES environments ON DELETE CASCADE,
  key            text COLLATE "C" NOT NULL,
  data           bytea NOT NULL,  -- serin.internal.v1.NacosEntry
  -- The rest is NULL for a user, and the last two for a tenant's binding.
  claim          text COLLATE "C",  -- What is bound: app//, /cluster/ or app/cluster/namespace.
  app_key        text COLLATE "C",
  group_key      text COLLATE "C",  -- The key that a binding of its group would have.
  PRIMARY KEY (environment_id, key)
);
CREATE INDEX ON nacos_entries (environment_id, claim);
CREATE INDEX ON nacos_entries (environment_id, app_key, group_key);
CREATE INDEX ON nacos_entries (environment_id, group_key);
