--
-- PostgreSQL database cluster dump
--


SET default_transaction_read_only = off;

SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;

--
-- Roles
--

CREATE ROLE serin;
ALTER ROLE serin WITH SUPERUSER INHERIT CREATEROLE CREATEDB LOGIN REPLICATION BYPASSRLS PASSWORD 'SCRAM-SHA-256$4096:S2wtQkD/Zr0oE2cRQkGVLA==$d9rinapufwqljjQbsEQTYBcrgReugfsGA5oyR24SINQ=:L47CuUSABcGuyqhBsZ5wgV6ksphYgZmv515eICSYSzM=';
CREATE ROLE serin_reader;
ALTER ROLE serin_reader WITH NOSUPERUSER INHERIT NOCREATEROLE NOCREATEDB LOGIN NOREPLICATION NOBYPASSRLS PASSWORD 'SCRAM-SHA-256$4096:G6Q/+JYl5VOG+AUeZ2ltgQ==$c0HJuvhnJuG06J9WbloMwGKX4z0mnui+KRg8m7No5SU=:K+NtVEOy2Voe/gAcb4HcDh2tgc6Lxk46TN3FLvGnIA8=';

--
-- User Configurations
--


--
-- Role memberships
--

GRANT pg_read_all_data TO serin_reader GRANTED BY serin;





--
-- PostgreSQL database cluster dump complete
--

