-- Who gets in

ALTER TABLE environments ALTER COLUMN require_access_key SET DEFAULT true;

-- An app without a row follows its environment.
CREATE TABLE app_access (
  app_id         bigint NOT NULL REFERENCES apps ON DELETE CASCADE,
  environment_id bigint NOT NULL REFERENCES environments ON DELETE CASCADE,
  open           boolean NOT NULL,
  PRIMARY KEY (app_id, environment_id)
);

-- Whole releases

-- Where an app's clients without an access key get a release minus its secrets, and no refusal. Rows
-- are only ever added here, for namespaces that may be serving such clients now.
CREATE TABLE partial_releases (
  definition_id  bigint NOT NULL REFERENCES namespace_definitions ON DELETE CASCADE,
  environment_id bigint NOT NULL REFERENCES environments ON DELETE CASCADE,
  app_id         bigint NOT NULL REFERENCES apps ON DELETE CASCADE,
  PRIMARY KEY (definition_id, environment_id, app_id)
);
INSERT INTO partial_releases
SELECT DISTINCT n.definition_id, c.environment_id, c.app_id
FROM namespaces n
JOIN clusters c ON c.id = n.cluster_id
JOIN environments e ON e.id = c.environment_id
JOIN releases r ON r.uid = n.current_release_uid
WHERE NOT e.require_access_key
  AND NOT EXISTS (SELECT FROM branches b WHERE b.id = n.id AND b.state <> 'active')
  AND NOT EXISTS (SELECT FROM access_keys k
                  WHERE k.app_id = c.app_id AND k.environment_id = e.id AND k.mode = 'enforce')
  AND EXISTS (SELECT FROM config_values v WHERE v.id = ANY(r.value_ids) AND v.seal_key IS NOT NULL);

-- Everywhere else, these two bytes set ServedNamespace.whole_releases.
UPDATE change_log l SET data = data || '\x3001'::bytea
FROM namespaces n
JOIN clusters c ON c.id = n.cluster_id
JOIN apps a ON a.id = c.app_id
JOIN namespace_definitions d ON d.id = n.definition_id
WHERE n.parent_id IS NULL AND l.environment_id = c.environment_id AND l.entry_group = 'releases'
  AND l.key = a.name_key || '/' || c.name_key || '/' || d.name_key
  AND EXISTS (SELECT FROM secret_keys_of(d.id, c.environment_id, a.id))
  AND NOT EXISTS (SELECT FROM partial_releases p
                  WHERE (p.definition_id, p.environment_id, p.app_id) = (d.id, c.environment_id, a.id));

-- Guards

ALTER TABLE environments ADD COLUMN undo_window_seconds bigint NOT NULL DEFAULT 86400;

-- When it was replaced. For those that are there, the workload's last change is the best guess.
ALTER TABLE workload_history ADD COLUMN create_time timestamptz NOT NULL DEFAULT now();
UPDATE workload_history h SET create_time = coalesce((
    SELECT max(create_time) FROM audit_events
    WHERE resource_key = b.name_key || '/workloads/' || w.name_key || '/' AND kind <> 'refusal'), 'epoch')
FROM workloads w JOIN bindings b ON b.id = w.binding_id WHERE w.id = h.workload_id;

ALTER TABLE audit_events ADD COLUMN exemptions text NOT NULL DEFAULT '';  -- With spaces between.
