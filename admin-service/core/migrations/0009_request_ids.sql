-- The x-request-id of the call that wrote an entry, for the config replicas' logs.
ALTER TABLE change_log ADD COLUMN request_id text NOT NULL DEFAULT '';
