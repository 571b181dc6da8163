-- Fills dev with $0 published namespaces of 1 KiB, ten an app, far sooner than the API would.
BEGIN;
SET LOCAL session_replication_role = replica;  -- Skips the foreign keys.

WITH added AS (
  INSERT INTO apps (name, name_key, display_name, description)
  SELECT 'app-' || i, 'app-' || i, '', '' FROM generate_series(1, $0 / 10) i RETURNING id
), its_clusters AS (
  INSERT INTO clusters (app_id, environment_id, name, name_key, description)
  SELECT added.id, e.id, 'default', 'default', '' FROM added, environments e RETURNING id, app_id
), its_definitions AS (
  INSERT INTO namespace_definitions (app_id, name, name_key, is_public, description)
  SELECT id, ns, ns, false, ''
  FROM added, unnest('{application,db,mq,cache,log,auth,mail,jobs,flags,limits}'::text[]) ns
  RETURNING id, app_id
)
INSERT INTO namespaces (cluster_id, definition_id, current_release, current_release_uid)
SELECT c.id, d.id, 1, gen_random_uuid() FROM its_clusters c JOIN its_definitions d USING (app_id);

CREATE TEMPORARY TABLE made AS
SELECT n.id, n.definition_id, n.current_release_uid AS uid, c.environment_id, c.app_id,
  a.name || '/default/' || d.name AS log_key,
  'apps/' || a.name || '/envs/dev/clusters/default/namespaces/' || d.name AS name
FROM namespaces n
JOIN clusters c ON c.id = n.cluster_id
JOIN apps a ON a.id = c.app_id
JOIN namespace_definitions d ON d.id = n.definition_id
WHERE a.name <> 'shop' ORDER BY n.id;

WITH stored AS (
  INSERT INTO config_values (namespace_id, definition_id, environment_id, app_id, key, value, base_release)
  SELECT id, definition_id, environment_id, app_id, 'key.' || i,
    rpad(md5(id || '.' || i), 58, '.')::bytea, 0
  FROM made, generate_series(1, 16) i ORDER BY id, i RETURNING id, namespace_id, key
), drafted AS (
  INSERT INTO draft_items (namespace_id, key, value_id, comment, preamble, place)
  SELECT namespace_id, key, id, '', '', id FROM stored
)
INSERT INTO releases (namespace_id, number, uid, kind, message, author, source, value_ids, undo_to,
                      withdrawn_value_ids)
SELECT made.id, 1, uid, 'publish', '', 'admin', '', value_ids, 0, '{}'
FROM made JOIN (SELECT namespace_id AS id, array_agg(id ORDER BY id) AS value_ids
                FROM stored GROUP BY 1) grouped USING (id);

WITH next AS (
  UPDATE revision_counters SET revision = revision + 1 WHERE stream = 'config' RETURNING revision)
INSERT INTO change_log (environment_id, stream, revision, entry_group, key, data)
-- A ServedNamespace, with its name and its release's uid.
SELECT environment_id, 'config', revision, 'releases', log_key,
  convert_to(chr(10) || chr(length(name)) || name || chr(18) || chr(36) || uid, 'UTF8')
FROM made, next;

COMMIT;
