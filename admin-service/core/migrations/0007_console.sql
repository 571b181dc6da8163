-- Argon2id, with its salt and costs. NULL for a user who cannot sign in.
ALTER TABLE users ADD COLUMN password_hash text;

-- All of a user's sessions act with their token `console`, which has no secret that anyone knows. So
-- a rollout or a change request outlasts the session that began it.
CREATE TABLE console_sessions (
  secret_sha256 bytea PRIMARY KEY,
  token_id      bigint NOT NULL REFERENCES tokens ON DELETE CASCADE,
  expire_time   timestamptz NOT NULL
);
CREATE INDEX ON console_sessions (token_id);
CREATE INDEX ON console_sessions (expire_time);

-- Those that have failed, or are still being checked.
CREATE TABLE sign_in_attempts (
  id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  user_sha256 bytea NOT NULL,  -- People type passwords into the wrong field.
  address     text NOT NULL,
  create_time timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON sign_in_attempts (user_sha256);
CREATE INDEX ON sign_in_attempts (address);
CREATE INDEX ON sign_in_attempts (create_time);
