-- Encryption

-- False until the admin service has encrypted every credential, and given each secret the key of
-- its environment. It does so in the transaction that migrates.
ALTER TABLE sealing_key ADD COLUMN by_environment boolean NOT NULL DEFAULT false;

-- So that the keys under one master key are a range of the index.
ALTER TABLE config_values ALTER COLUMN seal_key TYPE text COLLATE "C";

-- The URL and then the headers, one a line.
ALTER TABLE endpoints ADD COLUMN secret bytea, ADD COLUMN seal_key text;
UPDATE endpoints SET secret = convert_to(url || E'\n' || headers, 'UTF8');
ALTER TABLE endpoints ALTER COLUMN secret SET NOT NULL, DROP COLUMN url, DROP COLUMN headers;

-- The names behind a value's three ids. A row outlives what it names, as the values do, so that a
-- mark can reach those of a deleted namespace.
CREATE TABLE value_origins (
  definition_id   bigint NOT NULL,
  environment_id  bigint NOT NULL,
  app_id          bigint NOT NULL,
  namespace_key   name_key NOT NULL,
  environment_key name_key NOT NULL,
  app_key         name_key NOT NULL,
  defined_by_key  name_key NOT NULL,  -- Another app, for an override.
  PRIMARY KEY (definition_id, environment_id, app_id)
);
CREATE INDEX ON value_origins (app_key, namespace_key);
CREATE INDEX ON value_origins (defined_by_key, namespace_key);

-- What is already deleted is named only by the audit trail, in resources like
-- apps/A/envs/E/clusters/C/namespaces/N. The first app to write is taken to have defined it.
INSERT INTO value_origins
WITH origins AS (
  SELECT definition_id, environment_id, app_id, min(id) AS first_id FROM config_values
  GROUP BY definition_id, environment_id, app_id
), audited AS (
  SELECT DISTINCT ON (v.definition_id, v.environment_id, v.app_id)
    v.definition_id, v.environment_id, v.app_id, string_to_array(e.resource_key, '/') AS parts
  FROM audit_events e CROSS JOIN unnest(e.new_value_ids) AS written (id)
  JOIN config_values v ON v.id = written.id
  WHERE e.resource_key LIKE 'apps/%/envs/%/clusters/%/namespaces/%'
    AND NOT EXISTS (SELECT FROM namespaces WHERE id = v.namespace_id)
  ORDER BY v.definition_id, v.environment_id, v.app_id, e.id
), named AS (
  SELECT o.*, coalesce(d.name_key, parts[8]) AS namespace_key,
    coalesce(e.name_key, parts[4]) AS environment_key, coalesce(a.name_key, parts[2]) AS app_key,
    definer.name_key AS defined_by_key
  FROM origins o LEFT JOIN audited USING (definition_id, environment_id, app_id)
  LEFT JOIN namespace_definitions d ON d.id = o.definition_id
  LEFT JOIN environments e ON e.id = o.environment_id
  LEFT JOIN apps a ON a.id = o.app_id
  LEFT JOIN apps definer ON definer.id = d.app_id
)
SELECT definition_id, environment_id, app_id, namespace_key, environment_key, app_key,
  coalesce(defined_by_key, first_value(app_key) OVER (PARTITION BY definition_id ORDER BY first_id))
FROM named WHERE num_nulls(namespace_key, environment_key, app_key) = 0;

-- What a config replica may read

-- A role's name is all that ties it to its environment, so a backup names no replica's role, and a
-- new environment needs no grant. `serin replica-secrets` makes the same name.
CREATE FUNCTION replica_role(environment text) RETURNS text LANGUAGE sql STABLE
RETURN CASE
  WHEN octet_length(current_database() || '_config_' || environment) <= 63
  THEN current_database() || '_config_' || environment
  ELSE left(current_database() || '_config_' || environment, 46) || '_' ||
    left(encode(sha256(convert_to(current_database() || '_config_' || environment, 'UTF8')), 'hex'), 16)
END;

-- A role that was granted this whole table, which PUBLIC is not, sees all the rows. The other
-- policies follow from this one. The tables' owner, which the admin service is, is subject to none.
CREATE POLICY own ON environments FOR SELECT
  USING (replica_role(name_key) = current_user::text
         OR has_table_privilege('environments'::regclass, 'SELECT'));
CREATE POLICY own ON revision_counters FOR SELECT USING (environment_id IN (SELECT id FROM environments));
CREATE POLICY own ON change_log FOR SELECT USING (environment_id IN (SELECT id FROM environments));
CREATE POLICY own ON access_keys FOR SELECT USING (environment_id IN (SELECT id FROM environments));
CREATE POLICY own ON config_values FOR SELECT USING (environment_id IN (SELECT id FROM environments));
CREATE POLICY own ON clusters FOR SELECT USING (environment_id IN (SELECT id FROM environments));
-- A look-up for each row, where IN or EXISTS could be planned as a scan of the other table.
CREATE POLICY own ON namespaces FOR SELECT USING ((SELECT true FROM clusters c WHERE c.id = cluster_id));
CREATE POLICY own ON releases FOR SELECT USING ((SELECT true FROM namespaces n WHERE n.id = namespace_id));

ALTER TABLE environments ENABLE ROW LEVEL SECURITY;
ALTER TABLE revision_counters ENABLE ROW LEVEL SECURITY;
ALTER TABLE change_log ENABLE ROW LEVEL SECURITY;
ALTER TABLE access_keys ENABLE ROW LEVEL SECURITY;
ALTER TABLE config_values ENABLE ROW LEVEL SECURITY;
ALTER TABLE clusters ENABLE ROW LEVEL SECURITY;
ALTER TABLE namespaces ENABLE ROW LEVEL SECURITY;
ALTER TABLE releases ENABLE ROW LEVEL SECURITY;

GRANT SELECT ON schema_migrations, revision_counters, change_log TO PUBLIC;
GRANT SELECT (id, name_key) ON environments TO PUBLIC;
GRANT SELECT (name_key, secret, seal_key) ON access_keys TO PUBLIC;
GRANT SELECT (id, key, value, seal_key, base_release) ON config_values TO PUBLIC;
GRANT SELECT (id) ON clusters, namespaces TO PUBLIC;
GRANT SELECT (uid, number, create_time, value_ids) ON releases TO PUBLIC;
