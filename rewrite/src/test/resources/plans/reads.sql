-- One server
SELECT name FROM a1 WHERE id = ?;
| Result: straight from fragment 1
| └─ Fragment 1 on server a
|      Remote SQL: SELECT t1.name AS c1 FROM a1 t1 WHERE (t1.id = CAST(? AS bigint))

SELECT a1.name, sum(a2.n) FROM a1 JOIN a2 ON a2.id = a1.ref GROUP BY a1.name ORDER BY 2 DESC LIMIT 5;
| Result: straight from fragment 1
| └─ Fragment 1 on server a
|      Remote SQL: SELECT t1.name AS c1, SUM(t2.n) AS c2 FROM a1 t1 JOIN a2 t2 ON (t2.id = t1.ref) GROUP BY t1.name ORDER BY SUM(t2.n) DESC NULLS FIRST LIMIT 5

SELECT DISTINCT n FROM b1 ORDER BY n LIMIT 3;
| Result: straight from fragment 1
| └─ Fragment 1 on server b
|      Remote SQL: SELECT t1.c1 AS c1 FROM (SELECT DISTINCT t2.n AS c1 FROM b1 t2) t1 ORDER BY (t1.c1) IS NULL, t1.c1 LIMIT 3

SELECT id FROM b1 EXCEPT SELECT id FROM b2;
| Result: straight from fragment 1
| └─ Fragment 1 on server b
|      Remote SQL: SELECT t1.c1 AS c1 FROM (SELECT t2.c1 AS c1 FROM (SELECT t3.id AS c1 FROM b1 t3) t2 WHERE (NOT EXISTS (SELECT 1 FROM b2 t4 WHERE (t4.id <=> t2.c1)))) t1

SELECT id FROM a1 UNION SELECT ref FROM a2 ORDER BY 1 LIMIT 4;
| Result: straight from fragment 1
| └─ Fragment 1 on server a
|      Remote SQL: SELECT t1.c1 AS c1 FROM (SELECT t2.id AS c1 FROM a1 t2 UNION SELECT t3.ref AS c1 FROM a2 t3) t1 ORDER BY t1.c1 NULLS LAST LIMIT 4

SELECT id, rank() OVER (ORDER BY n) FROM a1 WHERE born < current_date;
| Result: straight from fragment 1
| └─ Fragment 1 on server a
|      Remote SQL: SELECT t1.id AS c1, RANK() OVER ( ORDER BY t1.n NULLS LAST) AS c2 FROM a1 t1 WHERE (t1.born < CAST(? AS date))
|      Evaluated first: SELECT current_date

SELECT id FROM a1 WHERE n > (SELECT max(n) FROM h1);
| Result: straight from fragment 1
| └─ Fragment 1 on server a
|      Remote SQL: SELECT t1.id AS c1 FROM a1 t1 WHERE (t1.n > CAST(? AS bigint))
|      Evaluated first: SELECT (SELECT max(n) FROM h1)

-- Filters
SELECT id FROM a1 WHERE n > 1 AND md5(name) = 'x';
| Home: SELECT id FROM [fragment 1] "a1" WHERE TRUE AND md5(name) = 'x';
| └─ Fragment 1 on server a
|      Remote SQL: SELECT t1.id AS c1, t1.name AS c2 FROM a1 t1 WHERE (t1.n > 1)
| Not pushed down:
|   - md5(name) = 'x' is checked only at home: only the home can compute md5 here.

SELECT id FROM a1 WHERE (n = 1 AND md5(name) = 'x') OR n = 2;
| Home: SELECT id FROM [fragment 1] "a1" WHERE (n = 1 AND md5(name) = 'x') OR n = 2;
| └─ Fragment 1 on server a
|      Remote SQL: SELECT t1.id AS c1, t1.n AS c2, t1.name AS c3 FROM a1 t1 WHERE (((t1.n = 1)) OR (t1.n = 2))
| Not pushed down:
|   - (n = 1 AND md5(name) = 'x') OR n = 2 is checked again at home: only the home can compute md5 here.

SELECT md5(name) FROM b1 WHERE name = 'Ada';
| Home: SELECT md5(name) FROM [fragment 1] "b1" WHERE TRUE;
| └─ Fragment 1 on server b
|      Remote SQL: SELECT t1.name AS c1 FROM b1 t1 WHERE (t1.name = ?)

SELECT a1.name FROM h1 JOIN a1 ON a1.id = h1.id WHERE h1.id = 3;
| Home: SELECT a1.name FROM h1 JOIN [fragment 1] "a1" ON a1.id = h1.id WHERE h1.id = 3;
| └─ Fragment 1 on server a
|      Remote SQL: SELECT t1.id AS c1, t1.name AS c2 FROM a1 t1 WHERE (t1.id = 3)

SELECT a1.name FROM h1 LEFT JOIN a1 ON a1.id = h1.id AND a1.flag WHERE a1.n > 0;
| Home: SELECT a1.name FROM h1 LEFT JOIN [fragment 1] "a1" ON a1.id = h1.id AND TRUE WHERE a1.n > 0;
| └─ Fragment 1 on server a
|      Remote SQL: SELECT t1.id AS c1, t1.n AS c2, t1.name AS c3 FROM a1 t1 WHERE t1.flag AND (t1.n > 0) AND t1.id IN [keys]
|      Keys, if at most 4000: SELECT "h1"."id" FROM h1 WHERE ("h1"."id") IS NOT NULL

SELECT a1.name FROM h1 FULL JOIN a1 ON a1.id = h1.id WHERE a1.n IS NULL;
| Home: SELECT a1.name FROM h1 FULL JOIN [fragment 1] "a1" ON a1.id = h1.id WHERE a1.n IS NULL;
| └─ Fragment 1 on server a
|      Remote SQL: SELECT t1.id AS c1, t1.n AS c2, t1.name AS c3 FROM a1 t1

SELECT * FROM (SELECT id, n FROM a1 UNION ALL SELECT id, n FROM b1 UNION ALL SELECT id, n FROM h1) u WHERE id IN (3, 4);
| Home: SELECT * FROM (SELECT id, n FROM [fragment 2] "a1" UNION ALL SELECT id, n FROM [fragment 1] "b1" UNION ALL SELECT id, n FROM h1) u WHERE id IN (3, 4);
| ├─ Fragment 1 on server b
| │    Remote SQL: SELECT t1.id AS c1, t1.n AS c2 FROM b1 t1 WHERE (t1.id IN (?, ?))
| └─ Fragment 2 on server a
|      Remote SQL: SELECT t1.id AS c1, t1.n AS c2 FROM a1 t1 WHERE (t1.id IN (CAST(? AS bigint), CAST(? AS bigint)))

WITH u AS (SELECT id, md5(name) AS m FROM a1) SELECT m FROM u WHERE id = 9;
| Home: WITH u AS (SELECT id, md5(name) AS m FROM [fragment 1] "a1") SELECT m FROM u WHERE id = 9;
| └─ Fragment 1 on server a
|      Remote SQL: SELECT t1.id AS c1, t1.name AS c2 FROM a1 t1 WHERE (t1.id = 9)

WITH u AS (SELECT id, md5(name) AS m FROM a1) SELECT x.m FROM u x, u y WHERE x.id = 9 AND y.m = x.m;
| Home: WITH u AS (SELECT id, md5(name) AS m FROM [fragment 1] "a1") SELECT x.m FROM u x, u y WHERE x.id = 9 AND y.m = x.m;
| └─ Fragment 1 on server a
|      Remote SQL: SELECT t1.id AS c1, t1.name AS c2 FROM a1 t1

-- Joins
SELECT h1.id, a1.name, a2.name FROM a1 JOIN h1 ON h1.ref = a1.id JOIN a2 ON a2.id = a1.ref WHERE a2.n < 5;
| Home: SELECT h1.id, fed_1."fed_c2" AS "name", fed_1."fed_c3" AS "name" FROM [fragment 1] fed_1 JOIN h1 ON h1.ref = fed_1."fed_c1"  WHERE TRUE;
| └─ Fragment 1 on server a
|      Remote SQL: SELECT t1.id AS c1, t1.name AS c2, t2.name AS c3 FROM a1 t1 JOIN a2 t2 ON (t2.id = t1.ref) WHERE (t2.n < 5) AND t1.id IN [keys]
|      Keys, if at most 10000: SELECT "h1"."ref" FROM h1 WHERE ("h1"."ref") IS NOT NULL

SELECT * FROM a1, h2, a2 WHERE a1.ref = a2.id AND h2.id = a1.n AND h2.flag;
| Home: SELECT fed_1."fed_c1" AS "id", fed_1."fed_c2" AS "ref", fed_1."fed_c3" AS "n", fed_1."fed_c4" AS "big", fed_1."fed_c5" AS "tiny", fed_1."fed_c6" AS "amount", fed_1."fed_c7" AS "ratio", fed_1."fed_c8" AS "name", fed_1."fed_c9" AS "code", fed_1."fed_c10" AS "born", fed_1."fed_c11" AS "seen", fed_1."fed_c12" AS "flag", "h2".*, fed_1."fed_c13" AS "id", fed_1."fed_c14" AS "ref", fed_1."fed_c15" AS "n", fed_1."fed_c16" AS "big", fed_1."fed_c17" AS "tiny", fed_1."fed_c18" AS "amount", fed_1."fed_c19" AS "ratio", fed_1."fed_c20" AS "name", fed_1."fed_c21" AS "code", fed_1."fed_c22" AS "born", fed_1."fed_c23" AS "seen", fed_1."fed_c24" AS "flag" FROM [fragment 1] fed_1, h2, (SELECT 1 AS fed_one) fed_2 WHERE TRUE AND h2.id = fed_1."fed_c3" AND h2.flag;
| └─ Fragment 1 on server a
|      Remote SQL: SELECT t1.id AS c1, t1.ref AS c2, t1.n AS c3, t1.big AS c4, t1.tiny AS c5, t1.amount AS c6, t1.ratio AS c7, t1.name AS c8, CAST(t1.code AS text) AS c9, t1.born AS c10, t1.seen AS c11, t1.flag AS c12, t2.id AS c13, t2.ref AS c14, t2.n AS c15, t2.big AS c16, t2.tiny AS c17, t2.amount AS c18, t2.ratio AS c19, t2.name AS c20, CAST(t2.code AS text) AS c21, t2.born AS c22, t2.seen AS c23, t2.flag AS c24 FROM a1 t1 JOIN a2 t2 ON (t1.ref = t2.id) WHERE t1.n IN [keys]
|      Keys, if at most 20000: SELECT "h2"."id" FROM h2 WHERE ("h2"."id") IS NOT NULL AND (h2.flag)

SELECT a2.name FROM h1 JOIN a1 ON a1.id = h1.ref LEFT JOIN a2 ON a2.id = a1.ref;
| Home: SELECT fed_1."fed_c2" AS "name" FROM h1 JOIN [fragment 1] fed_1 ON fed_1."fed_c1" = h1.ref ;
| └─ Fragment 1 on server a
|      Remote SQL: SELECT t1.id AS c1, t2.name AS c2 FROM a1 t1 LEFT JOIN a2 t2 ON (t2.id = t1.ref) WHERE t1.id IN [keys]
|      Keys, if at most 20000: SELECT "h1"."ref" FROM h1 WHERE ("h1"."ref") IS NOT NULL

SELECT md5(a1.name) FROM a1 JOIN a2 ON a2.id = a1.ref WHERE a2.n = 1;
| Home: SELECT md5(fed_1."fed_c1")AS "md5" FROM [fragment 1] fed_1 WHERE TRUE;
| └─ Fragment 1 on server a
|      Remote SQL: SELECT t1.name AS c1 FROM a1 t1 JOIN a2 t2 ON (t2.id = t1.ref) WHERE (t2.n = 1)

SELECT name FROM a1 JOIN h1 USING (id, name);
| Home: SELECT name FROM [fragment 1] "a1" JOIN h1 USING (id, name);
| └─ Fragment 1 on server a
|      Remote SQL: SELECT t1.id AS c1, t1.name AS c2 FROM a1 t1 WHERE t1.id IN [keys] AND t1.name IN [keys]
|      Keys, if at most 16383: SELECT "h1"."id" FROM h1 WHERE ("h1"."id") IS NOT NULL
|      Keys, if at most 16383: SELECT "h1"."name" FROM h1 WHERE ("h1"."name") IS NOT NULL

SELECT b1.name FROM h1 JOIN a1 ON a1.id = h1.ref JOIN b1 ON b1.id = a1.ref WHERE h1.id <= 5;
| Home: SELECT b1.name FROM h1 JOIN [fragment 1] "a1" ON a1.id = h1.ref JOIN [fragment 2] "b1" ON b1.id = a1.ref WHERE h1.id <= 5;
| ├─ Fragment 1 on server a
| │    Remote SQL: SELECT t1.id AS c1, t1.ref AS c2 FROM a1 t1 WHERE t1.id IN [keys]
| │    Keys, if at most 16383: SELECT "h1"."ref" FROM h1 WHERE ("h1"."ref") IS NOT NULL AND (h1.id <= 5)
| └─ Fragment 2 on server b
|      Remote SQL: SELECT t1.id AS c1, t1.name AS c2 FROM b1 t1 WHERE t1.id IN [keys]
|      Keys, if at most 1500: from fragment 1

SELECT h2.id, x.c FROM h2 LEFT JOIN (SELECT ref, count(*) AS c FROM a1 GROUP BY ref) x ON x.ref = h2.ref;
| Home: SELECT h2.id, x.c FROM h2 LEFT JOIN [fragment 1] "x" ON x.ref = h2.ref;
| └─ Fragment 1 on server a
|      Remote SQL: SELECT t1.c1 AS c1, t1.c2 AS c2 FROM (SELECT t2.ref AS c1, COUNT(*) AS c2 FROM a1 t2 GROUP BY t2.ref) t1 WHERE t1.c1 IN [keys]
|      Keys, if at most 20000: SELECT "h2"."ref" FROM h2 WHERE ("h2"."ref") IS NOT NULL

-- Subqueries
SELECT id FROM h1 WHERE ref IN (SELECT ref FROM a1 WHERE n > 0);
| Home: SELECT id FROM h1 WHERE ref IN (SELECT ref FROM [fragment 1] "a1" WHERE TRUE);
| └─ Fragment 1 on server a
|      Remote SQL: SELECT t1.ref AS c1 FROM a1 t1 WHERE (t1.n > 0) AND t1.ref IN [keys] GROUP BY t1.ref
|      Keys, if at most 10000: SELECT "h1"."ref" FROM h1 WHERE ("h1"."ref") IS NOT NULL

SELECT id FROM h2 WHERE NOT EXISTS (SELECT * FROM a1 WHERE a1.ref = h2.id);
| Home: SELECT id FROM h2 WHERE NOT EXISTS (SELECT * FROM [fragment 1] "a1" WHERE a1.ref = h2.id);
| └─ Fragment 1 on server a
|      Remote SQL: SELECT t1.ref AS c1 FROM a1 t1 WHERE t1.ref IN [keys] GROUP BY t1.ref
|      Keys, if at most 20000: SELECT "h2"."id" FROM h2 WHERE ("h2"."id") IS NOT NULL

SELECT id FROM h2 WHERE EXISTS (SELECT * FROM a1 WHERE n > 0);
| Home: SELECT id FROM h2 WHERE EXISTS (SELECT * FROM [fragment 1] "a1" WHERE TRUE);
| └─ Fragment 1 on server a
|      Remote SQL: SELECT 1 FROM a1 t1 WHERE (t1.n > 0) LIMIT 1

SELECT id, (SELECT name FROM a1 WHERE a1.id = h2.ref) FROM h2;
| Home: SELECT id, (SELECT name FROM [fragment 1] "a1" WHERE a1.id = h2.ref) FROM h2;
| └─ Fragment 1 on server a
|      Remote SQL: SELECT t1.id AS c1, t1.name AS c2 FROM a1 t1 WHERE t1.id IN [keys]
|      Keys, if at most 20000: SELECT "h2"."ref" FROM h2 WHERE ("h2"."ref") IS NOT NULL

SELECT x.n FROM h2, LATERAL (SELECT n FROM a1 WHERE a1.ref = h2.id ORDER BY n LIMIT 1) x;
| Home: SELECT x.n FROM h2, LATERAL (SELECT n FROM [fragment 1] "a1" WHERE a1.ref = h2.id ORDER BY n LIMIT 1) x;
| └─ Fragment 1 on server a
|      Remote SQL: SELECT t1.ref AS c1, t1.n AS c2 FROM a1 t1 WHERE t1.ref IN [keys]
|      Keys, if at most 20000: SELECT "h2"."id" FROM h2 WHERE ("h2"."id") IS NOT NULL
| Not pushed down:
|   - LIMIT 1 is applied at home, after work that the home must do first.

WITH RECURSIVE r AS (SELECT id, ref FROM a2 WHERE id = 1 UNION SELECT a2.id, a2.ref FROM a2 JOIN r ON r.ref = a2.id) SELECT * FROM r;
| Home: WITH RECURSIVE r AS (SELECT id, ref FROM [fragment 1] "a2" WHERE TRUE UNION SELECT a2.id, a2.ref FROM [fragment 2] "a2" JOIN r ON r.ref = a2.id) SELECT * FROM r;
| ├─ Fragment 1 on server a
| │    Remote SQL: SELECT t1.id AS c1, t1.ref AS c2 FROM a2 t1 WHERE (t1.id = 1)
| └─ Fragment 2 on server a
|      Remote SQL: SELECT t1.id AS c1, t1.ref AS c2 FROM a2 t1
| Not pushed down:
|   - r.ref = a2.id is checked only at home: only the home knows what it refers to.

-- Aggregates
SELECT tiny, avg(amount) FROM a1 GROUP BY tiny HAVING count(*) > 1 ORDER BY tiny LIMIT 2 OFFSET 4;
| Home: SELECT tiny, (CAST(sum("a1"."fed_c2") AS numeric) / CAST(sum("a1"."fed_c3") AS numeric))AS "avg" FROM [fragment 1] "a1" GROUP BY tiny HAVING CAST(coalesce(sum("a1"."fed_c4"), 0) AS bigint) > 1 ORDER BY tiny ;
| └─ Fragment 1 on server a
|      Remote SQL: SELECT t1.tiny AS c1, SUM(t1.amount) AS c2, COUNT(t1.amount) AS c3, COUNT(*) AS c4 FROM a1 t1 GROUP BY t1.tiny HAVING (COUNT(*) > 1) ORDER BY t1.tiny NULLS LAST LIMIT 2 OFFSET 4

SELECT h1.tiny, count(*), sum(a1.amount) FROM h1 JOIN a1 ON a1.ref = h1.id GROUP BY h1.tiny;
| Home: SELECT h1.tiny, CAST(coalesce(sum("a1"."fed_c2"), 0) AS bigint)AS "count", CAST(sum("a1"."fed_c3") AS numeric)AS "sum" FROM h1 JOIN [fragment 1] "a1" ON a1.ref = h1.id GROUP BY h1.tiny;
| └─ Fragment 1 on server a
|      Remote SQL: SELECT t1.ref AS c1, COUNT(*) AS c2, SUM(t1.amount) AS c3 FROM a1 t1 WHERE t1.ref IN [keys] GROUP BY t1.ref
|      Keys, if at most 20000: SELECT "h1"."id" FROM h1 WHERE ("h1"."id") IS NOT NULL

SELECT h1.tiny, count(*), min(a1.born) FROM h1 LEFT JOIN a1 ON a1.ref = h1.id GROUP BY h1.tiny;
| Home: SELECT h1.tiny, CAST(coalesce(sum(coalesce("a1"."fed_c2", 1)), 0) AS bigint)AS "count", min("a1"."fed_c3")AS "min" FROM h1 LEFT JOIN [fragment 1] "a1" ON a1.ref = h1.id GROUP BY h1.tiny;
| └─ Fragment 1 on server a
|      Remote SQL: SELECT t1.ref AS c1, COUNT(*) AS c2, MIN(t1.born) AS c3 FROM a1 t1 WHERE t1.ref IN [keys] GROUP BY t1.ref
|      Keys, if at most 20000: SELECT "h1"."id" FROM h1 WHERE ("h1"."id") IS NOT NULL

SELECT tiny, string_agg(name, ',') FROM a1 GROUP BY tiny;
| Home: SELECT tiny, string_agg(name, ',') FROM [fragment 1] "a1" GROUP BY tiny;
| └─ Fragment 1 on server a
|      Remote SQL: SELECT t1.tiny AS c1, t1.name AS c2 FROM a1 t1
| Not pushed down:
|   - The rows of a1 are grouped at home: only the home can compute string_agg here.

SELECT a1.name, count(h1.id) FROM a1 JOIN h1 ON h1.ref = a1.id GROUP BY a1.id;
| Home: SELECT a1.name, count(h1.id) FROM [fragment 1] "a1" JOIN h1 ON h1.ref = a1.id GROUP BY a1.id , "a1"."name";
| └─ Fragment 1 on server a
|      Remote SQL: SELECT t1.id AS c1, t1.name AS c2 FROM a1 t1 WHERE t1.id IN [keys]
|      Keys, if at most 20000: SELECT "h1"."ref" FROM h1 WHERE ("h1"."ref") IS NOT NULL
| Not pushed down:
|   - The rows of a1 are grouped at home: an aggregate needs every row at home.

SELECT tiny, count(*), avg(n) FROM (SELECT tiny, n FROM a1 UNION ALL SELECT tiny, n FROM b1 UNION ALL SELECT tiny, n FROM h1) u WHERE tiny > 0 GROUP BY tiny;
| Home: SELECT tiny, CAST(coalesce(sum("u".fed_p0), 0) AS bigint)AS "count", (CAST(sum("u".fed_p1) AS numeric) / CAST(sum("u".fed_p2) AS numeric))AS "avg" FROM (SELECT fed_branch."tiny" AS "tiny", CAST(coalesce(sum("fed_branch"."fed_c2"), 0) AS bigint) AS fed_p0, CAST(sum("fed_branch"."fed_c3") AS bigint) AS fed_p1, CAST(coalesce(sum("fed_branch"."fed_c4"), 0) AS bigint) AS fed_p2 FROM [fragment 2] "fed_branch" GROUP BY fed_branch."tiny" UNION ALL SELECT fed_branch."tiny" AS "tiny", CAST(coalesce(sum("fed_branch"."fed_c2"), 0) AS bigint) AS fed_p0, CAST(sum("fed_branch"."fed_c3") AS bigint) AS fed_p1, CAST(coalesce(sum("fed_branch"."fed_c4"), 0) AS bigint) AS fed_p2 FROM [fragment 1] "fed_branch" GROUP BY fed_branch."tiny" UNION ALL SELECT fed_branch."tiny" AS "tiny", COUNT(*) AS fed_p0, SUM(fed_branch."n") AS fed_p1, COUNT(fed_branch."n") AS fed_p2 FROM ( SELECT tiny, n FROM h1 ) fed_branch GROUP BY fed_branch."tiny") u WHERE tiny > 0 GROUP BY tiny;
| ├─ Fragment 1 on server b
| │    Remote SQL: SELECT t1.c1 AS c1, COUNT(*) AS c2, SUM(t1.c2) AS c3, COUNT(t1.c2) AS c4 FROM (SELECT t2.tiny AS c1, t2.n AS c2 FROM b1 t2) t1 WHERE (t1.c1 > 0) GROUP BY t1.c1
| └─ Fragment 2 on server a
|      Remote SQL: SELECT t1.c1 AS c1, COUNT(*) AS c2, SUM(t1.c2) AS c3, COUNT(t1.c2) AS c4 FROM (SELECT t2.tiny AS c1, t2.n AS c2 FROM a1 t2) t1 WHERE (t1.c1 > 0) GROUP BY t1.c1

SELECT count(*), max(id) FROM (SELECT id FROM a1 UNION ALL SELECT id FROM h1) u;
| Home: SELECT CAST(coalesce(sum("u".fed_p0), 0) AS bigint)AS "count", max("u".fed_p1)AS "max" FROM (SELECT CAST(coalesce(sum("fed_branch"."fed_c1"), 0) AS bigint) AS fed_p0, max("fed_branch"."fed_c2") AS fed_p1 FROM [fragment 1] "fed_branch" HAVING CAST(coalesce(sum("fed_branch"."fed_c1"), 0) AS bigint) > 0 UNION ALL SELECT COUNT(*) AS fed_p0, MAX(fed_branch."id") AS fed_p1 FROM ( SELECT id FROM h1 ) fed_branch HAVING count(*) > 0) u;
| └─ Fragment 1 on server a
|      Remote SQL: SELECT COUNT(*) AS c1, MAX(t1.c1) AS c2 FROM (SELECT t2.id AS c1 FROM a1 t2) t1

-- Set operations
SELECT id FROM a1 EXCEPT SELECT id FROM a2 EXCEPT SELECT id FROM h1;
| Home: SELECT * FROM [fragment 1] fed_1 EXCEPT SELECT id FROM h1;
| └─ Fragment 1 on server a
|      Remote SQL: SELECT t1.c1 AS c1 FROM (SELECT t2.id AS c1 FROM a1 t2 EXCEPT SELECT t3.id AS c1 FROM a2 t3) t1
| Not pushed down:
|   - EXCEPT is done at home: h1 is not on server a.

SELECT id FROM h1 WHERE id IN (SELECT n FROM a1 INTERSECT SELECT n FROM a2);
| Home: SELECT id FROM h1 WHERE id IN (SELECT * FROM [fragment 1] fed_1);
| └─ Fragment 1 on server a
|      Remote SQL: SELECT t1.c1 AS c1 FROM (SELECT t2.n AS c1 FROM a1 t2 INTERSECT SELECT t3.n AS c1 FROM a2 t3) t1

SELECT n FROM a1 UNION SELECT n FROM b1 ORDER BY n LIMIT 3;
| Home: SELECT n FROM [fragment 2] "a1" UNION SELECT n FROM [fragment 1] "b1" ORDER BY n LIMIT 3;
| ├─ Fragment 1 on server b
| │    Remote SQL: SELECT t1.n AS c1 FROM b1 t1 GROUP BY t1.n
| └─ Fragment 2 on server a
|      Remote SQL: SELECT t1.n AS c1 FROM a1 t1 GROUP BY t1.n

-- Limits and locks
SELECT md5(name) FROM a1 ORDER BY id LIMIT 3 OFFSET 6;
| Home: SELECT md5(name) FROM [fragment 1] "a1" ORDER BY id ;
| └─ Fragment 1 on server a
|      Remote SQL: SELECT t1.id AS c1, t1.name AS c2 FROM a1 t1 ORDER BY t1.id LIMIT 3 OFFSET 6

SELECT a1.id, h1.name FROM a1 LEFT JOIN h1 ON h1.id = a1.ref ORDER BY a1.id DESC LIMIT 3;
| Home: SELECT a1.id, h1.name FROM [fragment 1] "a1" LEFT JOIN h1 ON h1.id = a1.ref ORDER BY a1.id DESC LIMIT 3;
| └─ Fragment 1 on server a
|      Remote SQL: SELECT t1.id AS c1, t1.ref AS c2 FROM a1 t1 ORDER BY t1.id DESC LIMIT 3

SELECT a1.id FROM a1 JOIN h1 ON h1.id = a1.ref ORDER BY a1.id LIMIT 3;
| Home: SELECT a1.id FROM [fragment 1] "a1" JOIN h1 ON h1.id = a1.ref ORDER BY a1.id LIMIT 3;
| └─ Fragment 1 on server a
|      Remote SQL: SELECT t1.id AS c1, t1.ref AS c2 FROM a1 t1 WHERE t1.ref IN [keys]
|      Keys, if at most 20000: SELECT "h1"."id" FROM h1 WHERE ("h1"."id") IS NOT NULL
| Not pushed down:
|   - LIMIT 3 is applied at home, after work that the home must do first.

SELECT md5(name) FROM a1 ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED;
| Home: SELECT md5(name) FROM [fragment 1] "a1" ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED;
| └─ Fragment 1 on server a
|      Remote SQL: SELECT t1.id AS c1, t1.name AS c2 FROM a1 t1 ORDER BY t1.id LIMIT 1 FOR UPDATE SKIP LOCKED

SELECT a1.id FROM a1 JOIN h1 ON h1.id = a1.ref FOR UPDATE OF a1;
| Home: SELECT a1.id FROM [fragment 1] "a1" JOIN h1 ON h1.id = a1.ref FOR UPDATE OF a1;
| └─ Fragment 1 on server a
|      Remote SQL: SELECT t1.id AS c1, t1.ref AS c2 FROM a1 t1 WHERE t1.ref IN [keys] FOR UPDATE
|      Keys, if at most 20000: SELECT "h1"."id" FROM h1 WHERE ("h1"."id") IS NOT NULL

SELECT a1.id FROM a1 JOIN h1 ON h1.id = a1.ref LIMIT 1 FOR UPDATE;
| Refused: SKIP LOCKED, and LIMIT with a locking clause, need the whole query on the server of a1. Lock its rows in a query of their own; EXPLAIN without the locking clause shows what stays at home.
