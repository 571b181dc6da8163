-- Creates Serin's database, and its owner for the admin service. Run it with psql 15 or later as a
-- superuser, with the password in SERIN_OWNER_PASSWORD. Each environment's config replicas get a
-- role from `serin replica-secrets`.
\set ON_ERROR_STOP on
\getenv owner_password SERIN_OWNER_PASSWORD

CREATE ROLE serin LOGIN PASSWORD :'owner_password';
-- A backup from when all replicas shared this role names it, and cannot be restored without it.
CREATE ROLE serin_reader NOLOGIN;
CREATE DATABASE serin OWNER serin ENCODING 'UTF8' TEMPLATE template0;

-- PostgreSQL 14 would let a replica create functions there, for the owner to call.
\connect serin
ALTER SCHEMA public OWNER TO pg_database_owner;
REVOKE CREATE ON SCHEMA public FROM PUBLIC;
