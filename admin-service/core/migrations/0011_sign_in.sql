-- Tokens

-- The token that it was created with. Revoking that one revokes it too.
ALTER TABLE tokens ADD COLUMN parent_id bigint REFERENCES tokens ON DELETE SET NULL;
CREATE INDEX ON tokens (parent_id);

-- A token and its audit row have one transaction's time. Its parent becomes its nearest ancestor that
-- is still in force, and its expiry stays, so that no token ends here.
WITH RECURSIVE made AS (
  SELECT DISTINCT ON (t.id) t.id, maker.id AS maker_id,
    maker.revoke_time IS NULL AND coalesce(maker.expire_time > now(), true) AS in_force
  FROM tokens t
  JOIN users u ON u.id = t.user_id
  JOIN audit_events e ON e.resource_key = 'users/' || u.name_key || '/tokens/' || t.name_key || '/'
    AND e.create_time = t.create_time AND e.kind = 'change'
    AND e.method = 'serin.v1.AccessService.CreateToken'
  JOIN users actor ON actor.name_key = e.actor_key
  JOIN tokens maker ON maker.user_id = actor.id AND maker.name_key = lower(e.token COLLATE "C")
    AND maker.id < t.id
  ORDER BY t.id, maker.id DESC
), ancestors AS (
  SELECT * FROM made
  UNION ALL
  SELECT a.id, m.maker_id, m.in_force FROM ancestors a JOIN made m ON m.id = a.maker_id
  WHERE NOT a.in_force
)
UPDATE tokens t SET parent_id = a.maker_id FROM ancestors a WHERE a.id = t.id AND a.in_force;

-- Sessions

DELETE FROM console_sessions s USING tokens t, users u
WHERE t.id = s.token_id AND u.id = t.user_id AND u.disabled;

-- Attempts are counted only for a user.
DROP INDEX sign_in_attempts_address_idx;

-- Grants and tokens' limits

CREATE INDEX ON grants (lower(namespace COLLATE "C")) WHERE namespace <> '';
CREATE INDEX ON token_limits (lower(namespace COLLATE "C")) WHERE namespace <> '';

-- Whether what a role's scope names has been deleted. A role can be given on an override before that
-- is created, so there it takes a deletion that came after the role was `given`.
CREATE FUNCTION pg_temp.is_dangling(app bigint, env bigint, cluster_name text, namespace_name text,
                                    given timestamptz) RETURNS boolean LANGUAGE sql STABLE AS $$
  SELECT app IS NOT NULL AND (
    cluster_key NOT IN ('', 'default') AND NOT EXISTS (
      SELECT FROM clusters c WHERE c.app_id = app AND c.name_key = cluster_key
        AND c.environment_id = coalesce(env, c.environment_id))
    OR namespace_key <> '' AND definition_meant(app, namespace_key) IS NULL
    OR EXISTS (
      SELECT FROM clusters c
      JOIN apps a ON a.id = c.app_id
      JOIN environments e ON e.id = c.environment_id,
      concat('apps/', a.name_key, '/envs/', e.name_key, '/clusters/', c.name_key, '/namespaces/',
             namespace_key, '/') AS resource_name
      WHERE c.app_id = app AND c.environment_id = env AND c.name_key = cluster_key
        AND namespace_key <> ''
        AND NOT EXISTS (SELECT FROM namespaces n WHERE n.cluster_id = c.id
                          AND n.definition_id = definition_meant(app, namespace_key))
        AND (SELECT method LIKE '%.DeleteOverride' FROM audit_events
             WHERE resource_key = resource_name COLLATE "C" AND kind <> 'refusal'
               AND (method LIKE '%.DeleteOverride' AND create_time > coalesce(given, '-infinity')
                    OR method LIKE '%.GrantRole' AND given IS NULL)
             ORDER BY id DESC LIMIT 1)))
  FROM lower(cluster_name COLLATE "C") AS cluster_key, lower(namespace_name COLLATE "C") AS namespace_key
$$;

DELETE FROM token_limits l USING tokens t
WHERE t.id = l.token_id
  AND pg_temp.is_dangling(l.app_id, l.environment_id, l.cluster, l.namespace, t.create_time);

-- A grant has no time of its own, so the audit trail gives it.
WITH ended AS (
  DELETE FROM grants WHERE pg_temp.is_dangling(app_id, environment_id, cluster, namespace, NULL)
  RETURNING *)
DELETE FROM import_states WHERE key IN (
  SELECT 'users/' || u.name_key || ' ' || role || ' on ' || scope_key
  FROM ended JOIN users u ON u.id = ended.user_id);

DROP FUNCTION pg_temp.is_dangling;
