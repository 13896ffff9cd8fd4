-- After an ALTER on the server, the next statement is right, or fails once.

== more-digits pg my
remote: CREATE TABLE price (id int PRIMARY KEY, v decimal(8,1))
> INSERT INTO price VALUES (1, 1.25)
only-plain: ALTER TABLE price ALTER v TYPE decimal(10,3)
only-remote: ALTER TABLE price MODIFY v decimal(10,3)
> INSERT INTO price (id, v) VALUES (2, 1.125)
> SELECT v FROM price

== more-digits-for-the-same-statement my pg
home: CREATE TABLE h (id int); INSERT INTO h VALUES (1)
remote: CREATE TABLE price (id int PRIMARY KEY, v decimal(8,1)); INSERT INTO price VALUES (1, 9)
> UPDATE price JOIN h USING (id) SET v = v / 8
only-plain: ALTER TABLE price MODIFY v decimal(10,4)
only-remote: ALTER TABLE price ALTER v TYPE decimal(10,4)
> UPDATE price JOIN h USING (id) SET v = v / 8
> SELECT v FROM price

== a-value-that-no-longer-fits pg pg
remote: CREATE TABLE price (id int PRIMARY KEY, v decimal(8,1)); INSERT INTO price VALUES (1, 1)
> SELECT v FROM price
remote: ALTER TABLE price ALTER v TYPE decimal(10,3); UPDATE price SET v = 1.125
refused> SELECT v FROM price
> SELECT v FROM price

== columns-come-and-go pg,my pg,my
remote: CREATE TABLE item (id int PRIMARY KEY, a int); INSERT INTO item VALUES (1, 1)
> SELECT * FROM item
remote: ALTER TABLE item ADD b int DEFAULT 5
> BEGIN
> SELECT * FROM item
> COMMIT
remote: ALTER TABLE item ADD c int
> UPDATE item SET c = 3
remote: ALTER TABLE item DROP a
> SELECT * FROM item

== case-no-longer-counts pg pg
remote: CREATE TABLE tag (id int PRIMARY KEY, s text); INSERT INTO tag VALUES (1, 'x'), (2, 'X')
catalog: CREATE FOREIGN TABLE tag (id int, s text) SERVER r
> SELECT id FROM tag WHERE s = 'x'
only-remote: CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level1', deterministic = false); ALTER TABLE tag ALTER s TYPE text COLLATE loose
> SELECT id FROM tag WHERE s = 'x'

== case-no-longer-counts-on-mysql pg my
only-plain: CREATE TABLE tag (id int PRIMARY KEY, s varchar(5))
only-remote: CREATE TABLE tag (id int PRIMARY KEY, s varchar(5) COLLATE utf8mb4_bin)
remote: INSERT INTO tag VALUES (1, 'x'), (2, 'X')
catalog: CREATE FOREIGN TABLE tag (id int, s varchar(5)) SERVER r
> SELECT count(DISTINCT s) FROM tag
> DELETE FROM tag WHERE s = 'y'
only-remote: ALTER TABLE tag MODIFY s varchar(5) COLLATE utf8mb4_general_ci
> SELECT count(DISTINCT s) FROM tag
> DELETE FROM tag WHERE s = 'x'

== nulls-arrive pg my
only-plain: CREATE TABLE item (id int PRIMARY KEY, n int)
only-remote: CREATE TABLE item (id int PRIMARY KEY, n int NOT NULL)
remote: INSERT INTO item VALUES (1, 1)
catalog: CREATE FOREIGN TABLE item (id int, n int) SERVER r
> SELECT id FROM item ORDER BY n LIMIT 1
only-remote: ALTER TABLE item MODIFY n int NULL
remote: INSERT INTO item VALUES (2, NULL)
> SELECT id FROM item ORDER BY n LIMIT 1

== a-key-is-no-longer-unique my my
remote: CREATE TABLE pair (id int PRIMARY KEY, a int, b int, UNIQUE KEY both_ (a, b))
> REPLACE INTO pair VALUES (1, 7, 7)
remote: ALTER TABLE pair DROP KEY both_, ADD KEY (a, b)
> REPLACE INTO pair VALUES (2, 7, 7)
> SELECT * FROM pair

== a-number-becomes-text my my
remote: CREATE TABLE place (id int PRIMARY KEY, zip int, code int)
> DELETE FROM place WHERE zip = 5
> DELETE FROM place WHERE zip = '5'
> SELECT code FROM place WHERE id = 1
remote: ALTER TABLE place MODIFY zip varchar(9); INSERT INTO place VALUES (1, '05', 1)
> DELETE FROM place WHERE zip = '5'
> SELECT code FROM place WHERE id = 1
remote: ALTER TABLE place MODIFY code varchar(9); UPDATE place SET code = '007'
> SELECT code FROM place WHERE id = 1

== a-real-becomes-a-double pg pg
remote: CREATE TABLE gauge (id int PRIMARY KEY, f real); INSERT INTO gauge VALUES (1, 0.5)
> SELECT f FROM gauge
> SELECT to_json(g)::text FROM gauge g
remote: ALTER TABLE gauge ALTER f TYPE float8; UPDATE gauge SET f = 0.123456789012
> SELECT f FROM gauge
> SELECT to_json(g)::text FROM gauge g
remote: ALTER TABLE gauge ADD n int
> SELECT to_json(g)::text FROM gauge g

== an-enum-gets-another-order my my
remote: CREATE TABLE shirt (id int PRIMARY KEY, s enum('a', 'b')); INSERT INTO shirt VALUES (1, 'a'), (2, 'b')
> SELECT id FROM shirt ORDER BY s
remote: ALTER TABLE shirt MODIFY s enum('b', 'a')
> SELECT id FROM shirt ORDER BY s

== a-composite-gets-another-order pg pg
all: CREATE TYPE pair AS (a int, b int)
remote: CREATE TABLE t (id int PRIMARY KEY, p pair); INSERT INTO t VALUES (1, '(1,2)')
> SELECT (p).b FROM t
remote: ALTER TYPE pair DROP ATTRIBUTE a, ADD ATTRIBUTE a int
or-error> SELECT (p).b FROM t

== a-composite-inside-another pg pg
all: CREATE TYPE pair AS (a int, b int); CREATE TYPE nest AS (p pair)
remote: CREATE TABLE t (id int PRIMARY KEY, n nest[]); INSERT INTO t VALUES (1, ARRAY[ROW(ROW(1, 2))::nest])
> SELECT (n[1]).p.b FROM t
all: ALTER TYPE pair ADD ATTRIBUTE c int
> SELECT (n[1]).p.b FROM t
remote: ALTER TYPE pair RENAME ATTRIBUTE a TO x; ALTER TYPE pair RENAME ATTRIBUTE b TO a; ALTER TYPE pair RENAME ATTRIBUTE x TO b
or-error> SELECT (n[1]).p.b FROM t

== a-composite-is-text-until-the-home-follows pg pg
all: CREATE TYPE pair AS (a int, b int)
remote: CREATE TABLE t (id int PRIMARY KEY, p pair); INSERT INTO t VALUES (1, '(1,2)')
> SELECT p::text FROM t
remote: ALTER TYPE pair ADD ATTRIBUTE c int
> SELECT p::text FROM t
only-remote: ALTER TYPE pair DROP ATTRIBUTE a
only-home: ALTER TYPE pair ADD ATTRIBUTE c int
> ALTER TYPE pair DROP ATTRIBUTE a
> SELECT (p).b, (p).c FROM t
