--
-- PostgreSQL database dump
--



SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

--
-- Name: name_key; Type: DOMAIN; Schema: public; Owner: serin
--

CREATE DOMAIN public.name_key AS text COLLATE pg_catalog."C";


ALTER DOMAIN public.name_key OWNER TO serin;

--
-- Name: definition_meant(bigint, public.name_key); Type: FUNCTION; Schema: public; Owner: serin
--

CREATE FUNCTION public.definition_meant(app bigint, wanted public.name_key) RETURNS bigint
    LANGUAGE plpgsql STABLE
    AS $$
BEGIN
  RETURN coalesce((SELECT id FROM namespace_definitions WHERE name_key = wanted AND app_id = app),
                  (SELECT id FROM namespace_definitions WHERE name_key = wanted AND is_public));
END $$;


ALTER FUNCTION public.definition_meant(app bigint, wanted public.name_key) OWNER TO serin;

--
-- Name: new_etag(); Type: FUNCTION; Schema: public; Owner: serin
--

CREATE FUNCTION public.new_etag() RETURNS text
    LANGUAGE sql
    AS $$ SELECT left(md5(gen_random_uuid()::text), 16) $$;


ALTER FUNCTION public.new_etag() OWNER TO serin;

--
-- Name: secret_keys_of(bigint, bigint, bigint); Type: FUNCTION; Schema: public; Owner: serin
--

CREATE FUNCTION public.secret_keys_of(definition bigint, environment bigint, app bigint) RETURNS TABLE(key text)
    LANGUAGE sql STABLE
    AS $$
  SELECT DISTINCT s.key FROM secret_keys s JOIN namespace_definitions d ON d.id = s.definition_id
  WHERE s.definition_id = definition AND s.environment_id = environment
    AND s.app_id IN (app, d.app_id)
$$;


ALTER FUNCTION public.secret_keys_of(definition bigint, environment bigint, app bigint) OWNER TO serin;

SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: access_keys; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.access_keys (
    id bigint NOT NULL,
    app_id bigint NOT NULL,
    environment_id bigint NOT NULL,
    name_key public.name_key NOT NULL,
    secret bytea NOT NULL,
    mode text NOT NULL,
    description text NOT NULL,
    etag text DEFAULT public.new_etag() NOT NULL,
    create_time timestamp with time zone DEFAULT now() NOT NULL,
    seal_key text,
    CONSTRAINT access_keys_mode_check CHECK ((mode = ANY (ARRAY['enforce'::text, 'observe'::text, 'disabled'::text])))
);


ALTER TABLE public.access_keys OWNER TO serin;

--
-- Name: access_keys_id_seq; Type: SEQUENCE; Schema: public; Owner: serin
--

ALTER TABLE public.access_keys ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.access_keys_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: apps; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.apps (
    id bigint NOT NULL,
    name text NOT NULL,
    name_key public.name_key NOT NULL,
    display_name text NOT NULL,
    description text NOT NULL,
    etag text DEFAULT public.new_etag() NOT NULL,
    create_time timestamp with time zone DEFAULT now() NOT NULL,
    organization_id text DEFAULT ''::text NOT NULL,
    organization_name text DEFAULT ''::text NOT NULL,
    contact_name text DEFAULT ''::text NOT NULL,
    contact_email text DEFAULT ''::text NOT NULL,
    creator text DEFAULT ''::text NOT NULL,
    updater text DEFAULT ''::text NOT NULL,
    update_time timestamp with time zone DEFAULT now() NOT NULL
);


ALTER TABLE public.apps OWNER TO serin;

--
-- Name: apps_id_seq; Type: SEQUENCE; Schema: public; Owner: serin
--

ALTER TABLE public.apps ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.apps_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: audit_events; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.audit_events (
    id bigint NOT NULL,
    create_time timestamp with time zone DEFAULT now() NOT NULL,
    actor text NOT NULL,
    token text NOT NULL,
    method text NOT NULL,
    resource text NOT NULL,
    request json NOT NULL,
    old_value_ids bigint[] NOT NULL,
    new_value_ids bigint[] NOT NULL,
    kind text DEFAULT 'change'::text NOT NULL,
    message text DEFAULT ''::text NOT NULL,
    change_request text DEFAULT ''::text NOT NULL,
    app_id bigint,
    actor_key public.name_key GENERATED ALWAYS AS (lower((actor COLLATE "C"))) STORED,
    resource_key public.name_key GENERATED ALWAYS AS ((lower((resource COLLATE "C")) || '/'::text)) STORED,
    on_behalf_of text DEFAULT ''::text NOT NULL,
    CONSTRAINT audit_events_kind_check CHECK ((kind = ANY (ARRAY['change'::text, 'refusal'::text, 'reveal'::text, 'emergency'::text])))
);


ALTER TABLE public.audit_events OWNER TO serin;

--
-- Name: audit_events_id_seq; Type: SEQUENCE; Schema: public; Owner: serin
--

ALTER TABLE public.audit_events ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.audit_events_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: bindings; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.bindings (
    id bigint NOT NULL,
    app_id bigint NOT NULL,
    environment_id bigint NOT NULL,
    name_key public.name_key NOT NULL,
    cluster text NOT NULL,
    namespace text NOT NULL,
    binding bytea NOT NULL
);


ALTER TABLE public.bindings OWNER TO serin;

--
-- Name: bindings_id_seq; Type: SEQUENCE; Schema: public; Owner: serin
--

ALTER TABLE public.bindings ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.bindings_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: branches; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.branches (
    id bigint NOT NULL,
    parent_id bigint NOT NULL,
    name text NOT NULL,
    name_key public.name_key NOT NULL,
    unnamed boolean NOT NULL,
    state text DEFAULT 'active'::text NOT NULL,
    salt bytea NOT NULL,
    rules bytea DEFAULT '\x'::bytea NOT NULL,
    etag text DEFAULT public.new_etag() NOT NULL,
    creator text NOT NULL,
    create_time timestamp with time zone DEFAULT now() NOT NULL,
    rollout text,
    workload text,
    CONSTRAINT branches_state_check CHECK ((state = ANY (ARRAY['active'::text, 'promoted'::text, 'abandoned'::text])))
);


ALTER TABLE public.branches OWNER TO serin;

--
-- Name: change_log; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.change_log (
    environment_id bigint NOT NULL,
    stream text NOT NULL,
    revision bigint NOT NULL,
    entry_group text NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    data bytea,
    request_id text DEFAULT ''::text NOT NULL
);


ALTER TABLE public.change_log OWNER TO serin;

--
-- Name: change_requests; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.change_requests (
    id bigint NOT NULL,
    app_id bigint NOT NULL,
    app text NOT NULL,
    app_key public.name_key NOT NULL,
    request bytea NOT NULL,
    due_time timestamp with time zone
);


ALTER TABLE public.change_requests OWNER TO serin;

--
-- Name: change_requests_id_seq; Type: SEQUENCE; Schema: public; Owner: serin
--

ALTER TABLE public.change_requests ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.change_requests_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: client_sessions; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.client_sessions (
    environment_id bigint NOT NULL,
    id text NOT NULL COLLATE pg_catalog."C",
    replica_id text,
    client_key bytea,
    app_key public.name_key NOT NULL,
    poll_key text,
    sender_key text,
    poll_replicas text[] DEFAULT '{}'::text[] NOT NULL,
    session bytea NOT NULL,
    namespaces text[] NOT NULL,
    sources text[] NOT NULL,
    revision bigint NOT NULL,
    connect_time timestamp with time zone DEFAULT now() NOT NULL,
    update_time timestamp with time zone DEFAULT now() NOT NULL,
    poll_until timestamp with time zone,
    poll_end_time timestamp with time zone,
    start_time timestamp with time zone,
    previous_start_time timestamp with time zone,
    depart_time timestamp with time zone
)
WITH (fillfactor='50');


ALTER TABLE public.client_sessions OWNER TO serin;

--
-- Name: clusters; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.clusters (
    id bigint NOT NULL,
    app_id bigint NOT NULL,
    environment_id bigint NOT NULL,
    name text NOT NULL,
    name_key public.name_key NOT NULL,
    description text NOT NULL,
    create_time timestamp with time zone DEFAULT now() NOT NULL,
    creator text DEFAULT ''::text NOT NULL
);


ALTER TABLE public.clusters OWNER TO serin;

--
-- Name: clusters_id_seq; Type: SEQUENCE; Schema: public; Owner: serin
--

ALTER TABLE public.clusters ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.clusters_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: config_replicas; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.config_replicas (
    id text NOT NULL,
    environment_id bigint NOT NULL,
    grpc_address text NOT NULL,
    http_url text NOT NULL,
    sequence bigint NOT NULL,
    start_time timestamp with time zone DEFAULT now() NOT NULL,
    expire_time timestamp with time zone NOT NULL,
    revision bigint DEFAULT 0 NOT NULL,
    key_ids text[] DEFAULT '{}'::text[] NOT NULL
);


ALTER TABLE public.config_replicas OWNER TO serin;

--
-- Name: config_values; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.config_values (
    id bigint NOT NULL,
    namespace_id bigint NOT NULL,
    key text NOT NULL,
    value bytea,
    base_release bigint NOT NULL,
    seal_key text,
    author text DEFAULT ''::text NOT NULL,
    definition_id bigint DEFAULT 0 NOT NULL,
    environment_id bigint DEFAULT 0 NOT NULL,
    app_id bigint DEFAULT 0 NOT NULL
);


ALTER TABLE public.config_values OWNER TO serin;

--
-- Name: config_values_id_seq; Type: SEQUENCE; Schema: public; Owner: serin
--

ALTER TABLE public.config_values ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.config_values_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: console_sessions; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.console_sessions (
    secret_sha256 bytea NOT NULL,
    token_id bigint NOT NULL,
    expire_time timestamp with time zone NOT NULL
);


ALTER TABLE public.console_sessions OWNER TO serin;

--
-- Name: draft_items; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.draft_items (
    namespace_id bigint NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    value_id bigint NOT NULL,
    comment text NOT NULL,
    preamble text NOT NULL,
    place bigint NOT NULL,
    type smallint DEFAULT 0 NOT NULL,
    creator text DEFAULT ''::text NOT NULL,
    create_time timestamp with time zone DEFAULT now() NOT NULL,
    updater text DEFAULT ''::text NOT NULL,
    update_time timestamp with time zone DEFAULT now() NOT NULL
);


ALTER TABLE public.draft_items OWNER TO serin;

--
-- Name: endpoints; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.endpoints (
    id bigint NOT NULL,
    name text NOT NULL,
    name_key public.name_key NOT NULL,
    url text NOT NULL,
    headers text NOT NULL,
    scope text NOT NULL,
    description text NOT NULL,
    etag text DEFAULT public.new_etag() NOT NULL,
    create_time timestamp with time zone DEFAULT now() NOT NULL
);


ALTER TABLE public.endpoints OWNER TO serin;

--
-- Name: endpoints_id_seq; Type: SEQUENCE; Schema: public; Owner: serin
--

ALTER TABLE public.endpoints ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.endpoints_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: environments; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.environments (
    id bigint NOT NULL,
    name text NOT NULL,
    name_key public.name_key NOT NULL,
    description text NOT NULL,
    config_address text NOT NULL,
    etag text DEFAULT public.new_etag() NOT NULL,
    create_time timestamp with time zone DEFAULT now() NOT NULL,
    require_access_key boolean DEFAULT false NOT NULL,
    required_approvals integer DEFAULT 0 NOT NULL
);


ALTER TABLE public.environments OWNER TO serin;

--
-- Name: environments_id_seq; Type: SEQUENCE; Schema: public; Owner: serin
--

ALTER TABLE public.environments ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.environments_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: freezes; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.freezes (
    id bigint NOT NULL,
    environment_id bigint NOT NULL,
    start_time timestamp with time zone NOT NULL,
    end_time timestamp with time zone NOT NULL,
    reason text NOT NULL,
    creator text NOT NULL
);


ALTER TABLE public.freezes OWNER TO serin;

--
-- Name: freezes_id_seq; Type: SEQUENCE; Schema: public; Owner: serin
--

ALTER TABLE public.freezes ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.freezes_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: gates; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.gates (
    app_id bigint NOT NULL,
    name text NOT NULL,
    name_key public.name_key NOT NULL,
    endpoint_key public.name_key NOT NULL,
    gate bytea NOT NULL,
    etag text DEFAULT public.new_etag() NOT NULL,
    create_time timestamp with time zone DEFAULT now() NOT NULL
);


ALTER TABLE public.gates OWNER TO serin;

--
-- Name: grants; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.grants (
    id bigint NOT NULL,
    user_id bigint,
    role text NOT NULL,
    app_id bigint,
    environment_id bigint,
    cluster text NOT NULL,
    namespace text NOT NULL,
    scope_key public.name_key NOT NULL,
    group_id bigint,
    CONSTRAINT grants_check CHECK ((num_nonnulls(user_id, group_id) = 1))
);


ALTER TABLE public.grants OWNER TO serin;

--
-- Name: grants_id_seq; Type: SEQUENCE; Schema: public; Owner: serin
--

ALTER TABLE public.grants ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.grants_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: group_members; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.group_members (
    group_id bigint NOT NULL,
    user_id bigint NOT NULL
);


ALTER TABLE public.group_members OWNER TO serin;

--
-- Name: held_grants; Type: VIEW; Schema: public; Owner: serin
--

CREATE VIEW public.held_grants AS
 SELECT grants.id,
    grants.user_id,
    grants.role,
    grants.app_id,
    grants.environment_id,
    grants.cluster,
    grants.namespace
   FROM public.grants
  WHERE (grants.user_id IS NOT NULL)
UNION ALL
 SELECT g.id,
    m.user_id,
    g.role,
    g.app_id,
    g.environment_id,
    g.cluster,
    g.namespace
   FROM (public.grants g
     JOIN public.group_members m USING (group_id));


ALTER TABLE public.held_grants OWNER TO serin;

--
-- Name: import_marks; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.import_marks (
    namespace_id bigint NOT NULL,
    mark bytea NOT NULL
);


ALTER TABLE public.import_marks OWNER TO serin;

--
-- Name: import_states; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.import_states (
    key public.name_key NOT NULL,
    app_id bigint,
    environment_id bigint,
    state text NOT NULL
);


ALTER TABLE public.import_states OWNER TO serin;

--
-- Name: instance_overlays; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.instance_overlays (
    environment_id bigint NOT NULL,
    key public.name_key NOT NULL,
    service_id bigint NOT NULL,
    identity bytea NOT NULL,
    "overlay" bytea NOT NULL,
    orphan_time timestamp with time zone
);


ALTER TABLE public.instance_overlays OWNER TO serin;

--
-- Name: instances; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.instances (
    environment_id bigint NOT NULL,
    key public.name_key NOT NULL,
    service_id bigint NOT NULL,
    instance bytea NOT NULL,
    healthy boolean NOT NULL,
    claim bytea NOT NULL,
    attempt bigint NOT NULL,
    replica_id text NOT NULL,
    register_time timestamp with time zone DEFAULT now() NOT NULL
);


ALTER TABLE public.instances OWNER TO serin;

--
-- Name: key_editors; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.key_editors (
    namespace_id bigint NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C",
    editor text NOT NULL
);


ALTER TABLE public.key_editors OWNER TO serin;

--
-- Name: layouts; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.layouts (
    namespace_id bigint NOT NULL,
    sha256 bytea NOT NULL,
    data bytea NOT NULL
);


ALTER TABLE public.layouts OWNER TO serin;

--
-- Name: namespace_definitions; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.namespace_definitions (
    id bigint NOT NULL,
    app_id bigint NOT NULL,
    name text NOT NULL,
    name_key public.name_key NOT NULL,
    is_public boolean NOT NULL,
    description text NOT NULL,
    create_time timestamp with time zone DEFAULT now() NOT NULL,
    creator text DEFAULT ''::text NOT NULL
);


ALTER TABLE public.namespace_definitions OWNER TO serin;

--
-- Name: namespace_definitions_id_seq; Type: SEQUENCE; Schema: public; Owner: serin
--

ALTER TABLE public.namespace_definitions ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.namespace_definitions_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: namespace_schemas; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.namespace_schemas (
    definition_id bigint NOT NULL,
    schema text NOT NULL,
    author text NOT NULL,
    update_time timestamp with time zone DEFAULT now() NOT NULL
);


ALTER TABLE public.namespace_schemas OWNER TO serin;

--
-- Name: namespaces; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.namespaces (
    id bigint NOT NULL,
    cluster_id bigint NOT NULL,
    definition_id bigint NOT NULL,
    parent_id bigint,
    current_release bigint DEFAULT 0 NOT NULL,
    current_release_uid uuid,
    draft_etag text DEFAULT public.new_etag() NOT NULL,
    draft_trailer text DEFAULT ''::text NOT NULL
);


ALTER TABLE public.namespaces OWNER TO serin;

--
-- Name: namespaces_id_seq; Type: SEQUENCE; Schema: public; Owner: serin
--

ALTER TABLE public.namespaces ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.namespaces_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: pipeline_versions; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.pipeline_versions (
    app_id bigint NOT NULL,
    name text NOT NULL,
    name_key public.name_key NOT NULL,
    version bigint NOT NULL,
    source bytea NOT NULL,
    description text NOT NULL,
    author text NOT NULL,
    etag text DEFAULT public.new_etag() NOT NULL,
    create_time timestamp with time zone DEFAULT now() NOT NULL
);


ALTER TABLE public.pipeline_versions OWNER TO serin;

--
-- Name: registry_owners; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.registry_owners (
    environment_id bigint NOT NULL,
    holder text NOT NULL,
    address text NOT NULL,
    fence bigint DEFAULT 1 NOT NULL,
    expire_time timestamp with time zone NOT NULL
)
WITH (fillfactor='10');


ALTER TABLE public.registry_owners OWNER TO serin;

--
-- Name: release_ids; Type: SEQUENCE; Schema: public; Owner: serin
--

CREATE SEQUENCE public.release_ids
    START WITH 4294967296
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE public.release_ids OWNER TO serin;

--
-- Name: releases; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.releases (
    namespace_id bigint NOT NULL,
    number bigint NOT NULL,
    uid uuid DEFAULT gen_random_uuid() NOT NULL,
    kind text NOT NULL,
    message text NOT NULL,
    author text NOT NULL,
    source text NOT NULL,
    value_ids bigint[] NOT NULL,
    undo_to bigint NOT NULL,
    withdrawn_value_ids bigint[] NOT NULL,
    layout_sha256 bytea,
    create_time timestamp with time zone DEFAULT now() NOT NULL,
    undoable boolean DEFAULT false NOT NULL,
    batch text DEFAULT ''::text NOT NULL,
    change_request text DEFAULT ''::text NOT NULL,
    id bigint DEFAULT nextval('public.release_ids'::regclass) NOT NULL,
    on_behalf_of text DEFAULT ''::text NOT NULL,
    CONSTRAINT releases_kind_check CHECK ((kind = ANY (ARRAY['publish'::text, 'rollback'::text, 'promote'::text])))
);


ALTER TABLE public.releases OWNER TO serin;

--
-- Name: request_log; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.request_log (
    user_id bigint NOT NULL,
    method text NOT NULL,
    request_id text NOT NULL,
    request_sha256 bytea NOT NULL,
    reply bytea DEFAULT '\x'::bytea NOT NULL,
    create_time timestamp with time zone DEFAULT now() NOT NULL
);


ALTER TABLE public.request_log OWNER TO serin;

--
-- Name: revision_counters; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.revision_counters (
    environment_id bigint NOT NULL,
    stream text NOT NULL,
    revision bigint DEFAULT 0 NOT NULL,
    trimmed_revision bigint DEFAULT 0 NOT NULL
);


ALTER TABLE public.revision_counters OWNER TO serin;

--
-- Name: rollout_events; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.rollout_events (
    rollout_id bigint NOT NULL,
    number bigint NOT NULL,
    event bytea NOT NULL
);


ALTER TABLE public.rollout_events OWNER TO serin;

--
-- Name: rollout_leases; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.rollout_leases (
    rollout_id bigint NOT NULL,
    holder text DEFAULT ''::text NOT NULL,
    fence bigint DEFAULT 0 NOT NULL,
    wake_time timestamp with time zone DEFAULT now() NOT NULL,
    expire_time timestamp with time zone DEFAULT now() NOT NULL
)
WITH (fillfactor='50');


ALTER TABLE public.rollout_leases OWNER TO serin;

--
-- Name: rollouts; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.rollouts (
    id bigint NOT NULL,
    app_id bigint NOT NULL,
    environment_id bigint NOT NULL,
    number bigint NOT NULL,
    scope_key public.name_key NOT NULL,
    branch_key public.name_key NOT NULL,
    unnamed_branch boolean NOT NULL,
    source bytea NOT NULL,
    state bytea NOT NULL,
    ended boolean DEFAULT false NOT NULL
);


ALTER TABLE public.rollouts OWNER TO serin;

--
-- Name: rollouts_id_seq; Type: SEQUENCE; Schema: public; Owner: serin
--

ALTER TABLE public.rollouts ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.rollouts_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: schema_migrations; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.schema_migrations (
    version integer NOT NULL,
    apply_time timestamp with time zone DEFAULT now() NOT NULL
);


ALTER TABLE public.schema_migrations OWNER TO serin;

--
-- Name: sealing_key; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.sealing_key (
    only_row boolean DEFAULT true NOT NULL,
    key_id text NOT NULL,
    CONSTRAINT sealing_key_only_row_check CHECK (only_row)
);


ALTER TABLE public.sealing_key OWNER TO serin;

--
-- Name: secret_keys; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.secret_keys (
    definition_id bigint NOT NULL,
    environment_id bigint NOT NULL,
    app_id bigint NOT NULL,
    key text NOT NULL COLLATE pg_catalog."C"
);


ALTER TABLE public.secret_keys OWNER TO serin;

--
-- Name: secret_readers; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.secret_readers (
    definition_id bigint NOT NULL,
    environment_id bigint NOT NULL,
    app_id bigint NOT NULL
);


ALTER TABLE public.secret_readers OWNER TO serin;

--
-- Name: services; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.services (
    id bigint NOT NULL,
    environment_id bigint NOT NULL,
    key public.name_key NOT NULL,
    service bytea NOT NULL,
    etag text DEFAULT public.new_etag() NOT NULL,
    create_time timestamp with time zone DEFAULT now() NOT NULL,
    leave_time timestamp with time zone
);


ALTER TABLE public.services OWNER TO serin;

--
-- Name: services_id_seq; Type: SEQUENCE; Schema: public; Owner: serin
--

ALTER TABLE public.services ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.services_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: sign_in_attempts; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.sign_in_attempts (
    id bigint NOT NULL,
    user_sha256 bytea NOT NULL,
    address text NOT NULL,
    create_time timestamp with time zone DEFAULT now() NOT NULL
);


ALTER TABLE public.sign_in_attempts OWNER TO serin;

--
-- Name: sign_in_attempts_id_seq; Type: SEQUENCE; Schema: public; Owner: serin
--

ALTER TABLE public.sign_in_attempts ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.sign_in_attempts_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: token_limits; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.token_limits (
    id bigint NOT NULL,
    token_id bigint NOT NULL,
    role text NOT NULL,
    app_id bigint,
    environment_id bigint,
    cluster text NOT NULL,
    namespace text NOT NULL,
    scope_key public.name_key NOT NULL
);


ALTER TABLE public.token_limits OWNER TO serin;

--
-- Name: token_limits_id_seq; Type: SEQUENCE; Schema: public; Owner: serin
--

ALTER TABLE public.token_limits ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.token_limits_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: tokens; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.tokens (
    id bigint NOT NULL,
    user_id bigint NOT NULL,
    name text NOT NULL,
    name_key public.name_key NOT NULL,
    secret_sha256 bytea NOT NULL,
    limited boolean NOT NULL,
    expire_time timestamp with time zone,
    revoke_time timestamp with time zone,
    create_time timestamp with time zone DEFAULT now() NOT NULL,
    open_api_rate_limit integer DEFAULT 0 NOT NULL
);


ALTER TABLE public.tokens OWNER TO serin;

--
-- Name: tokens_id_seq; Type: SEQUENCE; Schema: public; Owner: serin
--

ALTER TABLE public.tokens ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.tokens_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: used_bootstrap_tokens; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.used_bootstrap_tokens (
    secret_sha256 bytea NOT NULL
);


ALTER TABLE public.used_bootstrap_tokens OWNER TO serin;

--
-- Name: user_groups; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.user_groups (
    id bigint NOT NULL,
    name text NOT NULL,
    name_key public.name_key NOT NULL,
    description text NOT NULL,
    create_time timestamp with time zone DEFAULT now() NOT NULL
);


ALTER TABLE public.user_groups OWNER TO serin;

--
-- Name: user_groups_id_seq; Type: SEQUENCE; Schema: public; Owner: serin
--

ALTER TABLE public.user_groups ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.user_groups_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: users; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.users (
    id bigint NOT NULL,
    name text NOT NULL,
    name_key public.name_key NOT NULL,
    display_name text NOT NULL,
    email text NOT NULL,
    disabled boolean NOT NULL,
    etag text DEFAULT public.new_etag() NOT NULL,
    create_time timestamp with time zone DEFAULT now() NOT NULL,
    password_hash text
);


ALTER TABLE public.users OWNER TO serin;

--
-- Name: users_id_seq; Type: SEQUENCE; Schema: public; Owner: serin
--

ALTER TABLE public.users ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.users_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: webhook_deliveries; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.webhook_deliveries (
    id bigint NOT NULL,
    webhook_id bigint NOT NULL,
    event_id text NOT NULL,
    event_type text NOT NULL,
    resource text NOT NULL,
    body text NOT NULL,
    tries integer DEFAULT 0 NOT NULL,
    message text DEFAULT ''::text NOT NULL,
    delivered boolean DEFAULT false NOT NULL,
    due_time timestamp with time zone DEFAULT now(),
    create_time timestamp with time zone DEFAULT now() NOT NULL
);


ALTER TABLE public.webhook_deliveries OWNER TO serin;

--
-- Name: webhook_deliveries_id_seq; Type: SEQUENCE; Schema: public; Owner: serin
--

ALTER TABLE public.webhook_deliveries ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.webhook_deliveries_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: webhooks; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.webhooks (
    id bigint NOT NULL,
    name text NOT NULL,
    name_key public.name_key NOT NULL,
    endpoint_key public.name_key NOT NULL,
    scope text NOT NULL,
    events text NOT NULL,
    secret bytea NOT NULL,
    seal_key text,
    busy_until timestamp with time zone DEFAULT now() NOT NULL,
    create_time timestamp with time zone DEFAULT now() NOT NULL
);


ALTER TABLE public.webhooks OWNER TO serin;

--
-- Name: webhooks_id_seq; Type: SEQUENCE; Schema: public; Owner: serin
--

ALTER TABLE public.webhooks ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.webhooks_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: workload_history; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.workload_history (
    id bigint NOT NULL,
    workload_id bigint NOT NULL,
    version bytea NOT NULL
);


ALTER TABLE public.workload_history OWNER TO serin;

--
-- Name: workload_history_id_seq; Type: SEQUENCE; Schema: public; Owner: serin
--

ALTER TABLE public.workload_history ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.workload_history_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: workloads; Type: TABLE; Schema: public; Owner: serin
--

CREATE TABLE public.workloads (
    id bigint NOT NULL,
    binding_id bigint NOT NULL,
    name_key public.name_key NOT NULL,
    intent bytea NOT NULL,
    sight bytea DEFAULT '\x'::bytea NOT NULL,
    generation bigint NOT NULL,
    held_namespace public.name_key NOT NULL,
    rollout text NOT NULL,
    wake_time timestamp with time zone DEFAULT now() NOT NULL,
    resting boolean DEFAULT false NOT NULL
)
WITH (fillfactor='50');


ALTER TABLE public.workloads OWNER TO serin;

--
-- Name: workloads_id_seq; Type: SEQUENCE; Schema: public; Owner: serin
--

ALTER TABLE public.workloads ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.workloads_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Data for Name: access_keys; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.access_keys (id, app_id, environment_id, name_key, secret, mode, description, etag, create_time, seal_key) FROM stdin;
1	1	1	90147640c3e8	\\x072127fc4d89cb636993b2c65a81f7cb3ccdf4ec6cf3ca8c4cefb541dfbb65bb55d153e2a6725e3d7434239ab7a01d27ff8832bb3ff4922039d1a7063575eb28d0d102fbfda18f74	enforce		733510b71c48ba68	2026-12-30 04:04:22.975691+00	42fa4e2d
2	1	2	046870b76b0b	\\xa470997fac9e4de0fdc1b251b2bdceafe01931c0002200c77b3f850b12b51119c58d6e79792a05fbb2b1e7d62d572f929110bb9e7ca52f2b3fa2d597303bc28fcb62b8e457ce2993	enforce		eed05febae452cca	2026-12-30 04:04:23.16828+00	42fa4e2d
3	1	2	3f3e789c48c2	\\x4d0000e2811b923eaa4ca7e9aa8cbd38978c563bf83eb258ada2ad2a389e96840d711df83464574de0671576f725f52d90987287e701c025816374ec09f0f0d36c15e0a8b39c7efa	disabled		9bcdf01314135175	2026-12-30 04:04:23.372522+00	42fa4e2d
4	2	1	44758cb3969b	\\x9c1fdbfbca1e7530b7f5c99b9fbc4cdd3778826670d87a7fd3d9ddd72c6824266dd2340c208778ad333696ce1e96c3eed05e61d12af94561f6b8222f3dd8ce527bbf4c268158ddf3	observe		b6b83e8d69016150	2026-12-30 04:04:23.614474+00	42fa4e2d
5	5	2	3f656428069a	\\xe15413a8b61e0d840f4c8f8aa3b0f7784e4af0d164dd2940b7f0ed4a10001c6caeba382d39b8a8d5a35fb5f89a99c71706e67af7291b6eedfafbbcc2	enforce	Imported	a00e893f772ca0d8	2026-12-30 04:05:08.412539+00	42fa4e2d
\.


--
-- Data for Name: apps; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.apps (id, name, name_key, display_name, description, etag, create_time, organization_id, organization_name, contact_name, contact_email, creator, updater, update_time) FROM stdin;
1	shop	shop			a201018664164df3	2026-12-30 04:04:22.149427+00					admin	admin	2026-12-30 04:04:22.149427+00
2	blog	blog			d3251666e6e1e9dc	2026-12-30 04:04:22.415028+00					admin	admin	2026-12-30 04:04:22.415028+00
3	wiki	wiki			ee1cf47812fbb0c2	2026-12-30 04:04:22.602012+00					admin	admin	2026-12-30 04:04:22.602012+00
4	base	base			4efca3b24f75dfed	2026-12-30 04:04:22.804269+00					admin	admin	2026-12-30 04:04:22.804269+00
5	legacy	legacy			e64a8290da47bbc1	2026-12-30 04:05:08.412539+00					admin	admin	2026-12-30 04:05:08.412539+00
\.


--
-- Data for Name: audit_events; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.audit_events (id, create_time, actor, token, method, resource, request, old_value_ids, new_value_ids, kind, message, change_request, app_id, on_behalf_of) FROM stdin;
1	2026-12-30 04:04:18.908751+00			serin-admin --bootstrap_token_file	users/admin/tokens/bootstrap	{}	{}	{}	change			\N	
2	2026-12-30 04:04:18.908751+00			serin-admin --bootstrap_password_file	users/admin	{}	{}	{}	change			\N	
3	2026-12-30 04:04:18.908751+00			serin-admin --environments	envs/dev	{}	{}	{}	change			\N	
4	2026-12-30 04:04:18.908751+00			serin-admin --environments	envs/prod	{}	{}	{}	change			\N	
5	2026-12-30 04:04:21.909161+00	admin	bootstrap	serin.v1.EnvironmentService.CreateEnvironment	envs/stage	{"environmentId":"stage","environment":{"description":"Before production"},"requestId":"89d49cae7e519de4bbb2b8cbf695b752"}	{}	{}	change			\N	
6	2026-12-30 04:04:22.149427+00	admin	bootstrap	serin.v1.AppService.CreateApp	apps/shop	{"appId":"shop","app":{},"requestId":"948da35d8806a0cc951293bf2e356e6a"}	{}	{}	change			1	
7	2026-12-30 04:04:22.415028+00	admin	bootstrap	serin.v1.AppService.CreateApp	apps/blog	{"appId":"blog","app":{},"requestId":"d1982cfa1d0aa37ba34d8935e4a38e84"}	{}	{}	change			2	
8	2026-12-30 04:04:22.602012+00	admin	bootstrap	serin.v1.AppService.CreateApp	apps/wiki	{"appId":"wiki","app":{},"requestId":"e8b4d0475a8c959266934617d7abc006"}	{}	{}	change			3	
9	2026-12-30 04:04:22.804269+00	admin	bootstrap	serin.v1.AppService.CreateApp	apps/base	{"appId":"base","app":{},"requestId":"660e3cac25d55446b3404c902f531ff1"}	{}	{}	change			4	
10	2026-12-30 04:04:22.975691+00	admin	bootstrap	serin.v1.AccessKeyService.CreateAccessKey	apps/shop/envs/dev/keys/90147640c3e8	{"parent":"apps/shop/envs/dev","accessKey":{},"requestId":"cbbdd87a2fd8124348aec24023021d10"}	{}	{}	change			1	
11	2026-12-30 04:04:23.16828+00	admin	bootstrap	serin.v1.AccessKeyService.CreateAccessKey	apps/shop/envs/prod/keys/046870b76b0b	{"parent":"apps/shop/envs/prod","accessKey":{},"requestId":"103fc760227f2b4ee4ebeda2a09b6738"}	{}	{}	change			1	
12	2026-12-30 04:04:23.372522+00	admin	bootstrap	serin.v1.AccessKeyService.CreateAccessKey	apps/shop/envs/prod/keys/3f3e789c48c2	{"parent":"apps/shop/envs/prod","accessKey":{"mode":"MODE_DISABLED"},"requestId":"cc980ce76ddac3b7d5cdd9f8d051b676"}	{}	{}	change			1	
13	2026-12-30 04:04:23.614474+00	admin	bootstrap	serin.v1.AccessKeyService.CreateAccessKey	apps/blog/envs/dev/keys/44758cb3969b	{"parent":"apps/blog/envs/dev","accessKey":{"mode":"MODE_OBSERVE"},"requestId":"46b338cae218f9a58f1c4f1476bf1705"}	{}	{}	change			2	
14	2026-12-30 04:04:23.898044+00	admin	bootstrap	serin.v1.DraftService.ImportDraft	apps/shop/envs/dev/clusters/default/namespaces/application	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application","requestId":"4e1203943f79104da2ead3b91a16473f"}	{}	{1,2,3}	change			1	
15	2026-12-30 04:04:24.171469+00	admin	bootstrap	serin.v1.ReleaseService.Publish	apps/shop/envs/dev/clusters/default/namespaces/application/releases/1	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application","message":"First release","requestId":"3f2bc558dd0cb6d4bf6ee24e47ec8b62"}	{}	{1,2,3}	change			1	
16	2026-12-30 04:04:24.41569+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/shop/envs/dev/clusters/default/namespaces/application	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application","edits":[{"set":{"key":"timeout"}}],"requestId":"ecedcf57df4a436ba0e848f2f9d08b3d"}	{1}	{4}	change			1	
17	2026-12-30 04:04:24.715874+00	admin	bootstrap	serin.v1.ReleaseService.Publish	apps/shop/envs/dev/clusters/default/namespaces/application/releases/2	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application","message":"Set timeout","requestId":"88a515fa67c3c2fc1bca928bbed7f391"}	{1}	{4}	change			1	
18	2026-12-30 04:04:25.006674+00	admin	bootstrap	serin.v1.ReleaseService.Rollback	apps/shop/envs/dev/clusters/default/namespaces/application/releases/3	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application","requestId":"ffe2f1c3280783fd86f2b2d09b59f5fb"}	{4}	{1}	change			1	
19	2026-12-30 04:04:25.217064+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/shop/envs/stage/clusters/default/namespaces/application	{"name":"apps/shop/envs/stage/clusters/default/namespaces/application","edits":[{"set":{"key":"timeout"}},{"set":{"key":"pool"}}],"requestId":"60aa6c2b35a5b651762197f182cc57fd"}	{}	{5,6}	change			1	
20	2026-12-30 04:04:25.48876+00	admin	bootstrap	serin.v1.ReleaseService.Publish	apps/shop/envs/stage/clusters/default/namespaces/application/releases/1	{"name":"apps/shop/envs/stage/clusters/default/namespaces/application","message":"Set timeout","requestId":"19d4c7828cbd54921a29850b47e31649"}	{}	{5,6}	change			1	
21	2026-12-30 04:04:25.643451+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/shop/envs/prod/clusters/default/namespaces/application	{"name":"apps/shop/envs/prod/clusters/default/namespaces/application","edits":[{"set":{"key":"timeout"}},{"set":{"key":"pool"}}],"requestId":"bdf6facc7bf0047d19e80f382cb45dce"}	{}	{7,8}	change			1	
22	2026-12-30 04:04:25.871655+00	admin	bootstrap	serin.v1.ReleaseService.Publish	apps/shop/envs/prod/clusters/default/namespaces/application/releases/1	{"name":"apps/shop/envs/prod/clusters/default/namespaces/application","message":"Set timeout","requestId":"279fab02229882b856666d5b578481f9"}	{}	{7,8}	change			1	
23	2026-12-30 04:04:26.148685+00	admin	bootstrap	serin.v1.SecretService.MarkSecrets	apps/shop/envs/dev/clusters/default/namespaces/application	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application","keys":["db.password"],"requestId":"7570df28b0142e245d7dde323587b3b2"}	{}	{}	change			1	
24	2026-12-30 04:04:26.217659+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/shop/envs/dev/clusters/default/namespaces/application	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application","edits":[{"set":{"key":"db.password"}}],"requestId":"ee4d57be4cbe6e779271647b81408af4"}	{}	{10}	change			1	
25	2026-12-30 04:04:26.401489+00	admin	bootstrap	serin.v1.ReleaseService.Publish	apps/shop/envs/dev/clusters/default/namespaces/application/releases/4	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application","requestId":"bbf90fc679d769eb9b27ce5aceac213c"}	{}	{10}	change			1	
26	2026-12-30 04:04:26.676851+00	admin	bootstrap	serin.v1.SecretService.MarkSecrets	apps/shop/envs/prod/clusters/default/namespaces/application	{"name":"apps/shop/envs/prod/clusters/default/namespaces/application","keys":["db.password"],"requestId":"4846518f3454a41ed0441e0ae3bd7014"}	{}	{}	change			1	
27	2026-12-30 04:04:26.711052+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/shop/envs/prod/clusters/default/namespaces/application	{"name":"apps/shop/envs/prod/clusters/default/namespaces/application","edits":[{"set":{"key":"db.password"}}],"requestId":"72f2547e94ad172658f4535653544d28"}	{}	{12}	change			1	
28	2026-12-30 04:04:26.935755+00	admin	bootstrap	serin.v1.ReleaseService.Publish	apps/shop/envs/prod/clusters/default/namespaces/application/releases/2	{"name":"apps/shop/envs/prod/clusters/default/namespaces/application","requestId":"c780b3dadd6860773b3f7d03aab60af6"}	{}	{12}	change			1	
29	2026-12-30 04:04:27.224874+00	admin	bootstrap	serin.v1.ClusterService.CreateCluster	apps/shop/envs/dev/clusters/eu	{"parent":"apps/shop/envs/dev","clusterId":"eu","cluster":{},"requestId":"ace77c55f732ffaf168fc3064355d21e"}	{}	{}	change			1	
31	2026-12-30 04:04:27.759255+00	admin	bootstrap	serin.v1.ReleaseService.Publish	apps/shop/envs/dev/clusters/eu/namespaces/application/releases/1	{"name":"apps/shop/envs/dev/clusters/eu/namespaces/application","message":"Set timeout","requestId":"20b2c957040d2db9a6636f932714e968"}	{}	{13,14}	change			1	
32	2026-12-30 04:04:28.223447+00	admin	bootstrap	serin.v1.NamespaceService.CreateNamespaceDefinition	apps/shop/namespaces/db.yaml	{"parent":"apps/shop","namespaceId":"db.yaml","definition":{},"requestId":"f0fbd484445c946b2f33cb0cdb6547e6"}	{}	{}	change			1	
33	2026-12-30 04:04:28.523225+00	admin	bootstrap	serin.v1.DraftService.ImportDraft	apps/shop/envs/dev/clusters/default/namespaces/db.yaml	{"name":"apps/shop/envs/dev/clusters/default/namespaces/db.yaml","requestId":"197b1eac8fd1a1f7c08f4bf17445c364"}	{}	{15}	change			1	
35	2026-12-30 04:04:28.961728+00	admin	bootstrap	serin.v1.ReleaseService.Publish	apps/shop/envs/dev/clusters/default/namespaces/application/releases/5	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application","message":"Two together","requestId":"899244c6a7f56e03eaf192d495da9024","others":[{"name":"apps/shop/envs/dev/clusters/default/namespaces/db.yaml"}]}	{2}	{16}	change			1	
36	2026-12-30 04:04:28.961728+00	admin	bootstrap	serin.v1.ReleaseService.Publish	apps/shop/envs/dev/clusters/default/namespaces/db.yaml/releases/1	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application","message":"Two together","requestId":"899244c6a7f56e03eaf192d495da9024","others":[{"name":"apps/shop/envs/dev/clusters/default/namespaces/db.yaml"}]}	{}	{15}	change			1	
37	2026-12-30 04:04:29.274054+00	admin	bootstrap	serin.v1.SchemaService.SetSchema	apps/shop/namespaces/application	{"name":"apps/shop/namespaces/application","text":"required: [pool]\\nproperties: {pool: {type: integer, minimum: 1}}\\n","requestId":"f191a29f4c80ec0120b72c1637036da3"}	{}	{}	change			1	
38	2026-12-30 04:04:29.604662+00	admin	bootstrap	serin.v1.NamespaceService.CreateNamespaceDefinition	apps/shop/namespaces/gone	{"parent":"apps/shop","namespaceId":"gone","definition":{},"requestId":"b205284c8a7a644d4f50d68a1678af4c"}	{}	{}	change			1	
39	2026-12-30 04:04:29.939591+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/shop/envs/dev/clusters/default/namespaces/gone	{"name":"apps/shop/envs/dev/clusters/default/namespaces/gone","edits":[{"set":{"key":"token"}}],"requestId":"07b46d620a7703716ec56e33b19a0c90"}	{}	{17}	change			1	
40	2026-12-30 04:04:30.125343+00	admin	bootstrap	serin.v1.ReleaseService.Publish	apps/shop/envs/dev/clusters/default/namespaces/gone/releases/1	{"name":"apps/shop/envs/dev/clusters/default/namespaces/gone","message":"Set token","requestId":"5dbd876364de2fe52106e137dc3b9442"}	{}	{17}	change			1	
41	2026-12-30 04:04:30.38346+00	admin	bootstrap	serin.v1.NamespaceService.DeleteNamespaceDefinition	apps/shop/namespaces/gone	{"name":"apps/shop/namespaces/gone","requestId":"d6f9e6ca3bf5b37ff22d4cfa1216e158"}	{}	{}	change			1	
42	2026-12-30 04:04:30.703297+00	admin	bootstrap	serin.v1.SecretService.MarkSecrets	apps/blog/envs/dev/clusters/default/namespaces/application	{"name":"apps/blog/envs/dev/clusters/default/namespaces/application","keys":["api.token"],"requestId":"2bf13aa62917b5223187833dc95b0864"}	{}	{}	change			2	
43	2026-12-30 04:04:30.730219+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/blog/envs/dev/clusters/default/namespaces/application	{"name":"apps/blog/envs/dev/clusters/default/namespaces/application","edits":[{"set":{"key":"api.token"}}],"requestId":"1f6a5757f3cab1aeb06ad97775ce6d5f"}	{}	{19}	change			2	
44	2026-12-30 04:04:30.992048+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/blog/envs/dev/clusters/default/namespaces/application	{"name":"apps/blog/envs/dev/clusters/default/namespaces/application","edits":[{"set":{"key":"title"}}],"requestId":"e772f3ec89b9429415b8d2c774737afd"}	{}	{20}	change			2	
30	2026-12-30 04:04:27.506898+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/shop/envs/dev/clusters/eu/namespaces/application	{"name":"apps/shop/envs/dev/clusters/eu/namespaces/application","edits":[{"set":{"key":"timeout"}},{"set":{"key":"pool"}}],"requestId":"6cb28f19e2fd263642622b7115b97954"}	{}	{13,14}	change			1	
34	2026-12-30 04:04:28.76406+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/shop/envs/dev/clusters/default/namespaces/application	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application","edits":[{"set":{"key":"pool"}}],"requestId":"315961f517c6ee40f7478545378b31b4"}	{2}	{16}	change			1	
48	2026-12-30 04:04:31.862282+00	admin	bootstrap	serin.v1.SecretService.MarkSecrets	apps/wiki/envs/dev/clusters/default/namespaces/application	{"name":"apps/wiki/envs/dev/clusters/default/namespaces/application","keys":["smtp.password"],"requestId":"06c2ebd3e5f31e194dad0ffaa1ca3525"}	{}	{}	change			3	
49	2026-12-30 04:04:31.901251+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/wiki/envs/dev/clusters/default/namespaces/application	{"name":"apps/wiki/envs/dev/clusters/default/namespaces/application","edits":[{"set":{"key":"smtp.password"}}],"requestId":"2945fbb060faf0d63540be56dc23ac08"}	{}	{23}	change			3	
50	2026-12-30 04:04:32.216104+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/wiki/envs/dev/clusters/default/namespaces/application	{"name":"apps/wiki/envs/dev/clusters/default/namespaces/application","edits":[{"set":{"key":"theme"}}],"requestId":"98ffe1881034ce81e6ae684927683800"}	{}	{24}	change			3	
51	2026-12-30 04:04:32.545607+00	admin	bootstrap	serin.v1.ReleaseService.Publish	apps/wiki/envs/dev/clusters/default/namespaces/application/releases/1	{"name":"apps/wiki/envs/dev/clusters/default/namespaces/application","message":"Set theme","requestId":"6be062a3911b24bf8007c4926a180119"}	{}	{23,24}	change			3	
52	2026-12-30 04:04:32.801592+00	admin	bootstrap	serin.v1.NamespaceService.CreateNamespaceDefinition	apps/wiki/namespaces/plain	{"parent":"apps/wiki","namespaceId":"plain","definition":{},"requestId":"0bcb44ac8cdbc6e362e6900c0c5bede1"}	{}	{}	change			3	
53	2026-12-30 04:04:33.004879+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/wiki/envs/dev/clusters/default/namespaces/plain	{"name":"apps/wiki/envs/dev/clusters/default/namespaces/plain","edits":[{"set":{"key":"language"}}],"requestId":"3ab7edd20cb53ce1c5bcafcbbd882b0b"}	{}	{25}	change			3	
54	2026-12-30 04:04:33.209066+00	admin	bootstrap	serin.v1.ReleaseService.Publish	apps/wiki/envs/dev/clusters/default/namespaces/plain/releases/1	{"name":"apps/wiki/envs/dev/clusters/default/namespaces/plain","message":"Set language","requestId":"fbae296241138f332ecf59d5120c5053"}	{}	{25}	change			3	
55	2026-12-30 04:04:33.53055+00	admin	bootstrap	serin.v1.NamespaceService.CreateNamespaceDefinition	apps/wiki/namespaces/certificate.txt	{"parent":"apps/wiki","namespaceId":"certificate.txt","definition":{},"requestId":"91c4e886637231b06f7b7590494b95e4"}	{}	{}	change			3	
56	2026-12-30 04:04:33.692109+00	admin	bootstrap	serin.v1.SecretService.MarkSecrets	apps/wiki/envs/dev/clusters/default/namespaces/certificate.txt	{"name":"apps/wiki/envs/dev/clusters/default/namespaces/certificate.txt","requestId":"db1b4dfaa479ef18707eb785371f1708"}	{}	{}	change			3	
57	2026-12-30 04:04:33.868567+00	admin	bootstrap	serin.v1.DraftService.ImportDraft	apps/wiki/envs/dev/clusters/default/namespaces/certificate.txt	{"name":"apps/wiki/envs/dev/clusters/default/namespaces/certificate.txt","requestId":"942cac6729189a2b710dc362e9a538da"}	{}	{26}	change			3	
58	2026-12-30 04:04:34.057018+00	admin	bootstrap	serin.v1.ReleaseService.Publish	apps/wiki/envs/dev/clusters/default/namespaces/certificate.txt/releases/1	{"name":"apps/wiki/envs/dev/clusters/default/namespaces/certificate.txt","requestId":"6b32aba14f09cf9a7cfe0df4ec8d49b8"}	{}	{26}	change			3	
59	2026-12-30 04:04:34.232634+00	admin	bootstrap	serin.v1.NamespaceService.CreateNamespaceDefinition	apps/wiki/namespaces/search	{"parent":"apps/wiki","namespaceId":"search","definition":{},"requestId":"575c9b52cba65f0fcf77f5ad54a567b5"}	{}	{}	change			3	
76	2026-12-30 04:04:37.652511+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/base/envs/dev/clusters/default/namespaces/queue	{"name":"apps/base/envs/dev/clusters/default/namespaces/queue","edits":[{"set":{"key":"host"}},{"set":{"key":"size"}}],"requestId":"fc7185047840a30580151d37a7aa0b71"}	{}	{36,37}	change			4	
77	2026-12-30 04:04:37.926736+00	admin	bootstrap	serin.v1.ReleaseService.Publish	apps/base/envs/dev/clusters/default/namespaces/queue/releases/1	{"name":"apps/base/envs/dev/clusters/default/namespaces/queue","message":"Set host","requestId":"864cd249b4b62cd78e1ad0c4598f9269"}	{}	{35,36,37}	change			4	
78	2026-12-30 04:04:38.180423+00	admin	bootstrap	serin.v1.SecretService.ShareSecrets	apps/base/envs/dev/clusters/default/namespaces/queue	{"name":"apps/base/envs/dev/clusters/default/namespaces/queue","reader":"apps/shop","requestId":"bc7db62cf09f2a2292c44cbbbb9ee286"}	{}	{}	change			4	
79	2026-12-30 04:04:38.477749+00	admin	bootstrap	serin.v1.NamespaceService.CreateOverride	apps/shop/envs/dev/clusters/default/namespaces/queue	{"name":"apps/shop/envs/dev/clusters/default/namespaces/queue","requestId":"9919779d3bdb82ae8063264e650c413a"}	{}	{}	change			1	
80	2026-12-30 04:04:38.794598+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/shop/envs/dev/clusters/default/namespaces/queue	{"name":"apps/shop/envs/dev/clusters/default/namespaces/queue","edits":[{"set":{"key":"size"}}],"requestId":"b8f88d356878c85912260ec015852604"}	{}	{38}	change			1	
45	2026-12-30 04:04:31.202812+00	admin	bootstrap	serin.v1.ReleaseService.Publish	apps/blog/envs/dev/clusters/default/namespaces/application/releases/1	{"name":"apps/blog/envs/dev/clusters/default/namespaces/application","message":"Set title","requestId":"66b0f23fd28e1163d2732748980c082c"}	{}	{19,20}	change			2	
46	2026-12-30 04:04:31.452371+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/blog/envs/prod/clusters/default/namespaces/application	{"name":"apps/blog/envs/prod/clusters/default/namespaces/application","edits":[{"set":{"key":"title"}}],"requestId":"8d4d62a19c0ee07032cee67ccb745ff1"}	{}	{21}	change			2	
47	2026-12-30 04:04:31.670873+00	admin	bootstrap	serin.v1.ReleaseService.Publish	apps/blog/envs/prod/clusters/default/namespaces/application/releases/1	{"name":"apps/blog/envs/prod/clusters/default/namespaces/application","message":"Set title","requestId":"356df4fa3d254df951f45be8f597895d"}	{}	{21}	change			2	
60	2026-12-30 04:04:34.537968+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/wiki/envs/dev/clusters/default/namespaces/search	{"name":"apps/wiki/envs/dev/clusters/default/namespaces/search","edits":[{"set":{"key":"engine"}}],"requestId":"dd6319fb6b23a2df7431f3e919a96c54"}	{}	{27}	change			3	
61	2026-12-30 04:04:34.731427+00	admin	bootstrap	serin.v1.ReleaseService.Publish	apps/wiki/envs/dev/clusters/default/namespaces/search/releases/1	{"name":"apps/wiki/envs/dev/clusters/default/namespaces/search","message":"Set engine","requestId":"1e4197b7eb29d5c5cce4b9c8dd8a7d4a"}	{}	{27}	change			3	
62	2026-12-30 04:04:34.880503+00	admin	bootstrap	serin.v1.BranchService.CreateBranch	apps/wiki/envs/dev/clusters/default/namespaces/search/branches/20261230040434-f8ab7dab02f80b35	{"parent":"apps/wiki/envs/dev/clusters/default/namespaces/search","requestId":"c95ee49ceb9decd5b75704f002cacfe2"}	{}	{}	change			3	
63	2026-12-30 04:04:35.129411+00	admin	bootstrap	serin.v1.SecretService.MarkSecrets	apps/wiki/envs/dev/clusters/default/namespaces/search	{"name":"apps/wiki/envs/dev/clusters/default/namespaces/search","keys":["search.key"],"requestId":"432799c0573b9cd542ee683f8dd25fdd"}	{}	{}	change			3	
64	2026-12-30 04:04:35.193528+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/wiki/envs/dev/clusters/default/namespaces/search/branches/20261230040434-f8ab7dab02f80b35	{"name":"apps/wiki/envs/dev/clusters/default/namespaces/search/branches/gray","edits":[{"set":{"key":"search.key"}}],"requestId":"061166c6f8367d75a3a3945f2b86b7b9"}	{}	{29}	change			3	
65	2026-12-30 04:04:35.410224+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/wiki/envs/dev/clusters/default/namespaces/search/branches/20261230040434-f8ab7dab02f80b35	{"name":"apps/wiki/envs/dev/clusters/default/namespaces/search/branches/gray","edits":[{"set":{"key":"engine"}}],"requestId":"58f4d1912aa5f88affcf167eddfd6f38"}	{}	{30}	change			3	
66	2026-12-30 04:04:35.590875+00	admin	bootstrap	serin.v1.ReleaseService.Publish	apps/wiki/envs/dev/clusters/default/namespaces/search/branches/20261230040434-f8ab7dab02f80b35/releases/1	{"name":"apps/wiki/envs/dev/clusters/default/namespaces/search/branches/gray","message":"Set engine","requestId":"8ba55b96317ddc3654d2287febf15d73"}	{}	{29,30}	change			3	
67	2026-12-30 04:04:35.798546+00	admin	bootstrap	serin.v1.BranchService.SetBranchRules	apps/wiki/envs/dev/clusters/default/namespaces/search/branches/20261230040434-f8ab7dab02f80b35	{"name":"apps/wiki/envs/dev/clusters/default/namespaces/search/branches/gray","rules":[{"labels":["canary"]}],"requestId":"cfc184c025d7b8d724ae00a989cb455b"}	{}	{}	change			3	
68	2026-12-30 04:04:36.141927+00	admin	bootstrap	serin.v1.NamespaceService.CreateNamespaceDefinition	apps/wiki/namespaces/later	{"parent":"apps/wiki","namespaceId":"later","definition":{},"requestId":"c5ff45be5dd62dd18485dead295bd7a2"}	{}	{}	change			3	
69	2026-12-30 04:04:36.388841+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/wiki/envs/dev/clusters/default/namespaces/later	{"name":"apps/wiki/envs/dev/clusters/default/namespaces/later","edits":[{"set":{"key":"ready"}}],"requestId":"4370ad4a85297b562a4712a38260b668"}	{}	{31}	change			3	
70	2026-12-30 04:04:36.61961+00	admin	bootstrap	serin.v1.ReleaseService.Publish	apps/wiki/envs/dev/clusters/default/namespaces/later/releases/1	{"name":"apps/wiki/envs/dev/clusters/default/namespaces/later","message":"Set ready","requestId":"87fb2ca6dfd87ef1e141583e5bc47840"}	{}	{31}	change			3	
71	2026-12-30 04:04:36.863904+00	admin	bootstrap	serin.v1.SecretService.MarkSecrets	apps/wiki/envs/dev/clusters/default/namespaces/later	{"name":"apps/wiki/envs/dev/clusters/default/namespaces/later","keys":["later.key"],"requestId":"b236cc5464190cbb0b8acfe300d278a6"}	{}	{}	change			3	
72	2026-12-30 04:04:36.906802+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/wiki/envs/dev/clusters/default/namespaces/later	{"name":"apps/wiki/envs/dev/clusters/default/namespaces/later","edits":[{"set":{"key":"later.key"}}],"requestId":"d9e906b86cfec25c3a047e787407f202"}	{}	{33}	change			3	
73	2026-12-30 04:04:37.064781+00	admin	bootstrap	serin.v1.NamespaceService.CreateNamespaceDefinition	apps/base/namespaces/queue	{"parent":"apps/base","namespaceId":"queue","definition":{"isPublic":true},"requestId":"a2fcade8d8d90819acb6c185b16e549e"}	{}	{}	change			4	
74	2026-12-30 04:04:37.311043+00	admin	bootstrap	serin.v1.SecretService.MarkSecrets	apps/base/envs/dev/clusters/default/namespaces/queue	{"name":"apps/base/envs/dev/clusters/default/namespaces/queue","keys":["queue.password"],"requestId":"0a099da4c15936180e3566e814713cc5"}	{}	{}	change			4	
75	2026-12-30 04:04:37.366292+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/base/envs/dev/clusters/default/namespaces/queue	{"name":"apps/base/envs/dev/clusters/default/namespaces/queue","edits":[{"set":{"key":"queue.password"}}],"requestId":"df12722b738b2d718127041ff4bcdd03"}	{}	{35}	change			4	
92	2026-12-30 04:04:42.055327+00	admin	bootstrap	serin.v1.ClusterService.DeleteCluster	apps/wiki/envs/dev/clusters/old	{"name":"apps/wiki/envs/dev/clusters/old","requestId":"62f995d450df33714cab7b47c063fd6f"}	{}	{}	change			3	
93	2026-12-30 04:04:42.347581+00	admin	bootstrap	serin.v1.AccessService.SetPassword	users/ada	{"name":"users/ada","requestId":"c69cf475d7c57af89aebfa9738b1c1c2"}	{}	{}	change			\N	
94	2026-12-30 04:04:44.236163+00	ada		console.SignIn	users/ada	{}	{}	{}	change	from 127.0.0.1		\N	
95	2026-12-30 04:04:44.858108+00	grace		console.SignIn	users/grace	{}	{}	{}	refusal	from 127.0.0.1		\N	
96	2026-12-30 04:04:45.095733+00	admin	bootstrap	serin.v1.AccessService.CreateToken	users/ada/tokens/laptop	{"parent":"users/ada","tokenId":"laptop","token":{},"requestId":"780ac8f5d3634e1e52884dbb034a7d8d"}	{}	{}	change			\N	
81	2026-12-30 04:04:39.001375+00	admin	bootstrap	serin.v1.ReleaseService.Publish	apps/shop/envs/dev/clusters/default/namespaces/queue/releases/1	{"name":"apps/shop/envs/dev/clusters/default/namespaces/queue","message":"Set size","requestId":"82ab4a2e4dc52dd39518a23d677913ad"}	{}	{38}	change			1	
82	2026-12-30 04:04:39.23251+00	admin	bootstrap	serin.v1.AccessService.CreateUser	users/ada	{"userId":"ada","user":{},"requestId":"b2d6a5d59aa243b8177566bb23767f81"}	{}	{}	change			\N	
83	2026-12-30 04:04:39.544834+00	admin	bootstrap	serin.v1.AccessService.CreateUser	users/grace	{"userId":"grace","user":{},"requestId":"4c127703f719e5cefcbf451f48f90d43"}	{}	{}	change			\N	
84	2026-12-30 04:04:39.809584+00	admin	bootstrap	serin.v1.AccessService.CreateUser	users/left	{"userId":"left","user":{},"requestId":"e844488bd6c87f20678cfcb2273d72bf"}	{}	{}	change			\N	
85	2026-12-30 04:04:40.026194+00	admin	bootstrap	serin.v1.GroupService.CreateGroup	groups/oncall	{"groupId":"oncall","members":["users/ada","users/grace"],"requestId":"1255b5566cc588b2a067ef8f9b6ff47f"}	{}	{}	change			\N	
86	2026-12-30 04:04:40.32448+00	admin	bootstrap	serin.v1.AccessService.GrantRole	apps/shop	{"grant":{"grantee":"users/ada","role":"ROLE_OWNER","scope":"apps/shop"},"requestId":"e6fac6cb61ccb45c22c8d49bf2cdf2c7"}	{}	{}	change			1	
87	2026-12-30 04:04:40.557351+00	admin	bootstrap	serin.v1.AccessService.GrantRole	apps/shop/envs/prod	{"grant":{"grantee":"users/grace","role":"ROLE_RELEASER","scope":"apps/shop/envs/prod"},"requestId":"8ba1abcb7ca120ebf12b071d47bc1639"}	{}	{}	change			1	
88	2026-12-30 04:04:40.828034+00	admin	bootstrap	serin.v1.AccessService.GrantRole	apps/shop/envs/dev/clusters/eu/namespaces/application	{"grant":{"grantee":"users/grace","role":"ROLE_EDITOR","scope":"apps/shop/envs/dev/clusters/eu/namespaces/application"},"requestId":"816d9f5b51d78cd8069858749cda2abc"}	{}	{}	change			1	
89	2026-12-30 04:04:41.114454+00	admin	bootstrap	serin.v1.AccessService.GrantRole	apps/*/envs/dev	{"grant":{"grantee":"groups/oncall","role":"ROLE_VIEWER","scope":"apps/*/envs/dev"},"requestId":"f44d2029657290f634145d82b138eab7"}	{}	{}	change			\N	
90	2026-12-30 04:04:41.430775+00	admin	bootstrap	serin.v1.ClusterService.CreateCluster	apps/wiki/envs/dev/clusters/old	{"parent":"apps/wiki/envs/dev","clusterId":"old","cluster":{},"requestId":"3c0c661e373e31928117e2272476d55f"}	{}	{}	change			3	
91	2026-12-30 04:04:41.703137+00	admin	bootstrap	serin.v1.AccessService.GrantRole	apps/wiki/envs/dev/clusters/old	{"grant":{"grantee":"users/left","role":"ROLE_EDITOR","scope":"apps/wiki/envs/dev/clusters/old"},"requestId":"88621382175cabbc438bdd64a952c7e6"}	{}	{}	change			3	
97	2026-12-30 04:04:45.36927+00	ada	laptop	serin.v1.AccessService.CreateToken	users/ada/tokens/child	{"parent":"users/ada","tokenId":"child","token":{},"requestId":"97e0d3020fe11871a056a54e13715574"}	{}	{}	change			\N	
98	2026-12-30 04:04:45.608969+00	admin	bootstrap	serin.v1.AccessService.CreateToken	users/ada/tokens/ci	{"parent":"users/ada","tokenId":"ci","token":{"limits":[{"role":"ROLE_EDITOR","scope":"apps/shop/envs/dev"}],"openApiRateLimit":50},"requestId":"6d5accbedfe192db47d459614b9c53be"}	{}	{}	change			\N	
99	2026-12-30 04:04:45.948435+00	admin	bootstrap	serin.v1.AccessService.CreateToken	users/grace/tokens/review	{"parent":"users/grace","tokenId":"review","token":{},"requestId":"9d451c742bbaee02b66c25401abeb591"}	{}	{}	change			\N	
100	2026-12-30 04:04:46.135179+00	admin	bootstrap	serin.v1.AccessService.CreateToken	users/grace/tokens/lost	{"parent":"users/grace","tokenId":"lost","token":{},"requestId":"60fe45664c911e41e44585726fdc5d4d"}	{}	{}	change			\N	
101	2026-12-30 04:04:46.364811+00	admin	bootstrap	serin.v1.AccessService.RevokeToken	users/grace/tokens/lost	{"name":"users/grace/tokens/lost","requestId":"f232ac6962cff7a978e6aecd50d1ebe8"}	{}	{}	change			\N	
102	2026-12-30 04:04:46.580092+00	admin	bootstrap	serin.v1.AccessService.CreateToken	users/left/tokens/old	{"parent":"users/left","tokenId":"old","token":{},"requestId":"b72ef0ffe156555b6fd0cbb6ee7fc1f9"}	{}	{}	change			\N	
103	2026-12-30 04:04:46.844742+00	admin	bootstrap	serin.v1.AccessService.UpdateUser	users/left	{"user":{"name":"users/left","disabled":true},"updateMask":"disabled","requestId":"ed1f3d0bd267b506b08511525f9e01db"}	{}	{}	change			\N	
104	2026-12-30 04:04:47.763979+00	admin	bootstrap	serin.v1.BranchService.CreateBranch	apps/shop/envs/dev/clusters/default/namespaces/application/branches/promoted	{"parent":"apps/shop/envs/dev/clusters/default/namespaces/application","branchId":"promoted","requestId":"dc2036892e96e31f45331ac3b5fcd97c"}	{}	{}	change			1	
105	2026-12-30 04:04:47.988651+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/shop/envs/dev/clusters/default/namespaces/application/branches/promoted	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application/branches/promoted","edits":[{"set":{"key":"feature"}}],"requestId":"c7d0b88605fad9f3d35a1cf19d34cdfd"}	{}	{39}	change			1	
106	2026-12-30 04:04:48.195242+00	admin	bootstrap	serin.v1.ReleaseService.Publish	apps/shop/envs/dev/clusters/default/namespaces/application/branches/promoted/releases/1	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application/branches/promoted","message":"Set feature","requestId":"027be694fcb02a5cfb1950389066bc0e"}	{}	{39}	change			1	
107	2026-12-30 04:04:48.529866+00	admin	bootstrap	serin.v1.BranchService.PromoteBranch	apps/shop/envs/dev/clusters/default/namespaces/application/releases/6	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application/branches/promoted","requestId":"3eec7ec10634d9105c64e16b2baaa16b"}	{}	{39}	change			1	
108	2026-12-30 04:04:48.865002+00	admin	bootstrap	serin.v1.BranchService.CreateBranch	apps/shop/envs/dev/clusters/default/namespaces/application/branches/abandoned	{"parent":"apps/shop/envs/dev/clusters/default/namespaces/application","branchId":"abandoned","requestId":"c0fbb0463105ba878b2c342791c628d5"}	{}	{}	change			1	
109	2026-12-30 04:04:49.188531+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/shop/envs/dev/clusters/default/namespaces/application/branches/abandoned	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application/branches/abandoned","edits":[{"set":{"key":"feature"}}],"requestId":"80f900a2dc471303b40e67d82544a228"}	{}	{40}	change			1	
110	2026-12-30 04:04:49.530552+00	admin	bootstrap	serin.v1.ReleaseService.Publish	apps/shop/envs/dev/clusters/default/namespaces/application/branches/abandoned/releases/1	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application/branches/abandoned","message":"Set feature","requestId":"f69d97ff9822e4c7d89ef2bb4cf57ea9"}	{}	{40}	change			1	
111	2026-12-30 04:04:49.860325+00	admin	bootstrap	serin.v1.BranchService.AbandonBranch	apps/shop/envs/dev/clusters/default/namespaces/application/branches/abandoned	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application/branches/abandoned","requestId":"8480c0f2f74925b4518d556dd3a2ff34"}	{}	{}	change			1	
112	2026-12-30 04:04:50.040386+00	admin	bootstrap	serin.v1.BranchService.CreateBranch	apps/shop/envs/dev/clusters/default/namespaces/application/branches/20261230040450-517faf5bac2b38c2	{"parent":"apps/shop/envs/dev/clusters/default/namespaces/application","branchId":"gray","requestId":"4cd24499d5e83d9a35b1012c967d83ac"}	{}	{}	change			1	
113	2026-12-30 04:04:50.285243+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/shop/envs/dev/clusters/default/namespaces/application/branches/20261230040450-517faf5bac2b38c2	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application/branches/gray","edits":[{"set":{"key":"timeout"}}],"requestId":"a3e8a8be028ef3c0398a097396917f98"}	{}	{41}	change			1	
114	2026-12-30 04:04:50.562089+00	admin	bootstrap	serin.v1.ReleaseService.Publish	apps/shop/envs/dev/clusters/default/namespaces/application/branches/20261230040450-517faf5bac2b38c2/releases/1	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application/branches/gray","message":"Set timeout","requestId":"1b38d560f5dbc87de86b424de076cfca"}	{}	{41}	change			1	
115	2026-12-30 04:04:50.824568+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/shop/envs/dev/clusters/default/namespaces/application/branches/20261230040450-517faf5bac2b38c2	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application/branches/gray","edits":[{"unset":"name"}],"requestId":"a1eb5d5f722518c27ef050db683b6285"}	{}	{42}	change			1	
116	2026-12-30 04:04:51.087102+00	admin	bootstrap	serin.v1.ReleaseService.Publish	apps/shop/envs/dev/clusters/default/namespaces/application/branches/20261230040450-517faf5bac2b38c2/releases/2	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application/branches/gray","requestId":"0519f9681ac067947da0838a4bd6aa5c"}	{}	{42}	change			1	
117	2026-12-30 04:04:51.351906+00	admin	bootstrap	serin.v1.BranchService.SetBranchRules	apps/shop/envs/dev/clusters/default/namespaces/application/branches/20261230040450-517faf5bac2b38c2	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application/branches/gray","rules":[{"clientIds":["web-7"],"labels":["canary"],"ips":["10.0.0.7"]}],"requestId":"740e5ad779222235759cc7a68a143dd0"}	{}	{}	change			1	
118	2026-12-30 04:04:51.565251+00	admin	bootstrap	serin.v1.BranchService.CreateBranch	apps/shop/envs/dev/clusters/default/namespaces/application/branches/half	{"parent":"apps/shop/envs/dev/clusters/default/namespaces/application","branchId":"half","requestId":"fd97ef35f34e0f020c077177f8dde51a"}	{}	{}	change			1	
119	2026-12-30 04:04:51.778877+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/shop/envs/dev/clusters/default/namespaces/application/branches/half	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application/branches/half","edits":[{"set":{"key":"timeout"}}],"requestId":"489999dcef23b88eeee4b67f98c8b3e9"}	{}	{43}	change			1	
120	2026-12-30 04:04:51.963405+00	admin	bootstrap	serin.v1.ReleaseService.Publish	apps/shop/envs/dev/clusters/default/namespaces/application/branches/half/releases/1	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application/branches/half","message":"Set timeout","requestId":"ff0a113e641414074adde7f1a25dda79"}	{}	{43}	change			1	
121	2026-12-30 04:04:52.168691+00	admin	bootstrap	serin.v1.BranchService.CreateBranch	apps/shop/envs/dev/clusters/default/namespaces/application/branches/unpublished	{"parent":"apps/shop/envs/dev/clusters/default/namespaces/application","branchId":"unpublished","requestId":"cab7e13fab9d03e3a2ad514adf1bf6cc"}	{}	{}	change			1	
122	2026-12-30 04:04:52.366052+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/shop/envs/dev/clusters/default/namespaces/application/branches/unpublished	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application/branches/unpublished","edits":[{"set":{"key":"timeout"}}],"requestId":"5bdb09786f04747845cd0f6f38aebc78"}	{}	{44}	change			1	
123	2026-12-30 04:04:52.545993+00	admin	bootstrap	serin.v1.EndpointService.CreateEndpoint	endpoints/checks	{"endpointId":"checks","endpoint":{"scope":"apps/shop"},"requestId":"1f9040698afc09574e74ba0b67816588"}	{}	{}	change			\N	
124	2026-12-30 04:04:52.722168+00	admin	bootstrap	serin.v1.EndpointService.CreateEndpoint	endpoints/chat	{"endpointId":"chat","endpoint":{},"requestId":"8855dad0b89fd93cbe65bc1ab5ce3dcb"}	{}	{}	change			\N	
125	2026-12-30 04:04:52.873632+00	admin	bootstrap	serin.v1.EndpointService.CreateEndpoint	endpoints/prometheus	{"endpointId":"prometheus","endpoint":{},"requestId":"21c5566dd14e54220af1dbbd1b4f5f45"}	{}	{}	change			\N	
126	2026-12-30 04:04:53.031382+00	admin	bootstrap	serin.v1.WebhookService.CreateWebhook	webhooks/chat	{"webhookId":"chat","webhook":{"endpoint":"chat","scope":"apps/shop/envs/prod","events":["request"]},"requestId":"49fd2749ed76827e50a92282c4ab8448"}	{}	{}	change			\N	
127	2026-12-30 04:04:53.258336+00	admin	bootstrap	serin.v1.GateService.CreateGate	apps/shop/gates/smoke	{"parent":"apps/shop","gateId":"smoke","gate":{"kind":"KIND_WEBHOOK","endpoint":"checks","interval":"1s"},"requestId":"60fb1aac023c34c06a744690b1995633"}	{}	{}	change			1	
144	2026-12-30 04:04:57.651579+00	admin	bootstrap	serin.v1.BranchService.CreateBranch	apps/shop/envs/dev/clusters/default/namespaces/application/branches/reject	{"parent":"apps/shop/envs/dev/clusters/default/namespaces/application","branchId":"reject","requestId":"138eb6ffa595b720d41383caf915f2bb"}	{}	{}	change			1	
145	2026-12-30 04:04:57.78032+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/shop/envs/dev/clusters/default/namespaces/application/branches/reject	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application/branches/reject","edits":[{"set":{"key":"retries"}}],"requestId":"63b23c615353029ee9cc829cb8f2b725"}	{}	{47}	change			1	
146	2026-12-30 04:04:57.944656+00	admin	bootstrap	serin.v1.ReleaseService.Publish	apps/shop/envs/dev/clusters/default/namespaces/application/branches/reject/releases/1	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application/branches/reject","message":"Set retries","requestId":"d676b83f678ec234b6bec2ae02445f42"}	{}	{47}	change			1	
147	2026-12-30 04:04:58.145699+00	admin	bootstrap	serin.v1.RolloutService.StartRollout	apps/shop/envs/dev/rollouts/3	{"target":"apps/shop/envs/dev/clusters/default/namespaces/application/branches/reject","pipeline":"careful","requestId":"4d11a96e09174effc0e5db33105d088d"}	{}	{}	change			1	
149	2026-12-30 04:04:58.90145+00	admin	bootstrap	serin.v1.RolloutService.JudgeRollout	apps/shop/envs/dev/rollouts/3	{"name":"apps/shop/envs/dev/rollouts/3","decision":"DECISION_REJECT","comment":"Not today","requestId":"a988c004ea35367a8c0e1e8cf17272be"}	{}	{}	change			1	
151	2026-12-30 04:04:59.636252+00	admin	bootstrap	serin.v1.PipelineService.SavePipeline	apps/shop/pipelines/careful	{"name":"apps/shop/pipelines/careful","source":{"format":"FORMAT_YAML","text":"parameterConfig: [{name: bake, default: 1s}]\\nstages:\\n  - {type: grayRelease, labels: [early]}\\n  - {type: manualJudgment, instructions: Look at the dashboard, timeout: 89d}\\n  - {type: healthGate, bake: \\"${parameters.bake}\\", gates: [smoke]}\\n  - {type: promote}\\n"},"requestId":"266592f340ae2987566320330856ca15"}	{}	{}	change			1	
152	2026-12-30 04:04:59.862013+00	admin	bootstrap	serin.v1.BranchService.CreateBranch	apps/shop/envs/dev/clusters/default/namespaces/application/branches/waiting	{"parent":"apps/shop/envs/dev/clusters/default/namespaces/application","branchId":"waiting","requestId":"752b274d470b4ec46534d3496dd5d294"}	{}	{}	change			1	
153	2026-12-30 04:05:00.090129+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/shop/envs/dev/clusters/default/namespaces/application/branches/waiting	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application/branches/waiting","edits":[{"set":{"key":"retries"}}],"requestId":"c40322faebbf24687527c63f9a34c591"}	{}	{48}	change			1	
154	2026-12-30 04:05:00.291517+00	admin	bootstrap	serin.v1.ReleaseService.Publish	apps/shop/envs/dev/clusters/default/namespaces/application/branches/waiting/releases/1	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application/branches/waiting","message":"Set retries","requestId":"7e54a50f9bab41e1331a9537e4d3dcfc"}	{}	{48}	change			1	
155	2026-12-30 04:05:00.537942+00	admin	bootstrap	serin.v1.RolloutService.StartRollout	apps/shop/envs/dev/rollouts/4	{"target":"apps/shop/envs/dev/clusters/default/namespaces/application/branches/waiting","pipeline":"careful","requestId":"e7036d514941777788b067059582f652"}	{}	{}	change			1	
157	2026-12-30 04:05:00.897904+00	admin	bootstrap	serin.v1.BranchService.SetBranchRules	apps/shop/envs/dev/clusters/default/namespaces/application/branches/half	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application/branches/half","rules":[{"percent":50}],"requestId":"b602c964cf7391bbf319244d20620add"}	{}	{}	change			1	
158	2026-12-30 04:05:01.030113+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/shop/envs/dev/clusters/default/namespaces/application	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application","edits":[{"set":{"key":"unpublished"}}],"requestId":"df14cdd4eb8ff1cd9152106fc8e769ce"}	{}	{49}	change			1	
169	2026-12-30 04:05:08.412539+00	admin	bootstrap	serin.v1.ImportService.ImportData		{}	{}	{}	change			\N	
170	2026-12-30 04:05:08.412539+00	admin	bootstrap	serin.v1.ImportService.ImportData	users/consumer.ci	{}	{}	{}	change			\N	
171	2026-12-30 04:05:08.412539+00	admin	bootstrap	serin.v1.ImportService.ImportData	users/consumer.ci/tokens/apollo-1	{}	{}	{}	change			\N	
172	2026-12-30 04:05:08.412539+00	admin	bootstrap	serin.v1.ImportService.ImportData	apps/legacy	{}	{}	{}	change			5	
173	2026-12-30 04:05:08.412539+00	admin	bootstrap	serin.v1.ImportService.ImportData	apps/legacy/envs/prod/clusters/default/namespaces/application	{}	{}	{}	change			5	
174	2026-12-30 04:05:08.412539+00	admin	bootstrap	serin.v1.ImportService.ImportData	apps/legacy/envs/prod/clusters/default/namespaces/application	{}	{}	{50}	change			5	
175	2026-12-30 04:05:08.412539+00	admin	bootstrap	serin.v1.ImportService.ImportData	apps/legacy/envs/prod/clusters/default/namespaces/application/releases/1	{}	{}	{50}	change			5	
176	2026-12-30 04:05:08.412539+00	admin	bootstrap	serin.v1.ImportService.ImportData	users/consumer.ci	{}	{}	{}	change			\N	
128	2026-12-30 04:04:53.437582+00	admin	bootstrap	serin.v1.GateService.CreateGate	apps/shop/gates/errors	{"parent":"apps/shop","gateId":"errors","gate":{"kind":"KIND_PROMETHEUS","endpoint":"prometheus","query":"sum(errors)","max":0.01},"force":true,"requestId":"8282ccacd77962ec3327428b71dfdd99"}	{}	{}	change			1	
129	2026-12-30 04:04:53.689354+00	admin	bootstrap	serin.v1.PipelineService.SavePipeline	apps/shop/pipelines/quick	{"name":"apps/shop/pipelines/quick","source":{"format":"FORMAT_YAML","text":"stages: [{type: grayRelease, labels: [nobody]}, {type: promote}]\\n"},"requestId":"6b5c4401b16accd5c6913abb707936d9"}	{}	{}	change			1	
130	2026-12-30 04:04:53.957827+00	admin	bootstrap	serin.v1.PipelineService.SavePipeline	apps/shop/pipelines/careful	{"name":"apps/shop/pipelines/careful","source":{"format":"FORMAT_YAML","text":"stages: [{type: grayRelease, labels: [nobody]}, {type: manualJudgment}]\\n"},"requestId":"b7d271585d448e4b327b1cdb419a002d"}	{}	{}	change			1	
131	2026-12-30 04:04:54.255186+00	admin	bootstrap	serin.v1.BranchService.CreateBranch	apps/shop/envs/dev/clusters/default/namespaces/application/branches/succeeded	{"parent":"apps/shop/envs/dev/clusters/default/namespaces/application","branchId":"succeeded","requestId":"2c1e263cf19526c5f659e5d0e46d81e4"}	{}	{}	change			1	
132	2026-12-30 04:04:54.523467+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/shop/envs/dev/clusters/default/namespaces/application/branches/succeeded	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application/branches/succeeded","edits":[{"set":{"key":"retries"}}],"requestId":"d7e29130bf0f5b885773d34494677ad2"}	{}	{45}	change			1	
133	2026-12-30 04:04:54.756109+00	admin	bootstrap	serin.v1.ReleaseService.Publish	apps/shop/envs/dev/clusters/default/namespaces/application/branches/succeeded/releases/1	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application/branches/succeeded","message":"Set retries","requestId":"5cbf70c2a63c2660bf18d9602206e798"}	{}	{45}	change			1	
134	2026-12-30 04:04:55.044658+00	admin	bootstrap	serin.v1.RolloutService.StartRollout	apps/shop/envs/dev/rollouts/1	{"target":"apps/shop/envs/dev/clusters/default/namespaces/application/branches/succeeded","pipeline":"quick","requestId":"fd4542f302e759b5a0286add82c41f17"}	{}	{}	change			1	
135	2026-12-30 04:04:55.120868+00	admin	bootstrap	rollout.grayRelease	apps/shop/envs/dev/clusters/default/namespaces/application/branches/succeeded	{"rollout":"apps/shop/envs/dev/rollouts/1","stageNumber":1}	{}	{}	change			1	
136	2026-12-30 04:04:55.33153+00	admin	bootstrap	rollout.promote	apps/shop/envs/dev/clusters/default/namespaces/application/releases/7	{"rollout":"apps/shop/envs/dev/rollouts/1","stageNumber":2}	{}	{45}	change			1	
137	2026-12-30 04:04:55.747518+00	admin	bootstrap	serin.v1.BranchService.CreateBranch	apps/shop/envs/dev/clusters/default/namespaces/application/branches/abort	{"parent":"apps/shop/envs/dev/clusters/default/namespaces/application","branchId":"abort","requestId":"8f73845c689717a0812dc90ff9762198"}	{}	{}	change			1	
138	2026-12-30 04:04:55.871457+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/shop/envs/dev/clusters/default/namespaces/application/branches/abort	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application/branches/abort","edits":[{"set":{"key":"retries"}}],"requestId":"b180a7b302d7edb92721b82c42847e67"}	{}	{46}	change			1	
139	2026-12-30 04:04:56.082407+00	admin	bootstrap	serin.v1.ReleaseService.Publish	apps/shop/envs/dev/clusters/default/namespaces/application/branches/abort/releases/1	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application/branches/abort","message":"Set retries","requestId":"ec4076196b9457c50fceaef5ecaa1eec"}	{}	{46}	change			1	
140	2026-12-30 04:04:56.263098+00	admin	bootstrap	serin.v1.RolloutService.StartRollout	apps/shop/envs/dev/rollouts/2	{"target":"apps/shop/envs/dev/clusters/default/namespaces/application/branches/abort","pipeline":"careful","requestId":"656643adcddffc69844f5c1c1731936d"}	{}	{}	change			1	
141	2026-12-30 04:04:56.32403+00	admin	bootstrap	rollout.grayRelease	apps/shop/envs/dev/clusters/default/namespaces/application/branches/abort	{"rollout":"apps/shop/envs/dev/rollouts/2","stageNumber":1}	{}	{}	change			1	
142	2026-12-30 04:04:56.785867+00	admin	bootstrap	serin.v1.RolloutService.AbortRollout	apps/shop/envs/dev/rollouts/2	{"name":"apps/shop/envs/dev/rollouts/2","comment":"Not today","requestId":"6a3563bbf8746abd0e4460139c7b5a43"}	{}	{}	change			1	
143	2026-12-30 04:04:56.855106+00	admin	bootstrap	rollout.grayRelease.undo	apps/shop/envs/dev/clusters/default/namespaces/application/branches/abort	{"rollout":"apps/shop/envs/dev/rollouts/2","stageNumber":1}	{}	{}	change			1	
148	2026-12-30 04:04:58.412768+00	admin	bootstrap	rollout.grayRelease	apps/shop/envs/dev/clusters/default/namespaces/application/branches/reject	{"rollout":"apps/shop/envs/dev/rollouts/3","stageNumber":1}	{}	{}	change			1	
150	2026-12-30 04:04:58.985475+00	admin	bootstrap	rollout.grayRelease.undo	apps/shop/envs/dev/clusters/default/namespaces/application/branches/reject	{"rollout":"apps/shop/envs/dev/rollouts/3","stageNumber":1}	{}	{}	change			1	
156	2026-12-30 04:05:00.678573+00	admin	bootstrap	rollout.grayRelease	apps/shop/envs/dev/clusters/default/namespaces/application/branches/waiting	{"rollout":"apps/shop/envs/dev/rollouts/4","stageNumber":1}	{}	{}	change			1	
159	2026-12-30 04:05:01.217757+00	admin	bootstrap	serin.v1.RegistryService.CreateService	envs/dev/tenants/public/groups/DEFAULT_GROUP/services/orders	{"name":"envs/dev/tenants/public/groups/DEFAULT_GROUP/services/orders","service":{"app":"shop","metadata":{"team":"shop"}},"requestId":"8dff1851eaffb066bbc25e008c395c98"}	{}	{}	change			\N	
160	2026-12-30 04:05:01.379112+00	admin	bootstrap	serin.v1.RegistryService.CreateInstance	envs/dev/tenants/public/groups/DEFAULT_GROUP/services/orders/instances/10.0.0.7:8080:DEFAULT	{"name":"envs/dev/tenants/public/groups/DEFAULT_GROUP/services/orders/instances/10.0.0.7:8080:DEFAULT","registration":{"metadata":{"version":"1"}},"healthy":true,"requestId":"58e7c66ce7d8f4b15699d535dbee2287"}	{}	{}	change			\N	
161	2026-12-30 04:05:01.570062+00	admin	bootstrap	serin.v1.RegistryService.CreateInstance	envs/dev/tenants/public/groups/DEFAULT_GROUP/services/orders/instances/fd00::8:8080:DEFAULT	{"name":"envs/dev/tenants/public/groups/DEFAULT_GROUP/services/orders/instances/fd00::8:8080:DEFAULT","registration":{"metadata":{"version":"2"}},"healthy":true,"requestId":"b3855d0c9fb9efddcd0b7472f933699d"}	{}	{}	change			\N	
162	2026-12-30 04:05:01.804111+00	admin	bootstrap	serin.v1.RegistryService.CreateInstance	envs/dev/tenants/public/groups/DEFAULT_GROUP/services/orders/instances/10.0.0.9:8080:DEFAULT	{"name":"envs/dev/tenants/public/groups/DEFAULT_GROUP/services/orders/instances/10.0.0.9:8080:DEFAULT","registration":{"metadata":{"version":"1"}},"healthy":true,"requestId":"86d657a2369cd2a606587b2bd4cf17bd"}	{}	{}	change			\N	
163	2026-12-30 04:05:02.028482+00	admin	bootstrap	serin.v1.RegistryService.UpdateInstance	envs/dev/tenants/public/groups/DEFAULT_GROUP/services/orders/instances/10.0.0.7:8080:DEFAULT	{"name":"envs/dev/tenants/public/groups/DEFAULT_GROUP/services/orders/instances/10.0.0.7:8080:DEFAULT","edit":{"set":{"weight":5,"metadata":{"zone":"a"}}},"requestId":"b38c3585ac73254c6ae76bd898df1558"}	{}	{}	change			\N	
164	2026-12-30 04:05:02.24111+00	admin	bootstrap	serin.v1.RegistryService.UpdateInstance	envs/dev/tenants/public/groups/DEFAULT_GROUP/services/orders/instances/10.0.0.9:8080:DEFAULT	{"name":"envs/dev/tenants/public/groups/DEFAULT_GROUP/services/orders/instances/10.0.0.9:8080:DEFAULT","edit":{"set":{"enabled":false}},"requestId":"760fe5c99f5f85ede1c55df09ebfab4c"}	{}	{}	change			\N	
165	2026-12-30 04:05:02.388486+00	admin	bootstrap	serin.v1.RegistryService.UpdateService	envs/dev/tenants/public/groups/DEFAULT_GROUP/services/orders	{"service":{"name":"envs/dev/tenants/public/groups/DEFAULT_GROUP/services/orders","protectThreshold":0.5,"split":{"key":"version","value":"2","percent":10}},"updateMask":"protectThreshold,split","requestId":"9f156f0be540c5f6a17418cd2ad0e734"}	{}	{}	change			\N	
166	2026-12-30 04:05:02.661341+00	admin	bootstrap	serin.v1.KubernetesService.SetBinding	apps/shop/envs/dev	{"binding":{"name":"apps/shop/envs/dev","namespace":"shop","propagation":"0s","drain":"0s"},"requestId":"4ce13df6c69107c67d5fb628395388d4"}	{}	{}	change			1	
167	2026-12-30 04:05:03.004025+00	admin	bootstrap	serin.v1.WorkloadService.DeployWorkload	apps/shop/envs/dev/workloads/shop	{"name":"apps/shop/envs/dev","pods":{},"replicas":2,"mesh":true,"requestId":"4d9757c3ae172c87032ef45cfc762f9e"}	{}	{}	change			1	
168	2026-12-30 04:05:05.507845+00	admin	bootstrap	serin.v1.WorkloadService.DeployWorkload	apps/shop/envs/dev/workloads/shop	{"name":"apps/shop/envs/dev","pods":{"images":["shop:2"]},"requestId":"5d2b29ce917ce7ec1c4b120552252580"}	{}	{}	change			1	
204	2026-12-30 04:05:23.673361+00	ada		console.SignIn	users/ada	{}	{}	{}	change	from 127.0.0.1		\N	
177	2026-12-30 04:05:08.678531+00	admin	bootstrap	serin.v1.EnvironmentService.UpdateEnvironment	envs/prod	{"environment":{"name":"envs/prod","requireAccessKey":true,"requiredApprovals":1},"updateMask":"requireAccessKey,requiredApprovals","requestId":"902157447b8be37eb433d01b55559af0"}	{}	{}	change			\N	
178	2026-12-30 04:05:08.899039+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/shop/envs/prod/clusters/default/namespaces/application	{"name":"apps/shop/envs/prod/clusters/default/namespaces/application","edits":[{"set":{"key":"timeout"}}],"requestId":"95daad95d4b5bccdc304573f2d9c1760"}	{7}	{51}	change			1	
179	2026-12-30 04:05:09.076837+00	admin	bootstrap	serin.v1.ReleaseService.Publish	apps/shop/envs/prod/clusters/default/namespaces/application	{}	{}	{}	refusal	in prod this takes a change request with 1 approval		1	
182	2026-12-30 04:05:09.096547+00	admin	bootstrap	serin.v1.ChangeRequestService.CreateChangeRequest	apps/shop/requests/1	{"parent":"apps/shop","action":{"publish":{"name":"apps/shop/envs/prod/clusters/default/namespaces/application","message":"Applied"}},"reason":"Applied","requestId":"68aa38fb1bb4bcd6f0dad07229ad078d"}	{}	{}	change			1	
183	2026-12-30 04:05:09.296513+00	admin	bootstrap	serin.v1.ReleaseService.Publish	apps/shop/envs/prod/clusters/default/namespaces/application/releases/3	{"name":"apps/shop/envs/prod/clusters/default/namespaces/application","message":"Applied"}	{7}	{51}	change	Applied	apps/shop/requests/1	1	
184	2026-12-30 04:05:09.296513+00	grace	review	serin.v1.ChangeRequestService.ApproveChangeRequest	apps/shop/requests/1	{"name":"apps/shop/requests/1","requestId":"fcbb1bbbde54ad421750b9a4a97a0e42"}	{}	{}	change			1	
185	2026-12-30 04:05:09.524+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/shop/envs/prod/clusters/default/namespaces/application	{"name":"apps/shop/envs/prod/clusters/default/namespaces/application","edits":[{"set":{"key":"timeout"}}],"requestId":"3a2d6b0619a520cb818a8fdebe81e3bd"}	{51}	{52}	change			1	
186	2026-12-30 04:05:09.661303+00	admin	bootstrap	serin.v1.ReleaseService.Publish	apps/shop/envs/prod/clusters/default/namespaces/application	{}	{}	{}	refusal	in prod this takes a change request with 1 approval		1	
189	2026-12-30 04:05:09.668592+00	admin	bootstrap	serin.v1.ChangeRequestService.CreateChangeRequest	apps/shop/requests/2	{"parent":"apps/shop","action":{"publish":{"name":"apps/shop/envs/prod/clusters/default/namespaces/application","message":"Withdrawn"}},"reason":"Withdrawn","requestId":"67af4bd165c1ecc74d86f04293736a8c"}	{}	{}	change			1	
190	2026-12-30 04:05:09.788142+00	admin	bootstrap	serin.v1.ChangeRequestService.CloseChangeRequest	apps/shop/requests/2	{"name":"apps/shop/requests/2","requestId":"a4d085d66b27cb3219e5b7af163d513e"}	{}	{}	change			1	
191	2026-12-30 04:05:09.911745+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/wiki/envs/dev/clusters/default/namespaces/plain	{"name":"apps/wiki/envs/dev/clusters/default/namespaces/plain","edits":[{"set":{"key":"language"}}],"requestId":"57d276f84b06f43e3fd8621a586d82b1"}	{25}	{53}	change			3	
194	2026-12-30 04:05:10.042917+00	admin	bootstrap	serin.v1.ChangeRequestService.CreateChangeRequest	apps/wiki/requests/3	{"parent":"apps/wiki","action":{"publish":{"name":"apps/wiki/envs/dev/clusters/default/namespaces/plain","message":"Scheduled"}},"reason":"Scheduled","scheduleTime":"2027-10-26T04:05:09Z","revertAfter":"86400s","requestId":"31c9451f046602abaf3557e253171710"}	{}	{}	change			3	
195	2026-12-30 04:05:10.177207+00	ada	laptop	serin.v1.DraftService.EditDraft	apps/shop/envs/prod/clusters/default/namespaces/application	{"name":"apps/shop/envs/prod/clusters/default/namespaces/application","edits":[{"set":{"key":"timeout"}}],"requestId":"380e574e24ee283bf5aa4be6981fb914"}	{52}	{54}	change			1	
196	2026-12-30 04:05:10.306234+00	ada	laptop	serin.v1.ReleaseService.Publish	apps/shop/envs/prod/clusters/default/namespaces/application	{}	{}	{}	refusal	in prod this takes a change request with 1 approval		1	
199	2026-12-30 04:05:10.318683+00	ada	laptop	serin.v1.ChangeRequestService.CreateChangeRequest	apps/shop/requests/4	{"parent":"apps/shop","action":{"publish":{"name":"apps/shop/envs/prod/clusters/default/namespaces/application","message":"Pending"}},"reason":"Pending","requestId":"a4e2d0d96c45c70feea353f2bb21cdfe"}	{}	{}	change			1	
200	2026-12-30 04:05:10.478143+00	admin	bootstrap	serin.v1.FreezeService.CreateFreeze	envs/stage/freezes/1	{"parent":"envs/stage","freeze":{"endTime":"2027-01-01T04:05:10.451942Z","reason":"The sale"},"requestId":"1298dd6c693b12e28cb5b4eba0f87995"}	{}	{}	change			\N	
201	2026-12-30 04:05:19.007217+00	admin	bootstrap	serin.v1.SecretService.RevealSecrets	apps/shop/envs/prod/clusters/default/namespaces/application/releases/3	{"name":"apps/shop/envs/prod/clusters/default/namespaces/application","keys":["db.password"],"requestId":"8688fff4fc540513a896e18bf448413e"}	{}	{}	reveal	"db.password"		1	
202	2026-12-30 04:05:19.46651+00	admin	bootstrap	serin.v1.SecretService.RevealSecrets	apps/wiki/envs/dev/clusters/default/namespaces/certificate.txt/releases/1	{"name":"apps/wiki/envs/dev/clusters/default/namespaces/certificate.txt","requestId":"3258048f081579e6ebfc6331d37057d7"}	{}	{}	reveal	"content"		3	
203	2026-12-30 04:05:19.883718+00	admin	bootstrap	serin.v1.SecretService.RevealSecrets	apps/wiki/envs/dev/clusters/default/namespaces/later	{"name":"apps/wiki/envs/dev/clusters/default/namespaces/later","draft":true,"keys":["later.key"],"requestId":"423cd8ebd23cd6f3cd40713ae5e41e6b"}	{}	{}	reveal	"later.key"		3	
\.


--
-- Data for Name: bindings; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.bindings (id, app_id, environment_id, name_key, cluster, namespace, binding) FROM stdin;
1	1	1	apps/shop/envs/dev	main	shop	\\x0a12617070732f73686f702f656e76732f64657612046d61696e1a0473686f70220276312a0d636c75737465722e6c6f63616c32003a00
\.


--
-- Data for Name: branches; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.branches (id, parent_id, name, name_key, unnamed, state, salt, rules, etag, creator, create_time, rollout, workload) FROM stdin;
31	28	20261230040434-f8ab7dab02f80b35	20261230040434-f8ab7dab02f80b35	t	active	\\x3eb3933749b0cf2676004570f45995ad	\\x0a081a0663616e617279	fa184c6af44cc329	admin	2026-12-30 04:04:34.880503+00	\N	\N
44	1	promoted	promoted	f	promoted	\\xb02c8e94bb70787af6c0c2c1819876a8	\\x	d5477a239bc0363b	admin	2026-12-30 04:04:47.763979+00	\N	\N
45	1	abandoned	abandoned	f	abandoned	\\x3569271dc6aa0c0d5ec90452f2899999	\\x	98adef9ad92c3651	admin	2026-12-30 04:04:48.865002+00	\N	\N
46	1	20261230040450-517faf5bac2b38c2	20261230040450-517faf5bac2b38c2	t	active	\\x43becac8e3a5c52dd97cd50e743040cd	\\x0a1912057765622d371a0663616e617279220831302e302e302e37	1fa5b36e7837df30	admin	2026-12-30 04:04:50.040386+00	\N	\N
48	1	unpublished	unpublished	f	active	\\xf35fb9dbe11afd2e0aba2123107cee9c	\\x	22c57cf5416b2cda	admin	2026-12-30 04:04:52.168691+00	\N	\N
49	1	succeeded	succeeded	f	promoted	\\x00b1e188729eb97f57d31253e864b11b	\\x0a081a066e6f626f6479	39145a1cd819dab6	admin	2026-12-30 04:04:54.255186+00	\N	\N
50	1	abort	abort	f	active	\\xbb9db84094e143989385fadd410d7cd0	\\x	0fb8f089152d384e	admin	2026-12-30 04:04:55.747518+00	\N	\N
51	1	reject	reject	f	active	\\x982e27c3af5767678ab460bb5470d8b2	\\x	a2691a77e0195740	admin	2026-12-30 04:04:57.651579+00	\N	\N
52	1	waiting	waiting	f	active	\\xdc8a2916df2de64c9d3d353860e685bb	\\x0a071a056561726c79	2b6c1775a9408732	admin	2026-12-30 04:04:59.862013+00	apps/shop/envs/dev/rollouts/4	\N
47	1	half	half	f	active	\\x24379fb788bcd03aa0ad9b22d26a2e13	\\x0a09290000000000004940	26179a76797409ca	admin	2026-12-30 04:04:51.565251+00	\N	\N
\.


--
-- Data for Name: change_log; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.change_log (environment_id, stream, revision, entry_group, key, data, request_id) FROM stdin;
1	config	1	access_keys	shop	\\x0a100a0c3930313437363430633365381001	9ce6a6965aa48339
2	config	2	access_keys	shop	\\x0a100a0c3034363837306237366230621001	df0e837cdaf4c383
1	config	2	access_keys	blog	\\x0a0e0a0c343437353863623339363962	2446f0f3d77cdf72
3	config	1	releases	shop/default/application	\\x0a3c617070732f73686f702f656e76732f73746167652f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e122466616435386339352d646632372d343964612d616538632d353830343835616539363463	da160fe6ef98e01a
1	config	8	releases	shop/eu/application	\\x0a35617070732f73686f702f656e76732f6465762f636c7573746572732f65752f6e616d657370616365732f6170706c69636174696f6e122430366161366235382d623530312d343064362d613730352d353133376164303066363435224035636337393231616365373763343637366664383534643137356431633066346138653131616239376237366536343262326639363562333861323636343462	dfe50da6398de201
1	config	9	releases	shop/default/db.yaml	\\x0a36617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f64622e79616d6c122438363263383331612d306663382d343037302d616434342d373166313735356636333839	cbf47c3bbe95a1fa
1	config	11	releases	shop/default/gone	\N	290327a46839eb3d
1	config	11	releases	shop/eu/gone	\N	290327a46839eb3d
2	config	6	releases	shop/default/gone	\N	290327a46839eb3d
3	config	2	releases	shop/default/gone	\N	290327a46839eb3d
1	config	13	releases	blog/default/application	\\x0a3a617070732f626c6f672f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e122462383035343165392d643832382d343832382d623734612d616261333066353736613030224035373161356132353733623766373064323465653436356664386136393330303439356232346631386464393132303734653735386461663262653065373962	74d90c727164fd29
2	config	7	releases	blog/default/application	\\x0a3b617070732f626c6f672f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e122437343031353062312d313964352d343737662d393464392d373436663065623733363063	44d71cd8d483f861
1	config	15	releases	wiki/default/application	\\x0a3a617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e122463323139373866622d633835392d343034662d626666622d613838303732653462333761224036303664646263306261336562393466626463383430333731656338363439303838316466303465353537373931643663613633643766643236613133646562	ac5495d97a1b17d0
1	config	16	releases	wiki/default/plain	\\x0a34617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f706c61696e122433663530373333652d663361382d346539382d626631382d313663376563363836383263	31ac42b8ace14635
1	config	18	releases	wiki/default/certificate.txt	\\x0a3e617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f63657274696669636174652e747874122439363834303332352d666339622d343865642d626133302d333937646633633166633333224065643730303262343339653961633834356632323335376438323262616331343434373330666264623630313664336563393433323239376239656339663733	f1c9c4b536433f76
1	config	22	releases	wiki/default/search	\\x0a35617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f736561726368122432373534353461372d336538662d343833352d383231622d3764373866323765393762311a630a1f32303236313233303034303433342d6638616237646162303266383062333512103eb3933749b0cf2676004570f45995ad1a081a0663616e617279222461663964313535612d383431332d346266392d393465312d663766373738393538643330224034666435666537643364333135663362336364373734646234623734323137346336323064366363636132643163386430633639376338346361643539656534	9a5b34c7247d01b8
1	config	24	releases	wiki/default/later	\\x0a34617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6c61746572122432303839383863612d366362382d346235372d623030372d326335333663313131316336224063663266356135343162656533396139636337646133353135613462323834396664366633383930393234393438393437623934343338303266613966343434	4af8365393cf86ea
1	config	25	public_namespaces	queue	\\x0a0462617365	6026d84f68227ceb
2	config	8	public_namespaces	queue	\\x0a0462617365	6026d84f68227ceb
3	config	3	public_namespaces	queue	\\x0a0462617365	6026d84f68227ceb
1	config	28	releases	base/default/queue	\\x0a34617070732f626173652f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f7175657565122432303464623863302d363039342d346338382d396665352d3164383231303666323566392240343732393734393761333963626432393766343837663966633930366233303936383833636139333131653565343830663739313962353032326262663664362a0473686f70	bd7efdb62417c437
1	config	29	releases	shop/default/queue	\\x0a34617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f7175657565122462393764326463312d643939632d343331632d626138632d6632613630633665373730362240343732393734393761333963626432393766343837663966633930366233303936383833636139333131653565343830663739313962353032326262663664362a0473686f70	2dff3e7aabde187d
1	config	30	releases	wiki/old/application	\N	f9a0142dcbf2e165
1	config	30	releases	wiki/old/certificate.txt	\N	f9a0142dcbf2e165
1	config	30	releases	wiki/old/later	\N	f9a0142dcbf2e165
1	config	30	releases	wiki/old/plain	\N	f9a0142dcbf2e165
1	config	30	releases	wiki/old/search	\N	f9a0142dcbf2e165
1	config	50	releases	shop/default/application	\\x0a3a617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e122465386435373830342d613732652d343938622d613335652d3265623533383532353034651a740a1f32303236313233303034303435302d35313766616635626163326233386332121043becac8e3a5c52dd97cd50e743040cd1a1912057765622d371a0663616e617279220831302e302e302e37222437366232393466652d636134322d346435352d386130372d3933313863353066313565391a490a0468616c66121024379fb788bcd03aa0ad9b22d26a2e131a09290000000000004940222433663961336539312d313138652d343466322d386534612d6161333564633135616236631a3f0a0561626f72741210bb9db84094e143989385fadd410d7cd0222435633536393536612d623336392d343130362d626363642d3433346364343564623865341a400a0672656a6563741210982e27c3af5767678ab460bb5470d8b2222438393836633635612d336362332d346535652d393434312d6439313438353136376362391a4a0a0777616974696e671210dc8a2916df2de64c9d3d353860e685bb1a071a056561726c79222431313762636638612d333037392d343738362d616538312d346432653434633036626335224035636337393231616365373763343637366664383534643137356431633066346138653131616239376237366536343262326639363562333861323636343462	13000dcecff7f2d8
1	registry	2	instances	public/default_group/orders/10.0.0.7:8080:default	\\x0a1531302e302e302e373a383038303a44454641554c5412101a0c0a0776657273696f6e12013128031801	eac2659f3f235659
1	registry	3	instances	public/default_group/orders/fd00::8:8080:default	\\x0a14666430303a3a383a383038303a44454641554c5412101a0c0a0776657273696f6e12013228031801	e0a1f23c6550aeba
1	registry	4	instances	public/default_group/orders/10.0.0.9:8080:default	\\x0a1531302e302e302e393a383038303a44454641554c5412101a0c0a0776657273696f6e12013128031801	10ee22c72637f2bd
1	registry	5	instance_metadata	public/default_group/orders/10.0.0.7:8080:default	\\x0900000000000014401a090a047a6f6e65120161	57505adf6b39583e
1	registry	6	instance_metadata	public/default_group/orders/10.0.0.9:8080:default	\\x1000	301b2ab80eedc409
1	registry	7	service_metadata	public/default_group/orders	\\x0a3c656e76732f6465762f74656e616e74732f7075626c69632f67726f7570732f44454641554c545f47524f55502f73657276696365732f6f7264657273120473686f701a0c0a047465616d120473686f7021000000000000e03f32150a0776657273696f6e120132190000000000002440	91d1c26101fcdf03
1	registry	8	instances	public/default_group/cache/10.0.1.1:6379:default	\\x0a1531302e302e312e313a363337393a44454641554c54120228031801	
1	registry	8	service_metadata	public/default_group/cache	\\x0a3b656e76732f6465762f74656e616e74732f7075626c69632f67726f7570732f44454641554c545f47524f55502f73657276696365732f6361636865	
2	config	9	access_keys	legacy	\\x0a100a0c3366363536343238303639611001	d4c9ef7a1057717f
2	config	9	releases	legacy/default/application	\\x0a3d617070732f6c65676163792f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e122433396164333837392d313466372d343034342d626331662d363663616633393534643434	d4c9ef7a1057717f
2	config	10	settings		\\x0801	d62fb989d06c765a
2	config	11	releases	shop/default/application	\\x0a3b617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e122431366230643363642d366538362d343430622d383238332d353937373165666266666165224035636337393231616365373763343637366664383534643137356431633066346138653131616239376237366536343262326639363562333861323636343462	a2093f0648274e48
\.


--
-- Data for Name: change_requests; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.change_requests (id, app_id, app, app_key, request, due_time) FROM stdin;
1	1	shop	shop	\\x0acf02100322074170706c6965642a480a460a3b617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e12074170706c696564325b0a3b617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e12077075626c6973681a0f616c6c2069747320636c69656e7473220210013a0b75736572732f61646d696e420b75736572732f61646d696e4801521b0a0b75736572732f67726163651a0c08f585d2d9061090cec78f01620b08f585d2d9061098c7a92f7a0c08f585d2d90610a8b29295018a0146617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f3312160801120561646d696e18012209626f6f7473747261701a3b617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e22060a01071201332a660a3b617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e120333080c1a221a090a0774696d656f75741a060a04706f6f6c1a0d0a0b64622e70617373776f726432650a3b617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e1226322063653562616166662d316537372d343132652d623634632d3730643534373234356138653a0103	\N
2	1	shop	shop	\\x0af40110061a1277697468647261776e2062792061646d696e220957697468647261776e2a4a0a480a3b617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e120957697468647261776e325b0a3b617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e12077075626c6973681a0f616c6c2069747320636c69656e7473220210013a0b75736572732f61646d696e420b75736572732f61646d696e4801620c08f585d2d9061098f382bf0212160801120561646d696e18012209626f6f7473747261701a3b617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e22060a01331201342a660a3b617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e120334080c1a221a090a0774696d656f75741a060a04706f6f6c1a0d0a0b64622e70617373776f726432650a3b617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e1226322031366230643363642d366538362d343430622d383238332d353937373165666266666165	\N
3	3	wiki	wiki	\\x0add01100222095363686564756c65642a430a410a34617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f706c61696e12095363686564756c656432540a34617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f706c61696e12077075626c6973681a0f616c6c2069747320636c69656e7473220210013a0b75736572732f61646d696e420b75736572732f61646d696e620b08f685d2d90610f0dddb146a060880c794950f72040880a30512160801120561646d696e18012209626f6f7473747261701a34617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f706c61696e22060a01191201352a470a34617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f706c61696e1201351a0c1a0a0a086c616e6775616765325f0a34617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f706c61696e122732322033663530373333652d663361382d346539382d626631382d313663376563363836383263	2026-12-30 04:06:00.437577+00
4	1	shop	shop	\\x0ae5011001220750656e64696e672a480a460a3b617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e120750656e64696e67325b0a3b617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e12077075626c6973681a0f616c6c2069747320636c69656e7473220210013a0975736572732f616461420975736572732f616461420b75736572732f61646d696e4801620c08f685d2d90610e0b5e39801121108021203616461180322066c6170746f701a3b617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e22060a01331201362a660a3b617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e120336080c1a221a090a0774696d656f75741a060a04706f6f6c1a0d0a0b64622e70617373776f726432650a3b617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e1226322031366230643363642d366538362d343430622d383238332d353937373165666266666165	2026-12-30 04:06:01.237678+00
\.


--
-- Data for Name: client_sessions; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.client_sessions (environment_id, id, replica_id, client_key, app_key, poll_key, sender_key, poll_replicas, session, namespaces, sources, revision, connect_time, update_time, poll_until, poll_end_time, start_time, previous_start_time, depart_time) FROM stdin;
1	59ad56e7f06950c3fe9d4943133770dd	\N	\N	shop	1e9df30f5afb29d077f5d7f5956b2bc2	\N	{}	\\x0a20353961643536653766303639353063336665396434393433313333373730646410021a2a120473686f701a0764656661756c742a093132372e302e302e313802420c3930313437363430633365382a780a0b6170706c69636174696f6e122035386461303033626534663034326339383834356563666635666466643265301a45617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f372001322031653964663330663561666232396430373766356437663539353662326263323832	{application}	{shop/default/application}	50	2026-12-30 04:05:29.735212+00	2026-12-30 04:05:29.735212+00	\N	\N	\N	\N	2026-12-30 04:06:59.735212+00
1	d079c61447de273423b989dc6c36b8a2	\N	\N	shop	1e9df30f5afb29d077f5d7f5956b2bc2	\N	{}	\\x0a20643037396336313434376465323733343233623938396463366333366238613210021a32120473686f701a0764656661756c742a093132372e302e302e31320663616e6172793802420c3930313437363430633365382ae8010a0b6170706c69636174696f6e122032303639353030643134623038323234343464666563343564613535353436321a45617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f371a6e617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f32303236313233303034303435302d353137666166356261633262333863322f72656c65617365732f322001322031653964663330663561666232396430373766356437663539353662326263323832	{application}	{shop/default/application}	50	2026-12-30 04:05:30.048256+00	2026-12-30 04:05:30.048256+00	\N	\N	\N	\N	2026-12-30 04:07:00.048256+00
1	a8b5762ef4f696d83b96fbdc70745a93	\N	\N	shop	1e9df30f5afb29d077f5d7f5956b2bc2	\N	{}	\\x0a20613862353736326566346636393664383362393666626463373037343561393310021a31120473686f701a0764656661756c742a093132372e302e302e3132056561726c793802420c3930313437363430633365382ad0010a0b6170706c69636174696f6e122036323734353535626563383635326166393531643733633564663135616534321a45617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f371a56617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f77616974696e672f72656c65617365732f312001322031653964663330663561666232396430373766356437663539353662326263323832	{application}	{shop/default/application}	50	2026-12-30 04:05:30.271468+00	2026-12-30 04:05:30.271468+00	\N	\N	\N	\N	2026-12-30 04:07:00.271468+00
1	ca661ebfa9903ec0439f839977e74573	\N	\N	shop	3dffb8b4e11c0045df7f96b9d35913ea	1e9df30f5afb29d077f5d7f5956b2bc2	{}	\\x0a20636136363165626661393930336563303433396638333939373765373435373310021a29120473686f701a0764656661756c742a0831302e302e302e373802420c3930313437363430633365382ae8010a0b6170706c69636174696f6e122032303639353030643134623038323234343464666563343564613535353436321a45617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f371a6e617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f32303236313233303034303435302d353137666166356261633262333863322f72656c65617365732f32200132203364666662386234653131633030343564663766393662396433353931336561383242203165396466333066356166623239643037376635643766353935366232626332	{application}	{shop/default/application}	50	2026-12-30 04:05:30.431192+00	2026-12-30 04:05:30.431192+00	\N	\N	\N	\N	2026-12-30 04:07:00.431192+00
1	103b51916aae4d3a488b1d680b4cdcad	\N	\N	shop	39428794ea1e502ac8d3aec6d9470b6d	1e9df30f5afb29d077f5d7f5956b2bc2	{}	\\x0a20313033623531393136616165346433613438386231643638306234636463616410021a29120473686f701a0764656661756c742a0831302e302e312e313802420c3930313437363430633365382acd010a0b6170706c69636174696f6e122066313536346437326466656331653265323630613665333861376638626531381a45617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f371a53617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f68616c662f72656c65617365732f31200132203339343238373934656131653530326163386433616563366439343730623664383242203165396466333066356166623239643037376635643766353935366232626332	{application}	{shop/default/application}	50	2026-12-30 04:05:30.701206+00	2026-12-30 04:05:30.701206+00	\N	\N	\N	\N	2026-12-30 04:07:00.701206+00
1	fd951725a46ec1f5b31beb6997d96ffd	\N	\N	shop	04a18ab38b6277f3a118162b59949783	1e9df30f5afb29d077f5d7f5956b2bc2	{}	\\x0a20666439353137323561343665633166356233316265623639393764393666666410021a29120473686f701a0764656661756c742a0831302e302e312e323802420c3930313437363430633365382a780a0b6170706c69636174696f6e122035386461303033626534663034326339383834356563666635666466643265301a45617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f37200132203034613138616233386236323737663361313138313632623539393439373833383242203165396466333066356166623239643037376635643766353935366232626332	{application}	{shop/default/application}	50	2026-12-30 04:05:30.878061+00	2026-12-30 04:05:30.878061+00	\N	\N	\N	\N	2026-12-30 04:07:00.878061+00
1	afdf463f67f5975794439cdc03314090	\N	\N	blog	ad5b02bbf2350e0c47b8a2b21119939e	\N	{}	\\x0a20616664663436336636376635393735373934343339636463303333313430393010021a2a1204626c6f671a0764656661756c742a093132372e302e302e313802420c3434373538636233393639622a6c0a057175657565122030353238343066376635353335366533376239323861613935346564303231391a3f617070732f626173652f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f71756575652f72656c65617365732f312001322061643562303262626632333530653063343762386132623231313139393339653832	{queue}	{base/default/queue}	50	2026-12-30 04:05:34.64113+00	2026-12-30 04:05:34.64113+00	\N	\N	\N	\N	2026-12-30 04:07:04.64113+00
1	0b607f8ded7e441830fb7b520d2757c1	\N	\N	shop	08f6c50025d016ae2bbe5041db1cdc30	1e9df30f5afb29d077f5d7f5956b2bc2	{}	\\x0a20306236303766386465643765343431383330666237623532306432373537633110021a29120473686f701a0764656661756c742a0831302e302e312e333802420c3930313437363430633365382a780a0b6170706c69636174696f6e122035386461303033626534663034326339383834356563666635666466643265301a45617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f37200132203038663663353030323564303136616532626265353034316462316364633330383242203165396466333066356166623239643037376635643766353935366232626332	{application}	{shop/default/application}	50	2026-12-30 04:05:31.046295+00	2026-12-30 04:05:31.046295+00	\N	\N	\N	\N	2026-12-30 04:07:01.046295+00
1	4a5824218c16c3fe253be35cb96465cc	\N	\N	shop	c9c05d9e47b77f3805885dfd91ba6e27	1e9df30f5afb29d077f5d7f5956b2bc2	{}	\\x0a20346135383234323138633136633366653235336265333563623936343635636310021a29120473686f701a0764656661756c742a0831302e302e312e343802420c3930313437363430633365382a780a0b6170706c69636174696f6e122035386461303033626534663034326339383834356563666635666466643265301a45617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f37200132206339633035643965343762373766333830353838356466643931626136653237383242203165396466333066356166623239643037376635643766353935366232626332	{application}	{shop/default/application}	50	2026-12-30 04:05:31.173491+00	2026-12-30 04:05:31.173491+00	\N	\N	\N	\N	2026-12-30 04:07:01.173491+00
1	7dfda8c277184b9029efd192e85d5923	\N	\N	shop	ef9e127ae6712e99eceed00d5edbdf5a	1e9df30f5afb29d077f5d7f5956b2bc2	{}	\\x0a20376466646138633237373138346239303239656664313932653835643539323310021a29120473686f701a0764656661756c742a0831302e302e312e353802420c3930313437363430633365382a780a0b6170706c69636174696f6e122035386461303033626534663034326339383834356563666635666466643265301a45617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f37200132206566396531323761653637313265393965636565643030643565646264663561383242203165396466333066356166623239643037376635643766353935366232626332	{application}	{shop/default/application}	50	2026-12-30 04:05:31.343791+00	2026-12-30 04:05:31.343791+00	\N	\N	\N	\N	2026-12-30 04:07:01.343791+00
1	66005ac240d75a651c21af61ab4e6e5e	\N	\N	shop	acd399ba6cde5f440a3f3c54bcfd2a0b	1e9df30f5afb29d077f5d7f5956b2bc2	{}	\\x0a20363630303561633234306437356136353163323161663631616234653665356510021a29120473686f701a0764656661756c742a0831302e302e312e363802420c3930313437363430633365382a780a0b6170706c69636174696f6e122035386461303033626534663034326339383834356563666635666466643265301a45617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f37200132206163643339396261366364653566343430613366336335346263666432613062383242203165396466333066356166623239643037376635643766353935366232626332	{application}	{shop/default/application}	50	2026-12-30 04:05:31.507247+00	2026-12-30 04:05:31.507247+00	\N	\N	\N	\N	2026-12-30 04:07:01.507247+00
1	fc00b260ee6ed117d895cdecdb7dc84e	\N	\N	shop	5adc0c5de099a95e2775dab46d8d3738	1e9df30f5afb29d077f5d7f5956b2bc2	{}	\\x0a20666330306232363065653665643131376438393563646563646237646338346510021a29120473686f701a0764656661756c742a0831302e302e312e373802420c3930313437363430633365382acd010a0b6170706c69636174696f6e122066313536346437326466656331653265323630613665333861376638626531381a45617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f371a53617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f68616c662f72656c65617365732f31200132203561646330633564653039396139356532373735646162343664386433373338383242203165396466333066356166623239643037376635643766353935366232626332	{application}	{shop/default/application}	50	2026-12-30 04:05:31.673963+00	2026-12-30 04:05:31.673963+00	\N	\N	\N	\N	2026-12-30 04:07:01.673963+00
1	1977a87944b11848690491f11a21b977	\N	\N	shop	2485509a52c56e9039b3a66d95ac345c	1e9df30f5afb29d077f5d7f5956b2bc2	{}	\\x0a20313937376138373934346231313834383639303439316631316132316239373710021a29120473686f701a0764656661756c742a0831302e302e312e383802420c3930313437363430633365382acd010a0b6170706c69636174696f6e122066313536346437326466656331653265323630613665333861376638626531381a45617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f371a53617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f68616c662f72656c65617365732f31200132203234383535303961353263353665393033396233613636643935616333343563383242203165396466333066356166623239643037376635643766353935366232626332	{application}	{shop/default/application}	50	2026-12-30 04:05:31.863321+00	2026-12-30 04:05:31.863321+00	\N	\N	\N	\N	2026-12-30 04:07:01.863321+00
1	b17c882c02cb1a79010fd595163b4973	\N	\N	blog	6f67ea7dbc23fa0e8d962d811f0f74a7	\N	{}	\\x0a20623137633838326330326362316137393031306664353935313633623439373310021a1c1204626c6f671a0764656661756c742a093132372e302e302e3138022a780a0b6170706c69636174696f6e122063613031636133376662326366393639333534653132393534323161616637331a45617070732f626c6f672f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f312001322036663637656137646263323366613065386439363264383131663066373461373832	{application}	{blog/default/application}	50	2026-12-30 04:05:33.975641+00	2026-12-30 04:05:34.155623+00	\N	\N	\N	\N	2026-12-30 04:07:04.155623+00
1	efd4f55706fc0cfaef770a316579a800	\N	\N	shop	b42bcdfced22fad3775dcdb563af2d83	1e9df30f5afb29d077f5d7f5956b2bc2	{}	\\x0a20656664346635353730366663306366616566373730613331363537396138303010021a29120473686f701a0764656661756c742a0831302e302e312e393802420c3930313437363430633365382acd010a0b6170706c69636174696f6e122066313536346437326466656331653265323630613665333861376638626531381a45617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f371a53617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f68616c662f72656c65617365732f31200132206234326263646663656432326661643337373564636462353633616632643833383242203165396466333066356166623239643037376635643766353935366232626332	{application}	{shop/default/application}	50	2026-12-30 04:05:32.033483+00	2026-12-30 04:05:32.033483+00	\N	\N	\N	\N	2026-12-30 04:07:02.033483+00
1	1adb685aa1c74cb80fbe1dc4e6b2c06b	\N	\N	shop	d0d82545f50cd32de4cd72d6d94fde83	1e9df30f5afb29d077f5d7f5956b2bc2	{}	\\x0a20316164623638356161316337346362383066626531646334653662326330366210021a2a120473686f701a0764656661756c742a0931302e302e312e31303802420c3930313437363430633365382a780a0b6170706c69636174696f6e122035386461303033626534663034326339383834356563666635666466643265301a45617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f37200132206430643832353435663530636433326465346364373264366439346664653833383242203165396466333066356166623239643037376635643766353935366232626332	{application}	{shop/default/application}	50	2026-12-30 04:05:32.200321+00	2026-12-30 04:05:32.200321+00	\N	\N	\N	\N	2026-12-30 04:07:02.200321+00
1	f1cf4ee88d72f95ef76ea03580fcd9fb	\N	\N	shop	4f978c0d77c2bb7f68dbb4aa0ed80c41	1e9df30f5afb29d077f5d7f5956b2bc2	{}	\\x0a20663163663465653838643732663935656637366561303335383066636439666210021a2a120473686f701a0764656661756c742a0931302e302e312e31313802420c3930313437363430633365382a780a0b6170706c69636174696f6e122035386461303033626534663034326339383834356563666635666466643265301a45617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f37200132203466393738633064373763326262376636386462623461613065643830633431383242203165396466333066356166623239643037376635643766353935366232626332	{application}	{shop/default/application}	50	2026-12-30 04:05:32.337299+00	2026-12-30 04:05:32.337299+00	\N	\N	\N	\N	2026-12-30 04:07:02.337299+00
1	b59b4775aa292496e683c0388b68107e	\N	\N	shop	2b98e900d2326ac193c92340b7abd622	1e9df30f5afb29d077f5d7f5956b2bc2	{}	\\x0a20623539623437373561613239323439366536383363303338386236383130376510021a2a120473686f701a0764656661756c742a0931302e302e312e31323802420c3930313437363430633365382a780a0b6170706c69636174696f6e122035386461303033626534663034326339383834356563666635666466643265301a45617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f37200132203262393865393030643233323661633139336339323334306237616264363232383242203165396466333066356166623239643037376635643766353935366232626332	{application}	{shop/default/application}	50	2026-12-30 04:05:32.547883+00	2026-12-30 04:05:32.547883+00	\N	\N	\N	\N	2026-12-30 04:07:02.547883+00
1	5e2c47e7e5e6e8049ae1fba467837cc2	\N	\N	shop	4f307c535c7bb0d43ae97123cdf6e584	\N	{}	\\x0a20356532633437653765356536653830343961653166626134363738333763633210021a25120473686f701a0265752a093132372e302e302e313802420c3930313437363430633365382a730a0b6170706c69636174696f6e122062666463636236303565396239643337393432626564636565666434343963321a40617070732f73686f702f656e76732f6465762f636c7573746572732f65752f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f312001322034663330376335333563376262306434336165393731323363646636653538343832	{application}	{shop/eu/application}	50	2026-12-30 04:05:32.862305+00	2026-12-30 04:05:32.862305+00	\N	\N	\N	\N	2026-12-30 04:07:02.862305+00
1	b57af849b524beae02e10bca8b8c416d	\N	\N	shop	8f762bd188af329ff14118f458504b60	\N	{}	\\x0a20623537616638343962353234626561653032653130626361386238633431366410021a2a120473686f701a0764656661756c742a093132372e302e302e313802420c3930313437363430633365382a700a0764622e79616d6c122032356361396130643962383263663663323032656561656235616632346536301a41617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f64622e79616d6c2f72656c65617365732f312001322038663736326264313838616633323966663134313138663435383530346236303832	{db.yaml}	{shop/default/db.yaml}	50	2026-12-30 04:05:33.112299+00	2026-12-30 04:05:33.112299+00	\N	\N	\N	\N	2026-12-30 04:07:03.112299+00
1	73ae6c2f3f24b11a55d5c586166179fe	\N	\N	shop	3a206c5b97c63b20270e2958da0837b9	\N	{}	\\x0a20373361653663326633663234623131613535643563353836313636313739666510021a2a120473686f701a0764656661756c742a093132372e302e302e313802420c3930313437363430633365382aad010a057175657565122032393737333432306166333332626539333164326334633632633036313330331a3f617070732f626173652f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f71756575652f72656c65617365732f311a3f617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f71756575652f72656c65617365732f312001322033613230366335623937633633623230323730653239353864613038333762393832	{queue}	{base/default/queue,shop/default/queue}	50	2026-12-30 04:05:33.449071+00	2026-12-30 04:05:33.449071+00	\N	\N	\N	\N	2026-12-30 04:07:03.449071+00
1	968edaad8edfc8638dc7f466b3dba129	\N	\N	wiki	db18f48c5c4eeb566d00d22d51d53c64	\N	{}	\\x0a20393638656461616438656466633836333864633766343636623364626131323910021a1c120477696b691a0764656661756c742a093132372e302e302e3138022a780a0b6170706c69636174696f6e122030313065383166396439353966393662373433663566343236363336663834331a45617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f312001322064623138663438633563346565623536366430306432326435316435336336343832	{application}	{wiki/default/application}	50	2026-12-30 04:05:34.807901+00	2026-12-30 04:05:34.807901+00	\N	\N	\N	\N	2026-12-30 04:07:04.807901+00
1	637a6cf64ed6bcd05e55db5f1473f419	\N	\N	wiki	d84a806a91a9cab27992f16d9ced76fc	\N	{}	\\x0a20363337613663663634656436626364303565353564623566313437336634313910021a1c120477696b691a0764656661756c742a093132372e302e302e3138022a6c0a05706c61696e122039373830323664326235613933366265343937386234333231666536343861371a3f617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f706c61696e2f72656c65617365732f312001322064383461383036613931613963616232373939326631366439636564373666633832	{plain}	{wiki/default/plain}	50	2026-12-30 04:05:35.029375+00	2026-12-30 04:05:35.029375+00	\N	\N	\N	\N	2026-12-30 04:07:05.029375+00
1	89c1069d428bbaa47b41a186cf489410	\N	\N	wiki	dffe71c52e2450fc51c3a21f5920a4e4	\N	{}	\\x0a20383963313036396434323862626161343762343161313836636634383934313010021a1c120477696b691a0764656661756c742a093132372e302e302e3138022a6c0a056c61746572122062633330356235326263343631623231376638323430323066643361633561611a3f617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6c617465722f72656c65617365732f312001322064666665373163353265323435306663353163336132316635393230613465343832	{later}	{wiki/default/later}	50	2026-12-30 04:05:35.26308+00	2026-12-30 04:05:35.26308+00	\N	\N	\N	\N	2026-12-30 04:07:05.26308+00
1	8bcf29c72c8b977a3c1c290dca78916a	\N	\N	wiki	2c4c7531886e550c184fa04054500204	\N	{}	\\x0a20386263663239633732633862393737613363316332393064636137383931366110021a1c120477696b691a0764656661756c742a093132372e302e302e3138022a6e0a06736561726368122032393635333566356538646132373265396332306165313037346232333666391a40617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f7365617263682f72656c65617365732f312001322032633463373533313838366535353063313834666130343035343530303230343832	{search}	{wiki/default/search}	50	2026-12-30 04:05:35.435749+00	2026-12-30 04:05:35.435749+00	\N	\N	\N	\N	2026-12-30 04:07:05.435749+00
1	0206cc4390518483f2a8bf1d4382b6e4	\N	\N	wiki	2c4c7531886e550c184fa04054500204	\N	{}	\\x0a20303230366363343339303531383438336632613862663164343338326236653410021a24120477696b691a0764656661756c742a093132372e302e302e31320663616e61727938022ad9010a06736561726368122031643064303161363531616430633431353635306436643132356461333663301a40617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f7365617263682f72656c65617365732f311a69617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f7365617263682f6272616e636865732f32303236313233303034303433342d663861623764616230326638306233352f72656c65617365732f312001322032633463373533313838366535353063313834666130343035343530303230343832	{search}	{wiki/default/search}	50	2026-12-30 04:05:35.697613+00	2026-12-30 04:05:35.697613+00	\N	\N	\N	\N	2026-12-30 04:07:05.697613+00
1	2c817249b930f222e9296730104c969f	\N	\N	wiki	058a649d299d097e50aa11191f6fe179	\N	{}	\\x0a20326338313732343962393330663232326539323936373330313034633936396610021a1c120477696b691a0764656661756c742a093132372e302e302e3138022a6c0a057175657565122030353238343066376635353335366533376239323861613935346564303231391a3f617070732f626173652f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f71756575652f72656c65617365732f312001322030353861363439643239396430393765353061613131313931663666653137393832	{queue}	{base/default/queue}	50	2026-12-30 04:05:36.096166+00	2026-12-30 04:05:36.096166+00	\N	\N	\N	\N	2026-12-30 04:07:06.096166+00
1	6e7e841f3768d0e58c56ab643008de8b	\N	\N	base	d0feeb19b37a64015c78eb3daf66d490	\N	{}	\\x0a20366537653834316633373638643065353863353661623634333030386465386210021a1c1204626173651a0764656661756c742a093132372e302e302e3138022a6c0a057175657565122035306362633334393034616536333431323331633630616532376462383130621a3f617070732f626173652f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f71756575652f72656c65617365732f312001322064306665656231396233376136343031356337386562336461663636643439303832	{queue}	{base/default/queue}	50	2026-12-30 04:05:36.265843+00	2026-12-30 04:05:36.265843+00	\N	\N	\N	\N	2026-12-30 04:07:06.265843+00
1	4c666c0f591b73923509dab367ef45bc	\N	\N	no-such-app	b79e341e5a41f1ba9aecc1acbba279a4	\N	{}	\\x0a20346336363663306635393162373339323335303964616233363765663435626310021a23120b6e6f2d737563682d6170701a0764656661756c742a093132372e302e302e3138022a6c0a057175657565122030353238343066376635353335366533376239323861613935346564303231391a3f617070732f626173652f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f71756575652f72656c65617365732f312001322062373965333431653561343166316261396165636331616362626132373961343832	{queue}	{base/default/queue}	50	2026-12-30 04:05:36.537233+00	2026-12-30 04:05:36.537233+00	\N	\N	\N	\N	2026-12-30 04:07:06.537233+00
2	59ad56e7f06950c3fe9d4943133770dd	\N	\N	shop	1e9df30f5afb29d077f5d7f5956b2bc2	\N	{}	\\x0a20353961643536653766303639353063336665396434393433313333373730646410021a2a120473686f701a0764656661756c742a093132372e302e302e313802420c3034363837306237366230622a790a0b6170706c69636174696f6e122033396562623734643265373337646232333532393735636632623162313538361a46617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f33200132203165396466333066356166623239643037376635643766353935366232626332380b	{application}	{shop/default/application}	11	2026-12-30 04:05:36.836915+00	2026-12-30 04:05:36.836915+00	\N	\N	\N	\N	2026-12-30 04:07:06.836915+00
2	adaf38bd47adf418072fd12f7189dcd1	\N	\N	legacy	07cf9891472b55808e4305e9e859e69e	\N	{}	\\x0a20616461663338626434376164663431383037326664313266373138396463643110021a2c12066c65676163791a0764656661756c742a093132372e302e302e313802420c3366363536343238303639612a7b0a0b6170706c69636174696f6e122038346562663863303766316165623765306532303535316361626631373238301a48617070732f6c65676163792f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f31200132203037636639383931343732623535383038653433303565396538353965363965380b	{application}	{legacy/default/application}	11	2026-12-30 04:05:37.701481+00	2026-12-30 04:05:37.701481+00	\N	\N	\N	\N	2026-12-30 04:07:07.701481+00
1	3d7be53a3117bc37ffbaed9c14ba4620	222f08ae587bf076e7e456622f60ac86	\\xffde095cc9954ebb5cbe840a61e4d69649ca691e558cbd4524182c19243910e0	shop	\N	\N	{}	\\x0a20336437626535336133313137626333376666626165643963313462613436323010031a310a057765622d31120473686f701a0764656661756c742a093132372e302e302e313801420c39303134373634306333653820012a780a0b6170706c69636174696f6e122035386461303033626534663034326339383834356563666635666466643265301a45617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f372002	{application}	{shop/default/application}	0	2026-12-30 04:05:38.664227+00	2026-12-30 04:05:38.736123+00	\N	\N	\N	\N	2026-12-30 04:05:38.736123+00
1	07683aa492feda7d1de1bb5c7dfd28d7	222f08ae587bf076e7e456622f60ac86	\\x4c80e38327e35e56e1035937e27f292b724333a30b6109df5ace652d54126010	shop	\N	\N	{}	\\x0a20303736383361613439326665646137643164653162623563376466643238643710031a390a057765622d31120473686f701a0764656661756c742a093132372e302e302e31320663616e6172793801420c39303134373634306333653820012ae8010a0b6170706c69636174696f6e122032303639353030643134623038323234343464666563343564613535353436321a45617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f371a6e617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f32303236313233303034303435302d353137666166356261633262333863322f72656c65617365732f322002	{application}	{shop/default/application}	0	2026-12-30 04:05:39.079478+00	2026-12-30 04:05:39.136675+00	\N	\N	\N	\N	2026-12-30 04:05:39.136675+00
1	77761df7a1cbf5d6f92463788adc35df	222f08ae587bf076e7e456622f60ac86	\\xff3e606ba6779ac7502b2265a8a8e5ef29205815c0a0d81517bf9088a2b7cabc	shop	\N	\N	{}	\\x0a20373737363164663761316362663564366639323436333738386164633335646610031a310a057765622d31120473686f701a0764656661756c742a093132372e302e302e313801420c39303134373634306333653820012aad010a057175657565122032393737333432306166333332626539333164326334633632633036313330331a3f617070732f626173652f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f71756575652f72656c65617365732f311a3f617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f71756575652f72656c65617365732f312002	{queue}	{base/default/queue,shop/default/queue}	0	2026-12-30 04:05:39.454239+00	2026-12-30 04:05:39.454239+00	\N	\N	\N	\N	2026-12-30 04:05:39.454239+00
2	191665f7816cc5b9f72881adb9bf9152	97bc3c6994c2c9de034c7c1a940f16b8	\\xffde095cc9954ebb5cbe840a61e4d69649ca691e558cbd4524182c19243910e0	shop	\N	\N	{}	\\x0a20313931363635663738313663633562396637323838316164623962663931353210031a310a057765622d31120473686f701a0764656661756c742a093132372e302e302e313801420c30343638373062373662306220012a790a0b6170706c69636174696f6e122033396562623734643265373337646232333532393735636632623162313538361a46617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f332002	{application}	{shop/default/application}	0	2026-12-30 04:05:39.936611+00	2026-12-30 04:05:39.998646+00	\N	\N	\N	\N	2026-12-30 04:05:39.998646+00
1	59fbc6b06c672d19620177a24fa28a6a	222f08ae587bf076e7e456622f60ac86	\\x23d7bc519948df5a6251973363fda4026f0f0fdff31a67b2f1ab13e0e2b5e312	blog	\N	\N	{}	\\x0a20353966626336623036633637326431393632303137376132346661323861366110031a310a057765622d311204626c6f671a0764656661756c742a093132372e302e302e313801420c34343735386362333936396220012a780a0b6170706c69636174696f6e122030336130613738356432643134303137363165653761623766383737623662381a45617070732f626c6f672f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f312002	{application}	{blog/default/application}	0	2026-12-30 04:05:40.423701+00	2026-12-30 04:05:40.482016+00	\N	\N	\N	\N	2026-12-30 04:05:40.482016+00
1	3cf0fde642520e671c433c1e750abd9d	222f08ae587bf076e7e456622f60ac86	\\x23d7bc519948df5a6251973363fda4026f0f0fdff31a67b2f1ab13e0e2b5e312	blog	\N	\N	{}	\\x0a20336366306664653634323532306536373163343333633165373530616264396410031a230a057765622d311204626c6f671a0764656661756c742a093132372e302e302e31380120012a780a0b6170706c69636174696f6e122063613031636133376662326366393639333534653132393534323161616637331a45617070732f626c6f672f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f312002	{application}	{blog/default/application}	0	2026-12-30 04:05:40.955609+00	2026-12-30 04:05:40.955609+00	\N	\N	\N	\N	2026-12-30 04:05:40.955609+00
1	8aa1fcccee80871354ce628420f9a241	222f08ae587bf076e7e456622f60ac86	\\xb147d370eb820ea67266624248000cbd8c629a284874c941590d67f464f4a85f	wiki	\N	\N	{}	\\x0a20386161316663636365653830383731333534636536323834323066396132343110031a230a057765622d31120477696b691a0764656661756c742a093132372e302e302e31380120012a780a0b6170706c69636174696f6e122030313065383166396439353966393662373433663566343236363336663834331a45617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f312002	{application}	{wiki/default/application}	0	2026-12-30 04:05:41.397317+00	2026-12-30 04:05:41.462146+00	\N	\N	\N	\N	2026-12-30 04:05:41.462146+00
1	c7c14905f0f5395f1990ee400acbcaa7	222f08ae587bf076e7e456622f60ac86	\\xfe4f95f6247cc99f4fa372b8959975a6ec394ece338da285990fff905950dd0e	wiki	\N	\N	{}	\\x0a20633763313439303566306635333935663139393065653430306163626361613710031a2b0a057765622d31120477696b691a0764656661756c742a093132372e302e302e31320663616e617279380120012ad9010a06736561726368122031643064303161363531616430633431353635306436643132356461333663301a40617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f7365617263682f72656c65617365732f311a69617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f7365617263682f6272616e636865732f32303236313233303034303433342d663861623764616230326638306233352f72656c65617365732f312002	{search}	{wiki/default/search}	0	2026-12-30 04:05:41.948556+00	2026-12-30 04:05:42.017488+00	\N	\N	\N	\N	2026-12-30 04:05:42.017488+00
1	a5ddca3d1a9deceac46421a84a4681c0	222f08ae587bf076e7e456622f60ac86	\\x992051da19a911af04ecc0b02d013b96d2d2c31574a49e01dc748ea5962360fb	base	\N	\N	{}	\\x0a20613564646361336431613964656365616334363432316138346134363831633010031a230a057765622d311204626173651a0764656661756c742a093132372e302e302e31380120012a6c0a057175657565122035306362633334393034616536333431323331633630616532376462383130621a3f617070732f626173652f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f71756575652f72656c65617365732f312002	{queue}	{base/default/queue}	0	2026-12-30 04:05:42.619144+00	2026-12-30 04:05:42.680198+00	\N	\N	\N	\N	2026-12-30 04:05:42.680198+00
2	6765b8c7e49e1c5b81cd3781beef3c15	97bc3c6994c2c9de034c7c1a940f16b8	\\xffde095cc9954ebb5cbe840a61e4d69649ca691e558cbd4524182c19243910e0	shop	\N	\N	{}	\\x0a20363736356238633765343965316335623831636433373831626565663363313510031a310a057765622d31120473686f701a0764656661756c742a093132372e302e302e313801420c30343638373062373662306220012a790a0b6170706c69636174696f6e122033396562623734643265373337646232333532393735636632623162313538361a46617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f332002	{application}	{shop/default/application}	0	2026-12-30 04:05:43.165081+00	2026-12-30 04:05:43.232171+00	\N	\N	\N	\N	2026-12-30 04:05:43.232171+00
1	f97d0f758a4f28171a89c5d69959abab	222f08ae587bf076e7e456622f60ac86	\\xb147d370eb820ea67266624248000cbd8c629a284874c941590d67f464f4a85f	wiki	\N	\N	{}	\\x0a20663937643066373538613466323831373161383963356436393935396162616210031a230a057765622d31120477696b691a0764656661756c742a093132372e302e302e31380120012a780a0b6170706c69636174696f6e122030313065383166396439353966393662373433663566343236363336663834331a45617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f312002	{application}	{wiki/default/application}	0	2026-12-30 04:05:43.482743+00	2026-12-30 04:05:43.546917+00	\N	\N	\N	\N	2026-12-30 04:05:43.546917+00
2	b29a56cc1d818fbbc264743f6c6af38f	97bc3c6994c2c9de034c7c1a940f16b8	\\xffde095cc9954ebb5cbe840a61e4d69649ca691e558cbd4524182c19243910e0	shop	\N	\N	{}	\\x0a20623239613536636331643831386662626332363437343366366336616633386610031a310a057765622d31120473686f701a0764656661756c742a093132372e302e302e313801420c30343638373062373662306220012a790a0b6170706c69636174696f6e122033396562623734643265373337646232333532393735636632623162313538361a46617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f332002	{application}	{shop/default/application}	0	2026-12-30 04:05:43.973659+00	2026-12-30 04:05:43.973659+00	\N	\N	\N	\N	2026-12-30 04:05:43.973659+00
\.


--
-- Data for Name: clusters; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.clusters (id, app_id, environment_id, name, name_key, description, create_time, creator) FROM stdin;
1	1	1	default	default		2026-12-30 04:04:22.149427+00	
2	1	2	default	default		2026-12-30 04:04:22.149427+00	
3	1	3	default	default		2026-12-30 04:04:22.149427+00	
4	2	1	default	default		2026-12-30 04:04:22.415028+00	
5	2	2	default	default		2026-12-30 04:04:22.415028+00	
6	2	3	default	default		2026-12-30 04:04:22.415028+00	
7	3	1	default	default		2026-12-30 04:04:22.602012+00	
8	3	2	default	default		2026-12-30 04:04:22.602012+00	
9	3	3	default	default		2026-12-30 04:04:22.602012+00	
10	4	1	default	default		2026-12-30 04:04:22.804269+00	
11	4	2	default	default		2026-12-30 04:04:22.804269+00	
12	4	3	default	default		2026-12-30 04:04:22.804269+00	
13	1	1	eu	eu		2026-12-30 04:04:27.224874+00	admin
15	5	1	default	default		2026-12-30 04:05:08.412539+00	
16	5	2	default	default		2026-12-30 04:05:08.412539+00	
17	5	3	default	default		2026-12-30 04:05:08.412539+00	
\.


--
-- Data for Name: config_replicas; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.config_replicas (id, environment_id, grpc_address, http_url, sequence, start_time, expire_time, revision, key_ids) FROM stdin;
5bbc12c7efc9cdbfe48f9aaeac829d6d	1	127.0.0.1:20080	http://127.0.0.1:19080/	47	2026-12-30 04:04:21.191718+00	2026-12-30 04:06:04.323053+00	50	{42fa4e2d}
ee52045a7e881e5765bfc8821ccb2cb8	2	127.0.0.1:20081	http://127.0.0.1:19081/	47	2026-12-30 04:04:21.329631+00	2026-12-30 04:06:04.5764+00	11	{42fa4e2d}
97bc3c6994c2c9de034c7c1a940f16b8	2			23	2026-12-30 04:05:11.41015+00	2026-12-30 04:05:44.104541+00	11	{42fa4e2d}
222f08ae587bf076e7e456622f60ac86	1			58	2026-12-30 04:05:11.124436+00	2026-12-30 04:05:44.193124+00	50	{42fa4e2d}
\.


--
-- Data for Name: config_values; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.config_values (id, namespace_id, key, value, base_release, seal_key, author, definition_id, environment_id, app_id) FROM stdin;
1	1	timeout	\\x3330	0	\N	admin	1	1	1
2	1	pool	\\x38	0	\N	admin	1	1	1
3	1	name	\\xe5ba97e993ba20f09f9880	0	\N	admin	1	1	1
4	1	timeout	\\x30	0	\N	admin	1	1	1
5	3	timeout	\\x3230	0	\N	admin	1	3	1
6	3	pool	\\x32	0	\N	admin	1	3	1
7	2	timeout	\\x3130	0	\N	admin	1	2	1
8	2	pool	\\x3634	0	\N	admin	1	2	1
10	1	db.password	\\x53be5be30d0d91dfe0c3fb9c7e8a9987f0275f0e71bc41befff82f315fb3f5f8d4c624af16f1b29c8d5f64f0d0a55769a61705b97a011302	0	42fa4e2d	admin	1	1	1
12	2	db.password	\\x89d6fd79d79c588b5cb6eadd695d2b8423a1cb826d494ebce021156a81a1037a48fe20a31f1f2b66e603738ccc9428b87d22d0c813d89e8da1	0	42fa4e2d	admin	1	2	1
13	13	timeout	\\x3630	0	\N	admin	1	1	1
14	13	pool	\\x34	0	\N	admin	1	1	1
15	14	content	\\x686f73743a206462202320546865207072696d6172790d0a	0	\N	admin	5	1	1
16	1	pool	\\x39	0	\N	admin	1	1	1
17	18	token	\\x6d6164652d75702d64656c65746564	0	\N	admin	6	1	1
19	4	api.token	\\x9f22d2dab380f44800239f9db39e9931c90a13c9c63680cab76ed6f6009ce13979187aad80940038e97d9686e19c7fc9379cb443	0	42fa4e2d	admin	2	1	2
20	4	title	\\x426c6f67	0	\N	admin	2	1	2
21	5	title	\\x436c6f736564	0	\N	admin	2	2	2
23	7	smtp.password	\\x931ceb8ff5fd76b7d4b5254130cbee5e03fcadcbe889546f7fd7d8a1c9589eb482552c62d6315654f55ff879ede9c98d7a6ca67f	0	42fa4e2d	admin	3	1	3
24	7	theme	\\x6461726b	0	\N	admin	3	1	3
25	22	language	\\x656e	0	\N	admin	7	1	3
26	25	content	\\x18d5c917bb6be278b4d651db59cfa0c0cdbe0f622f360aa5a0c5717426894cceef9b149a268ba74d2694ab222f3c3875f220bba27d74b9dfa6cdde47	0	42fa4e2d	admin	8	1	3
27	28	engine	\\x6f6c64	0	\N	admin	9	1	3
29	28	search.key	\\x9888ff07a32f4885cc05b4bca2e6d7119f7c9501ae57ef9280160a30d8ad922e6275236989f8b5065ef6d436cbcf2c8a13a99ac77037	1	42fa4e2d	admin	9	1	3
30	28	engine	\\x6e6577	1	\N	admin	9	1	3
31	32	ready	\\x6e6f	0	\N	admin	10	1	3
33	32	later.key	\\x5b9926aa6b3fc36c23b2cd29f1a637b52afc35e45bb447d31cde13ea375b7c58eca6ef44429938ac3ef50e957f71d9d1fb26350632	0	42fa4e2d	admin	10	1	3
35	35	queue.password	\\x7122fe3c69d52eb48b0c18b9bc3901ab37e1659ec67bf6553974e2543a1de7ada6ba832ffb9e6a85b26c96984466ceb050fd2a3356	0	42fa4e2d	admin	11	1	4
36	35	host	\\x71756575652e6578616d706c652e636f6d	0	\N	admin	11	1	4
37	35	size	\\x3130	0	\N	admin	11	1	4
38	38	size	\\x3939	0	\N	admin	11	1	1
39	1	feature	\\x6f6e	5	\N	admin	1	1	1
40	1	feature	\\x6f6666	6	\N	admin	1	1	1
41	1	timeout	\\x35	6	\N	admin	1	1	1
42	1	name	\N	6	\N	admin	1	1	1
43	1	timeout	\\x3135	6	\N	admin	1	1	1
44	1	timeout	\\x31	6	\N	admin	1	1	1
45	1	retries	\\x33	6	\N	admin	1	1	1
46	1	retries	\\x30	7	\N	admin	1	1	1
47	1	retries	\\x30	7	\N	admin	1	1	1
48	1	retries	\\x35	7	\N	admin	1	1	1
49	1	unpublished	\\x796573	0	\N	admin	1	1	1
50	54	from	\\x61706f6c6c6f	0	\N	admin	12	2	5
51	2	timeout	\\x3131	0	\N	admin	1	2	1
52	2	timeout	\\x30	0	\N	admin	1	2	1
53	22	language	\\x6672	0	\N	admin	7	1	3
54	2	timeout	\\x3132	0	\N	ada	1	2	1
\.


--
-- Data for Name: console_sessions; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.console_sessions (secret_sha256, token_id, expire_time) FROM stdin;
\\x6bcfb1188b34c260aeee0877828e6df040971bec4ccaecab640f8d52201247e7	2	2099-01-01 00:00:00+00
\\x6e96cff453c2b9935383fe3828dddce88290a474f4ede55840a38ab2e34820de	2	2026-12-30 16:05:23.673361+00
\.


--
-- Data for Name: draft_items; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.draft_items (namespace_id, key, value_id, comment, preamble, place, type, creator, create_time, updater, update_time) FROM stdin;
1	name	3		\n	3	0	admin	2026-12-30 04:04:23.898044+00	admin	2026-12-30 04:04:23.898044+00
1	timeout	1	Seconds		1	0	admin	2026-12-30 04:04:23.898044+00	admin	2026-12-30 04:04:25.006674+00
3	timeout	5			1	0	admin	2026-12-30 04:04:25.217064+00	admin	2026-12-30 04:04:25.217064+00
3	pool	6			2	0	admin	2026-12-30 04:04:25.217064+00	admin	2026-12-30 04:04:25.217064+00
2	pool	8			2	0	admin	2026-12-30 04:04:25.643451+00	admin	2026-12-30 04:04:25.643451+00
1	db.password	10			4	0	admin	2026-12-30 04:04:26.217659+00	admin	2026-12-30 04:04:26.217659+00
2	db.password	12			3	0	admin	2026-12-30 04:04:26.711052+00	admin	2026-12-30 04:04:26.711052+00
13	timeout	13			1	0	admin	2026-12-30 04:04:27.506898+00	admin	2026-12-30 04:04:27.506898+00
13	pool	14			2	0	admin	2026-12-30 04:04:27.506898+00	admin	2026-12-30 04:04:27.506898+00
14	content	15			1	0	admin	2026-12-30 04:04:28.523225+00	admin	2026-12-30 04:04:28.523225+00
1	pool	16			2	0	admin	2026-12-30 04:04:23.898044+00	admin	2026-12-30 04:04:28.76406+00
4	api.token	19			1	0	admin	2026-12-30 04:04:30.730219+00	admin	2026-12-30 04:04:30.730219+00
4	title	20			2	0	admin	2026-12-30 04:04:30.992048+00	admin	2026-12-30 04:04:30.992048+00
5	title	21			1	0	admin	2026-12-30 04:04:31.452371+00	admin	2026-12-30 04:04:31.452371+00
7	smtp.password	23			1	0	admin	2026-12-30 04:04:31.901251+00	admin	2026-12-30 04:04:31.901251+00
7	theme	24			2	0	admin	2026-12-30 04:04:32.216104+00	admin	2026-12-30 04:04:32.216104+00
25	content	26			1	0	admin	2026-12-30 04:04:33.868567+00	admin	2026-12-30 04:04:33.868567+00
28	engine	27			1	0	admin	2026-12-30 04:04:34.537968+00	admin	2026-12-30 04:04:34.537968+00
31	search.key	29			1	0	admin	2026-12-30 04:04:35.193528+00	admin	2026-12-30 04:04:35.193528+00
31	engine	30			2	0	admin	2026-12-30 04:04:35.410224+00	admin	2026-12-30 04:04:35.410224+00
32	ready	31			1	0	admin	2026-12-30 04:04:36.388841+00	admin	2026-12-30 04:04:36.388841+00
32	later.key	33			2	0	admin	2026-12-30 04:04:36.906802+00	admin	2026-12-30 04:04:36.906802+00
35	queue.password	35			1	0	admin	2026-12-30 04:04:37.366292+00	admin	2026-12-30 04:04:37.366292+00
35	host	36			2	0	admin	2026-12-30 04:04:37.652511+00	admin	2026-12-30 04:04:37.652511+00
35	size	37			3	0	admin	2026-12-30 04:04:37.652511+00	admin	2026-12-30 04:04:37.652511+00
38	size	38			1	0	admin	2026-12-30 04:04:38.794598+00	admin	2026-12-30 04:04:38.794598+00
44	feature	39			1	0	admin	2026-12-30 04:04:47.988651+00	admin	2026-12-30 04:04:47.988651+00
1	feature	39			5	0	admin	2026-12-30 04:04:48.529866+00	admin	2026-12-30 04:04:48.529866+00
45	feature	40			1	0	admin	2026-12-30 04:04:49.188531+00	admin	2026-12-30 04:04:49.188531+00
46	timeout	41			1	0	admin	2026-12-30 04:04:50.285243+00	admin	2026-12-30 04:04:50.285243+00
46	name	42			2	0	admin	2026-12-30 04:04:50.824568+00	admin	2026-12-30 04:04:50.824568+00
47	timeout	43			1	0	admin	2026-12-30 04:04:51.778877+00	admin	2026-12-30 04:04:51.778877+00
48	timeout	44			1	0	admin	2026-12-30 04:04:52.366052+00	admin	2026-12-30 04:04:52.366052+00
49	retries	45			1	0	admin	2026-12-30 04:04:54.523467+00	admin	2026-12-30 04:04:54.523467+00
1	retries	45			6	0	admin	2026-12-30 04:04:55.33153+00	admin	2026-12-30 04:04:55.33153+00
50	retries	46			1	0	admin	2026-12-30 04:04:55.871457+00	admin	2026-12-30 04:04:55.871457+00
51	retries	47			1	0	admin	2026-12-30 04:04:57.78032+00	admin	2026-12-30 04:04:57.78032+00
52	retries	48			1	0	admin	2026-12-30 04:05:00.090129+00	admin	2026-12-30 04:05:00.090129+00
1	unpublished	49			7	0	admin	2026-12-30 04:05:01.030113+00	admin	2026-12-30 04:05:01.030113+00
54	from	50			1	0	admin	2026-12-30 04:05:08.412539+00	admin	2026-12-30 04:05:08.412539+00
22	language	53			1	0	admin	2026-12-30 04:04:33.004879+00	admin	2026-12-30 04:05:09.911745+00
2	timeout	54			1	0	admin	2026-12-30 04:04:25.643451+00	ada	2026-12-30 04:05:10.177207+00
\.


--
-- Data for Name: endpoints; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.endpoints (id, name, name_key, url, headers, scope, description, etag, create_time) FROM stdin;
1	checks	checks	http://127.0.0.1:19099/checks/made-up-path?key=made-up-query	Authorization: Bearer made-up-header\nX-Team: shop	apps/shop		51b7eb69a399c448	2026-12-30 04:04:52.545993+00
2	chat	chat	http://127.0.0.1:19099/hooks/made-up-hook		apps/*		242edea66c12d7c6	2026-12-30 04:04:52.722168+00
3	prometheus	prometheus	http://127.0.0.1:19099		apps/*		7f265c53d2d620be	2026-12-30 04:04:52.873632+00
\.


--
-- Data for Name: environments; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.environments (id, name, name_key, description, config_address, etag, create_time, require_access_key, required_approvals) FROM stdin;
1	dev	dev		127.0.0.1:20080	e5f6c12bacaf70c9	2026-12-30 04:04:18.908751+00	f	0
3	stage	stage	Before production		55a65c33880eb594	2026-12-30 04:04:21.909161+00	f	0
2	prod	prod		127.0.0.1:20081	209ebd34f16dd935	2026-12-30 04:04:18.908751+00	t	1
\.


--
-- Data for Name: freezes; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.freezes (id, environment_id, start_time, end_time, reason, creator) FROM stdin;
1	3	2020-01-01 00:00:00+00	2099-01-01 00:00:00+00	The sale	admin
\.


--
-- Data for Name: gates; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.gates (app_id, name, name_key, endpoint_key, gate, etag, create_time) FROM stdin;
1	smoke	smoke	checks	\\x10021a06636865636b733a020801	e5d68bdd10ccf20f	2026-12-30 04:04:53.258336+00
1	errors	errors	prometheus	\\x10011a0a70726f6d657468657573220b73756d286572726f727329317b14ae47e17a843f	c10b5cc11027f7cb	2026-12-30 04:04:53.437582+00
\.


--
-- Data for Name: grants; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.grants (id, user_id, role, app_id, environment_id, cluster, namespace, scope_key, group_id) FROM stdin;
1	1	administrator	\N	\N			*	\N
2	2	owner	1	\N			shop	\N
3	3	releaser	1	2			shop/prod	\N
4	3	editor	1	1	eu	application	shop/dev/eu/application	\N
5	\N	viewer	\N	1			*/dev	1
6	4	editor	3	1	old		wiki/dev/old	\N
7	5	viewer	5	\N			legacy	\N
\.


--
-- Data for Name: group_members; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.group_members (group_id, user_id) FROM stdin;
1	2
1	3
\.


--
-- Data for Name: import_marks; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.import_marks (namespace_id, mark) FROM stdin;
54	\\x0a081a060a0466726f6d120132180120072807
\.


--
-- Data for Name: import_states; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.import_states (key, app_id, environment_id, state) FROM stdin;
users/consumer.ci	\N	\N	enabled 01ba4719c80b6fe911b091a7c05124b64eeece964e09c058ef8f9805daca546b
users/consumer.ci/tokens/apollo-1	\N	\N	4f8b8a665736b76b411140653a2c680ba7c1c3dee6a7bf15d9495f7f03b2367d
apps/legacy/envs/prod/keys/3f656428069a	5	2	mode_enforce
users/consumer.ci viewer on legacy	5	\N	held
\.


--
-- Data for Name: instance_overlays; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.instance_overlays (environment_id, key, service_id, identity, "overlay", orphan_time) FROM stdin;
1	public/default_group/orders/10.0.0.7:8080:default	1	\\x	\\x0900000000000014401a090a047a6f6e65120161	\N
1	public/default_group/orders/10.0.0.9:8080:default	1	\\x	\\x1000	\N
\.


--
-- Data for Name: instances; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.instances (environment_id, key, service_id, instance, healthy, claim, attempt, replica_id, register_time) FROM stdin;
1	public/default_group/orders/10.0.0.7:8080:default	1	\\x0a1531302e302e302e373a383038303a44454641554c5412101a0c0a0776657273696f6e12013128031801	t	\\x	0		2026-12-30 04:05:01.379112+00
1	public/default_group/orders/fd00::8:8080:default	1	\\x0a14666430303a3a383a383038303a44454641554c5412101a0c0a0776657273696f6e12013228031801	t	\\x	0		2026-12-30 04:05:01.570062+00
1	public/default_group/orders/10.0.0.9:8080:default	1	\\x0a1531302e302e302e393a383038303a44454641554c5412101a0c0a0776657273696f6e12013128031801	t	\\x	0		2026-12-30 04:05:01.804111+00
1	public/default_group/cache/10.0.1.1:6379:default	2	\\x0a1531302e302e312e313a363337393a44454641554c54120228031801	t	\\x	0		2026-12-30 04:05:02.461632+00
\.


--
-- Data for Name: key_editors; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.key_editors (namespace_id, key, editor) FROM stdin;
31	search.key	admin
31	engine	admin
32	later.key	admin
44	feature	admin
45	feature	admin
46	timeout	admin
46	name	admin
47	timeout	admin
48	timeout	admin
49	retries	admin
50	retries	admin
51	retries	admin
52	retries	admin
1	unpublished	admin
54	from	admin
2	timeout	admin
22	language	admin
2	timeout	ada
\.


--
-- Data for Name: layouts; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.layouts (namespace_id, sha256, data) FROM stdin;
1	\\xc8fa63f1cb8547648cd89ab705104dc4f62ce8f518c4299d1525f13fb71d8cf6	\\x1a120a0774696d656f75741a075365636f6e64731a060a04706f6f6c1a090a046e616d6522010a
3	\\xb7255db3d4000ff1fb983451fb3265ebb89334a0c6cc1b6c4847dad5dc80d40a	\\x1a090a0774696d656f75741a060a04706f6f6c
2	\\xb7255db3d4000ff1fb983451fb3265ebb89334a0c6cc1b6c4847dad5dc80d40a	\\x1a090a0774696d656f75741a060a04706f6f6c
1	\\xe26a61ecc4423dc82419649ac7d9195f473e4a6207a109db2a2581f5846039eb	\\x1a120a0774696d656f75741a075365636f6e64731a060a04706f6f6c1a090a046e616d6522010a1a0d0a0b64622e70617373776f7264
2	\\x8a3e82bb48aef3640a6943d31258c93f2ae6a478ca346a3b0c784bc85698cf6c	\\x1a090a0774696d656f75741a060a04706f6f6c1a0d0a0b64622e70617373776f7264
13	\\xb7255db3d4000ff1fb983451fb3265ebb89334a0c6cc1b6c4847dad5dc80d40a	\\x1a090a0774696d656f75741a060a04706f6f6c
14	\\x0367952eb093527bd2351eb6d4c70f4e87b2ebd5608728867cf3757a306c345c	\\x1a090a07636f6e74656e74
4	\\x2ae59ebb1568d682cbb305d3847bb2d8d91f879c4cb72253942f881ba75f46df	\\x1a0b0a096170692e746f6b656e1a070a057469746c65
5	\\x48e81ae52672f48b2b5b1d5458f5a3a67b944cc9356d69797c617199cde8f5fa	\\x1a070a057469746c65
7	\\x1e5439b28cb29b494f5cd0228fcd5486db65167d18c7bc7506439e9c19039732	\\x1a0f0a0d736d74702e70617373776f72641a070a057468656d65
22	\\x93916b65f3db3e9556f21e152bde25d212b004d501cdcd02e6d910030df3ac2e	\\x1a0a0a086c616e6775616765
25	\\x0367952eb093527bd2351eb6d4c70f4e87b2ebd5608728867cf3757a306c345c	\\x1a090a07636f6e74656e74
28	\\xb6b073f90d4aabbe34e766ca29bd7f0f985cdec160904c48c7abdc695b84d9a7	\\x1a080a06656e67696e65
31	\\x8c9f9e71289c9f71ae67000cbb04f42ee0729c2470a9b73e8531948dfadc6a6d	\\x1a0c0a0a7365617263682e6b65791a080a06656e67696e65
32	\\x46fdd5d686f9431ea5124e47f7ee59c0bd817f593d402cc4ab85ee21511354f7	\\x1a070a057265616479
35	\\x28c7e5e93fdfcdd9b7c648cdafb615fafe00aaf85754deb04315d0169ec81ac6	\\x1a100a0e71756575652e70617373776f72641a060a04686f73741a060a0473697a65
38	\\xbd703977bb54dc40538ce86763f584d8d051d141bd9597ced9b291fb001524ab	\\x1a060a0473697a65
44	\\x8bb86597bf3a84e703a9d888aac9c04d30e2e79be28927b3a4966d96c29e461b	\\x1a090a0766656174757265
1	\\xaec700183f17ccd582dae39c56032a7a1a385cac323c579b5133b10e615c3e0c	\\x1a120a0774696d656f75741a075365636f6e64731a060a04706f6f6c1a090a046e616d6522010a1a0d0a0b64622e70617373776f72641a090a0766656174757265
45	\\x8bb86597bf3a84e703a9d888aac9c04d30e2e79be28927b3a4966d96c29e461b	\\x1a090a0766656174757265
46	\\x0c1b573757423d6223e9080ce69e58b87c0f0fb26bf28467f810008c2d6b8aea	\\x1a090a0774696d656f7574
46	\\x576535aa5d3ce0e2416f755c4a5ea3df218dfe7542a1a4497788ec361cabd5f9	\\x1a090a0774696d656f75741a060a046e616d65
47	\\x0c1b573757423d6223e9080ce69e58b87c0f0fb26bf28467f810008c2d6b8aea	\\x1a090a0774696d656f7574
49	\\xb394f4426e63f16c482bfbbc267221698928baec9f1c728eecdab81e760e50e1	\\x1a090a0772657472696573
1	\\xcc1862f783dd3c943842ab92421f592d10eadcd9f8177107d4410d00578baf42	\\x1a120a0774696d656f75741a075365636f6e64731a060a04706f6f6c1a090a046e616d6522010a1a0d0a0b64622e70617373776f72641a090a07666561747572651a090a0772657472696573
50	\\xb394f4426e63f16c482bfbbc267221698928baec9f1c728eecdab81e760e50e1	\\x1a090a0772657472696573
51	\\xb394f4426e63f16c482bfbbc267221698928baec9f1c728eecdab81e760e50e1	\\x1a090a0772657472696573
52	\\xb394f4426e63f16c482bfbbc267221698928baec9f1c728eecdab81e760e50e1	\\x1a090a0772657472696573
54	\\x8acfa1fed2ef2a6fc42e4982cd75e97fa9de8070aa421879922bb80c0367a7f1	\\x1a060a0466726f6d
\.


--
-- Data for Name: namespace_definitions; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.namespace_definitions (id, app_id, name, name_key, is_public, description, create_time, creator) FROM stdin;
1	1	application	application	f		2026-12-30 04:04:22.149427+00	admin
2	2	application	application	f		2026-12-30 04:04:22.415028+00	admin
3	3	application	application	f		2026-12-30 04:04:22.602012+00	admin
4	4	application	application	f		2026-12-30 04:04:22.804269+00	admin
5	1	db.yaml	db.yaml	f		2026-12-30 04:04:28.223447+00	admin
7	3	plain	plain	f		2026-12-30 04:04:32.801592+00	admin
8	3	certificate.txt	certificate.txt	f		2026-12-30 04:04:33.53055+00	admin
9	3	search	search	f		2026-12-30 04:04:34.232634+00	admin
10	3	later	later	f		2026-12-30 04:04:36.141927+00	admin
11	4	queue	queue	t		2026-12-30 04:04:37.064781+00	admin
12	5	application	application	f		2026-12-30 04:05:08.412539+00	admin
\.


--
-- Data for Name: namespace_schemas; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.namespace_schemas (definition_id, schema, author, update_time) FROM stdin;
1	required: [pool]\nproperties: {pool: {type: integer, minimum: 1}}\n	admin	2026-12-30 04:04:29.274054+00
\.


--
-- Data for Name: namespaces; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.namespaces (id, cluster_id, definition_id, parent_id, current_release, current_release_uid, draft_etag, draft_trailer) FROM stdin;
6	6	2	\N	0	\N	64911e6b47e9d23d	
8	8	3	\N	0	\N	ac524793a35a9581	
9	9	3	\N	0	\N	288c771da06c4609	
10	10	4	\N	0	\N	ef56c218bdcec7d3	
11	11	4	\N	0	\N	cb66f50f7cb7843b	
12	12	4	\N	0	\N	00d65ee432635303	
36	11	11	\N	0	\N	22873210541aabf2	
37	12	11	\N	0	\N	2f87d942ba3be9f5	
53	15	12	\N	0	\N	dea88f3416bdef63	
55	17	12	\N	0	\N	7c883d79f877fd1b	
35	10	11	\N	1	204db8c0-6094-4c88-9fe5-1d82106f25f9	18b328a4ccf6827f	
3	3	1	\N	1	fad58c95-df27-49da-ae8c-580485ae964c	afe99c3a97b95041	
38	1	11	\N	1	b97d2dc1-d99c-431c-ba8c-f2a60c6e7706	4a5522b8630db394	
13	13	1	\N	1	06aa6b58-b501-40d6-a705-5137ad00f645	cc0eb834e4f9d04f	
15	2	5	\N	0	\N	9f6aebbc461ad783	
16	3	5	\N	0	\N	3130300774259855	
17	13	5	\N	0	\N	ed7b1a91a53e53ce	
54	16	12	\N	1	39ad3879-14f7-4044-bc1f-66caf3954d44	2a526254e14b8201	
14	1	5	\N	1	862c831a-0fc8-4070-ad44-71f1755f6389	dfe4bae2dfbf2d47	
44	1	1	1	1	1f7c35c4-3052-4655-9fc5-d71021667b54	31c3131c52d3095d	
4	4	2	\N	1	b80541e9-d828-4828-b74a-aba30f576a00	b0c92f767b976e23	
45	1	1	1	1	cf1e9a6d-9b6f-4570-b0a6-b5b29afc6dcc	62c491a2742b211c	
5	5	2	\N	1	740150b1-19d5-477f-94d9-746f0eb7360c	8f25a04a05a30e9a	
7	7	3	\N	1	c21978fb-c859-404f-bffb-a88072e4b37a	c852d4b7bc24b68d	
23	8	7	\N	0	\N	ed9c7fea34fa4ba8	
24	9	7	\N	0	\N	75d4b3792496f233	
26	8	8	\N	0	\N	f5574349bd3e6224	
27	9	8	\N	0	\N	69af8b72d6f241d4	
46	1	1	1	2	76b294fe-ca42-4d55-8a07-9318c50f15e9	1de00ea997e93739	
25	7	8	\N	1	96840325-fc9b-48ed-ba30-397df3c1fc33	224679fb023615b3	
29	8	9	\N	0	\N	ac47b036a985b6a4	
30	9	9	\N	0	\N	17b081e97b93e085	
28	7	9	\N	1	275454a7-3e8f-4835-821b-7d78f27e97b1	1c159ff6a76124a2	
47	1	1	1	1	3f9a3e91-118e-44f2-8e4a-aa35dc15ab6c	49e39d860f412a1e	
31	7	9	28	1	af9d155a-8413-4bf9-94e1-f7f778958d30	6b9ed762a728e9eb	
33	8	10	\N	0	\N	ac0ce00360d05e55	
34	9	10	\N	0	\N	946f5bf7fbdeaa7b	
48	1	1	1	0	\N	14b3e847669727dc	
32	7	10	\N	1	208988ca-6cb8-4b57-b007-2c536c1111c6	e85e0e935b1fc782	
22	7	7	\N	1	3f50733e-f3a8-4e98-bf18-16c7ec68682c	18960f86fd6179a1	
49	1	1	1	1	ab571e57-b125-4ea5-8a04-04e3110a7d62	34ad5d7ea4a25317	
50	1	1	1	1	5c56956a-b369-4106-bccd-434cd45db8e4	fb3b731f4649d8bd	
2	2	1	\N	3	16b0d3cd-6e86-440b-8283-59771efbffae	7741198cc67a0d57	
51	1	1	1	1	8986c65a-3cb3-4e5e-9441-d91485167cb9	97d14c300f30430a	
52	1	1	1	1	117bcf8a-3079-4786-ae81-4d2e44c06bc5	843c9c16d477a412	
1	1	1	\N	7	e8d57804-a72e-498b-a35e-2eb53852504e	08ea071f020aa901	
\.


--
-- Data for Name: pipeline_versions; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.pipeline_versions (app_id, name, name_key, version, source, description, author, etag, create_time) FROM stdin;
1	quick	quick	1	\\x080212417374616765733a205b7b747970653a206772617952656c656173652c206c6162656c733a205b6e6f626f64795d7d2c207b747970653a2070726f6d6f74657d5d0a		admin	830068ad1216cccf	2026-12-30 04:04:53.689354+00
1	careful	careful	1	\\x080212487374616765733a205b7b747970653a206772617952656c656173652c206c6162656c733a205b6e6f626f64795d7d2c207b747970653a206d616e75616c4a7564676d656e747d5d0a		admin	638f3e7fd32a996c	2026-12-30 04:04:53.957827+00
1	careful	careful	2	\\x0802128302706172616d65746572436f6e6669673a205b7b6e616d653a2062616b652c2064656661756c743a2031737d5d0a7374616765733a0a20202d207b747970653a206772617952656c656173652c206c6162656c733a205b6561726c795d7d0a20202d207b747970653a206d616e75616c4a7564676d656e742c20696e737472756374696f6e733a204c6f6f6b206174207468652064617368626f6172642c2074696d656f75743a203839647d0a20202d207b747970653a206865616c7468476174652c2062616b653a2022247b706172616d65746572732e62616b657d222c2067617465733a205b736d6f6b655d7d0a20202d207b747970653a2070726f6d6f74657d0a		admin	2958ea5b7454f39c	2026-12-30 04:04:59.636252+00
\.


--
-- Data for Name: registry_owners; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.registry_owners (environment_id, holder, address, fence, expire_time) FROM stdin;
1	d481dcc2ec7dcffe	127.0.0.1:20060	91	2026-12-30 04:05:56.609109+00
2	d481dcc2ec7dcffe	127.0.0.1:20060	91	2026-12-30 04:05:56.942377+00
\.


--
-- Data for Name: releases; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.releases (namespace_id, number, uid, kind, message, author, source, value_ids, undo_to, withdrawn_value_ids, layout_sha256, create_time, undoable, batch, change_request, id, on_behalf_of) FROM stdin;
1	1	b82f5df3-281c-4c62-84bf-61e150c7314d	publish	First release	admin		{1,2,3}	0	{}	\\xc8fa63f1cb8547648cd89ab705104dc4f62ce8f518c4299d1525f13fb71d8cf6	2026-12-30 04:04:24.171469+00	t			4294967296	
1	2	2eacbf1d-8d4f-4122-a1c1-4adbba13d3f1	publish	Set timeout	admin		{4,2,3}	1	{}	\\xc8fa63f1cb8547648cd89ab705104dc4f62ce8f518c4299d1525f13fb71d8cf6	2026-12-30 04:04:24.715874+00	t			4294967297	
1	3	bdb79593-4292-49fe-ac89-450a72529b2b	rollback		admin	apps/shop/envs/dev/clusters/default/namespaces/application/releases/1	{1,2,3}	0	{4}	\\xc8fa63f1cb8547648cd89ab705104dc4f62ce8f518c4299d1525f13fb71d8cf6	2026-12-30 04:04:25.006674+00	f			4294967298	
3	1	fad58c95-df27-49da-ae8c-580485ae964c	publish	Set timeout	admin		{5,6}	0	{}	\\xb7255db3d4000ff1fb983451fb3265ebb89334a0c6cc1b6c4847dad5dc80d40a	2026-12-30 04:04:25.48876+00	t			4294967299	
2	1	6b2611dc-72f4-4dc3-b7c6-2d6320aeb6f8	publish	Set timeout	admin		{7,8}	0	{}	\\xb7255db3d4000ff1fb983451fb3265ebb89334a0c6cc1b6c4847dad5dc80d40a	2026-12-30 04:04:25.871655+00	t			4294967300	
1	4	76b2e8d3-cbfa-4bf0-9ed3-6670725c80d8	publish		admin		{1,2,3,10}	3	{}	\\xe26a61ecc4423dc82419649ac7d9195f473e4a6207a109db2a2581f5846039eb	2026-12-30 04:04:26.401489+00	t			4294967301	
2	2	ce5baaff-1e77-412e-b64c-70d547245a8e	publish		admin		{7,8,12}	1	{}	\\x8a3e82bb48aef3640a6943d31258c93f2ae6a478ca346a3b0c784bc85698cf6c	2026-12-30 04:04:26.935755+00	t			4294967302	
13	1	06aa6b58-b501-40d6-a705-5137ad00f645	publish	Set timeout	admin		{13,14}	0	{}	\\xb7255db3d4000ff1fb983451fb3265ebb89334a0c6cc1b6c4847dad5dc80d40a	2026-12-30 04:04:27.759255+00	t			4294967303	
1	5	36928e01-69c0-446c-b7ed-ff8974b9cbf8	publish	Two together	admin		{1,16,3,10}	4	{}	\\xe26a61ecc4423dc82419649ac7d9195f473e4a6207a109db2a2581f5846039eb	2026-12-30 04:04:28.961728+00	t	983b0681666498f8		4294967304	
14	1	862c831a-0fc8-4070-ad44-71f1755f6389	publish	Two together	admin		{15}	0	{}	\\x0367952eb093527bd2351eb6d4c70f4e87b2ebd5608728867cf3757a306c345c	2026-12-30 04:04:28.961728+00	t	983b0681666498f8		4294967305	
4	1	b80541e9-d828-4828-b74a-aba30f576a00	publish	Set title	admin		{19,20}	0	{}	\\x2ae59ebb1568d682cbb305d3847bb2d8d91f879c4cb72253942f881ba75f46df	2026-12-30 04:04:31.202812+00	t			4294967307	
5	1	740150b1-19d5-477f-94d9-746f0eb7360c	publish	Set title	admin		{21}	0	{}	\\x48e81ae52672f48b2b5b1d5458f5a3a67b944cc9356d69797c617199cde8f5fa	2026-12-30 04:04:31.670873+00	t			4294967308	
7	1	c21978fb-c859-404f-bffb-a88072e4b37a	publish	Set theme	admin		{23,24}	0	{}	\\x1e5439b28cb29b494f5cd0228fcd5486db65167d18c7bc7506439e9c19039732	2026-12-30 04:04:32.545607+00	t			4294967309	
22	1	3f50733e-f3a8-4e98-bf18-16c7ec68682c	publish	Set language	admin		{25}	0	{}	\\x93916b65f3db3e9556f21e152bde25d212b004d501cdcd02e6d910030df3ac2e	2026-12-30 04:04:33.209066+00	t			4294967310	
25	1	96840325-fc9b-48ed-ba30-397df3c1fc33	publish		admin		{26}	0	{}	\\x0367952eb093527bd2351eb6d4c70f4e87b2ebd5608728867cf3757a306c345c	2026-12-30 04:04:34.057018+00	t			4294967311	
28	1	275454a7-3e8f-4835-821b-7d78f27e97b1	publish	Set engine	admin		{27}	0	{}	\\xb6b073f90d4aabbe34e766ca29bd7f0f985cdec160904c48c7abdc695b84d9a7	2026-12-30 04:04:34.731427+00	t			4294967312	
31	1	af9d155a-8413-4bf9-94e1-f7f778958d30	publish	Set engine	admin		{29,30}	0	{}	\\x8c9f9e71289c9f71ae67000cbb04f42ee0729c2470a9b73e8531948dfadc6a6d	2026-12-30 04:04:35.590875+00	f			4294967313	
32	1	208988ca-6cb8-4b57-b007-2c536c1111c6	publish	Set ready	admin		{31}	0	{}	\\x46fdd5d686f9431ea5124e47f7ee59c0bd817f593d402cc4ab85ee21511354f7	2026-12-30 04:04:36.61961+00	t			4294967314	
35	1	204db8c0-6094-4c88-9fe5-1d82106f25f9	publish	Set host	admin		{35,36,37}	0	{}	\\x28c7e5e93fdfcdd9b7c648cdafb615fafe00aaf85754deb04315d0169ec81ac6	2026-12-30 04:04:37.926736+00	t			4294967315	
38	1	b97d2dc1-d99c-431c-ba8c-f2a60c6e7706	publish	Set size	admin		{38}	0	{}	\\xbd703977bb54dc40538ce86763f584d8d051d141bd9597ced9b291fb001524ab	2026-12-30 04:04:39.001375+00	t			4294967316	
44	1	1f7c35c4-3052-4655-9fc5-d71021667b54	publish	Set feature	admin		{39}	0	{}	\\x8bb86597bf3a84e703a9d888aac9c04d30e2e79be28927b3a4966d96c29e461b	2026-12-30 04:04:48.195242+00	f			4294967317	
1	6	11679b6e-ee43-4dd3-98f8-ab42beb96b4e	promote		admin	apps/shop/envs/dev/clusters/default/namespaces/application/branches/promoted/releases/1	{1,16,3,10,39}	5	{}	\\xaec700183f17ccd582dae39c56032a7a1a385cac323c579b5133b10e615c3e0c	2026-12-30 04:04:48.529866+00	t			4294967318	
45	1	cf1e9a6d-9b6f-4570-b0a6-b5b29afc6dcc	publish	Set feature	admin		{40}	0	{}	\\x8bb86597bf3a84e703a9d888aac9c04d30e2e79be28927b3a4966d96c29e461b	2026-12-30 04:04:49.530552+00	f			4294967319	
46	1	94404913-0aec-4668-bc9e-8c7838d9b2d2	publish	Set timeout	admin		{41}	0	{}	\\x0c1b573757423d6223e9080ce69e58b87c0f0fb26bf28467f810008c2d6b8aea	2026-12-30 04:04:50.562089+00	f			4294967320	
46	2	76b294fe-ca42-4d55-8a07-9318c50f15e9	publish		admin		{41,42}	1	{}	\\x576535aa5d3ce0e2416f755c4a5ea3df218dfe7542a1a4497788ec361cabd5f9	2026-12-30 04:04:51.087102+00	f			4294967321	
47	1	3f9a3e91-118e-44f2-8e4a-aa35dc15ab6c	publish	Set timeout	admin		{43}	0	{}	\\x0c1b573757423d6223e9080ce69e58b87c0f0fb26bf28467f810008c2d6b8aea	2026-12-30 04:04:51.963405+00	f			4294967322	
49	1	ab571e57-b125-4ea5-8a04-04e3110a7d62	publish	Set retries	admin		{45}	0	{}	\\xb394f4426e63f16c482bfbbc267221698928baec9f1c728eecdab81e760e50e1	2026-12-30 04:04:54.756109+00	f			4294967323	
1	7	e8d57804-a72e-498b-a35e-2eb53852504e	promote	rollout 1 of shop/dev	admin	apps/shop/envs/dev/clusters/default/namespaces/application/branches/succeeded/releases/1	{1,16,3,10,39,45}	6	{}	\\xcc1862f783dd3c943842ab92421f592d10eadcd9f8177107d4410d00578baf42	2026-12-30 04:04:55.33153+00	t			4294967324	
50	1	5c56956a-b369-4106-bccd-434cd45db8e4	publish	Set retries	admin		{46}	0	{}	\\xb394f4426e63f16c482bfbbc267221698928baec9f1c728eecdab81e760e50e1	2026-12-30 04:04:56.082407+00	f			4294967325	
51	1	8986c65a-3cb3-4e5e-9441-d91485167cb9	publish	Set retries	admin		{47}	0	{}	\\xb394f4426e63f16c482bfbbc267221698928baec9f1c728eecdab81e760e50e1	2026-12-30 04:04:57.944656+00	f			4294967326	
52	1	117bcf8a-3079-4786-ae81-4d2e44c06bc5	publish	Set retries	admin		{48}	0	{}	\\xb394f4426e63f16c482bfbbc267221698928baec9f1c728eecdab81e760e50e1	2026-12-30 04:05:00.291517+00	f			4294967327	
54	1	39ad3879-14f7-4044-bc1f-66caf3954d44	publish		admin		{50}	0	{}	\\x8acfa1fed2ef2a6fc42e4982cd75e97fa9de8070aa421879922bb80c0367a7f1	2024-03-01 04:00:00+00	t			7	ada
2	3	16b0d3cd-6e86-440b-8283-59771efbffae	publish	Applied	admin		{51,8,12}	2	{}	\\x8a3e82bb48aef3640a6943d31258c93f2ae6a478ca346a3b0c784bc85698cf6c	2026-12-30 04:05:09.296513+00	t		apps/shop/requests/1	4294967332	
\.


--
-- Data for Name: request_log; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.request_log (user_id, method, request_id, request_sha256, reply, create_time) FROM stdin;
1	serin.v1.EnvironmentService.CreateEnvironment	89d49cae7e519de4bbb2b8cbf695b752	\\x096b1d487544dcc4a45a6463f1a490ed2a2173a8ecd4c22535ce24e7f06c6cf8	\\x0a0a656e76732f737461676512114265666f72652070726f64756374696f6e220c08c585d2d90610a8e4c2b1032a1035356136356333333838306562353934	2026-12-30 04:04:21.909161+00
1	serin.v1.AppService.CreateApp	948da35d8806a0cc951293bf2e356e6a	\\xb586dbb31041d9282b1bdad5ea3caf25d1c6e80a6b6f608708aa97035466f2c4	\\x0a09617070732f73686f70220b08c685d2d90610b8a6a0472a1061323031303138363634313634646633520b75736572732f61646d696e5a0b75736572732f61646d696e620b08c685d2d90610b8a6a047	2026-12-30 04:04:22.149427+00
1	serin.v1.AppService.CreateApp	d1982cfa1d0aa37ba34d8935e4a38e84	\\xb9ef283a1dbaee91bc76a6db0679a49668eaad2ef6cb4e79fcfe0b381a7d2545	\\x0a09617070732f626c6f67220c08c685d2d90610a0a6f3c5012a1064333235313636366536653165396463520b75736572732f61646d696e5a0b75736572732f61646d696e620c08c685d2d90610a0a6f3c501	2026-12-30 04:04:22.415028+00
1	serin.v1.AppService.CreateApp	e8b4d0475a8c959266934617d7abc006	\\x0e7ef832131de6d63cfa7e8a1fa5b497e41599ca160bac901ea6c236cbef67c7	\\x0a09617070732f77696b69220c08c685d2d90610e0f2879f022a1065653163663437383132666262306332520b75736572732f61646d696e5a0b75736572732f61646d696e620c08c685d2d90610e0f2879f02	2026-12-30 04:04:22.602012+00
1	serin.v1.AppService.CreateApp	660e3cac25d55446b3404c902f531ff1	\\xe011245c4a5b889dc645d32d7d5bcc0296b0d8a3a05a01465ee3853525b69d15	\\x0a09617070732f62617365220c08c685d2d90610c8d7c0ff022a1034656663613362323466373564666564520b75736572732f61646d696e5a0b75736572732f61646d696e620c08c685d2d90610c8d7c0ff02	2026-12-30 04:04:22.804269+00
1	serin.v1.AccessKeyService.CreateAccessKey	cbbdd87a2fd8124348aec24023021d10	\\x88600dee67b2cc00cfaf1fb0a659f5f1a2e21ec6d5c05f05da56027d05dff803	\\x0a480a24617070732f73686f702f656e76732f6465762f6b6579732f3930313437363430633365381001220c08c685d2d90610f8b99fd1032a1037333335313062373163343862613638	2026-12-30 04:04:22.975691+00
1	serin.v1.AccessKeyService.CreateAccessKey	103fc760227f2b4ee4ebeda2a09b6738	\\x4eb265dfe70ad67af259919ba6cf5b7b2f3afdb28f68886d67a0a17b8a9d5e36	\\x0a480a25617070732f73686f702f656e76732f70726f642f6b6579732f3034363837306237366230621001220b08c785d2d90610c0ff9e502a1065656430356665626165343532636361	2026-12-30 04:04:23.16828+00
1	serin.v1.AccessKeyService.CreateAccessKey	cc980ce76ddac3b7d5cdd9f8d051b676	\\xbf8a5f6ed48b40e8ed130a90fcd903ccfadbfb9548cd0706895c2e6f994d428f	\\x0a490a25617070732f73686f702f656e76732f70726f642f6b6579732f3366336537383963343863321003220c08c785d2d9061090f8d0b1012a1039626364663031333134313335313735	2026-12-30 04:04:23.372522+00
1	serin.v1.AccessKeyService.CreateAccessKey	46b338cae218f9a58f1c4f1476bf1705	\\xe1ff2f42d2c87b0aea13ef3bcf56fe72c1d4c354acae0c2b78b456592ac052aa	\\x0a480a24617070732f626c6f672f656e76732f6465762f6b6579732f3434373538636233393639621002220c08c785d2d9061090c280a5022a1062366238336538643639303136313530	2026-12-30 04:04:23.614474+00
1	serin.v1.DraftService.ImportDraft	4e1203943f79104da2ead3b91a16473f	\\x217412eefd1cfbe6bb195516355a168e32d216f3c495850d3d2a427e45dbbbb9	\\x0a3a617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e1210383933326133643030323661343666371a150a0774696d656f75740a04706f6f6c0a046e616d652001	2026-12-30 04:04:23.898044+00
1	serin.v1.ReleaseService.Publish	3f2bc558dd0cb6d4bf6ee24e47ec8b62	\\x58897505631ee6b645435ec321b8758cf52065fc97fa201a2f2df0afd6f2f845	\\x0a7a0a45617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f3110011801220d46697273742072656c656173652a0b75736572732f61646d696e320b08c885d2d90610c8d1e1515880808080101a150a0774696d656f75740a04706f6f6c0a046e616d653003	2026-12-30 04:04:24.171469+00
1	serin.v1.DraftService.EditDraft	ecedcf57df4a436ba0e848f2f9d08b3d	\\x2a06a071ec715be7e762900832fa3b164cbfe67468d0e965892ead556126b80d	\\x0a3a617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e1210383161653364336565393762343365361a09120774696d656f75742001	2026-12-30 04:04:24.41569+00
1	serin.v1.ReleaseService.Publish	88a515fa67c3c2fc1bca928bbed7f391	\\x71d8ebe5260b28dbe05ae4b2e437fa386dc71cbd8b9d137a8f08b81632e345d1	\\x0a790a45617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f3210021801220b5365742074696d656f75742a0b75736572732f61646d696e320c08c885d2d90610d0bdadd5025881808080101a09120774696d656f75743004	2026-12-30 04:04:24.715874+00
1	serin.v1.ReleaseService.Rollback	ffe2f1c3280783fd86f2b2d09b59f5fb	\\x0a05963a7bb9944087bd90103a3eb727a227ac46d18e3947ed6ba63b41bb574f	\\x0ab2010a45617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f33100318022a0b75736572732f61646d696e320b08c985d2d90610d0ac97033a45617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f315882808080101a09120774696d656f75743005	2026-12-30 04:04:25.006674+00
1	serin.v1.DraftService.EditDraft	60aa6c2b35a5b651762197f182cc57fd	\\x8fad265e14d5de1c73d629cf81a28e3ce7327fc56dddbd183f200ecd07d13964	\\x0a3c617070732f73686f702f656e76732f73746167652f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e1210616665393963336139376239353034311a0f0a0774696d656f75740a04706f6f6c2001	2026-12-30 04:04:25.217064+00
1	serin.v1.ReleaseService.Publish	19d4c7828cbd54921a29850b47e31649	\\x0a7ec6c949b9cd19f77739e5b6ad08f8e59a504b059cc3b9c1b6336bf6ca0b08	\\x0a7b0a47617070732f73686f702f656e76732f73746167652f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f3110011801220b5365742074696d656f75742a0b75736572732f61646d696e320c08c985d2d90610c0c587e9015883808080101a0f0a0774696d656f75740a04706f6f6c3001	2026-12-30 04:04:25.48876+00
1	serin.v1.DraftService.EditDraft	bdf6facc7bf0047d19e80f382cb45dce	\\x3b329100f44772c753c953af3e8353a863a89ff66d7e11d208069af9a4fe50f0	\\x0a3b617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e1210616232306266346636613964346331651a0f0a0774696d656f75740a04706f6f6c2001	2026-12-30 04:04:25.643451+00
1	serin.v1.ReleaseService.Publish	279fab02229882b856666d5b578481f9	\\x8e8827316677f17d7e2703d5de622154b7458c7577ecb678da3f880496b2d57d	\\x0a7a0a46617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f3110011801220b5365742074696d656f75742a0b75736572732f61646d696e320c08c985d2d90610d8ccd19f035884808080101a0f0a0774696d656f75740a04706f6f6c3003	2026-12-30 04:04:25.871655+00
1	serin.v1.SecretService.MarkSecrets	7570df28b0142e245d7dde323587b3b2	\\xb2c874065e178793184c7612affaf4cd091eca8b774a4539ca836231385dc3d6	\\x0a3a617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e120b64622e70617373776f72642a0b64622e70617373776f7264	2026-12-30 04:04:26.148685+00
1	serin.v1.DraftService.EditDraft	ee4d57be4cbe6e779271647b81408af4	\\x9b1f9e7c350584069bbb4b67878373cd2bff080ba7568f23f0a1a3d30224ae99	\\x0a3a617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e1210353432333536373264626232313361651a0d0a0b64622e70617373776f72642001	2026-12-30 04:04:26.217659+00
1	serin.v1.ReleaseService.Publish	bbf90fc679d769eb9b27ce5aceac213c	\\x9949a18bcfa2b0260ef9936c211d5756f52d028879f13e54bc4584496050e7e4	\\x0a6c0a45617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f34100418012a0b75736572732f61646d696e320c08ca85d2d90610e8f8b8bf015885808080101a0d0a0b64622e70617373776f72643007	2026-12-30 04:04:26.401489+00
1	serin.v1.SecretService.MarkSecrets	4846518f3454a41ed0441e0ae3bd7014	\\x95b2a962e32e98f2725e67ff0447fac2eb57af72490f90ad551566f03dc07bc1	\\x0a3b617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e120b64622e70617373776f72642a0b64622e70617373776f7264	2026-12-30 04:04:26.676851+00
1	serin.v1.DraftService.EditDraft	72f2547e94ad172658f4535653544d28	\\x08994d8665ad2cb672161f19d0a132ebf946310186a56ed20a3098c044bbb762	\\x0a3b617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e1210343962343633616333613232373639351a0d0a0b64622e70617373776f72642001	2026-12-30 04:04:26.711052+00
1	serin.v1.ReleaseService.Publish	c780b3dadd6860773b3f7d03aab60af6	\\x05a0de279eaf73c5359fbc477479fd546180c2138df0cb2c793af07d8185c4d7	\\x0a6d0a46617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f32100218012a0b75736572732f61646d696e320c08ca85d2d90610f8f999be035886808080101a0d0a0b64622e70617373776f72643005	2026-12-30 04:04:26.935755+00
1	serin.v1.ClusterService.CreateCluster	ace77c55f732ffaf168fc3064355d21e	\\xb35850f5c8226d6857fecd3e6f1bff9e59cd97a6d26ea49906ed05ec26f1e49e	\\x0a1e617070732f73686f702f656e76732f6465762f636c7573746572732f65751a0b08cb85d2d90610909c9d6b220b75736572732f61646d696e	2026-12-30 04:04:27.224874+00
1	serin.v1.DraftService.EditDraft	6cb28f19e2fd263642622b7115b97954	\\xbfaebaf045d977e076201ae9e7c85d621492155ef63427b4466a0e200f7ec78d	\\x0a35617070732f73686f702f656e76732f6465762f636c7573746572732f65752f6e616d657370616365732f6170706c69636174696f6e1210636330656238333465346639643034661a0f0a0774696d656f75740a04706f6f6c2001	2026-12-30 04:04:27.506898+00
1	serin.v1.ReleaseService.Publish	20b2c957040d2db9a6636f932714e968	\\x3861c797964780fe07287749016749b647b2cf6febbf471990ecfad21d20247e	\\x0a740a40617070732f73686f702f656e76732f6465762f636c7573746572732f65752f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f3110011801220b5365742074696d656f75742a0b75736572732f61646d696e320c08cb85d2d90610d89f85ea025887808080101a0f0a0774696d656f75740a04706f6f6c2a9002636c757374657220657520686173206265656e20736572766564207468652064656661756c7420636c757374657227732072656c656173653b20636c69656e74732074686174206765742074686973206f6e652073746f7020666f6c6c6f77696e672069742c20616e64206c6f736520226e616d65222c202264622e70617373776f7264222e204e6f20726f6c6c6261636b206d616b6573207468656d20666f6c6c6f7720697420616761696e3b2060736572696e20636c75737465722064656c6574652073686f702f6465762f6575602072657475726e732069747320636c69656e747320746f207468652064656661756c7420636c75737465722c20696e206576657279206e616d6573706163653008	2026-12-30 04:04:27.759255+00
1	serin.v1.NamespaceService.CreateNamespaceDefinition	f0fbd484445c946b2f33cb0cdb6547e6	\\x2f8e917c6a5e8a69e382a0bd9e4485fca194d0e01b75c6ec0b86b2258dfdf7f7	\\x0a1c617070732f73686f702f6e616d657370616365732f64622e79616d6c20022a0b08cc85d2d90610d88fc66a320b75736572732f61646d696e	2026-12-30 04:04:28.223447+00
1	serin.v1.DraftService.ImportDraft	197b1eac8fd1a1f7c08f4bf17445c364	\\xa56f8df9cb623d8add0a75690c443cab0011548f945b74c8de74e19ef473a547	\\x0a36617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f64622e79616d6c1210646665346261653264666266326434371a090a07636f6e74656e742001	2026-12-30 04:04:28.523225+00
1	serin.v1.DraftService.EditDraft	315961f517c6ee40f7478545378b31b4	\\x163ae6202cec6521f1be05d19ec8d1340ebd7ea3cb6c1d2ecca6719eb214bb62	\\x0a3a617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e1210313363363565383138316133653461621a061204706f6f6c2001	2026-12-30 04:04:28.76406+00
1	serin.v1.ReleaseService.Publish	899244c6a7f56e03eaf192d495da9024	\\xd8df094808a082ca51cc00c033f58a10196cb5689ed52ba93f8e9a6343117c0a	\\x0a8c010a45617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f3510051801220c54776f20746f6765746865722a0b75736572732f61646d696e320c08cc85d2d90610809ccbca035210393833623036383136363634393866385888808080101a061204706f6f6c30093a96010a88010a41617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f64622e79616d6c2f72656c65617365732f3110011801220c54776f20746f6765746865722a0b75736572732f61646d696e320c08cc85d2d90610809ccbca035210393833623036383136363634393866385889808080101a090a07636f6e74656e74	2026-12-30 04:04:28.961728+00
1	serin.v1.SchemaService.SetSchema	f191a29f4c80ec0120b72c1637036da3	\\xa2f43ca3c21ef5cb0b856cc633422aac70a74f960ff846aabe160d9fea6df266	\\x0a20617070732f73686f702f6e616d657370616365732f6170706c69636174696f6e124172657175697265643a205b706f6f6c5d0a70726f706572746965733a207b706f6f6c3a207b747970653a20696e74656765722c206d696e696d756d3a20317d7d0a1a0b75736572732f61646d696e220c08cd85d2d90610f0f6d68201	2026-12-30 04:04:29.274054+00
1	serin.v1.NamespaceService.CreateNamespaceDefinition	b205284c8a7a644d4f50d68a1678af4c	\\x5d91b2484a09600a22c9fc94fe382f0f136a00b333eeb189ee8edb7676341aa6	\\x0a19617070732f73686f702f6e616d657370616365732f676f6e6520012a0c08cd85d2d90610f0d1a9a002320b75736572732f61646d696e	2026-12-30 04:04:29.604662+00
1	serin.v1.DraftService.EditDraft	07b46d620a7703716ec56e33b19a0c90	\\x88ef658697f164ef1f540e83b6b6b3e53086eba52f2c268b6086f558815092b1	\\x0a33617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f676f6e651210653036393336336363633739336665361a070a05746f6b656e2001	2026-12-30 04:04:29.939591+00
1	serin.v1.ReleaseService.Publish	5dbd876364de2fe52106e137dc3b9442	\\x466fef6e47341a31d80754204ed5ae5f14aae746d8ec1ec90d9250cce2a3a518	\\x0a6f0a3e617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f676f6e652f72656c65617365732f3110011801220953657420746f6b656e2a0b75736572732f61646d696e320b08ce85d2d9061098aae23b588a808080101a070a05746f6b656e300a	2026-12-30 04:04:30.125343+00
1	serin.v1.NamespaceService.DeleteNamespaceDefinition	d6f9e6ca3bf5b37ff22d4cfa1216e158	\\xeaf1a136fe0a9100cdb4ac71d6115ebde7af67146c2d6ead4d1c3db2c9262639	\\x	2026-12-30 04:04:30.38346+00
1	serin.v1.SecretService.MarkSecrets	2bf13aa62917b5223187833dc95b0864	\\x9c1d215ef8133f75756a9021e8c335dc80d7a930a2139717612ae141f94598fd	\\x0a3a617070732f626c6f672f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e12096170692e746f6b656e2a096170692e746f6b656e	2026-12-30 04:04:30.703297+00
1	serin.v1.DraftService.EditDraft	1f6a5757f3cab1aeb06ad97775ce6d5f	\\x75f213874a8a9ac2b932088f261138005cfa3e34e0ead3b1545f92d8190a7c47	\\x0a3a617070732f626c6f672f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e1210306565623133646332633539643731631a0b0a096170692e746f6b656e2001	2026-12-30 04:04:30.730219+00
1	serin.v1.DraftService.EditDraft	e772f3ec89b9429415b8d2c774737afd	\\x76be8c3c23526793604e43ead5dfe3818ec944ffdc8b7c2d018067597074fb13	\\x0a3a617070732f626c6f672f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e1210623063393266373637623937366532331a070a057469746c652001	2026-12-30 04:04:30.992048+00
1	serin.v1.ReleaseService.Publish	66b0f23fd28e1163d2732748980c082c	\\x40e8b318a0b8eafdb6c8bb787fd0e9868aa05ee9443760b5eff9591adfd079a7	\\x0a760a45617070732f626c6f672f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f31100118012209536574207469746c652a0b75736572732f61646d696e320b08cf85d2d90610e0d4da60588b808080101a120a096170692e746f6b656e0a057469746c65300d	2026-12-30 04:04:31.202812+00
1	serin.v1.DraftService.EditDraft	8d4d62a19c0ee07032cee67ccb745ff1	\\x118c80cbcf5285f710b5c47fabbc434c6246216dbbfb602637da338143d39196	\\x0a3b617070732f626c6f672f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e1210386632356130346130356133306539611a070a057469746c652001	2026-12-30 04:04:31.452371+00
1	serin.v1.ReleaseService.Publish	356df4fa3d254df951f45be8f597895d	\\x8473a75b7b04dc06ed484678b3febfe7d5d3a3681f7158a5ad6133c800237e90	\\x0a780a46617070732f626c6f672f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f31100118012209536574207469746c652a0b75736572732f61646d696e320c08cf85d2d90610a8ebf2bf02588c808080101a070a057469746c653007	2026-12-30 04:04:31.670873+00
1	serin.v1.DraftService.EditDraft	dd6319fb6b23a2df7431f3e919a96c54	\\x8626a24333359790cff7defe2c56aa478cf5db5691351a5cbdd6b45a1a8db1a9	\\x0a35617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f7365617263681210316331353966663661373631323461321a080a06656e67696e652001	2026-12-30 04:04:34.537968+00
1	serin.v1.ReleaseService.Publish	1e4197b7eb29d5c5cce4b9c8dd8a7d4a	\\x119ddefc92722a2a67e6f639a3d20dd138af85d25333e93962b96d4da7c5e7bd	\\x0a730a40617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f7365617263682f72656c65617365732f3110011801220a53657420656e67696e652a0b75736572732f61646d696e320c08d285d2d90610b8e1e2dc025890808080101a080a06656e67696e653013	2026-12-30 04:04:34.731427+00
1	serin.v1.BranchService.CreateBranch	c95ee49ceb9decd5b75704f002cacfe2	\\xd362a8c6f7a7e48d31653b8367c01112c564437d39481d7e8a12f1fbaa5870eb	\\x0a5e617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f7365617263682f6272616e636865732f32303236313233303034303433342d6638616237646162303266383062333510011801320b75736572732f61646d696e3a0c08d285d2d90610d8d1eda303421038306336326337366534636536633935	2026-12-30 04:04:34.880503+00
1	serin.v1.SecretService.MarkSecrets	432799c0573b9cd542ee683f8dd25fdd	\\xbfb94cd5a01061da421bcd7bb64f55d513e3ca12ddb5a7d4826611afbb54d2eb	\\x0a35617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f736561726368120a7365617263682e6b6579224777696b692f64657620686173206e6f20616363657373206b6579207965742c20616e64206e6f20636c69656e74206765747320612073656372657420776974686f7574206f6e652a0a7365617263682e6b6579	2026-12-30 04:04:35.129411+00
1	serin.v1.DraftService.EditDraft	061166c6f8367d75a3a3945f2b86b7b9	\\xc3dbd2170a5513fbc6596391c79efaa29e8b1457678397d7f988944bf42010ae	\\x0a5e617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f7365617263682f6272616e636865732f32303236313233303034303433342d663861623764616230326638306233351210663437316633613736666538373061661a0c0a0a7365617263682e6b65792001	2026-12-30 04:04:35.193528+00
1	serin.v1.DraftService.EditDraft	58f4d1912aa5f88affcf167eddfd6f38	\\x2bd02310fb5ffaa04026f771dff5e0fcb7a2ff478eb21a7b7ee7a4ca76db8f80	\\x0a5e617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f7365617263682f6272616e636865732f32303236313233303034303433342d663861623764616230326638306233351210366239656437363261373238653965621a081206656e67696e652001	2026-12-30 04:04:35.410224+00
1	serin.v1.ReleaseService.Publish	8ba55b96317ddc3654d2287febf15d73	\\xf37f711984c0109be0dc8b4d07152e0c4f4dcbeb19fb57a23ac9c8d7c90c17c5	\\x0a9c010a69617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f7365617263682f6272616e636865732f32303236313233303034303433342d663861623764616230326638306233352f72656c65617365732f3110011801220a53657420656e67696e652a0b75736572732f61646d696e320c08d385d2d90610f892e099025891808080101a140a0a7365617263682e6b65791206656e67696e653015	2026-12-30 04:04:35.590875+00
1	serin.v1.BranchService.SetBranchRules	cfc184c025d7b8d724ae00a989cb455b	\\x6315823277854d254e8c62c6ac8d483731d50ef20e85783aa7b39cd373827c7c	\\x0a5e617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f7365617263682f6272616e636865732f32303236313233303034303433342d663861623764616230326638306233351001180122081a0663616e6172792801320b75736572732f61646d696e3a0c08d285d2d90610d8d1eda303421066613138346336616634346363333239	2026-12-30 04:04:35.798546+00
1	serin.v1.NamespaceService.CreateNamespaceDefinition	c5ff45be5dd62dd18485dead295bd7a2	\\xcd94c7a172d5d07c68ac5e40346376fd67c78d490fc66d4238da9e975041b2df	\\x0a1a617070732f77696b692f6e616d657370616365732f6c6174657220012a0b08d485d2d90610d8c4d643320b75736572732f61646d696e	2026-12-30 04:04:36.141927+00
1	serin.v1.DraftService.EditDraft	4370ad4a85297b562a4712a38260b668	\\xb139c381851a50c4af5e65597d330d2fa2b021c8b9f1e7b2073bdfb8bf0ae71c	\\x0a34617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6c617465721210343637386133663363373565306237641a070a0572656164792001	2026-12-30 04:04:36.388841+00
1	serin.v1.ReleaseService.Publish	87fb2ca6dfd87ef1e141583e5bc47840	\\x86cd8e3acf416c76600083349ab488b5e1ad9d2f5a15e91aff82b6cb77ff6033	\\x0a710a3f617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6c617465722f72656c65617365732f311001180122095365742072656164792a0b75736572732f61646d696e320c08d485d2d9061090ffb9a7025892808080101a070a0572656164793017	2026-12-30 04:04:36.61961+00
1	serin.v1.SecretService.MarkSecrets	b236cc5464190cbb0b8acfe300d278a6	\\xc263be1d960b88ebe5bd72e16afab06627a022b3977d12f4937c89d398e8c3d3	\\x0a34617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6c6174657212096c617465722e6b6579224777696b692f64657620686173206e6f20616363657373206b6579207965742c20616e64206e6f20636c69656e74206765747320612073656372657420776974686f7574206f6e652a096c617465722e6b6579	2026-12-30 04:04:36.863904+00
1	serin.v1.DraftService.EditDraft	d9e906b86cfec25c3a047e787407f202	\\xcda8f623a8e61c9a0921f7ab4ccdd24182582e2939d323d1133620825ddc2149	\\x0a34617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6c617465721210653835653065393335623166633738321a0b0a096c617465722e6b65792001	2026-12-30 04:04:36.906802+00
1	serin.v1.NamespaceService.CreateNamespaceDefinition	a2fcade8d8d90819acb6c185b16e549e	\\x7bd784590a145f51484389c911c8176a45d479ff8f1ab6d16e7c7f1c5df9cd56	\\x0a1a617070732f626173652f6e616d657370616365732f7175657565180120012a0b08d585d2d90610c8f5f11e320b75736572732f61646d696e	2026-12-30 04:04:37.064781+00
1	serin.v1.SecretService.MarkSecrets	0a099da4c15936180e3566e814713cc5	\\xd44f032e9fa377e47b3013afe7fe5e077e046f0483fd94d13ac474d0d7f99ab8	\\x0a34617070732f626173652f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f7175657565120e71756575652e70617373776f72642247626173652f64657620686173206e6f20616363657373206b6579207965742c20616e64206e6f20636c69656e74206765747320612073656372657420776974686f7574206f6e652a0e71756575652e70617373776f7264	2026-12-30 04:04:37.311043+00
1	serin.v1.DraftService.EditDraft	df12722b738b2d718127041ff4bcdd03	\\xdcca83f3c765369d291bf1fbfb978e40eccd4c08c0106b032283b26c2a8ab14d	\\x0a34617070732f626173652f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f71756575651210663538306537656134666234326636631a100a0e71756575652e70617373776f72642001	2026-12-30 04:04:37.366292+00
1	serin.v1.ClusterService.DeleteCluster	62f995d450df33714cab7b47c063fd6f	\\xc4e2b7110ef7750aab602556ecb65a666741112c6ceb3731af072dd0dd650e3c	\\x	2026-12-30 04:04:42.055327+00
1	serin.v1.AccessService.SetPassword	c69cf475d7c57af89aebfa9738b1c1c2	\\x0efa52b77c743aa7d022bbdfffb2a93e4def107337187869f90eb41b41c7d32b	\\x	2026-12-30 04:04:42.347581+00
1	serin.v1.SecretService.MarkSecrets	06c2ebd3e5f31e194dad0ffaa1ca3525	\\x22ac3582e642abdc0002750115dbd8e7e21a6154f7d36ef407c77195172071e0	\\x0a3a617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e120d736d74702e70617373776f7264224777696b692f64657620686173206e6f20616363657373206b6579207965742c20616e64206e6f20636c69656e74206765747320612073656372657420776974686f7574206f6e652a0d736d74702e70617373776f7264	2026-12-30 04:04:31.862282+00
1	serin.v1.DraftService.EditDraft	2945fbb060faf0d63540be56dc23ac08	\\x303459a943f2c52dfbcc94ae43ad58b21782f2f1db2eff9afc72750792b24305	\\x0a3a617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e1210386338653832663430376364636336311a0f0a0d736d74702e70617373776f72642001	2026-12-30 04:04:31.901251+00
1	serin.v1.DraftService.EditDraft	98ffe1881034ce81e6ae684927683800	\\xb19ceab45c1664d78c654120f6fef0d1a2d25b0c842af12c447e2ac9ce6caf28	\\x0a3a617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e1210633835326434623762633234623638641a070a057468656d652001	2026-12-30 04:04:32.216104+00
1	serin.v1.ReleaseService.Publish	6be062a3911b24bf8007c4926a180119	\\x59c8f703c789214233b05b9e759031bec0c4ebe97a48a01d6aa76168e545a084	\\x0a770a45617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f31100118012209536574207468656d652a0b75736572732f61646d696e320c08d085d2d90610d89a958402588d808080101a160a0d736d74702e70617373776f72640a057468656d65300f	2026-12-30 04:04:32.545607+00
1	serin.v1.NamespaceService.CreateNamespaceDefinition	0bcb44ac8cdbc6e362e6900c0c5bede1	\\xfa7c934fb097b8caae65634975e7b62676663d7b651f2f17bcebb2a4b28f2340	\\x0a1a617070732f77696b692f6e616d657370616365732f706c61696e20012a0c08d085d2d90610c0a59dfe02320b75736572732f61646d696e	2026-12-30 04:04:32.801592+00
1	serin.v1.DraftService.EditDraft	3ab7edd20cb53ce1c5bcafcbbd882b0b	\\xca9dd6dca54b7f0b709a1fdcc5e785b358cab3d07b751dd844ef906e514e44e3	\\x0a34617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f706c61696e1210613532376435373637373132393932311a0a0a086c616e67756167652001	2026-12-30 04:04:33.004879+00
1	serin.v1.ReleaseService.Publish	fbae296241138f332ecf59d5120c5053	\\x9f58e72563745a70b80c26ab8017484112b7e77596dcebe81d2ded3d6f73600d	\\x0a730a3f617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f706c61696e2f72656c65617365732f3110011801220c536574206c616e67756167652a0b75736572732f61646d696e320b08d185d2d9061090b0d863588e808080101a0a0a086c616e67756167653010	2026-12-30 04:04:33.209066+00
1	serin.v1.NamespaceService.CreateNamespaceDefinition	91c4e886637231b06f7b7590494b95e4	\\x7018c7456cc2414a19c4c7e6e564b78cd1b7ee34de874af12dcd6f54e55ba497	\\x0a24617070732f77696b692f6e616d657370616365732f63657274696669636174652e74787420052a0c08d185d2d90610f099fefc01320b75736572732f61646d696e	2026-12-30 04:04:33.53055+00
1	serin.v1.SecretService.MarkSecrets	db1b4dfaa479ef18707eb785371f1708	\\x74f1c1bbe85e6f66ee5643d13f9db8678744f8db7e7473efa09a84345f8d3b5c	\\x0a3e617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f63657274696669636174652e7478741207636f6e74656e74224777696b692f64657620686173206e6f20616363657373206b6579207965742c20616e64206e6f20636c69656e74206765747320612073656372657420776974686f7574206f6e652a07636f6e74656e74	2026-12-30 04:04:33.692109+00
1	serin.v1.DraftService.ImportDraft	942cac6729189a2b710dc362e9a538da	\\x7f4d8cf4929b0adaf9e29b19617449e52c6527bd0494e43fca669213b0eec922	\\x0a3e617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f63657274696669636174652e7478741210323234363739666230323336313562331a090a07636f6e74656e742001	2026-12-30 04:04:33.868567+00
1	serin.v1.ReleaseService.Publish	6b32aba14f09cf9a7cfe0df4ec8d49b8	\\xf68b325e01f59715c9d70e2225a9aab6c063c89730a7033c72f8cb1bb0b535b5	\\x0a6f0a49617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f63657274696669636174652e7478742f72656c65617365732f31100118012a0b75736572732f61646d696e320b08d285d2d90610908d981b588f808080101a090a07636f6e74656e743012	2026-12-30 04:04:34.057018+00
1	serin.v1.NamespaceService.CreateNamespaceDefinition	575c9b52cba65f0fcf77f5ad54a567b5	\\x9f2a812d262c12f8c382f03961bc68c959f47d20961707fb1a6d9016631e6970	\\x0a1b617070732f77696b692f6e616d657370616365732f73656172636820012a0b08d285d2d9061090edf66e320b75736572732f61646d696e	2026-12-30 04:04:34.232634+00
1	serin.v1.DraftService.EditDraft	fc7185047840a30580151d37a7aa0b71	\\x8a9e05bc8c9f6ee41a572d2c7f8e87e842f4e2b5aa1a7ba7492f35d22e090fa4	\\x0a34617070732f626173652f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f71756575651210313862333238613463636636383237661a0c0a04686f73740a0473697a652001	2026-12-30 04:04:37.652511+00
1	serin.v1.ReleaseService.Publish	864cd249b4b62cd78e1ad0c4598f9269	\\x7889755c1f20faf56a315ce8fc735878b372f63e5183c9e1ba37f023a5346223	\\x0a700a3f617070732f626173652f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f71756575652f72656c65617365732f3110011801220853657420686f73742a0b75736572732f61646d696e320c08d585d2d9061080bdf3b9035893808080101a1c0a0e71756575652e70617373776f72640a04686f73740a0473697a65301b	2026-12-30 04:04:37.926736+00
1	serin.v1.SecretService.ShareSecrets	bc7db62cf09f2a2292c44cbbbb9ee286	\\x4801dafeeb99dc0602fc6df30b5031f946a15e75b459af4a4ec8ae8c6f462fac	\\x0a34617070732f626173652f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f7175657565120e71756575652e70617373776f72641a09617070732f73686f70	2026-12-30 04:04:38.180423+00
1	serin.v1.NamespaceService.CreateOverride	9919779d3bdb82ae8063264e650c413a	\\x0d2f071259960ddcea87ecd2cddd47ca056d84d0d52026d5f30bfdec88ef0a2a	\\x0a34617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f7175657565121a617070732f626173652f6e616d657370616365732f7175657565180120012801	2026-12-30 04:04:38.477749+00
1	serin.v1.DraftService.EditDraft	b8f88d356878c85912260ec015852604	\\x3b2e05491d9dac25826db24226320f56e328d6e542872dbc21ebaacf5d9d60cc	\\x0a34617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f71756575651210346135353232623836333064623339341a060a0473697a652001	2026-12-30 04:04:38.794598+00
1	serin.v1.ReleaseService.Publish	82ab4a2e4dc52dd39518a23d677913ad	\\xf56b05e53cbdb73178be2eb8f4b1ec77aa7ee734aeab3745fff1fa5e1862a12b	\\x0a6e0a3f617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f71756575652f72656c65617365732f311001180122085365742073697a652a0b75736572732f61646d696e320a08d785d2d9061098f6535894808080101a060a0473697a65301d	2026-12-30 04:04:39.001375+00
1	serin.v1.AccessService.CreateUser	b2d6a5d59aa243b8177566bb23767f81	\\x54e3d1f22d1224a2894bcf8c0eb7054ff97098678c2ab64e47f04ac603d808c4	\\x0a0975736572732f6164612a0b08d785d2d90610b0a4ef6e321063313262643737393462323862616235	2026-12-30 04:04:39.23251+00
1	serin.v1.AccessService.CreateUser	4c127703f719e5cefcbf451f48f90d43	\\xe0da8e56dabae2457ba261732d6ef4e23d8c38944835339e002eb18e39cc0fd3	\\x0a0b75736572732f67726163652a0c08d785d2d90610d083e68302321031386534653533646137616332343231	2026-12-30 04:04:39.544834+00
1	serin.v1.AccessService.CreateUser	e844488bd6c87f20678cfcb2273d72bf	\\x2c2cd430edbd64686751f344ec02a0366273001f0b678719981feb59b71f737d	\\x0a0a75736572732f6c6566742a0c08d785d2d90610808b858203321031346664363830303334383863616337	2026-12-30 04:04:39.809584+00
1	serin.v1.GroupService.CreateGroup	1255b5566cc588b2a067ef8f9b6ff47f	\\x2cf9ba05108940fdcf57f48d806c0f8f84d5326f8a256f57b5dc1ded1e3825c8	\\x0a0d67726f7570732f6f6e63616c6c1a0975736572732f6164611a0b75736572732f6772616365220b08d885d2d90610d0e0be0c	2026-12-30 04:04:40.026194+00
1	serin.v1.AccessService.GrantRole	e6fac6cb61ccb45c22c8d49bf2cdf2c7	\\xed68cc90e07fd6906c9c54074663000b7fcd50b6181f7f466a18aba65c7c96cc	\\x0a0975736572732f61646110041a09617070732f73686f70	2026-12-30 04:04:40.32448+00
1	serin.v1.AccessService.GrantRole	8ba1abcb7ca120ebf12b071d47bc1639	\\xa20c4a05cd0b1249e46fa7c7137955095a7c73082ce51fd5223b7109232d81bb	\\x0a0b75736572732f677261636510031a13617070732f73686f702f656e76732f70726f64	2026-12-30 04:04:40.557351+00
1	serin.v1.AccessService.GrantRole	816d9f5b51d78cd8069858749cda2abc	\\xe00b409814c51216e3f0bb375d4c95c2a367307aa2a99ec9898f20705edef552	\\x0a0b75736572732f677261636510021a35617070732f73686f702f656e76732f6465762f636c7573746572732f65752f6e616d657370616365732f6170706c69636174696f6e	2026-12-30 04:04:40.828034+00
1	serin.v1.AccessService.GrantRole	f44d2029657290f634145d82b138eab7	\\xe5e24647442c681556f3bc2be4087eebf33c0ba8746f5074f84683aff8f7760f	\\x0a0d67726f7570732f6f6e63616c6c10011a0f617070732f2a2f656e76732f646576	2026-12-30 04:04:41.114454+00
1	serin.v1.ClusterService.CreateCluster	3c0c661e373e31928117e2272476d55f	\\x3322881d75c38ea0f789c425f13ae595ceb7fe8de1861b3cca0cdb41f84b7307	\\x0a1f617070732f77696b692f656e76732f6465762f636c7573746572732f6f6c641a0c08d985d2d90610d8b5b4cd01220b75736572732f61646d696e	2026-12-30 04:04:41.430775+00
1	serin.v1.AccessService.GrantRole	88621382175cabbc438bdd64a952c7e6	\\x8812edcf703d8d956ad1dbd29dafa961cd1b0218ce0c624f5554de032509f990	\\x0a0a75736572732f6c65667410021a1f617070732f77696b692f656e76732f6465762f636c7573746572732f6f6c64	2026-12-30 04:04:41.703137+00
2	serin.v1.AccessService.CreateToken	97e0d3020fe11871a056a54e13715574	\\xfed5cf021871e4c2c5c865f3f2aae7511c795c681e08307ff78b8b87dd134cc8	\\x0a260a1675736572732f6164612f746f6b656e732f6368696c642a0c08dd85d2d90610f0b98ab001	2026-12-30 04:04:45.36927+00
1	serin.v1.AccessService.CreateToken	6d5accbedfe192db47d459614b9c53be	\\xdd2501c198c9abff2cf2850030a1697b37a636da636392b8954228be22938088	\\x0a3f0a1375736572732f6164612f746f6b656e732f6369121608021212617070732f73686f702f656e76732f64657618012a0c08dd85d2d90610a8c2b0a2023032	2026-12-30 04:04:45.608969+00
1	serin.v1.AccessService.CreateToken	9d451c742bbaee02b66c25401abeb591	\\x57a1849f6a7f804bb0338c8aecd6e8b660bdc630b2710ed0cef4c5737a719b43	\\x0a290a1975736572732f67726163652f746f6b656e732f7265766965772a0c08dd85d2d90610b8f09fc403	2026-12-30 04:04:45.948435+00
1	serin.v1.AccessService.CreateToken	60fe45664c911e41e44585726fdc5d4d	\\x7c926a5dbff94bfdcf9600076cd0c67984d37edc067ce96befd108c07d354993	\\x0a260a1775736572732f67726163652f746f6b656e732f6c6f73742a0b08de85d2d90610f8d5ba40	2026-12-30 04:04:46.135179+00
1	serin.v1.AccessService.RevokeToken	f232ac6962cff7a978e6aecd50d1ebe8	\\xdb666d39280a37af517717561dbee2541cbf3b13a9d8e753c28fd08fab8f7c95	\\x	2026-12-30 04:04:46.364811+00
1	serin.v1.AccessService.CreateToken	b72ef0ffe156555b6fd0cbb6ee7fc1f9	\\x8f3c4a880e6bc1baf345f91cf0e5e9d691b05b424bce1cfecd23fc52df459041	\\x0a250a1575736572732f6c6566742f746f6b656e732f6f6c642a0c08de85d2d90610e080ce9402	2026-12-30 04:04:46.580092+00
1	serin.v1.AccessService.UpdateUser	ed1f3d0bd267b506b08511525f9e01db	\\xa36472816ca515e7319063a3556cebd8c3569f3ceb52a8b452ef869eb72a57ba	\\x0a0a75736572732f6c65667420012a0c08d785d2d90610808b858203321033303037386430363337646665373334	2026-12-30 04:04:46.844742+00
1	serin.v1.AccessService.CreateToken	780ac8f5d3634e1e52884dbb034a7d8d	\\x287388053bfc1117ed10ec9b1157f281b7186b44d9aa3016911373af37faf854	\\x0a260a1775736572732f6164612f746f6b656e732f6c6170746f702a0b08dd85d2d90610888ad32d	2026-12-30 04:04:45.095733+00
1	serin.v1.BranchService.CreateBranch	dc2036892e96e31f45331ac3b5fcd97c	\\x922f5fd95ed36d63a746363ec699f7dcde079e15c4c94e4538297e4cc218887c	\\x0a4c617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f70726f6d6f7465641801320b75736572732f61646d696e3a0c08df85d2d90610f8c9a5ec02421033376465383764303037663730336235	2026-12-30 04:04:47.763979+00
1	serin.v1.DraftService.EditDraft	c7d0b88605fad9f3d35a1cf19d34cdfd	\\xdbe64ae6da805aeaa83745104c0538d0476c6bd2032cd6bb02aa51c3a6d2f689	\\x0a4c617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f70726f6d6f7465641210333163333133316335326433303935641a090a07666561747572652001	2026-12-30 04:04:47.988651+00
1	serin.v1.ReleaseService.Publish	027be694fcb02a5cfb1950389066bc0e	\\xbbceb88459a43a22068f37ea1fbd1e0da0645c0e0aec7090219bb13aeb2d2706	\\x0a8a010a57617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f70726f6d6f7465642f72656c65617365732f3110011801220b53657420666561747572652a0b75736572732f61646d696e320b08e085d2d9061090d08c5d5895808080101a090a0766656174757265301f	2026-12-30 04:04:48.195242+00
1	serin.v1.BranchService.PromoteBranch	3eec7ec10634d9105c64e16b2baaa16b	\\x16b44b207bfad5aba71b19b817693d21690bcb2f98ab02f80405e5add88da862	\\x0ac5010a45617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f36100618032a0b75736572732f61646d696e320c08e085d2d9061090bad4fc013a57617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f70726f6d6f7465642f72656c65617365732f315896808080101a090a07666561747572653020	2026-12-30 04:04:48.529866+00
1	serin.v1.BranchService.CreateBranch	c0fbb0463105ba878b2c342791c628d5	\\x52282264da3eff001774c03868ab6c725a0c13660727acf95620a59c1ae984b4	\\x0a4d617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f6162616e646f6e65641801320b75736572732f61646d696e3a0c08e085d2d9061090c4bb9c03421032656233633733626132343032313863	2026-12-30 04:04:48.865002+00
1	serin.v1.DraftService.EditDraft	80f900a2dc471303b40e67d82544a228	\\x0206bc0c82ec6b64fc95371d5e9d7881dfef8c295371730c2dd42e5911bc9799	\\x0a4d617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f6162616e646f6e65641210363263343931613237343262323131631a091207666561747572652001	2026-12-30 04:04:49.188531+00
1	serin.v1.ReleaseService.Publish	f69d97ff9822e4c7d89ef2bb4cf57ea9	\\x87386f8ac62456bb3eea198897a7b613ba0e4b16967d7be43d8fc742f497518b	\\x0a8c010a58617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f6162616e646f6e65642f72656c65617365732f3110011801220b53657420666561747572652a0b75736572732f61646d696e320c08e185d2d90610c0a9fefc015897808080101a091207666561747572653021	2026-12-30 04:04:49.530552+00
1	serin.v1.BranchService.AbandonBranch	8480c0f2f74925b4518d556dd3a2ff34	\\x86c6455ace11ac0a04bdc7462bf2c97bb5ce2fc0a52f8342fbe156b700b286ec	\\x0a4d617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f6162616e646f6e656418032801320b75736572732f61646d696e3a0c08e085d2d9061090c4bb9c03421039386164656639616439326333363531	2026-12-30 04:04:49.860325+00
1	serin.v1.BranchService.CreateBranch	4cd24499d5e83d9a35b1012c967d83ac	\\xa6f17eec7ac643e0d05e4c7963c5ceb7780ca69430f7ec8c93c7d93b27613571	\\x0a63617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f32303236313233303034303435302d3531376661663562616332623338633210011801320b75736572732f61646d696e3a0b08e285d2d90610d0fba013421031306334313863646434333234336432	2026-12-30 04:04:50.040386+00
1	serin.v1.DraftService.EditDraft	a3e8a8be028ef3c0398a097396917f98	\\xb5605f46ae659f6ae7b07102cd2d5ed859c07331510d2ce1d5028aa964e07e99	\\x0a63617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f32303236313233303034303435302d353137666166356261633262333863321210313664383661646662343361303833611a09120774696d656f75742001	2026-12-30 04:04:50.285243+00
1	serin.v1.ReleaseService.Publish	1b38d560f5dbc87de86b424de076cfca	\\xe94482d99bc1b6c5276caafa57a0267bfa607235388db54176f39eb60ab9ac36	\\x0aa2010a6e617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f32303236313233303034303435302d353137666166356261633262333863322f72656c65617365732f3110011801220b5365742074696d656f75742a0b75736572732f61646d696e320c08e285d2d90610a898838c025898808080101a09120774696d656f75743023	2026-12-30 04:04:50.562089+00
1	serin.v1.DraftService.EditDraft	a1eb5d5f722518c27ef050db683b6285	\\xe620706ac9416e11f732cbac408af6eb78c3a38acfeaa59f5f4fd3c60d6e613b	\\x0a63617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f32303236313233303034303435302d353137666166356261633262333863321210316465303065613939376539333733391a061a046e616d652001	2026-12-30 04:04:50.824568+00
1	serin.v1.ReleaseService.Publish	0519f9681ac067947da0838a4bd6aa5c	\\x4d6bb983d93f8c9bbd01e8ffceb31a9a9cdabfcdcffa0d0c827a9613c17d9b79	\\x0a94010a6e617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f32303236313233303034303435302d353137666166356261633262333863322f72656c65617365732f32100218012a0b75736572732f61646d696e320b08e385d2d90610b0a4c4295899808080101a061a046e616d653024	2026-12-30 04:04:51.087102+00
1	serin.v1.BranchService.SetBranchRules	740e5ad779222235759cc7a68a143dd0	\\x62ade53c1c3d32a2f917bb3836270e3d7b7e3c387675007153d99282c2bb3dc3	\\x0a63617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f32303236313233303034303435302d3531376661663562616332623338633210011801221912057765622d371a0663616e617279220831302e302e302e372802320b75736572732f61646d696e3a0b08e285d2d90610d0fba013421031666135623336653738333764663330	2026-12-30 04:04:51.351906+00
1	serin.v1.BranchService.CreateBranch	fd97ef35f34e0f020c077177f8dde51a	\\xbcbfd23d6552d972bd461ab36625a21b76695a2749dd24104e0560ec9a119ca0	\\x0a48617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f68616c661801320b75736572732f61646d696e3a0c08e385d2d90610b897c48d02421061633761356138643735313834336533	2026-12-30 04:04:51.565251+00
1	serin.v1.DraftService.EditDraft	489999dcef23b88eeee4b67f98c8b3e9	\\xb77f345c59fbd29af15a17b2ebcb42afdb9aced769570fddbccc9dbf6b3c26f2	\\x0a48617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f68616c661210343965333964383630663431326131651a09120774696d656f75742001	2026-12-30 04:04:51.778877+00
1	serin.v1.ReleaseService.Publish	ff0a113e641414074adde7f1a25dda79	\\x0f1a8d3738d1456d5110d1503322d318beae68c93a90a3b542499f0c29e91e65	\\x0a87010a53617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f68616c662f72656c65617365732f3110011801220b5365742074696d656f75742a0b75736572732f61646d696e320c08e385d2d90610c8c9b1cb03589a808080101a09120774696d656f75743026	2026-12-30 04:04:51.963405+00
1	serin.v1.BranchService.CreateBranch	cab7e13fab9d03e3a2ad514adf1bf6cc	\\x2280d68a3b81ce09d9ac609afb68582211027a5d6ff16e83dee1e7b40dd7241c	\\x0a4f617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f756e7075626c69736865641801320b75736572732f61646d696e3a0b08e485d2d90610b88ab850421032326335376366353431366232636461	2026-12-30 04:04:52.168691+00
1	serin.v1.DraftService.EditDraft	5bdb09786f04747845cd0f6f38aebc78	\\xf1a0818d62779db63899eaa1ab46e947dda204adaff43b8cdea690b233ec635a	\\x0a4f617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f756e7075626c69736865641210313462336538343736363937323764631a09120774696d656f75742001	2026-12-30 04:04:52.366052+00
1	serin.v1.EndpointService.CreateEndpoint	1f9040698afc09574e74ba0b67816588	\\x2c015ec3c4e09e1608e887521a81d8246da12d835bf14f4dc23e7eec1116b638	\\x0a10656e64706f696e74732f636865636b732209617070732f73686f703216687474703a2f2f3132372e302e302e313a31393039393a0d417574686f72697a6174696f6e3a06582d5465616d420c08e485d2d90610a8e2ac84024a1035316237656236396133393963343438	2026-12-30 04:04:52.545993+00
1	serin.v1.EndpointService.CreateEndpoint	8855dad0b89fd93cbe65bc1ab5ce3dcb	\\xea0223a7f0c625f0c20d7905758f3b436d5a775e0141ede9d38c940ad8e03688	\\x0a0e656e64706f696e74732f636861742206617070732f2a3216687474703a2f2f3132372e302e302e313a3139303939420c08e485d2d90610c0d1add8024a1032343265646561363663313264376336	2026-12-30 04:04:52.722168+00
1	serin.v1.EndpointService.CreateEndpoint	21c5566dd14e54220af1dbbd1b4f5f45	\\x8dac61be7e93a96eeb544d26c7e1c7eef4498b5e19a0a72f54be21ea4e067cb4	\\x0a14656e64706f696e74732f70726f6d6574686575732206617070732f2a3216687474703a2f2f3132372e302e302e313a3139303939420c08e485d2d9061080a2caa0034a1037663236356335336432643632306265	2026-12-30 04:04:52.873632+00
1	serin.v1.WebhookService.CreateWebhook	49fd2749ed76827e50a92282c4ab8448	\\xc0e6f1acdf4a1bfe7b63a2432865134f7d4eef8b95b1ff5537237f3583cee792	\\x0a400a0d776562686f6f6b732f636861741204636861741a13617070732f73686f702f656e76732f70726f642207726571756573742a0b08e585d2d90610f0b3fb0e	2026-12-30 04:04:53.031382+00
1	serin.v1.GateService.CreateGate	60fb1aac023c34c06a744690b1995633	\\x44a74d106253bdf45ae11ab078c4deb20a96a948c533756f06e1557fdf19293e	\\x0a15617070732f73686f702f67617465732f736d6f6b6510021a06636865636b733a0208014a0b08e585d2d9061080ca977b521065356436386264643130636366323066	2026-12-30 04:04:53.258336+00
1	serin.v1.GateService.CreateGate	8282ccacd77962ec3327428b71dfdd99	\\xd2b5b81560a21f64fb7a23e7d9d7d4797606a239d5d376a1f321ed8f6db1c108	\\x0a16617070732f73686f702f67617465732f6572726f727310011a0a70726f6d657468657573220b73756d286572726f727329317b14ae47e17a843f4a0c08e585d2d90610b0f1d3d001521063313062356363313130323766376362	2026-12-30 04:04:53.437582+00
1	serin.v1.PipelineService.SavePipeline	6b5c4401b16accd5c6913abb707936d9	\\x405dc7827f7a903863917f4019fe1d0cc4d712a3de3aa0839a32e179182738ea	\\x0a19617070732f73686f702f706970656c696e65732f717569636b10011a45080212417374616765733a205b7b747970653a206772617952656c656173652c206c6162656c733a205b6e6f626f64795d7d2c207b747970653a2070726f6d6f74657d5d0a2a0b75736572732f61646d696e320c08e585d2d9061090eadac8023a1038333030363861643132313663636366	2026-12-30 04:04:53.689354+00
1	serin.v1.PipelineService.SavePipeline	b7d271585d448e4b327b1cdb419a002d	\\xdc33591706ace5e8468fb3844d789b71a415d76daf5b5ce352e85659b96fe473	\\x0a1b617070732f73686f702f706970656c696e65732f6361726566756c10011a4c080212487374616765733a205b7b747970653a206772617952656c656173652c206c6162656c733a205b6e6f626f64795d7d2c207b747970653a206d616e75616c4a7564676d656e747d5d0a2a0b75736572732f61646d696e320c08e585d2d90610b88fddc8033a1036333866336537666433326139393663	2026-12-30 04:04:53.957827+00
1	serin.v1.BranchService.CreateBranch	2c1e263cf19526c5f659e5d0e46d81e4	\\x7b4c081de8ca8afa135b80f8e0b626df2a8d12cba8bc3899f50e3bec62731700	\\x0a4d617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f7375636365656465641801320b75736572732f61646d696e3a0b08e685d2d90610d0a8d779421061323130393565656466336136636137	2026-12-30 04:04:54.255186+00
1	serin.v1.DraftService.EditDraft	d7e29130bf0f5b885773d34494677ad2	\\x16c1bec15024ec6e7c08ec2200c7bbece0382620ba87d83673fb3d17429d66b8	\\x0a4d617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f7375636365656465641210333461643564376561346132353331371a090a07726574726965732001	2026-12-30 04:04:54.523467+00
1	serin.v1.ReleaseService.Publish	5cbf70c2a63c2660bf18d9602206e798	\\x07ef5addfba99bdf89cf02023f7ffe6c2b35eb7fa37469c467043d2e51ec6e94	\\x0a8c010a58617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f7375636365656465642f72656c65617365732f3110011801220b53657420726574726965732a0b75736572732f61646d696e320c08e685d2d90610c89dc5e802589b808080101a090a07726574726965733027	2026-12-30 04:04:54.756109+00
1	serin.v1.RolloutService.StartRollout	fd4542f302e759b5a0286add82c41f17	\\x233659794fa64f00bf6f220b1d1e63d7a957f0b982ac20699c6011fc381de8b0	\\x0a1d617070732f73686f702f656e76732f6465762f726f6c6c6f7574732f31124d617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f73756363656564656418012002322c0a01311a0b6772617952656c65617365220b6772617952656c6561736528023a0b08e785d2d90610e0b4da2c321a0a01321201311a0770726f6d6f7465220770726f6d6f746528013a19617070732f73686f702f706970656c696e65732f717569636b40014a45080212417374616765733a205b7b747970653a206772617952656c656173652c206c6162656c733a205b6e6f626f64795d7d2c207b747970653a2070726f6d6f74657d5d0a6a0b75736572732f61646d696e720b08e785d2d90610e0b4da2c	2026-12-30 04:04:55.044658+00
1	serin.v1.BranchService.CreateBranch	8f73845c689717a0812dc90ff9762198	\\xf13356d2020f897cd46daa67e4ccfbb583a8afabd78cf622241738b4a1319b79	\\x0a49617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f61626f72741801320b75736572732f61646d696e3a0c08e785d2d90610b0f0b8e402421030343536626330653433306637313364	2026-12-30 04:04:55.747518+00
1	serin.v1.DraftService.EditDraft	b180a7b302d7edb92721b82c42847e67	\\x35b10c04abd9d103485d3e1faef64870f6b62895f5747136bea55c8ca6dc0b4a	\\x0a49617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f61626f72741210666233623733316634363439643862641a091207726574726965732001	2026-12-30 04:04:55.871457+00
1	serin.v1.ReleaseService.Publish	ec4076196b9457c50fceaef5ecaa1eec	\\x18fac3ff52b75ec47b599a244dda46b5b6a0cf048307d19a79721cb3eac43048	\\x0a87010a54617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f61626f72742f72656c65617365732f3110011801220b53657420726574726965732a0b75736572732f61646d696e320b08e885d2d90610d8dca527589d808080101a09120772657472696573302a	2026-12-30 04:04:56.082407+00
1	serin.v1.RolloutService.StartRollout	656643adcddffc69844f5c1c1731936d	\\x5ff60f92309786a1be2661f1cdcf9dc0d15627f39f7b0c444b80b007d8e32014	\\x0a1d617070732f73686f702f656e76732f6465762f726f6c6c6f7574732f321249617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f61626f727418012002322d0a01311a0b6772617952656c65617365220b6772617952656c6561736528023a0c08e885d2d9061090b7ba880132280a01321201311a0e6d616e75616c4a7564676d656e74220e6d616e75616c4a7564676d656e7428013a1b617070732f73686f702f706970656c696e65732f6361726566756c40014a4c080212487374616765733a205b7b747970653a206772617952656c656173652c206c6162656c733a205b6e6f626f64795d7d2c207b747970653a206d616e75616c4a7564676d656e747d5d0a6a0b75736572732f61646d696e720c08e885d2d9061090b7ba8801	2026-12-30 04:04:56.263098+00
1	serin.v1.RolloutService.AbortRollout	6a3563bbf8746abd0e4460139c7b5a43	\\x2f1578aea07e342ddecbc413830eb0ef0987d7b9561c060dc5ea639a6e4db34d	\\x0a1d617070732f73686f702f656e76732f6465762f726f6c6c6f7574732f321249617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f61626f7274180120042a1b61626f727465642062792061646d696e3a204e6f7420746f64617932590a01311a0b6772617952656c65617365220b6772617952656c656173652805321a72656c656173656420746f206c6162656c20226e6f626f6479223a0c08e885d2d9061090b7ba8801420c08e885d2d90610c0abe7be016001324f0a01321201311a0e6d616e75616c4a7564676d656e74220e6d616e75616c4a7564676d656e74280732096375742073686f72743a0c08e885d2d90610c0abe7be01420c08e885d2d9061098abecf7023a1b617070732f73686f702f706970656c696e65732f6361726566756c40014a4c080212487374616765733a205b7b747970653a206772617952656c656173652c206c6162656c733a205b6e6f626f64795d7d2c207b747970653a206d616e75616c4a7564676d656e747d5d0a6a0b75736572732f61646d696e720c08e885d2d9061090b7ba8801	2026-12-30 04:04:56.785867+00
1	serin.v1.RegistryService.CreateService	8dff1851eaffb066bbc25e008c395c98	\\x0cd68b9091d6883ccc5e027be351dc0d500863bdb5b7d272226704e82f8f2d7c	\\x0a3c656e76732f6465762f74656e616e74732f7075626c69632f67726f7570732f44454641554c545f47524f55502f73657276696365732f6f7264657273120473686f701a0c0a047465616d120473686f704a0b08ed85d2d90610c8eaea675210396362663733373037363939303630635801	2026-12-30 04:05:01.217757+00
1	serin.v1.RegistryService.CreateInstance	58e7c66ce7d8f4b15699d535dbee2287	\\xc523d70e95e114f7f6547a63159f9e42b32e979836586b38148193f8b1ba5cb4	\\x0a5c656e76732f6465762f74656e616e74732f7075626c69632f67726f7570732f44454641554c545f47524f55502f73657276696365732f6f72646572732f696e7374616e6365732f31302e302e302e373a383038303a44454641554c54120831302e302e302e3718903f220744454641554c54280131000000000000f03f3801420c0a0776657273696f6e1201314a101a0c0a0776657273696f6e12013128035a0c08ed85d2d90610c094e3b4016210356466366530653237363133353964336802	2026-12-30 04:05:01.379112+00
1	serin.v1.RegistryService.CreateInstance	b3855d0c9fb9efddcd0b7472f933699d	\\x5966136de977d93e59982bfe3eab67dde0d2a19cb9f809a99234ece354ff6a98	\\x0a5b656e76732f6465762f74656e616e74732f7075626c69632f67726f7570732f44454641554c545f47524f55502f73657276696365732f6f72646572732f696e7374616e6365732f666430303a3a383a383038303a44454641554c541207666430303a3a3818903f220744454641554c54280131000000000000f03f3801420c0a0776657273696f6e1201324a101a0c0a0776657273696f6e12013228035a0c08ed85d2d90610b0e9e98f026210356466366530653237363133353964336803	2026-12-30 04:05:01.570062+00
1	serin.v1.RegistryService.CreateInstance	86d657a2369cd2a606587b2bd4cf17bd	\\x099184be8fc2499d72ca0520354d45f30d436828dfecfbf28f0054a0c11ea3e5	\\x0a5c656e76732f6465762f74656e616e74732f7075626c69632f67726f7570732f44454641554c545f47524f55502f73657276696365732f6f72646572732f696e7374616e6365732f31302e302e302e393a383038303a44454641554c54120831302e302e302e3918903f220744454641554c54280131000000000000f03f3801420c0a0776657273696f6e1201314a101a0c0a0776657273696f6e12013128035a0c08ed85d2d906109885b7ff026210356466366530653237363133353964336804	2026-12-30 04:05:01.804111+00
1	serin.v1.RegistryService.UpdateInstance	b38c3585ac73254c6ae76bd898df1558	\\xae6d4a82a3d8c30ea3932ad5237917f75eb395e790c9a08701edd9ad52ac875d	\\x0a5c656e76732f6465762f74656e616e74732f7075626c69632f67726f7570732f44454641554c545f47524f55502f73657276696365732f6f72646572732f696e7374616e6365732f31302e302e302e373a383038303a44454641554c54120831302e302e302e3718903f220744454641554c5428013100000000000014403801420c0a0776657273696f6e12013142090a047a6f6e651201614a101a0c0a0776657273696f6e120131280352140900000000000014401a090a047a6f6e651201615a0c08ed85d2d90610c094e3b4016210343230386663356561393131353937326805	2026-12-30 04:05:02.028482+00
1	serin.v1.RegistryService.UpdateInstance	760fe5c99f5f85ede1c55df09ebfab4c	\\x89f4504e3c3941be3361eb6c4027f7ac139e0068c7d8e81df856c6f88e638961	\\x0a5c656e76732f6465762f74656e616e74732f7075626c69632f67726f7570732f44454641554c545f47524f55502f73657276696365732f6f72646572732f696e7374616e6365732f31302e302e302e393a383038303a44454641554c54120831302e302e302e3918903f220744454641554c54280131000000000000f03f420c0a0776657273696f6e1201314a101a0c0a0776657273696f6e1201312803520210005a0c08ed85d2d906109885b7ff026210613238356537613431646436383363366806	2026-12-30 04:05:02.24111+00
1	serin.v1.RegistryService.UpdateService	9f156f0be540c5f6a17418cd2ad0e734	\\x0bb8d31defa33b761a2a316276c33c6cc84fe42fc0f2f19005571959fa455c6b	\\x0a3c656e76732f6465762f74656e616e74732f7075626c69632f67726f7570732f44454641554c545f47524f55502f73657276696365732f6f7264657273120473686f701a0c0a047465616d120473686f7021000000000000e03f32150a0776657273696f6e120132190000000000002440380340034a0b08ed85d2d90610c8eaea675210373264646233316364313265346166375807	2026-12-30 04:05:02.388486+00
1	serin.v1.KubernetesService.SetBinding	4ce13df6c69107c67d5fb628395388d4	\\xc0a7484b126eb0b845b8f6b0533816749c5be118620bc628e263f6216bf8cae0	\\x0a12617070732f73686f702f656e76732f64657612046d61696e1a0473686f70220276312a0d636c75737465722e6c6f63616c32003a00	2026-12-30 04:05:02.661341+00
1	serin.v1.WorkloadService.DeployWorkload	4d9757c3ae172c87032ef45cfc762f9e	\\x042d16addfdffffab24e712e9f5aad1a54d0dc7dcba6775976e0d4b558db8464	\\x0a490a21617070732f73686f702f656e76732f6465762f776f726b6c6f6164732f73686f70100118013a046d61696e420473686f704802505060016a0e120473686f701a0673686f703a31	2026-12-30 04:05:03.004025+00
1	serin.v1.WorkloadService.DeployWorkload	5d2b29ce917ce7ec1c4b120552252580	\\xcc94d499dc4ffeb196e9c1f8d890f60ea9d7e3da51292f11bcb83ca6ab313843	\\x0a5e0a21617070732f73686f702f656e76732f6465762f776f726b6c6f6164732f73686f70100118023a046d61696e420473686f704802505060016a14120473686f701a0673686f703a32300238024064b2010c08f085d2d9061080ceb7d903	2026-12-30 04:05:05.507845+00
1	serin.v1.BranchService.CreateBranch	138eb6ffa595b720d41383caf915f2bb	\\x41783e570f13acb9bc8cc0990cb514ca1d9f440a2a61fecdfdc0ede62547aa0c	\\x0a4a617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f72656a6563741801320b75736572732f61646d696e3a0c08e985d2d90610f89cd9b602421034313934336532633639616239653031	2026-12-30 04:04:57.651579+00
1	serin.v1.DraftService.EditDraft	63b23c615353029ee9cc829cb8f2b725	\\xf14b62a927b9fbf4d86a6a7205285eed3853f4ad593d6e25e58edd192fe8055a	\\x0a4a617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f72656a6563741210393764313463333030663330343330611a091207726574726965732001	2026-12-30 04:04:57.78032+00
1	serin.v1.ReleaseService.Publish	d676b83f678ec234b6bec2ae02445f42	\\x59bf066dc5a974c568d53563c16218c78b66326050b76dbaaa61871dac5fe9f5	\\x0a89010a55617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f72656a6563742f72656c65617365732f3110011801220b53657420726574726965732a0b75736572732f61646d696e320c08e985d2d90610809db9c203589e808080101a09120772657472696573302d	2026-12-30 04:04:57.944656+00
1	serin.v1.RolloutService.StartRollout	4d11a96e09174effc0e5db33105d088d	\\xc491882063c41eeb9b1e2813d7e2ab423df71d95e412ef6763980037186050e9	\\x0a1d617070732f73686f702f656e76732f6465762f726f6c6c6f7574732f33124a617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f72656a65637418012002322c0a01311a0b6772617952656c65617365220b6772617952656c6561736528023a0b08ea85d2d90610f0809c5d32280a01321201311a0e6d616e75616c4a7564676d656e74220e6d616e75616c4a7564676d656e7428013a1b617070732f73686f702f706970656c696e65732f6361726566756c40014a4c080212487374616765733a205b7b747970653a206772617952656c656173652c206c6162656c733a205b6e6f626f64795d7d2c207b747970653a206d616e75616c4a7564676d656e747d5d0a6a0b75736572732f61646d696e720b08ea85d2d90610f0809c5d	2026-12-30 04:04:58.145699+00
1	serin.v1.RolloutService.JudgeRollout	a988c004ea35367a8c0e1e8cf17272be	\\x05ef0ef1099cf2aafcf70bd9a7037f36ba1d59a781170534fc53b2f36fd8adb7	\\x0a1d617070732f73686f702f656e76732f6465762f726f6c6c6f7574732f33124a617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f72656a6563741801200232560a01311a0b6772617952656c65617365220b6772617952656c656173652805321a72656c656173656420746f206c6162656c20226e6f626f6479223a0b08ea85d2d90610f0809c5d420c08ea85d2d9061088d583e60132660a01321201311a0e6d616e75616c4a7564676d656e74220e6d616e75616c4a7564676d656e742802321477616974696e6720666f7220617070726f76616c3a0c08ea85d2d9061088d583e6015a18120b75736572732f61646d696e1a094e6f7420746f6461793a1b617070732f73686f702f706970656c696e65732f6361726566756c40014a4c080212487374616765733a205b7b747970653a206772617952656c656173652c206c6162656c733a205b6e6f626f64795d7d2c207b747970653a206d616e75616c4a7564676d656e747d5d0a6a0b75736572732f61646d696e720b08ea85d2d90610f0809c5d	2026-12-30 04:04:58.90145+00
1	serin.v1.PipelineService.SavePipeline	266592f340ae2987566320330856ca15	\\x55e5cc27aa1b958eeba64a68888ce2db6d064ca76af47a040633eefb7afc0803	\\x0a1b617070732f73686f702f706970656c696e65732f6361726566756c10021a88020802128302706172616d65746572436f6e6669673a205b7b6e616d653a2062616b652c2064656661756c743a2031737d5d0a7374616765733a0a20202d207b747970653a206772617952656c656173652c206c6162656c733a205b6561726c795d7d0a20202d207b747970653a206d616e75616c4a7564676d656e742c20696e737472756374696f6e733a204c6f6f6b206174207468652064617368626f6172642c2074696d656f75743a203839647d0a20202d207b747970653a206865616c7468476174652c2062616b653a2022247b706172616d65746572732e62616b657d222c2067617465733a205b736d6f6b655d7d0a20202d207b747970653a2070726f6d6f74657d0a2a0b75736572732f61646d696e320c08eb85d2d90610e0deb1af023a1032393538656135623734353466333963	2026-12-30 04:04:59.636252+00
1	serin.v1.BranchService.CreateBranch	752b274d470b4ec46534d3496dd5d294	\\x2286f2994539b86a57d1ebc426d29820f7506af13f983f963b573f30c663de50	\\x0a4b617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f77616974696e671801320b75736572732f61646d696e3a0c08eb85d2d90610c88c859b03421039633165363738393638306136333966	2026-12-30 04:04:59.862013+00
1	serin.v1.DraftService.EditDraft	c40322faebbf24687527c63f9a34c591	\\xedc25d599d965669ea494d9efeff359b1d7f76016c03a5bbbd565e2cc2fa0548	\\x0a4b617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f77616974696e671210383433633963313664343737613431321a091207726574726965732001	2026-12-30 04:05:00.090129+00
1	serin.v1.ReleaseService.Publish	7e54a50f9bab41e1331a9537e4d3dcfc	\\xf9b7258c75e608a7f838948dcb2b4351a05374d862cdd5618ffb9aec7cd24830	\\x0a8a010a56617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f77616974696e672f72656c65617365732f3110011801220b53657420726574726965732a0b75736572732f61646d696e320c08ec85d2d90610c8e4808b01589f808080101a091207726574726965733030	2026-12-30 04:05:00.291517+00
1	serin.v1.RolloutService.StartRollout	e7036d514941777788b067059582f652	\\x86c39ab1708fab6740af5612815f86a04fd776e919529dfbdf8d1aa61eee17f7	\\x0a1d617070732f73686f702f656e76732f6465762f726f6c6c6f7574732f34124b617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f77616974696e6718012002322d0a01311a0b6772617952656c65617365220b6772617952656c6561736528023a0c08ec85d2d9061090cfa08b0232280a01321201311a0e6d616e75616c4a7564676d656e74220e6d616e75616c4a7564676d656e74280132200a01331201321a0a6865616c746847617465220a6865616c7468476174652801321a0a01341201331a0770726f6d6f7465220770726f6d6f746528013a1b617070732f73686f702f706970656c696e65732f6361726566756c40024a88020802128302706172616d65746572436f6e6669673a205b7b6e616d653a2062616b652c2064656661756c743a2031737d5d0a7374616765733a0a20202d207b747970653a206772617952656c656173652c206c6162656c733a205b6561726c795d7d0a20202d207b747970653a206d616e75616c4a7564676d656e742c20696e737472756374696f6e733a204c6f6f6b206174207468652064617368626f6172642c2074696d656f75743a203839647d0a20202d207b747970653a206865616c7468476174652c2062616b653a2022247b706172616d65746572732e62616b657d222c2067617465733a205b736d6f6b655d7d0a20202d207b747970653a2070726f6d6f74657d0a520a0a0462616b65120231736a0b75736572732f61646d696e720c08ec85d2d9061090cfa08b02	2026-12-30 04:05:00.537942+00
1	serin.v1.BranchService.SetBranchRules	b602c964cf7391bbf319244d20620add	\\x46cea5e19e4215eaac4e5afaff48a4182a116ccb50eb80f07558e195d88ed5c0	\\x0a48617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f68616c66180122092900000000000049402801320b75736572732f61646d696e3a0c08e385d2d90610b897c48d02421032363137396137363739373430396361	2026-12-30 04:05:00.897904+00
1	serin.v1.DraftService.EditDraft	df14cdd4eb8ff1cd9152106fc8e769ce	\\x76007e9a37c651f5b41218ca43ba56720655e24c2bd42f60c0a00d520da5b7e9	\\x0a3a617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e1210303865613037316630323061613930311a0d0a0b756e7075626c69736865642001	2026-12-30 04:05:01.030113+00
1	serin.v1.EnvironmentService.UpdateEnvironment	902157447b8be37eb433d01b55559af0	\\x9c0b884e210a09d39527e0e95f7b795c1be6c69f8d9523ba326cdc8d1bece38a	\\x0a09656e76732f70726f641a0f3132372e302e302e313a3230303831220c08c285d2d9061098e1a9b1032a103230396562643334663136646439333530013801	2026-12-30 04:05:08.678531+00
1	serin.v1.DraftService.EditDraft	95daad95d4b5bccdc304573f2d9c1760	\\x39a9887de29ea32eadf1c21874cf9bd2daece11b8a0c80635fc4604cf52e6292	\\x0a3b617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e1210633235363132303337353866313536331a09120774696d656f75742001	2026-12-30 04:05:08.899039+00
1	serin.v1.ChangeRequestService.CreateChangeRequest	68aa38fb1bb4bcd6f0dad07229ad078d	\\x8923e8a4bfe109ee70c69b6be466c30006cfecdf50e169e1ef0afb2e69553006	\\x0a14617070732f73686f702f72657175657374732f31100122074170706c6965642a480a460a3b617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e12074170706c69656432570a3b617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e12077075626c6973681a0f616c6c2069747320636c69656e74733a0b75736572732f61646d696e420b75736572732f61646d696e4801620b08f585d2d9061098c7a92f	2026-12-30 04:05:09.096547+00
3	serin.v1.ChangeRequestService.ApproveChangeRequest	fcbb1bbbde54ad421750b9a4a97a0e42	\\xa549365356fec53deac56743459a1ed87bb38157cb5dd6ae99618b75d7d600c5	\\x0a14617070732f73686f702f72657175657374732f31100322074170706c6965642a480a460a3b617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e12074170706c69656432570a3b617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e12077075626c6973681a0f616c6c2069747320636c69656e74733a0b75736572732f61646d696e420b75736572732f61646d696e4801521b0a0b75736572732f67726163651a0c08f585d2d9061090cec78f01620b08f585d2d9061098c7a92f7a0c08f585d2d90610a8b29295018a0146617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f33	2026-12-30 04:05:09.296513+00
1	serin.v1.DraftService.EditDraft	3a2d6b0619a520cb818a8fdebe81e3bd	\\xc7c4c07d00fc2f2d5da2f3179fe88bc236f0ce2a0aad4f1aa0f3361b5581b319	\\x0a3b617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e1210383432363937663136386166633664621a09120774696d656f75742001	2026-12-30 04:05:09.524+00
1	serin.v1.ChangeRequestService.CreateChangeRequest	67af4bd165c1ecc74d86f04293736a8c	\\xd692a411b4c13bae74a210f03dee9b3b8223e210f0646b09a536080cb5f54cb4	\\x0a14617070732f73686f702f72657175657374732f321001220957697468647261776e2a4a0a480a3b617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e120957697468647261776e32570a3b617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e12077075626c6973681a0f616c6c2069747320636c69656e74733a0b75736572732f61646d696e420b75736572732f61646d696e4801620c08f585d2d9061098f382bf02	2026-12-30 04:05:09.668592+00
1	serin.v1.ChangeRequestService.CloseChangeRequest	a4d085d66b27cb3219e5b7af163d513e	\\x48c8cfc0d0a338899d431a05ee44dcf9fc2ac55f16333c4d16ef7a8282c5a9e6	\\x0a14617070732f73686f702f72657175657374732f3210061a1277697468647261776e2062792061646d696e220957697468647261776e2a4a0a480a3b617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e120957697468647261776e32570a3b617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e12077075626c6973681a0f616c6c2069747320636c69656e74733a0b75736572732f61646d696e420b75736572732f61646d696e4801620c08f585d2d9061098f382bf02	2026-12-30 04:05:09.788142+00
1	serin.v1.DraftService.EditDraft	57d276f84b06f43e3fd8621a586d82b1	\\xe7b35921583b4a9f62b0c730b9b2072e68865296a4ae0085946b7687f8ac1bde	\\x0a34617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f706c61696e1210313839363066383666643631373961311a0a12086c616e67756167652001	2026-12-30 04:05:09.911745+00
1	serin.v1.ChangeRequestService.CreateChangeRequest	31c9451f046602abaf3557e253171710	\\x9a12543c5b8cf0572f0f00ae4558bf6504fce29e147dffd45fb3953ef860306b	\\x0a14617070732f77696b692f72657175657374732f33100222095363686564756c65642a430a410a34617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f706c61696e12095363686564756c656432500a34617070732f77696b692f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f706c61696e12077075626c6973681a0f616c6c2069747320636c69656e74733a0b75736572732f61646d696e420b75736572732f61646d696e620b08f685d2d90610f0dddb146a0608f58980e60672040880a305	2026-12-30 04:05:10.042917+00
2	serin.v1.DraftService.EditDraft	380e574e24ee283bf5aa4be6981fb914	\\x024a9762100ebf2eb1985bae74486d41ccf59bb72632de6d71347dcdd6ea5d44	\\x0a3b617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e1210373734313139386363363761306435371a09120774696d656f75742001	2026-12-30 04:05:10.177207+00
2	serin.v1.ChangeRequestService.CreateChangeRequest	a4e2d0d96c45c70feea353f2bb21cdfe	\\xccc6b534f4fe8f9d32b2ecb3eaee907a57c8176223ed09cdef8c727cc40605cf	\\x0a14617070732f73686f702f72657175657374732f341001220750656e64696e672a480a460a3b617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e120750656e64696e6732570a3b617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e12077075626c6973681a0f616c6c2069747320636c69656e74733a0975736572732f616461420975736572732f616461420b75736572732f61646d696e4801620c08f685d2d90610e0b5e39801	2026-12-30 04:05:10.318683+00
1	serin.v1.FreezeService.CreateFreeze	1298dd6c693b12e28cb5b4eba0f87995	\\x0082632e985c8ca707b9da99217037564f34dd279a3a479ff7647f75cd1c2e6d	\\x0a14656e76732f73746167652f667265657a65732f31120c08f685d2d90610c8d79de4011a0c08f6cbdcd90610f0acc0d70122085468652073616c652a0b75736572732f61646d696e	2026-12-30 04:05:10.478143+00
1	serin.v1.SecretService.RevealSecrets	8688fff4fc540513a896e18bf448413e	\\x7d13a5e8b97010d5ed741e9ffb39a8d294491c1aaf29f912e83ee1b2d7c9494f	\\x	2026-12-30 04:05:19.007217+00
1	serin.v1.SecretService.RevealSecrets	3258048f081579e6ebfc6331d37057d7	\\xbe65a7896addf1ff4607286dc70e74f64039032ea45f133d82f9b3ece9283fff	\\x	2026-12-30 04:05:19.46651+00
1	serin.v1.SecretService.RevealSecrets	423cd8ebd23cd6f3cd40713ae5e41e6b	\\x5529c5c22d45ef68db4e0806cc3ada18c087a813243d27e1984fa743e6514414	\\x	2026-12-30 04:05:19.883718+00
\.


--
-- Data for Name: revision_counters; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.revision_counters (environment_id, stream, revision, trimmed_revision) FROM stdin;
2	registry	0	0
3	registry	0	0
3	config	3	0
1	config	50	0
1	registry	8	0
2	config	11	0
\.


--
-- Data for Name: rollout_events; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.rollout_events (rollout_id, number, event) FROM stdin;
1	1	\\x120b08e785d2d90610e0b4da2c220b75736572732f61646d696e2a07737461727465643002
1	2	\\x120b08e785d2d90610e0b4da2c1a01312a07737461727465643002
1	3	\\x120b08e785d2d90610a8bdfd7e1a01312a1a72656c656173656420746f206c6162656c20226e6f626f6479223005
1	4	\\x120b08e785d2d90610a8bdfd7e1a01322a07737461727465643002
1	5	\\x120c08e785d2d906108883a69e011a01322a1570726f6d6f7465642061732072656c6561736520373005
1	6	\\x120c08e785d2d906108883a69e012a097375636365656465643005
2	1	\\x120c08e885d2d9061090b7ba8801220b75736572732f61646d696e2a07737461727465643002
2	2	\\x120c08e885d2d9061090b7ba88011a01312a07737461727465643002
2	3	\\x120c08e885d2d90610c0abe7be011a01312a1a72656c656173656420746f206c6162656c20226e6f626f6479223005
2	4	\\x120c08e885d2d90610c0abe7be011a01322a07737461727465643002
2	5	\\x120c08e885d2d9061080a0d2e9011a01322a1477616974696e6720666f7220617070726f76616c3002
2	6	\\x120c08e885d2d9061098abecf7021a01322a096375742073686f72743007
2	7	\\x120c08e885d2d9061098abecf702220b75736572732f61646d696e2a29726f6c6c696e67206261636b3a2061626f727465642062792061646d696e3a204e6f7420746f6461793004
2	8	\\x120c08e885d2d906109086af99031a01312a28756e646f6e653a20746f6f6b20657665727920636c69656e74206f666620746865206272616e63683005
2	9	\\x120c08e885d2d906109086af99032a0b726f6c6c6564206261636b3007
3	1	\\x120b08ea85d2d90610f0809c5d220b75736572732f61646d696e2a07737461727465643002
3	2	\\x120b08ea85d2d90610f0809c5d1a01312a07737461727465643002
3	3	\\x120c08ea85d2d9061088d583e6011a01312a1a72656c656173656420746f206c6162656c20226e6f626f6479223005
3	4	\\x120c08ea85d2d9061088d583e6011a01322a07737461727465643002
3	5	\\x120c08ea85d2d90610d8fee2fb011a01322a1477616974696e6720666f7220617070726f76616c3002
3	6	\\x120c08ea85d2d9061088ebe8ae031a0132220b75736572732f61646d696e2a1372656a65637465643a204e6f7420746f6461793002
3	7	\\x120c08ea85d2d9061080d8c6c5031a01322a1c72656a65637465642062792061646d696e3a204e6f7420746f6461793006
3	8	\\x120c08ea85d2d9061080d8c6c5032a49726f6c6c696e67206261636b3a20737461676520226d616e75616c4a7564676d656e7422206661696c65643a2072656a65637465642062792061646d696e3a204e6f7420746f6461793004
3	9	\\x120c08ea85d2d90610a0e1c4d6031a01312a28756e646f6e653a20746f6f6b20657665727920636c69656e74206f666620746865206272616e63683005
3	10	\\x120c08ea85d2d90610a0e1c4d6032a0b726f6c6c6564206261636b3006
4	1	\\x120c08ec85d2d9061090cfa08b02220b75736572732f61646d696e2a07737461727465643002
4	2	\\x120c08ec85d2d9061090cfa08b021a01312a07737461727465643002
4	3	\\x120c08ec85d2d90610e8a782d7021a01312a1972656c656173656420746f206c6162656c20226561726c79223005
4	4	\\x120c08ec85d2d90610e8a782d7021a01322a07737461727465643002
4	5	\\x120c08ec85d2d90610c8e8cade021a01322a2b77616974696e6720666f7220617070726f76616c3a204c6f6f6b206174207468652064617368626f6172643002
\.


--
-- Data for Name: rollout_leases; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.rollout_leases (rollout_id, holder, fence, wake_time, expire_time) FROM stdin;
4	127.0.0.1:20060/d481dcc2ec7dcffe	1	2026-12-30 04:06:00.736241+00	2026-12-30 04:06:03.736241+00
\.


--
-- Data for Name: rollouts; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.rollouts (id, app_id, environment_id, number, scope_key, branch_key, unnamed_branch, source, state, ended) FROM stdin;
4	1	1	4	apps/shop/envs/dev/clusters/default/namespaces/application	waiting	f	\\x0802128302706172616d65746572436f6e6669673a205b7b6e616d653a2062616b652c2064656661756c743a2031737d5d0a7374616765733a0a20202d207b747970653a206772617952656c656173652c206c6162656c733a205b6561726c795d7d0a20202d207b747970653a206d616e75616c4a7564676d656e742c20696e737472756374696f6e733a204c6f6f6b206174207468652064617368626f6172642c2074696d656f75743a203839647d0a20202d207b747970653a206865616c7468476174652c2062616b653a2022247b706172616d65746572732e62616b657d222c2067617465733a205b736d6f6b655d7d0a20202d207b747970653a2070726f6d6f74657d0a	\\x0ab3030a1d617070732f73686f702f656e76732f6465762f726f6c6c6f7574732f34124b617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f77616974696e671801200232560a01311a0b6772617952656c65617365220b6772617952656c656173652805321972656c656173656420746f206c6162656c20226561726c79223a0c08ec85d2d9061090cfa08b02420c08ec85d2d90610e8a782d70232650a01321201311a0e6d616e75616c4a7564676d656e74220e6d616e75616c4a7564676d656e742802322b77616974696e6720666f7220617070726f76616c3a204c6f6f6b206174207468652064617368626f6172643a0c08ec85d2d90610e8a782d702500132200a01331201321a0a6865616c746847617465220a6865616c7468476174652801321a0a01341201331a0770726f6d6f7465220770726f6d6f746528013a1b617070732f73686f702f706970656c696e65732f6361726566756c4002520a0a0462616b65120231736a0b75736572732f61646d696e720c08ec85d2d9061090cfa08b02120b1207776964656e656438011209089e012880808080001200120238011a160801120561646d696e18012209626f6f74737472617022183431656536663864623962616164383333363666343331352a010048ffe0ff95a0fa9803	f
1	1	1	1	apps/shop/envs/dev/clusters/default/namespaces/application	succeeded	f	\\x080212417374616765733a205b7b747970653a206772617952656c656173652c206c6162656c733a205b6e6f626f64795d7d2c207b747970653a2070726f6d6f74657d5d0a	\\x0adc020a1d617070732f73686f702f656e76732f6465762f726f6c6c6f7574732f31124d617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f7375636365656465641801200532550a01311a0b6772617952656c65617365220b6772617952656c656173652805321a72656c656173656420746f206c6162656c20226e6f626f6479223a0b08e785d2d90610e0b4da2c420b08e785d2d90610a8bdfd7e324c0a01321201311a0770726f6d6f7465220770726f6d6f74652805321570726f6d6f7465642061732072656c6561736520373a0b08e785d2d90610a8bdfd7e420c08e785d2d906108883a69e013a19617070732f73686f702f706970656c696e65732f717569636b40016a0b75736572732f61646d696e720b08e785d2d90610e0b4da2c7a0c08e785d2d906108883a69e01120b1207776964656e65643801120808ac0112013738011a160801120561646d696e18012209626f6f74737472617022186131643431343432646262666634666234326332626639642a02000148cd84ad93a0fa9803	t
3	1	1	3	apps/shop/envs/dev/clusters/default/namespaces/application	reject	f	\\x080212487374616765733a205b7b747970653a206772617952656c656173652c206c6162656c733a205b6e6f626f64795d7d2c207b747970653a206d616e75616c4a7564676d656e747d5d0a	\\x0aed030a1d617070732f73686f702f656e76732f6465762f726f6c6c6f7574732f33124a617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f72656a656374180120062a3b737461676520226d616e75616c4a7564676d656e7422206661696c65643a2072656a65637465642062792061646d696e3a204e6f7420746f646179327a0a01311a0b6772617952656c65617365220b6772617952656c656173652805321a72656c656173656420746f206c6162656c20226e6f626f6479223a0b08ea85d2d90610f0809c5d420c08ea85d2d9061088d583e60160036a20746f6f6b20657665727920636c69656e74206f666620746865206272616e6368327c0a01321201311a0e6d616e75616c4a7564676d656e74220e6d616e75616c4a7564676d656e742806321c72656a65637465642062792061646d696e3a204e6f7420746f6461793a0c08ea85d2d9061088d583e601420c08ea85d2d9061080d8c6c5035a18120b75736572732f61646d696e1a094e6f7420746f6461793a1b617070732f73686f702f706970656c696e65732f6361726566756c40016a0b75736572732f61646d696e720b08ea85d2d90610f0809c5d7a0c08ea85d2d90610a0e1c4d603120b1207776964656e656438011208089e022880a8cc7b1a160801120561646d696e18012209626f6f74737472617022186230646365323365346565326436383861356261363637632a0200014880bdf594a0fa9803	t
2	1	1	2	apps/shop/envs/dev/clusters/default/namespaces/application	abort	f	\\x080212487374616765733a205b7b747970653a206772617952656c656173652c206c6162656c733a205b6e6f626f64795d7d2c207b747970653a206d616e75616c4a7564676d656e747d5d0a	\\x0aa1030a1d617070732f73686f702f656e76732f6465762f726f6c6c6f7574732f321249617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f6272616e636865732f61626f7274180120072a1b61626f727465642062792061646d696e3a204e6f7420746f646179327b0a01311a0b6772617952656c65617365220b6772617952656c656173652805321a72656c656173656420746f206c6162656c20226e6f626f6479223a0c08e885d2d9061090b7ba8801420c08e885d2d90610c0abe7be0160036a20746f6f6b20657665727920636c69656e74206f666620746865206272616e6368324f0a01321201311a0e6d616e75616c4a7564676d656e74220e6d616e75616c4a7564676d656e74280732096375742073686f72743a0c08e885d2d90610c0abe7be01420c08e885d2d9061098abecf7023a1b617070732f73686f702f706970656c696e65732f6361726566756c40016a0b75736572732f61646d696e720c08e885d2d9061090b7ba88017a0c08e885d2d906109086af9903120b1207776964656e65643801120708712880a8cc7b1a160801120561646d696e18012209626f6f74737472617022183138663134636433393735646137333964393565633233352a020001300148f980f693a0fa9803	t
\.


--
-- Data for Name: schema_migrations; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.schema_migrations (version, apply_time) FROM stdin;
1	2026-12-30 04:04:18.908751+00
2	2026-12-30 04:04:18.908751+00
3	2026-12-30 04:04:18.908751+00
4	2026-12-30 04:04:18.908751+00
5	2026-12-30 04:04:18.908751+00
6	2026-12-30 04:04:18.908751+00
7	2026-12-30 04:04:18.908751+00
8	2026-12-30 04:04:18.908751+00
9	2026-12-30 04:04:18.908751+00
\.


--
-- Data for Name: sealing_key; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.sealing_key (only_row, key_id) FROM stdin;
t	42fa4e2d
\.


--
-- Data for Name: secret_keys; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.secret_keys (definition_id, environment_id, app_id, key) FROM stdin;
1	1	1	db.password
1	2	1	db.password
2	1	2	api.token
3	1	3	smtp.password
8	1	3	content
9	1	3	search.key
10	1	3	later.key
11	1	4	queue.password
\.


--
-- Data for Name: secret_readers; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.secret_readers (definition_id, environment_id, app_id) FROM stdin;
11	1	1
\.


--
-- Data for Name: services; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.services (id, environment_id, key, service, etag, create_time, leave_time) FROM stdin;
1	1	public/default_group/orders	\\x0a3c656e76732f6465762f74656e616e74732f7075626c69632f67726f7570732f44454641554c545f47524f55502f73657276696365732f6f7264657273120473686f701a0c0a047465616d120473686f7021000000000000e03f32150a0776657273696f6e120132190000000000002440	72ddb31cd12e4af7	2026-12-30 04:05:01.217757+00	\N
2	1	public/default_group/cache	\\x0a3b656e76732f6465762f74656e616e74732f7075626c69632f67726f7570732f44454641554c545f47524f55502f73657276696365732f6361636865	cac662602c33768f	2026-12-30 04:05:02.461632+00	2026-12-30 04:05:02.461632+00
\.


--
-- Data for Name: sign_in_attempts; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.sign_in_attempts (id, user_sha256, address, create_time) FROM stdin;
2	\\xe010fd1ce1acc173e3b4835b7635f8d4600d774869102adb5cb7b5d7895649ba	127.0.0.1	2026-12-30 04:04:44.47411+00
\.


--
-- Data for Name: token_limits; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.token_limits (id, token_id, role, app_id, environment_id, cluster, namespace, scope_key) FROM stdin;
1	5	editor	1	1			shop/dev
2	9	owner	\N	\N			*
\.


--
-- Data for Name: tokens; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.tokens (id, user_id, name, name_key, secret_sha256, limited, expire_time, revoke_time, create_time, open_api_rate_limit) FROM stdin;
1	1	bootstrap	bootstrap	\\x55a33a608af92656146cace6687b7291680a74cd911e317b69a1f4800bac6052	f	\N	\N	2026-12-30 04:04:18.908751+00	0
2	2	console	console	\\x5c664a5ee233522c5a6379e153a15a3c4ec4b029dc6cf50ef226f282477b5a80	f	\N	\N	2026-12-30 04:04:44.236163+00	0
3	2	laptop	laptop	\\x3252de559cc8a8daab1602d1be5cc0228f529d553c83a38b966133f35ffc5692	f	\N	\N	2026-12-30 04:04:45.095733+00	0
4	2	child	child	\\x525b89155fbe981c067cc5e18659a1134f64807324661e742c725a1726e56c49	f	\N	\N	2026-12-30 04:04:45.36927+00	0
5	2	ci	ci	\\xf5be7f325f94aaf7780258e5e5f2127c7cda5adf379768d6d737610a53446fc7	t	\N	\N	2026-12-30 04:04:45.608969+00	50
6	3	review	review	\\xc4f9d53ff5ee1b00941c17f0fdf184f7b524f979651c863d55669871e2d4ae6c	f	\N	\N	2026-12-30 04:04:45.948435+00	0
7	3	lost	lost	\\xfd5fd9215f78f5121002c750ad902d7ca9f812533f38b38d1982de09ab7ed529	f	\N	2026-12-30 04:04:46.364811+00	2026-12-30 04:04:46.135179+00	0
8	4	old	old	\\x38a43afd91086d6a59929556254d7d57320c9bc37783ea720e10bf739f8966fb	f	\N	\N	2026-12-30 04:04:46.580092+00	0
9	5	apollo-1	apollo-1	\\x56a76732b21fe3abffb413b3435d99a905409f9bf04d41306f5a73a5f120b56b	t	\N	\N	2026-12-30 04:05:08.412539+00	0
\.


--
-- Data for Name: used_bootstrap_tokens; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.used_bootstrap_tokens (secret_sha256) FROM stdin;
\\x55a33a608af92656146cace6687b7291680a74cd911e317b69a1f4800bac6052
\.


--
-- Data for Name: user_groups; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.user_groups (id, name, name_key, description, create_time) FROM stdin;
1	oncall	oncall		2026-12-30 04:04:40.026194+00
\.


--
-- Data for Name: users; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.users (id, name, name_key, display_name, email, disabled, etag, create_time, password_hash) FROM stdin;
1	admin	admin			f	ae327a20331f14f2	2026-12-30 04:04:18.908751+00	$argon2id$v=19$m=65536,t=2,p=1$RZT0bZoKXzx2ZTN2zMCB4Q$pX8ZLJgjg7QBAJaJLKqmxX8mT8vOvhZSub0W45KvL5c
3	grace	grace			f	18e4e53da7ac2421	2026-12-30 04:04:39.544834+00	\N
2	ada	ada			f	c12bd7794b28bab5	2026-12-30 04:04:39.23251+00	$argon2id$v=19$m=65536,t=2,p=1$kdQ7PCPVL8ZXRueGAwYFfA$X6RF2RiObXhAAXNifAxKBTJcgCohTn7Af3uQ44WObpM
4	left	left			t	30078d0637dfe734	2026-12-30 04:04:39.809584+00	\N
5	consumer.ci	consumer.ci			f	b9154ed9bd964ca8	2026-12-30 04:05:08.412539+00	\N
\.


--
-- Data for Name: webhook_deliveries; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.webhook_deliveries (id, webhook_id, event_id, event_type, resource, body, tries, message, delivered, due_time, create_time) FROM stdin;
1	1	evt_ed4c9538c9a8d96343f575d9	request.opened	apps/shop/requests/1	{"id":"evt_ed4c9538c9a8d96343f575d9","type":"request.opened","resource":"apps/shop/requests/1","target":"apps/shop/envs/prod/clusters/default/namespaces/application","actor":"users/admin","message":"Applied","emergency":false,"time":"2026-12-30T04:05:09.163374Z"}	1	HTTP 200	t	\N	2026-12-30 04:05:09.096547+00
2	1	evt_17f8fa4c3dd8591c01cab53d	request.approved	apps/shop/requests/1	{"id":"evt_17f8fa4c3dd8591c01cab53d","type":"request.approved","resource":"apps/shop/requests/1","target":"apps/shop/envs/prod/clusters/default/namespaces/application","actor":"users/grace","message":"Applied","emergency":false,"time":"2026-12-30T04:05:09.301152Z"}	1	HTTP 200	t	\N	2026-12-30 04:05:09.296513+00
3	1	evt_8faf22f99f878c6829030786	request.applied	apps/shop/requests/1	{"id":"evt_8faf22f99f878c6829030786","type":"request.applied","resource":"apps/shop/requests/1","target":"apps/shop/envs/prod/clusters/default/namespaces/application","actor":"users/admin","message":"Applied","emergency":false,"time":"2026-12-30T04:05:09.312887Z"}	1	HTTP 200	t	\N	2026-12-30 04:05:09.296513+00
4	1	evt_951138ca11c2498888cb95e7	request.opened	apps/shop/requests/2	{"id":"evt_951138ca11c2498888cb95e7","type":"request.opened","resource":"apps/shop/requests/2","target":"apps/shop/envs/prod/clusters/default/namespaces/application","actor":"users/admin","message":"Withdrawn","emergency":false,"time":"2026-12-30T04:05:09.690496Z"}	1	HTTP 200	t	\N	2026-12-30 04:05:09.668592+00
5	1	evt_aff7597a156e79496958c20e	request.withdrawn	apps/shop/requests/2	{"id":"evt_aff7597a156e79496958c20e","type":"request.withdrawn","resource":"apps/shop/requests/2","target":"apps/shop/envs/prod/clusters/default/namespaces/application","actor":"users/admin","message":"withdrawn by admin","emergency":false,"time":"2026-12-30T04:05:09.789905Z"}	1	HTTP 200	t	\N	2026-12-30 04:05:09.788142+00
6	1	evt_dfb480a26ae6b5f88c98588f	request.opened	apps/shop/requests/4	{"id":"evt_dfb480a26ae6b5f88c98588f","type":"request.opened","resource":"apps/shop/requests/4","target":"apps/shop/envs/prod/clusters/default/namespaces/application","actor":"users/ada","message":"Pending","emergency":false,"time":"2026-12-30T04:05:10.341522Z"}	1	HTTP 200	t	\N	2026-12-30 04:05:10.318683+00
\.


--
-- Data for Name: webhooks; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.webhooks (id, name, name_key, endpoint_key, scope, events, secret, seal_key, busy_until, create_time) FROM stdin;
1	chat	chat	chat	apps/shop/envs/prod	request	\\x705849fe837eb632045bb3c6f5af07b81d9ff0c4c1c7e3372a428b6c332578961a614061e5cc55d81f583c5e713df0882d4f43f8f499cb08ce2c479657e1a997c701caab0be0b50e	42fa4e2d	2026-12-30 04:05:10.392318+00	2026-12-30 04:04:53.031382+00
\.


--
-- Data for Name: workload_history; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.workload_history (id, workload_id, version) FROM stdin;
1	1	\\x0acc011210346638343664663063643565363266611ab5017b2261706956657273696f6e223a22617070732f7631222c226b696e64223a224465706c6f796d656e74222c226d65746164617461223a7b7d2c2273706563223a7b2274656d706c617465223a7b226d65746164617461223a7b7d2c2273706563223a7b22636f6e7461696e657273223a5b7b22696d616765223a2273686f703a31222c226e616d65223a22776562222c22706f727473223a5b7b22636f6e7461696e6572506f7274223a38307d5d7d5d7d7d7d7d28012050
\.


--
-- Data for Name: workloads; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.workloads (id, binding_id, name_key, intent, sight, generation, held_namespace, rollout, wake_time, resting) FROM stdin;
1	1	shop	\\x0a21617070732f73686f702f656e76732f6465762f776f726b6c6f6164732f73686f701002180222160801120561646d696e18012209626f6f747374726170280230504001520b0a03617070120473686f7062cc011210666235613665303261343531313366341ab5017b2261706956657273696f6e223a22617070732f7631222c226b696e64223a224465706c6f796d656e74222c226d65746164617461223a7b7d2c2273706563223a7b2274656d706c617465223a7b226d65746164617461223a7b7d2c2273706563223a7b22636f6e7461696e657273223a5b7b22696d616765223a2273686f703a32222c226e616d65223a22776562222c22706f727473223a5b7b22636f6e7461696e6572506f7274223a38307d5d7d5d7d7d7d7d2801	\\x0802100128d7d3eda7a0fa9803320a080012063002380240644a140a097375627365742d763010f8f1f997a0fa98034a200a15726f757465642061732077616e74656420696e203210b5c9b898a0fa98034a150a0a626567756e20696e203210b5c9b898a0fa98034a110a0670696e6e656410e0848798a0fa980352340a1066623561366530326134353131336634122012418fea5e61073126f4396ecd25ff8a48a1a3db5f52933ed502af44cead490560b5c9b898a0fa9803	2			2026-12-30 04:06:08.1416+00	t
\.


--
-- Name: access_keys_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.access_keys_id_seq', 5, true);


--
-- Name: apps_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.apps_id_seq', 5, true);


--
-- Name: audit_events_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.audit_events_id_seq', 204, true);


--
-- Name: bindings_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.bindings_id_seq', 1, true);


--
-- Name: change_requests_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.change_requests_id_seq', 4, true);


--
-- Name: clusters_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.clusters_id_seq', 17, true);


--
-- Name: config_values_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.config_values_id_seq', 54, true);


--
-- Name: endpoints_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.endpoints_id_seq', 3, true);


--
-- Name: environments_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.environments_id_seq', 3, true);


--
-- Name: freezes_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.freezes_id_seq', 1, true);


--
-- Name: grants_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.grants_id_seq', 7, true);


--
-- Name: namespace_definitions_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.namespace_definitions_id_seq', 12, true);


--
-- Name: namespaces_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.namespaces_id_seq', 55, true);


--
-- Name: release_ids; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.release_ids', 4294967340, true);


--
-- Name: rollouts_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.rollouts_id_seq', 4, true);


--
-- Name: services_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.services_id_seq', 2, true);


--
-- Name: sign_in_attempts_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.sign_in_attempts_id_seq', 3, true);


--
-- Name: token_limits_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.token_limits_id_seq', 2, true);


--
-- Name: tokens_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.tokens_id_seq', 10, true);


--
-- Name: user_groups_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.user_groups_id_seq', 1, true);


--
-- Name: users_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.users_id_seq', 5, true);


--
-- Name: webhook_deliveries_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.webhook_deliveries_id_seq', 6, true);


--
-- Name: webhooks_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.webhooks_id_seq', 1, true);


--
-- Name: workload_history_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.workload_history_id_seq', 1, true);


--
-- Name: workloads_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.workloads_id_seq', 1, true);


--
-- Name: access_keys access_keys_name_key_key; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.access_keys
    ADD CONSTRAINT access_keys_name_key_key UNIQUE (name_key);


--
-- Name: access_keys access_keys_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.access_keys
    ADD CONSTRAINT access_keys_pkey PRIMARY KEY (id);


--
-- Name: apps apps_name_key_key; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.apps
    ADD CONSTRAINT apps_name_key_key UNIQUE (name_key);


--
-- Name: apps apps_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.apps
    ADD CONSTRAINT apps_pkey PRIMARY KEY (id);


--
-- Name: audit_events audit_events_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.audit_events
    ADD CONSTRAINT audit_events_pkey PRIMARY KEY (id);


--
-- Name: bindings bindings_name_key_key; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.bindings
    ADD CONSTRAINT bindings_name_key_key UNIQUE (name_key);


--
-- Name: bindings bindings_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.bindings
    ADD CONSTRAINT bindings_pkey PRIMARY KEY (id);


--
-- Name: branches branches_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.branches
    ADD CONSTRAINT branches_pkey PRIMARY KEY (id);


--
-- Name: change_log change_log_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.change_log
    ADD CONSTRAINT change_log_pkey PRIMARY KEY (environment_id, entry_group, key);


--
-- Name: change_requests change_requests_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.change_requests
    ADD CONSTRAINT change_requests_pkey PRIMARY KEY (id);


--
-- Name: client_sessions client_sessions_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.client_sessions
    ADD CONSTRAINT client_sessions_pkey PRIMARY KEY (environment_id, id);


--
-- Name: clusters clusters_app_id_environment_id_name_key_key; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.clusters
    ADD CONSTRAINT clusters_app_id_environment_id_name_key_key UNIQUE (app_id, environment_id, name_key);


--
-- Name: clusters clusters_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.clusters
    ADD CONSTRAINT clusters_pkey PRIMARY KEY (id);


--
-- Name: config_replicas config_replicas_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.config_replicas
    ADD CONSTRAINT config_replicas_pkey PRIMARY KEY (id);


--
-- Name: config_values config_values_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.config_values
    ADD CONSTRAINT config_values_pkey PRIMARY KEY (id);


--
-- Name: console_sessions console_sessions_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.console_sessions
    ADD CONSTRAINT console_sessions_pkey PRIMARY KEY (secret_sha256);


--
-- Name: draft_items draft_items_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.draft_items
    ADD CONSTRAINT draft_items_pkey PRIMARY KEY (namespace_id, key);


--
-- Name: endpoints endpoints_name_key_key; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.endpoints
    ADD CONSTRAINT endpoints_name_key_key UNIQUE (name_key);


--
-- Name: endpoints endpoints_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.endpoints
    ADD CONSTRAINT endpoints_pkey PRIMARY KEY (id);


--
-- Name: environments environments_name_key_key; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.environments
    ADD CONSTRAINT environments_name_key_key UNIQUE (name_key);


--
-- Name: environments environments_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.environments
    ADD CONSTRAINT environments_pkey PRIMARY KEY (id);


--
-- Name: freezes freezes_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.freezes
    ADD CONSTRAINT freezes_pkey PRIMARY KEY (id);


--
-- Name: gates gates_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.gates
    ADD CONSTRAINT gates_pkey PRIMARY KEY (app_id, name_key);


--
-- Name: grants grants_group_id_role_scope_key_key; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.grants
    ADD CONSTRAINT grants_group_id_role_scope_key_key UNIQUE (group_id, role, scope_key);


--
-- Name: grants grants_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.grants
    ADD CONSTRAINT grants_pkey PRIMARY KEY (id);


--
-- Name: grants grants_user_id_role_scope_key_key; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.grants
    ADD CONSTRAINT grants_user_id_role_scope_key_key UNIQUE (user_id, role, scope_key);


--
-- Name: group_members group_members_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.group_members
    ADD CONSTRAINT group_members_pkey PRIMARY KEY (group_id, user_id);


--
-- Name: import_marks import_marks_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.import_marks
    ADD CONSTRAINT import_marks_pkey PRIMARY KEY (namespace_id);


--
-- Name: import_states import_states_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.import_states
    ADD CONSTRAINT import_states_pkey PRIMARY KEY (key);


--
-- Name: instance_overlays instance_overlays_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.instance_overlays
    ADD CONSTRAINT instance_overlays_pkey PRIMARY KEY (environment_id, key);


--
-- Name: instances instances_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.instances
    ADD CONSTRAINT instances_pkey PRIMARY KEY (environment_id, key);


--
-- Name: key_editors key_editors_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.key_editors
    ADD CONSTRAINT key_editors_pkey PRIMARY KEY (namespace_id, key, editor);


--
-- Name: layouts layouts_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.layouts
    ADD CONSTRAINT layouts_pkey PRIMARY KEY (namespace_id, sha256);


--
-- Name: namespace_definitions namespace_definitions_app_id_name_key_key; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.namespace_definitions
    ADD CONSTRAINT namespace_definitions_app_id_name_key_key UNIQUE (app_id, name_key);


--
-- Name: namespace_definitions namespace_definitions_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.namespace_definitions
    ADD CONSTRAINT namespace_definitions_pkey PRIMARY KEY (id);


--
-- Name: namespace_schemas namespace_schemas_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.namespace_schemas
    ADD CONSTRAINT namespace_schemas_pkey PRIMARY KEY (definition_id);


--
-- Name: namespaces namespaces_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.namespaces
    ADD CONSTRAINT namespaces_pkey PRIMARY KEY (id);


--
-- Name: pipeline_versions pipeline_versions_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.pipeline_versions
    ADD CONSTRAINT pipeline_versions_pkey PRIMARY KEY (app_id, name_key, version);


--
-- Name: registry_owners registry_owners_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.registry_owners
    ADD CONSTRAINT registry_owners_pkey PRIMARY KEY (environment_id);


--
-- Name: releases releases_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.releases
    ADD CONSTRAINT releases_pkey PRIMARY KEY (namespace_id, number);


--
-- Name: releases releases_uid_key; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.releases
    ADD CONSTRAINT releases_uid_key UNIQUE (uid);


--
-- Name: request_log request_log_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.request_log
    ADD CONSTRAINT request_log_pkey PRIMARY KEY (user_id, method, request_id);


--
-- Name: revision_counters revision_counters_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.revision_counters
    ADD CONSTRAINT revision_counters_pkey PRIMARY KEY (environment_id, stream);


--
-- Name: rollout_events rollout_events_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.rollout_events
    ADD CONSTRAINT rollout_events_pkey PRIMARY KEY (rollout_id, number);


--
-- Name: rollout_leases rollout_leases_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.rollout_leases
    ADD CONSTRAINT rollout_leases_pkey PRIMARY KEY (rollout_id);


--
-- Name: rollouts rollouts_app_id_environment_id_number_key; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.rollouts
    ADD CONSTRAINT rollouts_app_id_environment_id_number_key UNIQUE (app_id, environment_id, number);


--
-- Name: rollouts rollouts_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.rollouts
    ADD CONSTRAINT rollouts_pkey PRIMARY KEY (id);


--
-- Name: schema_migrations schema_migrations_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.schema_migrations
    ADD CONSTRAINT schema_migrations_pkey PRIMARY KEY (version);


--
-- Name: sealing_key sealing_key_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.sealing_key
    ADD CONSTRAINT sealing_key_pkey PRIMARY KEY (only_row);


--
-- Name: secret_keys secret_keys_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.secret_keys
    ADD CONSTRAINT secret_keys_pkey PRIMARY KEY (definition_id, environment_id, app_id, key);


--
-- Name: secret_readers secret_readers_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.secret_readers
    ADD CONSTRAINT secret_readers_pkey PRIMARY KEY (definition_id, environment_id, app_id);


--
-- Name: services services_environment_id_key_key; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.services
    ADD CONSTRAINT services_environment_id_key_key UNIQUE (environment_id, key);


--
-- Name: services services_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.services
    ADD CONSTRAINT services_pkey PRIMARY KEY (id);


--
-- Name: sign_in_attempts sign_in_attempts_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.sign_in_attempts
    ADD CONSTRAINT sign_in_attempts_pkey PRIMARY KEY (id);


--
-- Name: token_limits token_limits_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.token_limits
    ADD CONSTRAINT token_limits_pkey PRIMARY KEY (id);


--
-- Name: token_limits token_limits_token_id_role_scope_key_key; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.token_limits
    ADD CONSTRAINT token_limits_token_id_role_scope_key_key UNIQUE (token_id, role, scope_key);


--
-- Name: tokens tokens_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (id);


--
-- Name: tokens tokens_secret_sha256_key; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_secret_sha256_key UNIQUE (secret_sha256);


--
-- Name: used_bootstrap_tokens used_bootstrap_tokens_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.used_bootstrap_tokens
    ADD CONSTRAINT used_bootstrap_tokens_pkey PRIMARY KEY (secret_sha256);


--
-- Name: user_groups user_groups_name_key_key; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.user_groups
    ADD CONSTRAINT user_groups_name_key_key UNIQUE (name_key);


--
-- Name: user_groups user_groups_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.user_groups
    ADD CONSTRAINT user_groups_pkey PRIMARY KEY (id);


--
-- Name: users users_name_key_key; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.users
    ADD CONSTRAINT users_name_key_key UNIQUE (name_key);


--
-- Name: users users_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.users
    ADD CONSTRAINT users_pkey PRIMARY KEY (id);


--
-- Name: webhook_deliveries webhook_deliveries_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.webhook_deliveries
    ADD CONSTRAINT webhook_deliveries_pkey PRIMARY KEY (id);


--
-- Name: webhooks webhooks_name_key_key; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_name_key_key UNIQUE (name_key);


--
-- Name: webhooks webhooks_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_pkey PRIMARY KEY (id);


--
-- Name: workload_history workload_history_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.workload_history
    ADD CONSTRAINT workload_history_pkey PRIMARY KEY (id);


--
-- Name: workloads workloads_binding_id_name_key_key; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.workloads
    ADD CONSTRAINT workloads_binding_id_name_key_key UNIQUE (binding_id, name_key);


--
-- Name: workloads workloads_pkey; Type: CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.workloads
    ADD CONSTRAINT workloads_pkey PRIMARY KEY (id);


--
-- Name: access_keys_app_id_environment_id_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX access_keys_app_id_environment_id_idx ON public.access_keys USING btree (app_id, environment_id);


--
-- Name: audit_events_actor_key_id_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX audit_events_actor_key_id_idx ON public.audit_events USING btree (actor_key, id);


--
-- Name: audit_events_create_time_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX audit_events_create_time_idx ON public.audit_events USING btree (create_time);


--
-- Name: audit_events_kind_id_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX audit_events_kind_id_idx ON public.audit_events USING btree (kind, id) WHERE (kind <> 'change'::text);


--
-- Name: audit_events_resource_key_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX audit_events_resource_key_idx ON public.audit_events USING btree (resource_key);


--
-- Name: bindings_cluster_namespace_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX bindings_cluster_namespace_idx ON public.bindings USING btree (cluster, namespace);


--
-- Name: branches_parent_id_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE UNIQUE INDEX branches_parent_id_idx ON public.branches USING btree (parent_id) WHERE ((state = 'active'::text) AND unnamed);


--
-- Name: branches_parent_id_name_key_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX branches_parent_id_name_key_idx ON public.branches USING btree (parent_id, name_key);


--
-- Name: branches_parent_id_name_key_idx1; Type: INDEX; Schema: public; Owner: serin
--

CREATE UNIQUE INDEX branches_parent_id_name_key_idx1 ON public.branches USING btree (parent_id, name_key) WHERE (state = 'active'::text);


--
-- Name: branches_rollout_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX branches_rollout_idx ON public.branches USING btree (rollout) WHERE (rollout IS NOT NULL);


--
-- Name: branches_workload_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX branches_workload_idx ON public.branches USING btree (workload) WHERE (workload IS NOT NULL);


--
-- Name: change_log_environment_id_revision_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX change_log_environment_id_revision_idx ON public.change_log USING btree (environment_id, revision) WHERE ((stream = 'registry'::text) AND (data IS NULL));


--
-- Name: change_log_environment_id_stream_revision_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX change_log_environment_id_stream_revision_idx ON public.change_log USING btree (environment_id, stream, revision);


--
-- Name: change_requests_app_key_id_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX change_requests_app_key_id_idx ON public.change_requests USING btree (app_key, id);


--
-- Name: change_requests_due_time_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX change_requests_due_time_idx ON public.change_requests USING btree (due_time) WHERE (due_time IS NOT NULL);


--
-- Name: client_sessions_client_key_connect_time_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX client_sessions_client_key_connect_time_idx ON public.client_sessions USING btree (client_key, connect_time) WHERE (client_key IS NOT NULL);


--
-- Name: client_sessions_depart_time_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX client_sessions_depart_time_idx ON public.client_sessions USING btree (depart_time) WHERE (depart_time IS NOT NULL);


--
-- Name: client_sessions_environment_id_app_key_id_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX client_sessions_environment_id_app_key_id_idx ON public.client_sessions USING btree (environment_id, app_key, id);


--
-- Name: client_sessions_poll_key_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX client_sessions_poll_key_idx ON public.client_sessions USING btree (poll_key) WHERE (poll_key IS NOT NULL);


--
-- Name: client_sessions_replica_id_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX client_sessions_replica_id_idx ON public.client_sessions USING btree (replica_id) WHERE (depart_time IS NULL);


--
-- Name: client_sessions_sender_key_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX client_sessions_sender_key_idx ON public.client_sessions USING btree (sender_key) WHERE (sender_key IS NOT NULL);


--
-- Name: config_values_definition_id_environment_id_key_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX config_values_definition_id_environment_id_key_idx ON public.config_values USING btree (definition_id, environment_id, key);


--
-- Name: config_values_seal_key_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX config_values_seal_key_idx ON public.config_values USING btree (seal_key) WHERE (seal_key IS NOT NULL);


--
-- Name: console_sessions_expire_time_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX console_sessions_expire_time_idx ON public.console_sessions USING btree (expire_time);


--
-- Name: console_sessions_token_id_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX console_sessions_token_id_idx ON public.console_sessions USING btree (token_id);


--
-- Name: freezes_environment_id_end_time_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX freezes_environment_id_end_time_idx ON public.freezes USING btree (environment_id, end_time);


--
-- Name: gates_endpoint_key_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX gates_endpoint_key_idx ON public.gates USING btree (endpoint_key);


--
-- Name: grants_app_id_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX grants_app_id_idx ON public.grants USING btree (app_id);


--
-- Name: group_members_user_id_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX group_members_user_id_idx ON public.group_members USING btree (user_id);


--
-- Name: import_states_app_id_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX import_states_app_id_idx ON public.import_states USING btree (app_id);


--
-- Name: instance_overlays_orphan_time_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX instance_overlays_orphan_time_idx ON public.instance_overlays USING btree (orphan_time) WHERE (orphan_time IS NOT NULL);


--
-- Name: instance_overlays_service_id_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX instance_overlays_service_id_idx ON public.instance_overlays USING btree (service_id);


--
-- Name: instances_service_id_key_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX instances_service_id_key_idx ON public.instances USING btree (service_id, key);


--
-- Name: namespace_definitions_name_key_app_id_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX namespace_definitions_name_key_app_id_idx ON public.namespace_definitions USING btree (name_key, app_id);


--
-- Name: namespace_definitions_name_key_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE UNIQUE INDEX namespace_definitions_name_key_idx ON public.namespace_definitions USING btree (name_key) WHERE is_public;


--
-- Name: namespaces_cluster_id_definition_id_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX namespaces_cluster_id_definition_id_idx ON public.namespaces USING btree (cluster_id, definition_id);


--
-- Name: namespaces_definition_id_cluster_id_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE UNIQUE INDEX namespaces_definition_id_cluster_id_idx ON public.namespaces USING btree (definition_id, cluster_id) WHERE (parent_id IS NULL);


--
-- Name: namespaces_definition_id_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX namespaces_definition_id_idx ON public.namespaces USING btree (definition_id) WHERE (parent_id IS NOT NULL);


--
-- Name: namespaces_parent_id_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX namespaces_parent_id_idx ON public.namespaces USING btree (parent_id) WHERE (parent_id IS NOT NULL);


--
-- Name: releases_batch_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX releases_batch_idx ON public.releases USING btree (batch) WHERE (batch <> ''::text);


--
-- Name: releases_id_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX releases_id_idx ON public.releases USING btree (id);


--
-- Name: releases_namespace_id_number_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX releases_namespace_id_number_idx ON public.releases USING btree (namespace_id, number) WHERE (kind = 'rollback'::text);


--
-- Name: request_log_create_time_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX request_log_create_time_idx ON public.request_log USING btree (create_time);


--
-- Name: rollouts_app_id_id_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX rollouts_app_id_id_idx ON public.rollouts USING btree (app_id, id);


--
-- Name: rollouts_scope_key_branch_key_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE UNIQUE INDEX rollouts_scope_key_branch_key_idx ON public.rollouts USING btree (scope_key, branch_key) WHERE (NOT ended);


--
-- Name: secret_readers_app_id_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX secret_readers_app_id_idx ON public.secret_readers USING btree (app_id);


--
-- Name: services_leave_time_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX services_leave_time_idx ON public.services USING btree (leave_time) WHERE (leave_time IS NOT NULL);


--
-- Name: sign_in_attempts_address_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX sign_in_attempts_address_idx ON public.sign_in_attempts USING btree (address);


--
-- Name: sign_in_attempts_create_time_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX sign_in_attempts_create_time_idx ON public.sign_in_attempts USING btree (create_time);


--
-- Name: sign_in_attempts_user_sha256_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX sign_in_attempts_user_sha256_idx ON public.sign_in_attempts USING btree (user_sha256);


--
-- Name: token_limits_app_id_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX token_limits_app_id_idx ON public.token_limits USING btree (app_id);


--
-- Name: tokens_user_id_name_key_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE UNIQUE INDEX tokens_user_id_name_key_idx ON public.tokens USING btree (user_id, name_key) WHERE (revoke_time IS NULL);


--
-- Name: webhook_deliveries_create_time_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX webhook_deliveries_create_time_idx ON public.webhook_deliveries USING btree (create_time);


--
-- Name: webhook_deliveries_webhook_id_due_time_id_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX webhook_deliveries_webhook_id_due_time_id_idx ON public.webhook_deliveries USING btree (webhook_id, due_time, id) WHERE (due_time IS NOT NULL);


--
-- Name: webhook_deliveries_webhook_id_id_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX webhook_deliveries_webhook_id_id_idx ON public.webhook_deliveries USING btree (webhook_id, id);


--
-- Name: workload_history_workload_id_id_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX workload_history_workload_id_id_idx ON public.workload_history USING btree (workload_id, id);


--
-- Name: workloads_rollout_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX workloads_rollout_idx ON public.workloads USING btree (rollout);


--
-- Name: workloads_wake_time_idx; Type: INDEX; Schema: public; Owner: serin
--

CREATE INDEX workloads_wake_time_idx ON public.workloads USING btree (wake_time);


--
-- Name: access_keys access_keys_app_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.access_keys
    ADD CONSTRAINT access_keys_app_id_fkey FOREIGN KEY (app_id) REFERENCES public.apps(id) ON DELETE CASCADE;


--
-- Name: access_keys access_keys_environment_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.access_keys
    ADD CONSTRAINT access_keys_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES public.environments(id) ON DELETE CASCADE;


--
-- Name: bindings bindings_app_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.bindings
    ADD CONSTRAINT bindings_app_id_fkey FOREIGN KEY (app_id) REFERENCES public.apps(id) ON DELETE CASCADE;


--
-- Name: bindings bindings_environment_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.bindings
    ADD CONSTRAINT bindings_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES public.environments(id) ON DELETE CASCADE;


--
-- Name: branches branches_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.branches
    ADD CONSTRAINT branches_id_fkey FOREIGN KEY (id) REFERENCES public.namespaces(id) ON DELETE CASCADE;


--
-- Name: change_log change_log_environment_id_stream_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.change_log
    ADD CONSTRAINT change_log_environment_id_stream_fkey FOREIGN KEY (environment_id, stream) REFERENCES public.revision_counters(environment_id, stream) ON DELETE CASCADE;


--
-- Name: client_sessions client_sessions_environment_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.client_sessions
    ADD CONSTRAINT client_sessions_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES public.environments(id) ON DELETE CASCADE;


--
-- Name: clusters clusters_app_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.clusters
    ADD CONSTRAINT clusters_app_id_fkey FOREIGN KEY (app_id) REFERENCES public.apps(id) ON DELETE CASCADE;


--
-- Name: clusters clusters_environment_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.clusters
    ADD CONSTRAINT clusters_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES public.environments(id) ON DELETE CASCADE;


--
-- Name: config_replicas config_replicas_environment_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.config_replicas
    ADD CONSTRAINT config_replicas_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES public.environments(id) ON DELETE CASCADE;


--
-- Name: console_sessions console_sessions_token_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.console_sessions
    ADD CONSTRAINT console_sessions_token_id_fkey FOREIGN KEY (token_id) REFERENCES public.tokens(id) ON DELETE CASCADE;


--
-- Name: draft_items draft_items_namespace_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.draft_items
    ADD CONSTRAINT draft_items_namespace_id_fkey FOREIGN KEY (namespace_id) REFERENCES public.namespaces(id) ON DELETE CASCADE;


--
-- Name: draft_items draft_items_value_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.draft_items
    ADD CONSTRAINT draft_items_value_id_fkey FOREIGN KEY (value_id) REFERENCES public.config_values(id);


--
-- Name: freezes freezes_environment_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.freezes
    ADD CONSTRAINT freezes_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES public.environments(id) ON DELETE CASCADE;


--
-- Name: gates gates_app_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.gates
    ADD CONSTRAINT gates_app_id_fkey FOREIGN KEY (app_id) REFERENCES public.apps(id) ON DELETE CASCADE;


--
-- Name: gates gates_endpoint_key_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.gates
    ADD CONSTRAINT gates_endpoint_key_fkey FOREIGN KEY (endpoint_key) REFERENCES public.endpoints(name_key);


--
-- Name: grants grants_app_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.grants
    ADD CONSTRAINT grants_app_id_fkey FOREIGN KEY (app_id) REFERENCES public.apps(id) ON DELETE CASCADE;


--
-- Name: grants grants_environment_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.grants
    ADD CONSTRAINT grants_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES public.environments(id) ON DELETE CASCADE;


--
-- Name: grants grants_group_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.grants
    ADD CONSTRAINT grants_group_id_fkey FOREIGN KEY (group_id) REFERENCES public.user_groups(id) ON DELETE CASCADE;


--
-- Name: grants grants_user_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.grants
    ADD CONSTRAINT grants_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id) ON DELETE CASCADE;


--
-- Name: group_members group_members_group_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.group_members
    ADD CONSTRAINT group_members_group_id_fkey FOREIGN KEY (group_id) REFERENCES public.user_groups(id) ON DELETE CASCADE;


--
-- Name: group_members group_members_user_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.group_members
    ADD CONSTRAINT group_members_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id) ON DELETE CASCADE;


--
-- Name: import_marks import_marks_namespace_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.import_marks
    ADD CONSTRAINT import_marks_namespace_id_fkey FOREIGN KEY (namespace_id) REFERENCES public.namespaces(id) ON DELETE CASCADE;


--
-- Name: import_states import_states_app_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.import_states
    ADD CONSTRAINT import_states_app_id_fkey FOREIGN KEY (app_id) REFERENCES public.apps(id) ON DELETE CASCADE;


--
-- Name: import_states import_states_environment_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.import_states
    ADD CONSTRAINT import_states_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES public.environments(id) ON DELETE CASCADE;


--
-- Name: instance_overlays instance_overlays_service_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.instance_overlays
    ADD CONSTRAINT instance_overlays_service_id_fkey FOREIGN KEY (service_id) REFERENCES public.services(id) ON DELETE CASCADE;


--
-- Name: instances instances_service_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.instances
    ADD CONSTRAINT instances_service_id_fkey FOREIGN KEY (service_id) REFERENCES public.services(id) ON DELETE CASCADE;


--
-- Name: key_editors key_editors_namespace_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.key_editors
    ADD CONSTRAINT key_editors_namespace_id_fkey FOREIGN KEY (namespace_id) REFERENCES public.namespaces(id) ON DELETE CASCADE;


--
-- Name: layouts layouts_namespace_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.layouts
    ADD CONSTRAINT layouts_namespace_id_fkey FOREIGN KEY (namespace_id) REFERENCES public.namespaces(id) ON DELETE CASCADE;


--
-- Name: namespace_definitions namespace_definitions_app_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.namespace_definitions
    ADD CONSTRAINT namespace_definitions_app_id_fkey FOREIGN KEY (app_id) REFERENCES public.apps(id) ON DELETE CASCADE;


--
-- Name: namespace_schemas namespace_schemas_definition_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.namespace_schemas
    ADD CONSTRAINT namespace_schemas_definition_id_fkey FOREIGN KEY (definition_id) REFERENCES public.namespace_definitions(id) ON DELETE CASCADE;


--
-- Name: namespaces namespaces_cluster_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.namespaces
    ADD CONSTRAINT namespaces_cluster_id_fkey FOREIGN KEY (cluster_id) REFERENCES public.clusters(id) ON DELETE CASCADE;


--
-- Name: namespaces namespaces_definition_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.namespaces
    ADD CONSTRAINT namespaces_definition_id_fkey FOREIGN KEY (definition_id) REFERENCES public.namespace_definitions(id) ON DELETE CASCADE;


--
-- Name: namespaces namespaces_parent_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.namespaces
    ADD CONSTRAINT namespaces_parent_id_fkey FOREIGN KEY (parent_id) REFERENCES public.namespaces(id) ON DELETE CASCADE;


--
-- Name: pipeline_versions pipeline_versions_app_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.pipeline_versions
    ADD CONSTRAINT pipeline_versions_app_id_fkey FOREIGN KEY (app_id) REFERENCES public.apps(id) ON DELETE CASCADE;


--
-- Name: registry_owners registry_owners_environment_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.registry_owners
    ADD CONSTRAINT registry_owners_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES public.environments(id) ON DELETE CASCADE;


--
-- Name: releases releases_namespace_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.releases
    ADD CONSTRAINT releases_namespace_id_fkey FOREIGN KEY (namespace_id) REFERENCES public.namespaces(id) ON DELETE CASCADE;


--
-- Name: revision_counters revision_counters_environment_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.revision_counters
    ADD CONSTRAINT revision_counters_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES public.environments(id) ON DELETE CASCADE;


--
-- Name: rollout_events rollout_events_rollout_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.rollout_events
    ADD CONSTRAINT rollout_events_rollout_id_fkey FOREIGN KEY (rollout_id) REFERENCES public.rollouts(id) ON DELETE CASCADE;


--
-- Name: rollout_leases rollout_leases_rollout_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.rollout_leases
    ADD CONSTRAINT rollout_leases_rollout_id_fkey FOREIGN KEY (rollout_id) REFERENCES public.rollouts(id) ON DELETE CASCADE;


--
-- Name: rollouts rollouts_app_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.rollouts
    ADD CONSTRAINT rollouts_app_id_fkey FOREIGN KEY (app_id) REFERENCES public.apps(id) ON DELETE CASCADE;


--
-- Name: rollouts rollouts_environment_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.rollouts
    ADD CONSTRAINT rollouts_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES public.environments(id) ON DELETE CASCADE;


--
-- Name: secret_keys secret_keys_app_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.secret_keys
    ADD CONSTRAINT secret_keys_app_id_fkey FOREIGN KEY (app_id) REFERENCES public.apps(id) ON DELETE CASCADE;


--
-- Name: secret_keys secret_keys_definition_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.secret_keys
    ADD CONSTRAINT secret_keys_definition_id_fkey FOREIGN KEY (definition_id) REFERENCES public.namespace_definitions(id) ON DELETE CASCADE;


--
-- Name: secret_keys secret_keys_environment_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.secret_keys
    ADD CONSTRAINT secret_keys_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES public.environments(id) ON DELETE CASCADE;


--
-- Name: secret_readers secret_readers_app_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.secret_readers
    ADD CONSTRAINT secret_readers_app_id_fkey FOREIGN KEY (app_id) REFERENCES public.apps(id) ON DELETE CASCADE;


--
-- Name: secret_readers secret_readers_definition_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.secret_readers
    ADD CONSTRAINT secret_readers_definition_id_fkey FOREIGN KEY (definition_id) REFERENCES public.namespace_definitions(id) ON DELETE CASCADE;


--
-- Name: secret_readers secret_readers_environment_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.secret_readers
    ADD CONSTRAINT secret_readers_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES public.environments(id) ON DELETE CASCADE;


--
-- Name: services services_environment_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.services
    ADD CONSTRAINT services_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES public.environments(id) ON DELETE CASCADE;


--
-- Name: token_limits token_limits_app_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.token_limits
    ADD CONSTRAINT token_limits_app_id_fkey FOREIGN KEY (app_id) REFERENCES public.apps(id) ON DELETE CASCADE;


--
-- Name: token_limits token_limits_environment_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.token_limits
    ADD CONSTRAINT token_limits_environment_id_fkey FOREIGN KEY (environment_id) REFERENCES public.environments(id) ON DELETE CASCADE;


--
-- Name: token_limits token_limits_token_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.token_limits
    ADD CONSTRAINT token_limits_token_id_fkey FOREIGN KEY (token_id) REFERENCES public.tokens(id) ON DELETE CASCADE;


--
-- Name: tokens tokens_user_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.tokens
    ADD CONSTRAINT tokens_user_id_fkey FOREIGN KEY (user_id) REFERENCES public.users(id) ON DELETE CASCADE;


--
-- Name: webhook_deliveries webhook_deliveries_webhook_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.webhook_deliveries
    ADD CONSTRAINT webhook_deliveries_webhook_id_fkey FOREIGN KEY (webhook_id) REFERENCES public.webhooks(id) ON DELETE CASCADE;


--
-- Name: webhooks webhooks_endpoint_key_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.webhooks
    ADD CONSTRAINT webhooks_endpoint_key_fkey FOREIGN KEY (endpoint_key) REFERENCES public.endpoints(name_key);


--
-- Name: workload_history workload_history_workload_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.workload_history
    ADD CONSTRAINT workload_history_workload_id_fkey FOREIGN KEY (workload_id) REFERENCES public.workloads(id) ON DELETE CASCADE;


--
-- Name: workloads workloads_binding_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: serin
--

ALTER TABLE ONLY public.workloads
    ADD CONSTRAINT workloads_binding_id_fkey FOREIGN KEY (binding_id) REFERENCES public.bindings(id) ON DELETE CASCADE;


--
-- PostgreSQL database dump complete
--


