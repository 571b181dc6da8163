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
1	1	2	9bcff53b6dcd	\\x3434363334656661366130616132613636633265373934336537366163633166	enforce		c787ebcd50ef0579	2026-12-30 04:05:57.561687+00	\N
\.


--
-- Data for Name: apps; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.apps (id, name, name_key, display_name, description, etag, create_time, organization_id, organization_name, contact_name, contact_email, creator, updater, update_time) FROM stdin;
1	shop	shop			6008b0673c3d0a3b	2026-12-30 04:05:57.395794+00					admin	admin	2026-12-30 04:05:57.395794+00
\.


--
-- Data for Name: audit_events; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.audit_events (id, create_time, actor, token, method, resource, request, old_value_ids, new_value_ids, kind, message, change_request, app_id, on_behalf_of) FROM stdin;
1	2026-12-30 04:05:55.46303+00			serin-admin --bootstrap_token_file	users/admin/tokens/bootstrap	{}	{}	{}	change			\N	
2	2026-12-30 04:05:55.46303+00			serin-admin --environments	envs/dev	{}	{}	{}	change			\N	
3	2026-12-30 04:05:55.46303+00			serin-admin --environments	envs/prod	{}	{}	{}	change			\N	
4	2026-12-30 04:05:57.395794+00	admin	bootstrap	serin.v1.AppService.CreateApp	apps/shop	{"appId":"shop","app":{},"requestId":"4a05fd86d9dc7002743cc9052c56c75c"}	{}	{}	change			1	
5	2026-12-30 04:05:57.561687+00	admin	bootstrap	serin.v1.AccessKeyService.CreateAccessKey	apps/shop/envs/prod/keys/9bcff53b6dcd	{"parent":"apps/shop/envs/prod","accessKey":{},"requestId":"22e4ec59f8a18a4b1441169e93501629"}	{}	{}	change			1	
6	2026-12-30 04:05:57.687588+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/shop/envs/dev/clusters/default/namespaces/application	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application","edits":[{"set":{"key":"timeout"}}],"requestId":"479f05f1bc1fa43620b41dffa8884432"}	{}	{1}	change			1	
7	2026-12-30 04:05:57.854538+00	admin	bootstrap	serin.v1.ReleaseService.Publish	apps/shop/envs/dev/clusters/default/namespaces/application/releases/1	{"name":"apps/shop/envs/dev/clusters/default/namespaces/application","message":"Set timeout","requestId":"ed6f24c972e2dafcd43d360479e19258"}	{}	{1}	change			1	
8	2026-12-30 04:05:57.992203+00	admin	bootstrap	serin.v1.DraftService.EditDraft	apps/shop/envs/prod/clusters/default/namespaces/application	{"name":"apps/shop/envs/prod/clusters/default/namespaces/application","edits":[{"set":{"key":"timeout"}}],"requestId":"a63364ef3014ce913e92bafca3adab0a"}	{}	{2}	change			1	
9	2026-12-30 04:05:58.1414+00	admin	bootstrap	serin.v1.ReleaseService.Publish	apps/shop/envs/prod/clusters/default/namespaces/application/releases/1	{"name":"apps/shop/envs/prod/clusters/default/namespaces/application","message":"Set timeout","requestId":"da1277f56a33d0c65dfeee103133a4c9"}	{}	{2}	change			1	
10	2026-12-30 04:05:58.257158+00	admin	bootstrap	serin.v1.EndpointService.CreateEndpoint	endpoints/chat	{"endpointId":"chat","endpoint":{},"requestId":"1b4929e7c55dddb7b94af62929e696ef"}	{}	{}	change			\N	
11	2026-12-30 04:05:58.410251+00	admin	bootstrap	serin.v1.WebhookService.CreateWebhook	webhooks/chat	{"webhookId":"chat","webhook":{"endpoint":"chat","events":["request"]},"requestId":"007686dcb63755fae329d1b6d55655dc"}	{}	{}	change			\N	
\.


--
-- Data for Name: bindings; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.bindings (id, app_id, environment_id, name_key, cluster, namespace, binding) FROM stdin;
\.


--
-- Data for Name: branches; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.branches (id, parent_id, name, name_key, unnamed, state, salt, rules, etag, creator, create_time, rollout, workload) FROM stdin;
\.


--
-- Data for Name: change_log; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.change_log (environment_id, stream, revision, entry_group, key, data, request_id) FROM stdin;
2	config	1	access_keys	shop	\\x0a100a0c3962636666353362366463641001	1405568f5af01363
1	config	1	releases	shop/default/application	\\x0a3a617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e122466643030643233392d343637302d343635362d383665362d396361346639303965306630	1e5c4f0e0602367d
2	config	2	releases	shop/default/application	\\x0a3b617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e122462343535346331322d306164622d346332622d383637322d346364366231373934666233	9f2b57dec8441e64
\.


--
-- Data for Name: change_requests; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.change_requests (id, app_id, app, app_key, request, due_time) FROM stdin;
\.


--
-- Data for Name: client_sessions; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.client_sessions (environment_id, id, replica_id, client_key, app_key, poll_key, sender_key, poll_replicas, session, namespaces, sources, revision, connect_time, update_time, poll_until, poll_end_time, start_time, previous_start_time, depart_time) FROM stdin;
1	59ad56e7f06950c3fe9d4943133770dd	\N	\N	shop	1e9df30f5afb29d077f5d7f5956b2bc2	\N	{}	\\x0a20353961643536653766303639353063336665396434393433313333373730646410021a1c120473686f701a0764656661756c742a093132372e302e302e3138022a780a0b6170706c69636174696f6e122061383864626137373138383963353465373232623437373138356337646466301a45617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f312001322031653964663330663561666232396430373766356437663539353662326263323801	{application}	{shop/default/application}	1	2026-12-30 04:06:00.538581+00	2026-12-30 04:06:00.538581+00	\N	\N	\N	\N	2026-12-30 04:07:30.538581+00
2	59ad56e7f06950c3fe9d4943133770dd	\N	\N	shop	1e9df30f5afb29d077f5d7f5956b2bc2	\N	{}	\\x0a20353961643536653766303639353063336665396434393433313333373730646410021a2a120473686f701a0764656661756c742a093132372e302e302e313802420c3962636666353362366463642a790a0b6170706c69636174696f6e122031623265333533363066376164336235616235633130393465323261623363391a46617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f312001322031653964663330663561666232396430373766356437663539353662326263323802	{application}	{shop/default/application}	2	2026-12-30 04:06:01.213642+00	2026-12-30 04:06:01.213642+00	\N	\N	\N	\N	2026-12-30 04:07:31.213642+00
2	40b7d45828d89942b551b03388ce9057	6fd3b528473409232c0f50f287d09cd8	\\xffde095cc9954ebb5cbe840a61e4d69649ca691e558cbd4524182c19243910e0	shop	\N	\N	{}	\\x0a20343062376434353832386438393934326235353162303333383863653930353710031a310a057765622d31120473686f701a0764656661756c742a093132372e302e302e313801420c39626366663533623664636420012a790a0b6170706c69636174696f6e122031623265333533363066376164336235616235633130393465323261623363391a46617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f312002	{application}	{shop/default/application}	0	2026-12-30 04:06:01.643061+00	2026-12-30 04:06:01.643061+00	\N	\N	\N	\N	2026-12-30 04:06:01.643061+00
\.


--
-- Data for Name: clusters; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.clusters (id, app_id, environment_id, name, name_key, description, create_time, creator) FROM stdin;
1	1	1	default	default		2026-12-30 04:05:57.395794+00	
2	1	2	default	default		2026-12-30 04:05:57.395794+00	
\.


--
-- Data for Name: config_replicas; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.config_replicas (id, environment_id, grpc_address, http_url, sequence, start_time, expire_time, revision, key_ids) FROM stdin;
6fd3b528473409232c0f50f287d09cd8	2			5	2026-12-30 04:05:58.898067+00	2026-12-30 04:06:01.846119+00	2	{}
7c62bf2cb962c67e61dfa748a848125f	1			3	2026-12-30 04:05:58.596304+00	2026-12-30 04:06:01.924288+00	1	{}
\.


--
-- Data for Name: config_values; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.config_values (id, namespace_id, key, value, base_release, seal_key, author, definition_id, environment_id, app_id) FROM stdin;
1	1	timeout	\\x3330	0	\N	admin	1	1	1
2	2	timeout	\\x3130	0	\N	admin	1	2	1
\.


--
-- Data for Name: console_sessions; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.console_sessions (secret_sha256, token_id, expire_time) FROM stdin;
\.


--
-- Data for Name: draft_items; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.draft_items (namespace_id, key, value_id, comment, preamble, place, type, creator, create_time, updater, update_time) FROM stdin;
1	timeout	1			1	0	admin	2026-12-30 04:05:57.687588+00	admin	2026-12-30 04:05:57.687588+00
2	timeout	2			1	0	admin	2026-12-30 04:05:57.992203+00	admin	2026-12-30 04:05:57.992203+00
\.


--
-- Data for Name: endpoints; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.endpoints (id, name, name_key, url, headers, scope, description, etag, create_time) FROM stdin;
1	chat	chat	http://127.0.0.1:19099/hooks/made-up-hook	Authorization: Bearer made-up-header	apps/*		bfb54b22a8550f52	2026-12-30 04:05:58.257158+00
\.


--
-- Data for Name: environments; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.environments (id, name, name_key, description, config_address, etag, create_time, require_access_key, required_approvals) FROM stdin;
1	dev	dev		127.0.0.1:20182	96e8fb93036ea4bc	2026-12-30 04:05:55.46303+00	f	0
2	prod	prod		127.0.0.1:20183	5640e9c9faafd52a	2026-12-30 04:05:55.46303+00	f	0
\.


--
-- Data for Name: freezes; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.freezes (id, environment_id, start_time, end_time, reason, creator) FROM stdin;
\.


--
-- Data for Name: gates; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.gates (app_id, name, name_key, endpoint_key, gate, etag, create_time) FROM stdin;
\.


--
-- Data for Name: grants; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.grants (id, user_id, role, app_id, environment_id, cluster, namespace, scope_key, group_id) FROM stdin;
1	1	administrator	\N	\N			*	\N
\.


--
-- Data for Name: group_members; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.group_members (group_id, user_id) FROM stdin;
\.


--
-- Data for Name: import_marks; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.import_marks (namespace_id, mark) FROM stdin;
\.


--
-- Data for Name: import_states; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.import_states (key, app_id, environment_id, state) FROM stdin;
\.


--
-- Data for Name: instance_overlays; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.instance_overlays (environment_id, key, service_id, identity, "overlay", orphan_time) FROM stdin;
\.


--
-- Data for Name: instances; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.instances (environment_id, key, service_id, instance, healthy, claim, attempt, replica_id, register_time) FROM stdin;
\.


--
-- Data for Name: key_editors; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.key_editors (namespace_id, key, editor) FROM stdin;
\.


--
-- Data for Name: layouts; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.layouts (namespace_id, sha256, data) FROM stdin;
1	\\x0c1b573757423d6223e9080ce69e58b87c0f0fb26bf28467f810008c2d6b8aea	\\x1a090a0774696d656f7574
2	\\x0c1b573757423d6223e9080ce69e58b87c0f0fb26bf28467f810008c2d6b8aea	\\x1a090a0774696d656f7574
\.


--
-- Data for Name: namespace_definitions; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.namespace_definitions (id, app_id, name, name_key, is_public, description, create_time, creator) FROM stdin;
1	1	application	application	f		2026-12-30 04:05:57.395794+00	admin
\.


--
-- Data for Name: namespace_schemas; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.namespace_schemas (definition_id, schema, author, update_time) FROM stdin;
\.


--
-- Data for Name: namespaces; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.namespaces (id, cluster_id, definition_id, parent_id, current_release, current_release_uid, draft_etag, draft_trailer) FROM stdin;
1	1	1	\N	1	fd00d239-4670-4656-86e6-9ca4f909e0f0	9763904176ae5fe2	
2	2	1	\N	1	b4554c12-0adb-4c2b-8672-4cd6b1794fb3	6a297a5a9f831c8c	
\.


--
-- Data for Name: pipeline_versions; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.pipeline_versions (app_id, name, name_key, version, source, description, author, etag, create_time) FROM stdin;
\.


--
-- Data for Name: registry_owners; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.registry_owners (environment_id, holder, address, fence, expire_time) FROM stdin;
1	6435ef992064ce8c	127.0.0.1:20160	3	2026-12-30 04:06:03.893693+00
2	6435ef992064ce8c	127.0.0.1:20160	3	2026-12-30 04:06:04.19614+00
\.


--
-- Data for Name: releases; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.releases (namespace_id, number, uid, kind, message, author, source, value_ids, undo_to, withdrawn_value_ids, layout_sha256, create_time, undoable, batch, change_request, id, on_behalf_of) FROM stdin;
1	1	fd00d239-4670-4656-86e6-9ca4f909e0f0	publish	Set timeout	admin		{1}	0	{}	\\x0c1b573757423d6223e9080ce69e58b87c0f0fb26bf28467f810008c2d6b8aea	2026-12-30 04:05:57.854538+00	t			4294967296	
2	1	b4554c12-0adb-4c2b-8672-4cd6b1794fb3	publish	Set timeout	admin		{2}	0	{}	\\x0c1b573757423d6223e9080ce69e58b87c0f0fb26bf28467f810008c2d6b8aea	2026-12-30 04:05:58.1414+00	t			4294967297	
\.


--
-- Data for Name: request_log; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.request_log (user_id, method, request_id, request_sha256, reply, create_time) FROM stdin;
1	serin.v1.AppService.CreateApp	4a05fd86d9dc7002743cc9052c56c75c	\\xb7c9e3a77b1ab3e37e5bd74dbe6c94baf7b5385a79729e74046bbb40696ff14e	\\x0a09617070732f73686f70220c08a586d2d90610d0acddbc012a1036303038623036373363336430613362520b75736572732f61646d696e5a0b75736572732f61646d696e620c08a586d2d90610d0acddbc01	2026-12-30 04:05:57.395794+00
1	serin.v1.AccessKeyService.CreateAccessKey	22e4ec59f8a18a4b1441169e93501629	\\xfe4f887190da1411dd230e3b0b6f91d294d92d23b39266e42344eee2c517f8da	\\x0a490a25617070732f73686f702f656e76732f70726f642f6b6579732f3962636666353362366463641001220c08a586d2d90610d8d3ea8b022a1063373837656263643530656630353739	2026-12-30 04:05:57.561687+00
1	serin.v1.DraftService.EditDraft	479f05f1bc1fa43620b41dffa8884432	\\x0c8b0249647f17abbd7e0149b5000368bc7a9c968cd237362d844f00bc5a4a60	\\x0a3a617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e1210393736333930343137366165356665321a090a0774696d656f75742001	2026-12-30 04:05:57.687588+00
1	serin.v1.ReleaseService.Publish	ed6f24c972e2dafcd43d360479e19258	\\x53750233e4be38ba529e5f17959684103f63f79381eb516945601f9eaacf3558	\\x0a790a45617070732f73686f702f656e76732f6465762f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f3110011801220b5365742074696d656f75742a0b75736572732f61646d696e320c08a586d2d9061090eebc97035880808080101a090a0774696d656f75743001	2026-12-30 04:05:57.854538+00
1	serin.v1.DraftService.EditDraft	a63364ef3014ce913e92bafca3adab0a	\\xf0a4cc57fff3680ee774c637ad02710f673b6cb7aa5d45b80bb5984393586bea	\\x0a3b617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e1210366132393761356139663833316338631a090a0774696d656f75742001	2026-12-30 04:05:57.992203+00
1	serin.v1.ReleaseService.Publish	da1277f56a33d0c65dfeee103133a4c9	\\x7131e1afd7032d88033f5d82988db72b5d0bb109804b10c02a64adc8a495660f	\\x0a790a46617070732f73686f702f656e76732f70726f642f636c7573746572732f64656661756c742f6e616d657370616365732f6170706c69636174696f6e2f72656c65617365732f3110011801220b5365742074696d656f75742a0b75736572732f61646d696e320b08a686d2d90610c0afb6435881808080101a090a0774696d656f75743002	2026-12-30 04:05:58.1414+00
1	serin.v1.EndpointService.CreateEndpoint	1b4929e7c55dddb7b94af62929e696ef	\\x2ccc59c57d0556c08d6b47f211eefe45c5a1adbb971c2031754d337be2afee69	\\x0a0e656e64706f696e74732f636861742206617070732f2a3216687474703a2f2f3132372e302e302e313a31393039393a0d417574686f72697a6174696f6e420b08a686d2d90610f0d6cf7a4a1062666235346232326138353530663532	2026-12-30 04:05:58.257158+00
1	serin.v1.WebhookService.CreateWebhook	007686dcb63755fae329d1b6d55655dc	\\x796ec88266a52b92dc40188c951102b7017279cefe924315fdb033f9b9b95c5f	\\x0a340a0d776562686f6f6b732f636861741204636861741a06617070732f2a2207726571756573742a0c08a686d2d90610f8ddcfc301	2026-12-30 04:05:58.410251+00
\.


--
-- Data for Name: revision_counters; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.revision_counters (environment_id, stream, revision, trimmed_revision) FROM stdin;
1	registry	0	0
2	registry	0	0
1	config	1	0
2	config	2	0
\.


--
-- Data for Name: rollout_events; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.rollout_events (rollout_id, number, event) FROM stdin;
\.


--
-- Data for Name: rollout_leases; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.rollout_leases (rollout_id, holder, fence, wake_time, expire_time) FROM stdin;
\.


--
-- Data for Name: rollouts; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.rollouts (id, app_id, environment_id, number, scope_key, branch_key, unnamed_branch, source, state, ended) FROM stdin;
\.


--
-- Data for Name: schema_migrations; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.schema_migrations (version, apply_time) FROM stdin;
1	2026-12-30 04:05:55.46303+00
2	2026-12-30 04:05:55.46303+00
3	2026-12-30 04:05:55.46303+00
4	2026-12-30 04:05:55.46303+00
5	2026-12-30 04:05:55.46303+00
6	2026-12-30 04:05:55.46303+00
7	2026-12-30 04:05:55.46303+00
8	2026-12-30 04:05:55.46303+00
9	2026-12-30 04:05:55.46303+00
\.


--
-- Data for Name: sealing_key; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.sealing_key (only_row, key_id) FROM stdin;
\.


--
-- Data for Name: secret_keys; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.secret_keys (definition_id, environment_id, app_id, key) FROM stdin;
\.


--
-- Data for Name: secret_readers; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.secret_readers (definition_id, environment_id, app_id) FROM stdin;
\.


--
-- Data for Name: services; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.services (id, environment_id, key, service, etag, create_time, leave_time) FROM stdin;
\.


--
-- Data for Name: sign_in_attempts; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.sign_in_attempts (id, user_sha256, address, create_time) FROM stdin;
\.


--
-- Data for Name: token_limits; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.token_limits (id, token_id, role, app_id, environment_id, cluster, namespace, scope_key) FROM stdin;
\.


--
-- Data for Name: tokens; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.tokens (id, user_id, name, name_key, secret_sha256, limited, expire_time, revoke_time, create_time, open_api_rate_limit) FROM stdin;
1	1	bootstrap	bootstrap	\\x55a33a608af92656146cace6687b7291680a74cd911e317b69a1f4800bac6052	f	\N	\N	2026-12-30 04:05:55.46303+00	0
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
\.


--
-- Data for Name: users; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.users (id, name, name_key, display_name, email, disabled, etag, create_time, password_hash) FROM stdin;
1	admin	admin			f	65e10dcd2375cefe	2026-12-30 04:05:55.46303+00	\N
\.


--
-- Data for Name: webhook_deliveries; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.webhook_deliveries (id, webhook_id, event_id, event_type, resource, body, tries, message, delivered, due_time, create_time) FROM stdin;
\.


--
-- Data for Name: webhooks; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.webhooks (id, name, name_key, endpoint_key, scope, events, secret, seal_key, busy_until, create_time) FROM stdin;
1	chat	chat	chat	apps/*	request	\\xd7af693dce29d05f5a95a6dd1f73a027f70e5dae7b40a25de8dfe6c993d684a1	\N	2026-12-30 04:05:58.410251+00	2026-12-30 04:05:58.410251+00
\.


--
-- Data for Name: workload_history; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.workload_history (id, workload_id, version) FROM stdin;
\.


--
-- Data for Name: workloads; Type: TABLE DATA; Schema: public; Owner: serin
--

COPY public.workloads (id, binding_id, name_key, intent, sight, generation, held_namespace, rollout, wake_time, resting) FROM stdin;
\.


--
-- Name: access_keys_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.access_keys_id_seq', 1, true);


--
-- Name: apps_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.apps_id_seq', 1, true);


--
-- Name: audit_events_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.audit_events_id_seq', 11, true);


--
-- Name: bindings_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.bindings_id_seq', 1, false);


--
-- Name: change_requests_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.change_requests_id_seq', 1, false);


--
-- Name: clusters_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.clusters_id_seq', 2, true);


--
-- Name: config_values_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.config_values_id_seq', 2, true);


--
-- Name: endpoints_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.endpoints_id_seq', 1, true);


--
-- Name: environments_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.environments_id_seq', 2, true);


--
-- Name: freezes_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.freezes_id_seq', 1, false);


--
-- Name: grants_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.grants_id_seq', 1, true);


--
-- Name: namespace_definitions_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.namespace_definitions_id_seq', 1, true);


--
-- Name: namespaces_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.namespaces_id_seq', 2, true);


--
-- Name: release_ids; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.release_ids', 4294967297, true);


--
-- Name: rollouts_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.rollouts_id_seq', 1, false);


--
-- Name: services_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.services_id_seq', 1, false);


--
-- Name: sign_in_attempts_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.sign_in_attempts_id_seq', 1, false);


--
-- Name: token_limits_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.token_limits_id_seq', 1, false);


--
-- Name: tokens_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.tokens_id_seq', 1, true);


--
-- Name: user_groups_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.user_groups_id_seq', 1, false);


--
-- Name: users_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.users_id_seq', 1, true);


--
-- Name: webhook_deliveries_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.webhook_deliveries_id_seq', 1, false);


--
-- Name: webhooks_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.webhooks_id_seq', 1, true);


--
-- Name: workload_history_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.workload_history_id_seq', 1, false);


--
-- Name: workloads_id_seq; Type: SEQUENCE SET; Schema: public; Owner: serin
--

SELECT pg_catalog.setval('public.workloads_id_seq', 1, false);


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


