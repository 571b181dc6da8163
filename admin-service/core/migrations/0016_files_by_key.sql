-- For a YAML or JSON text that is secret only in part: a serin.internal.v1.SecretStamps.
ALTER TABLE config_values ADD COLUMN secret_paths bytea;
GRANT SELECT (secret_paths) ON config_values TO PUBLIC;
