-- Quotas in the registry

-- Whose quota it counts against: `apps/` and an app's key, or the address of a caller without an
-- access key. Empty for an instance that an operator added, and for all that is there already.
ALTER TABLE services ADD COLUMN registrant text COLLATE "C" NOT NULL DEFAULT '';
ALTER TABLE instances ADD COLUMN registrant text COLLATE "C" NOT NULL DEFAULT '';
CREATE INDEX ON services (environment_id, registrant);
CREATE INDEX ON instances (environment_id, registrant, service_id);

-- In a closed environment, any app's key could register in a service that belongs to no app. Those
-- services keep that, as the metadata serin.registrants=any-app.
--
-- A stored serin.v1.Service begins with its name, after a length of one or two bytes. Its app, if
-- it has one, comes next and has the tag 18. The bytes added are one entry of its metadata.
WITH shared AS (
  UPDATE services s SET service = service || '\x1a1c0a11'::bytea || 'serin.registrants'::bytea
                                          || '\x1207'::bytea || 'any-app'::bytea
  FROM environments e
  WHERE e.id = s.environment_id AND e.require_access_key
    AND substr(service, CASE WHEN get_byte(service, 1) < 128 THEN 3 + get_byte(service, 1)
                             ELSE 4 + get_byte(service, 1) - 128 + 128 * get_byte(service, 2) END,
               1) <> '\x12'::bytea
  RETURNING s.environment_id, s.key, s.service
)
UPDATE change_log l SET data = shared.service FROM shared
WHERE l.environment_id = shared.environment_id AND l.entry_group = 'service_metadata'
  AND l.key = shared.key;

-- Rollouts

-- Whether its app had an access key when it started. NULL if that is not known.
ALTER TABLE rollouts ADD COLUMN app_had_keys boolean;

-- Whether a rollout that it starts is shown with its gates, and whatever else that depends on.
ALTER TABLE change_requests ADD COLUMN pins boolean NOT NULL DEFAULT false;
ALTER TABLE change_requests ALTER COLUMN pins SET DEFAULT true;

-- The rollouts and change requests that are open now have no copies of their gates, and use these.
CREATE TABLE gates_at_upgrade AS
SELECT app_id, name, name_key, gate, etag, create_time FROM gates
WHERE app_id IN (SELECT app_id FROM rollouts WHERE NOT ended
                 UNION SELECT app_id FROM change_requests WHERE due_time IS NOT NULL);
ALTER TABLE gates_at_upgrade
  ADD PRIMARY KEY (app_id, name_key),
  ADD FOREIGN KEY (app_id) REFERENCES apps ON DELETE CASCADE;
