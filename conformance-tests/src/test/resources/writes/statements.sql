--! INSERT of values
INSERT INTO a2 VALUES (100, 1, -2, 9007199254740993, 3, 12.50, 0.1, ?, 'DE', DATE '1500-03-01', ?, TRUE);
--! with 'x' OR 1=1 \ --', 2024-03-10T02:30:00.123456
INSERT INTO a2 (id, name) VALUES (101, '😀'), (102, NULL), (103, DEFAULT);
INSERT INTO a2 (id, born, seen, flag) VALUES (?, ?, ?, ?);
--! with 104, 2024-02-29, 2024-05-06 07:08:09, false

--! the home converts what is inserted
INSERT INTO a2 (id, n, amount, name, born) VALUES (100, 2.5, 1.005, 12345, '2024-01-02'), (50 + 51, '7', 3, upper('x'), DEFAULT);

--! INSERT from anywhere
INSERT INTO a2 (id, n, name) SELECT id + 100, n, name FROM a1;
INSERT INTO a2 (id, amount, seen) SELECT id + 300, amount * 1.111, seen FROM h1 WHERE flag;
INSERT INTO a2 (id, ref) SELECT b1.id + 500, h2.id FROM b1 JOIN h2 ON h2.id = b1.ref;
INSERT INTO a2 SELECT * FROM a3 WHERE id > 30 AND id < 100;
INSERT INTO h2 SELECT * FROM a1 WHERE id > 6;
INSERT INTO h1 (id) SELECT id FROM a1 EXCEPT SELECT id FROM a3;

--! a failed INSERT leaves nothing: fails
INSERT INTO a2 (id) VALUES (100), (1);
INSERT INTO a2 (id) VALUES (100), (NULL);
INSERT INTO a2 (id, tiny) VALUES (100, 1), (101, 70000);
INSERT INTO a2 (id) SELECT 150 - id FROM b1;
INSERT INTO a2 (id, nope) VALUES (100, 1);
INSERT INTO a2 (id, n) VALUES (100);

--! text that is too long: postgresql mysql fails
INSERT INTO a2 (id, name) VALUES (100, 'twenty-one characters');
UPDATE a2 SET name = concat(name, 'twenty more characters');

--! UPDATE on one server
UPDATE a1 SET n = n + 1, amount = amount * 1.015, name = 'x', flag = NULL WHERE id > 100;
UPDATE a1 SET n = n WHERE id < 10;
UPDATE a1 SET n = ?, seen = ? WHERE id = ?;
--! with 4, 2024-01-01T10:00, 3
UPDATE a1 SET ref = (SELECT max(id) FROM a2 WHERE a2.tiny = a1.tiny) WHERE id IN (SELECT ref FROM a3);

--! UPDATE through the home
UPDATE a1 SET name = left(md5(name), 20) WHERE id <= 20;
UPDATE a1 SET n = 0 WHERE name = 'alice';
UPDATE a1 SET n = ref, ref = n WHERE tiny = 2;
UPDATE a1 SET n = (SELECT max(h1.n) FROM h1 WHERE h1.ref = a1.id) WHERE id IN (SELECT ref FROM b1 WHERE id < 9);
UPDATE a1 SET id = id + 1000, big = DEFAULT WHERE home_only(id) < 5;

--! UPDATE that reads its own table: not-on-mysql
UPDATE a2 SET n = (SELECT max(x.n) FROM a2 x WHERE x.id < a2.id AND x.id < 3) WHERE id > 10;

--! a failed UPDATE changes nothing: fails
UPDATE a1 SET id = 1 WHERE home_only(id) < 5;
UPDATE a1 SET id = NULL WHERE id = 5;
UPDATE a1 SET tiny = id * 1000;
UPDATE a1 SET nope = 1;
UPDATE a1 SET n = 1 WHERE nope = 1;

--! DELETE
DELETE FROM a1 WHERE tiny = 3;
DELETE FROM a1 WHERE name = 'ALICE';
DELETE FROM a1 WHERE a1.id IN (SELECT ref FROM h2);
DELETE FROM a1 WHERE NOT EXISTS (SELECT 1 FROM b1 WHERE b1.id = a1.id);
DELETE FROM a3 WHERE ref IN (SELECT id FROM a2 WHERE flag);
DELETE FROM a2;

--! home tables change by what foreign ones hold
UPDATE h1 SET name = (SELECT name FROM a1 WHERE a1.id = h1.ref) WHERE ref IN (SELECT id FROM a2 WHERE n > 0);
DELETE FROM h1 WHERE NOT EXISTS (SELECT 1 FROM a3 WHERE a3.ref = h1.ref AND a3.flag);
CREATE TEMPORARY TABLE made AS SELECT tiny, count(*) AS c FROM a1 GROUP BY tiny;
SELECT * FROM made;
DROP TABLE made;

--! joins in PostgreSQL's syntax: postgresql duckdb
UPDATE a1 x SET name = h2.name FROM h2 WHERE h2.id = x.id;
UPDATE a1 SET n = y.n, ratio = y.ratio FROM a2 y WHERE y.id = a1.id AND y.flag;
UPDATE h1 SET n = a1.n FROM a1 WHERE a1.id = h1.id;
DELETE FROM a1 USING h2 WHERE h2.ref = a1.id;
DELETE FROM a3 x USING a2 y WHERE y.id = x.ref;
WITH picked AS (SELECT id FROM b1 WHERE n = 1) DELETE FROM a1 WHERE id IN (SELECT id FROM picked);
UPDATE a2 SET (n, ref) = (1, 2) WHERE id < 4;

--! joins, order and limits in MySQL's syntax: mysql
UPDATE a1 x JOIN h2 ON h2.id = x.id SET x.name = h2.name;
UPDATE a1 JOIN a2 y ON y.id = a1.id SET a1.n = y.n WHERE y.flag;
UPDATE h1 JOIN a1 ON a1.id = h1.id SET h1.n = a1.n;
UPDATE h2, a1 SET a1.tiny = 9 WHERE a1.id = h2.ref;
DELETE x FROM a1 x LEFT JOIN h1 ON h1.id = x.id WHERE h1.id IS NULL;
DELETE a3 FROM a3 JOIN a2 ON a2.id = a3.ref;
DELETE FROM a3 USING a3 JOIN h2 ON h2.id = a3.id;
DELETE FROM a1 USING h2 a1 WHERE a1.id = 1;
UPDATE a2 SET id = id + 1 ORDER BY id DESC;
UPDATE a1 SET n = 99 WHERE flag ORDER BY amount DESC, id LIMIT 3;
DELETE FROM a1 WHERE md5(name) < '8' ORDER BY id LIMIT 4;
INSERT INTO a2 SET id = 200, name = 'set';

--! upserts in PostgreSQL's syntax: postgresql duckdb
INSERT INTO a2 AS t (id, n) VALUES (1, 50), (100, 51) ON CONFLICT (id) DO UPDATE SET n = excluded.n + t.id;
INSERT INTO a2 (id, n) VALUES (2, 50), (101, 51) ON CONFLICT DO NOTHING;
INSERT INTO a2 (id, name) SELECT id * 5, name FROM h2 WHERE TRUE ON CONFLICT (id) DO UPDATE SET name = excluded.name WHERE a2.flag;
INSERT INTO a2 (id, n) VALUES (3, ?), (102, ?) ON CONFLICT (id) DO UPDATE SET n = excluded.n + ? RETURNING id, n, name;
--! with 1, 2, 3

--! upserts in MySQL's syntax: mysql
INSERT INTO a2 (id, n) VALUES (1, 50), (100, 51), (100, 52) ON DUPLICATE KEY UPDATE n = VALUES(n) + a2.id;
INSERT INTO a2 (id, n) VALUES (1, 0) ON DUPLICATE KEY UPDATE n = n;
INSERT IGNORE INTO a2 (id, tiny) VALUES (2, 1), (101, 70000);
REPLACE INTO a2 (id, name) VALUES (3, 'again'), (102, 'new');

--! MERGE: postgresql duckdb
MERGE INTO a2 t USING (SELECT id * 5 AS id, n, name FROM h2) s ON t.id = s.id
WHEN MATCHED AND s.id = 10 THEN DELETE
WHEN MATCHED THEN UPDATE SET n = s.n, name = t.code
WHEN NOT MATCHED THEN INSERT (id, name) VALUES (s.id, s.name);
MERGE INTO h2 USING a1 ON a1.id = h2.id WHEN MATCHED THEN UPDATE SET n = a1.n;

--! RETURNING: not-on-mysql
INSERT INTO a2 (id, code, amount) VALUES (100, 'X', 2), (101, 'Y', 3) RETURNING id, code, amount * 2 AS twice;
INSERT INTO a2 (id) SELECT id + 200 FROM h2 RETURNING *;
DELETE FROM a1 WHERE tiny = 2 RETURNING id, name, born;

--! RETURNING from UPDATE: postgresql
UPDATE a1 SET n = n + 1 WHERE tiny = 1 RETURNING *;
UPDATE a1 x SET n = 0 FROM h2 WHERE h2.id = x.id RETURNING x.id, h2.name;
DELETE FROM a1 USING h2 WHERE h2.id = a1.id RETURNING *;
DELETE FROM a3 WHERE id IN (SELECT id FROM a3 WHERE flag ORDER BY id LIMIT 2 FOR UPDATE) RETURNING id;
DELETE FROM a3 WHERE id = ANY (ARRAY(SELECT id FROM a3 ORDER BY id FOR UPDATE LIMIT 2 OFFSET 1)) RETURNING id;

--! TRUNCATE: postgresql mysql
TRUNCATE TABLE a2;

--! locking reads: postgresql mysql
SELECT id, name FROM a1 WHERE id = 3 FOR UPDATE;
SELECT a1.id, h2.name FROM a1 JOIN h2 ON h2.id = a1.id FOR UPDATE;

--! a transaction sees its own writes, and can take them back: postgresql mysql
BEGIN;
UPDATE a1 SET name = 'changed' WHERE id = 26;
DELETE FROM a2 WHERE id > 3;
SELECT h2.id, a1.name, (SELECT count(*) FROM a2) FROM h2 JOIN a1 ON a1.id = h2.ref;
SAVEPOINT half;
DELETE FROM a1 WHERE home_only(id) > 100;
ROLLBACK TO SAVEPOINT half;
INSERT INTO a2 (id) VALUES (77);
COMMIT;
BEGIN;
SAVEPOINT early;
DELETE FROM a1;
ROLLBACK TO SAVEPOINT early;
SELECT count(*) FROM a1;
DELETE FROM a2;
ROLLBACK;

--! a whole row has just the table's columns: postgresql
UPDATE a2 SET n = length(to_jsonb(a2)::text), ref = (a2).id WHERE id < 9;
UPDATE a2 x SET n = length(ROW(x.*)::text) FROM h2 WHERE h2.id = x.id RETURNING to_json(x.*)::text, h2.id;
DELETE FROM a1 WHERE a1 IS NOT NULL;
INSERT INTO a2 SELECT * FROM a2 UNION ALL SELECT * FROM a3 WHERE id = 30
ON CONFLICT (id) DO UPDATE SET n = 0 WHERE a2.* IS DISTINCT FROM excluded.*;
INSERT INTO a2 AS t (id) VALUES (1) ON CONFLICT (id) DO UPDATE SET n = length(excluded::text) WHERE t <> excluded;

--! a table is joined to itself by ctid: postgresql
UPDATE a1 target SET n = 77 FROM a1 p JOIN h2 ON h2.id = p.ref WHERE p.flag AND target.ctid = p.ctid;
UPDATE a1 SET n = p.n + 1 FROM a1 AS p JOIN a2 ON a2.id = p.ref WHERE a1.ctid=p.ctid;
DELETE FROM a1 d USING a1 p LEFT JOIN b1 ON b1.id = p.ref WHERE b1.flag AND d.ctid = p.ctid;

--! a whole row beside another mention of its table: postgresql
UPDATE a1 SET n = length(to_json(a1)::text) FROM a1 AS p WHERE p.id = a1.id AND p.id < 4;
