-- On the server alone
INSERT INTO a1 (id, name) VALUES (?, 'Ada');
| Write: the values go straight to a1 on server a

INSERT INTO a1 (id, n) SELECT id, n FROM a2 WHERE flag;
| Write: one statement on server a
| Remote SQL: INSERT INTO a1 (id, n) SELECT t1.id AS c1, t1.n AS c2 FROM a2 t1 WHERE t1.flag

UPDATE a1 SET n = n + 1 WHERE id = ?;
| Write: one statement on server a
| Remote SQL: UPDATE a1 t1 SET n = CAST((CAST(t1.n AS bigint) + CAST(1 AS bigint)) AS integer) WHERE (t1.id = CAST(? AS bigint))

UPDATE a1 SET n = a2.n FROM a2 WHERE a2.id = a1.ref;
| Write: one statement on server a
| Remote SQL: UPDATE a1 t1 SET n = t2.n FROM a2 t2 WHERE (t2.id = t1.ref)

DELETE FROM b1 WHERE EXISTS (SELECT 1 FROM b2 WHERE b2.id = b1.ref);
| Write: one statement on server b
| Remote SQL: DELETE FROM b1 WHERE EXISTS (SELECT 1 FROM b2 t1 WHERE (t1.id = b1.ref))

DELETE FROM a1 x USING a1 y WHERE x.ctid = y.ctid AND y.n = 1;
| Write: the home changes a copy, and the changes go to a1 on server a
| Home: DELETE FROM [copy] x USING [fragment 1] y WHERE x.ctid = y.ctid AND TRUE;
| └─ Project x.id
|    └─ Lock for update
|       └─ Filter x.ctid = y.ctid
|          └─ Join
|             ├─ Fragment 2 on server a
|             │  │  Remote SQL: SELECT t1.id AS c1, t1.ref AS c2, t1.n AS c3, t1.big AS c4, t1.tiny AS c5, t1.amount AS c6, t1.ratio AS c7, t1.name AS c8, CAST(t1.code AS text) AS c9, t1.born AS c10, t1.seen AS c11, t1.flag AS c12 FROM a1 t1 FOR UPDATE
|             │  └─ Project x.id, x.ref, x.n, x.big, x.tiny, x.amount, x.ratio, x.name, x.code, x.born, x.seen, x.flag
|             │     └─ Lock for update
|             │        └─ Scan a1
|             └─ Fragment 1 on server a
|                │  Remote SQL: SELECT t1.id AS c1, t1.ref AS c2, t1.n AS c3, t1.big AS c4, t1.tiny AS c5, t1.amount AS c6, t1.ratio AS c7, t1.name AS c8, CAST(t1.code AS text) AS c9, t1.born AS c10, t1.seen AS c11, t1.flag AS c12 FROM a1 t1 WHERE (t1.n = 1)
|                └─ Project y.id, y.ref, y.n, y.big, y.tiny, y.amount, y.ratio, y.name, y.code, y.born, y.seen, y.flag
|                   └─ Filter y.n = 1
|                      └─ Scan a1
| Not pushed down:
|   - The write goes through the home: only the home knows what it refers to.
|   - x.ctid = y.ctid is checked only at home: only the home knows what it refers to.

-- From the home
INSERT INTO a1 (id, n) SELECT id, n FROM h1;
| Write: the home's rows stream to a1 on server a
| Home: SELECT id, n FROM h1

INSERT INTO a1 (id, name) SELECT id, md5(name) FROM b1 WHERE n > 0 RETURNING id;
| Write: the home changes a copy, and the changes go to a1 on server a
| Home: INSERT INTO [copy] (id, name) SELECT id, md5(name) FROM [fragment 1] "b1" WHERE TRUE ;
| └─ Project id, md5(name)
|    └─ Fragment 1 on server b
|       │  Remote SQL: SELECT t1.id AS c1, t1.name AS c2 FROM b1 t1 WHERE (t1.n > 0)
|       └─ Project b1.id, b1.name
|          └─ Filter n > 0
|             └─ Scan b1
| Not pushed down:
|   - The write goes through the home: the rows must come back.

INSERT INTO a1 (id, n) VALUES (1, 2) ON CONFLICT (id) DO UPDATE SET n = excluded.n;
| Write: the home changes a copy, and the changes go to a1 on server a
| Home: INSERT INTO [proposed rows] (id, n) VALUES (1, 2) ;
| └─ Project #1
|    └─ Other clauses: VALUES stays at home
|       └─ One row
| Home: INSERT INTO  [copy] AS "a1" ("id", "n") SELECT fed_c0, fed_c2 FROM (SELECT "id" AS fed_c0, "n" AS fed_c2 FROM [proposed rows] ORDER BY fed_sequence) fed_proposed WHERE TRUE  ON CONFLICT (id) DO UPDATE SET fed_touched = 1,  n = excluded.n
| └─ Fragment 1 on server a
|    │  Remote SQL: SELECT t1.id AS c1, t1.ref AS c2, t1.n AS c3, t1.big AS c4, t1.tiny AS c5, t1.amount AS c6, t1.ratio AS c7, t1.name AS c8, CAST(t1.code AS text) AS c9, t1.born AS c10, t1.seen AS c11, t1.flag AS c12 FROM a1 t1 WHERE (1 = 0 OR t1.id IN [keys]) FOR UPDATE
|    │  Keys, if at most 20000: SELECT "id" FROM [proposed rows] WHERE "id" IS NOT NULL
|    └─ Project id, ref, n, big, tiny, amount, ratio, name, code, born, seen, flag
|       └─ Lock for update
|          └─ Scan a1

UPDATE a1 SET name = md5(name) WHERE n > 0;
| Write: the home changes a copy, and the changes go to a1 on server a
| Home: UPDATE [copy] AS "a1" SET fed_touched = 1,  name = md5(name) WHERE TRUE;
| └─ Project md5(name), a1.id, a1.name
|    └─ Lock for update
|       └─ Fragment 1 on server a
|          │  Remote SQL: SELECT t1.id AS c1, t1.name AS c2 FROM a1 t1 WHERE (t1.n > 0) FOR UPDATE
|          └─ Project a1.id, a1.name
|             └─ Lock for update
|                └─ Filter n > 0
|                   └─ Scan a1
| Not pushed down:
|   - The write goes through the home: the home converts the values for column name.

UPDATE a1 SET n = h1.n FROM h1 WHERE h1.id = a1.id AND h1.flag RETURNING a1.id, h1.name;
| Write: the home changes a copy, and the changes go to a1 on server a
| Home: UPDATE [copy] AS "a1" SET fed_touched = 1,  n = h1.n FROM h1 WHERE h1.id = a1.id AND h1.flag RETURNING a1.id, h1.name;
| └─ Project h1.n, a1.id, h1.name, a1.id, a1.id, a1.ref, a1.n, a1.big, a1.tiny, a1.amount, a1.ratio, a1.name, a1.code, a1.born, a1.seen, a1.flag
|    └─ Lock for update
|       └─ Filter h1.id = a1.id, h1.flag
|          └─ Join
|             ├─ Fragment 1 on server a
|             │  │  Remote SQL: SELECT t1.id AS c1, t1.ref AS c2, t1.n AS c3, t1.big AS c4, t1.tiny AS c5, t1.amount AS c6, t1.ratio AS c7, t1.name AS c8, CAST(t1.code AS text) AS c9, t1.born AS c10, t1.seen AS c11, t1.flag AS c12 FROM a1 t1 WHERE t1.id IN [keys] FOR UPDATE
|             │  │  Keys, if at most 20000: SELECT "h1"."id" FROM h1 WHERE ("h1"."id") IS NOT NULL AND (h1.flag)
|             │  └─ Project a1.id, a1.ref, a1.n, a1.big, a1.tiny, a1.amount, a1.ratio, a1.name, a1.code, a1.born, a1.seen, a1.flag
|             │     └─ Lock for update
|             │        └─ Scan a1
|             └─ Scan h1
| Not pushed down:
|   - The write goes through the home: the rows must come back.

MERGE INTO a1 USING h1 ON h1.id = a1.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT (id) VALUES (h1.id);
| Write: the home changes a copy, and the changes go to a1 on server a
| Home: MERGE INTO [copy] AS "a1" USING h1 ON h1.id = a1.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT (id) VALUES (h1.id);
| └─ Project h1.id, a1.id
|    └─ Lock for update
|       └─ Right join h1.id = a1.id
|          ├─ Fragment 1 on server a
|          │  │  Remote SQL: SELECT t1.id AS c1 FROM a1 t1 WHERE t1.id IN [keys] FOR UPDATE
|          │  │  Keys, if at most 20000: SELECT "h1"."id" FROM h1 WHERE ("h1"."id") IS NOT NULL
|          │  └─ Project a1.id
|          │     └─ Lock for update
|          │        └─ Scan a1
|          └─ Scan h1
| Not pushed down:
|   - The write goes through the home: only the home can run this kind of statement.

-- To the home
INSERT INTO h1 (id, n) SELECT ref, count(*) FROM a1 GROUP BY ref;
| Home: INSERT INTO h1 (id, n) SELECT ref, CAST(coalesce(sum("a1"."fed_c2"), 0) AS bigint)AS "count" FROM [fragment 1] "a1" GROUP BY ref;
| └─ Project ref, count(*)
|    └─ Aggregate by ref
|       └─ Fragment 1 on server a
|          │  Remote SQL: SELECT t1.ref AS c1, COUNT(*) AS c2 FROM a1 t1 GROUP BY t1.ref
|          └─ Project ref, count(*)
|             └─ Aggregate by ref
|                └─ Scan a1

DELETE FROM h1 WHERE ref IN (SELECT id FROM b1 WHERE n = 0);
| Home: DELETE FROM h1 WHERE ref IN (SELECT id FROM [fragment 1] "b1" WHERE TRUE);
| └─ Project
|    └─ Apply IN subquery
|       ├─ Filter ref IN (SELECT id FROM b1 WHERE n = 0)
|       │  └─ Scan h1
|       └─ Project id
|          └─ Fragment 1 on server b
|             │  Remote SQL: SELECT t1.id AS c1 FROM b1 t1 WHERE (t1.n = 0) AND t1.id IN [keys]
|             │  Keys, if at most 150: SELECT "h1"."ref" FROM h1 WHERE ("h1"."ref") IS NOT NULL
|             └─ Project b1.id
|                └─ Filter n = 0
|                   └─ Scan b1
