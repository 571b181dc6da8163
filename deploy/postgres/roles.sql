-- Creates Serin's database, its owner for the admin service, and a role for the config service that
-- can only read. Run it with psql 15 or later as a superuser, with the two passwords in
-- SERIN_OWNER_PASSWORD and SERIN_READER_PASSWORD.
\set ON_ERROR_STOP on
\getenv owner_password SERIN_OWNER_PASSWORD
\getenv reader_password SERIN_READER_PASSWORD

CREATE ROLE serin LOGIN PASSWORD :'owner_password';
CREATE ROLE serin_reader LOGIN PASSWORD :'reader_password';
CREATE DATABASE serin OWNER serin ENCODING 'UTF8' TEMPLATE template0;

\connect serin
ALTER DEFAULT PRIVILEGES FOR ROLE serin GRANT SELECT ON TABLES TO serin_reader;
