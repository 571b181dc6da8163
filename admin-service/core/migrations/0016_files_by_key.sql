-- For a YAML or JSON text that is secret only in part: a serin.internal.v1.SecretStamps.
ALTER TABLE config_values ADD COLUMN secret_paths bytea;
GRANT SELECT (secret_paths) ON config_values TO PUBLIC;

-- For a gradual publish of a file: the value that was published, whose comments its keys lack.
ALTER TABLE branches ADD COLUMN published_value_id bigint;
