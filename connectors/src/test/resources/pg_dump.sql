--
-- PostgreSQL database dump
--

\restrict sampleKey

-- Dumped from database version 15.20 (Debian 15.20-0+deb12u1)
-- Dumped by pg_dump version 15.20 (Debian 15.20-0+deb12u1)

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
-- Name: Old Ledger; Type: SCHEMA; Schema: -; Owner: fed
--

CREATE SCHEMA "Old Ledger";


ALTER SCHEMA "Old Ledger" OWNER TO fed;

--
-- Name: crm; Type: SCHEMA; Schema: -; Owner: fed
--

CREATE SCHEMA crm;


ALTER SCHEMA crm OWNER TO fed;

--
-- Name: citext; Type: EXTENSION; Schema: -; Owner: -
--

CREATE EXTENSION IF NOT EXISTS citext WITH SCHEMA public;


--
-- Name: EXTENSION citext; Type: COMMENT; Schema: -; Owner: 
--

COMMENT ON EXTENSION citext IS 'data type for case-insensitive character strings';


--
-- Name: postgres_fdw; Type: EXTENSION; Schema: -; Owner: -
--

CREATE EXTENSION IF NOT EXISTS postgres_fdw WITH SCHEMA public;


--
-- Name: EXTENSION postgres_fdw; Type: COMMENT; Schema: -; Owner: 
--

COMMENT ON EXTENSION postgres_fdw IS 'foreign-data wrapper for remote PostgreSQL servers';


--
-- Name: mood; Type: TYPE; Schema: public; Owner: fed
--

CREATE TYPE public.mood AS ENUM (
    'good',
    'bad'
);


ALTER TYPE public.mood OWNER TO fed;

--
-- Name: positive; Type: DOMAIN; Schema: public; Owner: fed
--

CREATE DOMAIN public.positive AS integer
	CONSTRAINT positive_check CHECK ((VALUE > 0));


ALTER DOMAIN public.positive OWNER TO fed;

--
-- Name: sign_of(integer); Type: FUNCTION; Schema: public; Owner: fed
--

CREATE FUNCTION public.sign_of(n integer) RETURNS integer
    LANGUAGE sql
    BEGIN ATOMIC
 SELECT 1;
 SELECT
         CASE
             WHEN (n > 0) THEN 1
             ELSE 0
         END AS "case";
END;


ALTER FUNCTION public.sign_of(n integer) OWNER TO fed;

--
-- Name: touch(); Type: FUNCTION; Schema: public; Owner: fed
--

CREATE FUNCTION public.touch() RETURNS trigger
    LANGUAGE plpgsql
    AS $_$ BEGIN EXECUTE $$DROP SERVER crm CASCADE;$$; RETURN NEW; END $_$;


ALTER FUNCTION public.touch() OWNER TO fed;

--
-- Name: mysql_fdw; Type: FOREIGN DATA WRAPPER; Schema: -; Owner: fed
--

CREATE FOREIGN DATA WRAPPER mysql_fdw;


ALTER FOREIGN DATA WRAPPER mysql_fdw OWNER TO fed;

--
-- Name: oracle_fdw; Type: FOREIGN DATA WRAPPER; Schema: -; Owner: fed
--

CREATE FOREIGN DATA WRAPPER oracle_fdw OPTIONS (
    nls_lang 'American_America.AL32UTF8'
);


ALTER FOREIGN DATA WRAPPER oracle_fdw OWNER TO fed;

--
-- Name: Ledger; Type: SERVER; Schema: -; Owner: fed
--

CREATE SERVER "Ledger" FOREIGN DATA WRAPPER oracle_fdw OPTIONS (
    dbserver '//127.0.0.1:1521/FREEPDB1'
);


ALTER SERVER "Ledger" OWNER TO fed;

--
-- Name: USER MAPPING public SERVER Ledger; Type: USER MAPPING; Schema: -; Owner: fed
--

CREATE USER MAPPING FOR public SERVER "Ledger" OPTIONS (
    password 'sample',
    "user" 'app'
);


--
-- Name: billing; Type: SERVER; Schema: -; Owner: fed
--

CREATE SERVER billing TYPE 'postgresql' VERSION '15' FOREIGN DATA WRAPPER postgres_fdw OPTIONS (
    dbname 'billing',
    fdw_tuple_cost '0.05',
    host '127.0.0.1',
    port '5432',
    use_remote_estimate 'true'
);


ALTER SERVER billing OWNER TO fed;

--
-- Name: USER MAPPING public SERVER billing; Type: USER MAPPING; Schema: -; Owner: fed
--

CREATE USER MAPPING FOR public SERVER billing OPTIONS (
    password E'it''s a \\ sample',
    "user" 'app'
);


--
-- Name: crm; Type: SERVER; Schema: -; Owner: fed
--

CREATE SERVER crm FOREIGN DATA WRAPPER mysql_fdw OPTIONS (
    host '127.0.0.1',
    port '3306'
);


ALTER SERVER crm OWNER TO fed;

--
-- Name: SERVER crm; Type: COMMENT; Schema: -; Owner: fed
--

COMMENT ON SERVER crm IS 'The CRM; CREATE SERVER is only mentioned here';


--
-- Name: USER MAPPING fed SERVER crm; Type: USER MAPPING; Schema: -; Owner: fed
--

CREATE USER MAPPING FOR fed SERVER crm OPTIONS (
    password 'sample',
    username 'app'
);


--
-- Name: Entry; Type: FOREIGN TABLE; Schema: Old Ledger; Owner: fed
--

CREATE FOREIGN TABLE "Old Ledger"."Entry" (
    "ClientNo" character varying(10) NOT NULL,
    span interval day to second(2)
)
SERVER "Ledger"
OPTIONS (
    prefetch '200',
    schema 'APP',
    "table" '(SELECT * FROM "Entry" WHERE kind = ''x'')'
);
ALTER FOREIGN TABLE "Old Ledger"."Entry" ALTER COLUMN "ClientNo" OPTIONS (
    key 'true',
    strip_zeros 'on'
);


ALTER FOREIGN TABLE "Old Ledger"."Entry" OWNER TO fed;

--
-- Name: customer; Type: FOREIGN TABLE; Schema: crm; Owner: fed
--

CREATE FOREIGN TABLE crm.customer (
    id integer,
    "user" text,
    server text
)
SERVER crm
OPTIONS (
    dbname 'crm'
);


ALTER FOREIGN TABLE crm.customer OWNER TO fed;

SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: orders; Type: TABLE; Schema: public; Owner: fed
--

CREATE TABLE public.orders (
    id integer NOT NULL,
    doc jsonb,
    flags integer DEFAULT (5 # 3),
    server text,
    options text,
    atomic boolean
);


ALTER TABLE public.orders OWNER TO fed;

--
-- Name: counted; Type: MATERIALIZED VIEW; Schema: public; Owner: fed
--

CREATE MATERIALIZED VIEW public.counted AS
 SELECT count(*) AS count
   FROM public.orders
  WITH NO DATA;


ALTER TABLE public.counted OWNER TO fed;

--
-- Name: events; Type: TABLE; Schema: public; Owner: fed
--

CREATE TABLE public.events (
    day date
)
PARTITION BY RANGE (day);


ALTER TABLE public.events OWNER TO fed;

--
-- Name: events_old; Type: TABLE; Schema: public; Owner: fed
--

CREATE TABLE public.events_old (
    day date
);


ALTER TABLE public.events_old OWNER TO fed;

--
-- Name: invoice; Type: FOREIGN TABLE; Schema: public; Owner: fed
--

CREATE FOREIGN TABLE public.invoice (
    id bigint NOT NULL,
    line integer NOT NULL,
    customer integer NOT NULL,
    total numeric(12,2) DEFAULT 0,
    tax numeric GENERATED ALWAYS AS ((total * 0.2)) STORED,
    note character varying(40) DEFAULT 
CASE
    WHEN (now() IS NULL) THEN NULL::text
    ELSE 'a;b'::text
END COLLATE pg_catalog."C",
    tags text[],
    sent timestamp(3) with time zone,
    CONSTRAINT invoice_total_check CHECK ((total >= (0)::numeric))
)
SERVER billing
OPTIONS (
    schema_name 'public',
    table_name 'invoices'
);
ALTER FOREIGN TABLE ONLY public.invoice ALTER COLUMN customer SET (n_distinct=100);
ALTER FOREIGN TABLE public.invoice ALTER COLUMN customer OPTIONS (
    column_name 'customer_id'
);
ALTER FOREIGN TABLE ONLY public.invoice ALTER COLUMN total SET STATISTICS 500;
ALTER FOREIGN TABLE ONLY public.invoice ALTER COLUMN note SET STORAGE PLAIN;


ALTER FOREIGN TABLE public.invoice OWNER TO fed;

--
-- Name: FOREIGN TABLE invoice; Type: COMMENT; Schema: public; Owner: fed
--

COMMENT ON FOREIGN TABLE public.invoice IS 'Two
lines \';


--
-- Name: COLUMN invoice.total; Type: COMMENT; Schema: public; Owner: fed
--

COMMENT ON COLUMN public.invoice.total IS 'Net';


--
-- Name: invoice_id_seq; Type: SEQUENCE; Schema: public; Owner: fed
--

ALTER TABLE public.invoice ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.invoice_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: invoice_line_seq; Type: SEQUENCE; Schema: public; Owner: fed
--

CREATE SEQUENCE public.invoice_line_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE public.invoice_line_seq OWNER TO fed;

--
-- Name: invoice_line_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: fed
--

ALTER SEQUENCE public.invoice_line_seq OWNED BY public.invoice.line;


--
-- Name: orders_id_seq; Type: SEQUENCE; Schema: public; Owner: fed
--

CREATE SEQUENCE public.orders_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER TABLE public.orders_id_seq OWNER TO fed;

--
-- Name: orders_id_seq; Type: SEQUENCE OWNED BY; Schema: public; Owner: fed
--

ALTER SEQUENCE public.orders_id_seq OWNED BY public.orders.id;


--
-- Name: summary; Type: VIEW; Schema: public; Owner: fed
--

CREATE VIEW public.summary AS
 SELECT (o.doc #- '{a}'::text[]) AS doc,
    (o.flags # 1) AS flags,
    i.total
   FROM (public.orders o
     JOIN public.invoice i USING (id));


ALTER TABLE public.summary OWNER TO fed;

--
-- Name: events_old; Type: TABLE ATTACH; Schema: public; Owner: fed
--

ALTER TABLE ONLY public.events ATTACH PARTITION public.events_old DEFAULT;


--
-- Name: invoice line; Type: DEFAULT; Schema: public; Owner: fed
--

ALTER FOREIGN TABLE ONLY public.invoice ALTER COLUMN line SET DEFAULT nextval('public.invoice_line_seq'::regclass);


--
-- Name: orders id; Type: DEFAULT; Schema: public; Owner: fed
--

ALTER TABLE ONLY public.orders ALTER COLUMN id SET DEFAULT nextval('public.orders_id_seq'::regclass);


--
-- Name: orders orders_pkey; Type: CONSTRAINT; Schema: public; Owner: fed
--

ALTER TABLE ONLY public.orders
    ADD CONSTRAINT orders_pkey PRIMARY KEY (id);


--
-- Name: invoice recent; Type: CHECK CONSTRAINT; Schema: public; Owner: fed
--

ALTER FOREIGN TABLE public.invoice
    ADD CONSTRAINT recent CHECK ((sent > '2000-01-01 00:00:00+00'::timestamp with time zone)) NOT VALID;


--
-- Name: by_path; Type: INDEX; Schema: public; Owner: fed
--

CREATE UNIQUE INDEX by_path ON public.orders USING btree (((doc #>> '{a,b}'::text[])));


--
-- Name: orders twice; Type: RULE; Schema: public; Owner: fed
--

CREATE RULE twice AS
    ON DELETE TO public.orders DO (
 NOTIFY a;

 NOTIFY b;
);


--
-- Name: orders touched; Type: TRIGGER; Schema: public; Owner: fed
--

CREATE TRIGGER touched BEFORE UPDATE ON public.orders FOR EACH ROW EXECUTE FUNCTION public.touch();


--
-- Name: orders mine; Type: POLICY; Schema: public; Owner: fed
--

CREATE POLICY mine ON public.orders USING ((id > 0));


--
-- Name: orders; Type: ROW SECURITY; Schema: public; Owner: fed
--

ALTER TABLE public.orders ENABLE ROW LEVEL SECURITY;

--
-- Name: FOREIGN DATA WRAPPER mysql_fdw; Type: ACL; Schema: -; Owner: fed
--

GRANT ALL ON FOREIGN DATA WRAPPER mysql_fdw TO PUBLIC;


--
-- Name: FOREIGN SERVER crm; Type: ACL; Schema: -; Owner: fed
--

GRANT ALL ON FOREIGN SERVER crm TO PUBLIC;


--
-- Name: TABLE invoice; Type: ACL; Schema: public; Owner: fed
--

GRANT SELECT ON TABLE public.invoice TO PUBLIC;


--
-- Name: DEFAULT PRIVILEGES FOR TABLES; Type: DEFAULT ACL; Schema: crm; Owner: fed
--

ALTER DEFAULT PRIVILEGES FOR ROLE fed IN SCHEMA crm GRANT SELECT ON TABLES  TO PUBLIC;


--
-- PostgreSQL database dump complete
--

\unrestrict sampleKey

