--! a key lookup: fetches=1
SELECT * FROM a1 WHERE id = 7;
SELECT * FROM a1 WHERE id = ?;
--! with 7
SELECT name FROM a1 WHERE 7 = id AND (? IS NULL OR n = ?);
--! with 3, 3

--! a comparison with NULL: fetches=0
SELECT id FROM a1 WHERE id = ?;
--! with null
SELECT id FROM a1 WHERE ref NOT IN (1, NULL);

--! a value takes the column's type: fetches=12
SELECT id FROM a1 WHERE id = '7';
SELECT id FROM a1 WHERE id < 2.5;
SELECT id FROM a1 WHERE big = 9007199254740993;
SELECT id FROM a1 WHERE amount = 3;
SELECT id FROM a1 WHERE born = '2024-01-04';
SELECT id FROM a1 WHERE seen >= ? AND seen < ?;
--! with 2024-03-10T02:00, 2024-03-10T04:00:00.000001
SELECT id FROM a1 WHERE seen BETWEEN ? AND ?;
--! with 2024-03-09 05:00:00.000001, 2024-03-09 07:00:00

--! truth values: fetches=10
SELECT id FROM a1 WHERE flag AND id <= 10;
SELECT id FROM a1 WHERE NOT flag AND id <= 10;
SELECT id FROM a1 WHERE flag = ? AND id <= 10;
--! with false
SELECT id FROM a1 WHERE flag IS NOT TRUE AND id <= 10;

--! text equality is the home's: fetches=60
SELECT id, name FROM a1 WHERE name = 'alice';
SELECT id, name FROM a1 WHERE name = 'alice ';
SELECT id, name FROM a1 WHERE name = '';
SELECT id, name FROM a1 WHERE name IN ('7', 'O''Neil', 'strasse');
SELECT id, name FROM a1 WHERE name = ?;
--! with 'a\b'
SELECT id, name FROM a1 WHERE lower(name) = 'zoe';
SELECT id, code FROM a1 WHERE code = 'DE ';

--! text that some servers cannot match
SELECT id, name FROM a1 WHERE name = '😀';
SELECT id, name FROM a1 WHERE name <> 'alice';
SELECT id, name FROM a1 WHERE name < 'b';
SELECT id, name FROM a1 WHERE name = ?;
--! with 'straße'

--! LIKE: fetches=60
SELECT id, name FROM a1 WHERE name LIKE 'al%';
SELECT id, name FROM a1 WHERE name LIKE ?;
--! with 'b_b'

--! LIKE and its escapes
SELECT id, name FROM a1 WHERE name LIKE ?;
--! with 'a\%b'
SELECT id, name FROM a1 WHERE name LIKE 'a!_b' ESCAPE '!';
SELECT id, name FROM a1 WHERE name NOT LIKE '_';
SELECT id, code FROM a1 WHERE code LIKE 'D_';

--! the ways that ORMs write LIKE: postgresql fetches=60
SELECT id FROM a1 WHERE name LIKE ? ESCAPE '';
--! with 'al%'
SELECT id FROM a1 WHERE name ILIKE 'BO' || ?;
--! with '%'

--! the way that ORMs write LIKE: mysql fetches=60
SELECT id FROM a1 WHERE name LIKE replace(?, '\\', '\\\\');
--! with 'al%'

--! arrays: postgresql fetches=3
SELECT id FROM a1 WHERE id = ANY(?);
--! with {1 5 900}
SELECT id FROM a1 WHERE id = ANY(?);
--! with {}
SELECT id FROM a1 WHERE id = ANY(ARRAY[3, 4]);
SELECT id FROM a1 WHERE id < 5 AND id <> ALL(?);
--! with {2}

--! a query's array under ANY and ALL: postgresql
SELECT id FROM a1 WHERE id = ANY (ARRAY(SELECT ref FROM h1 WHERE id < 6));
SELECT id FROM h1 WHERE ref = ANY (ARRAY(SELECT id FROM a1 WHERE n > 0));
SELECT id FROM a1 WHERE id = ANY (ARRAY(SELECT ref FROM a2 ORDER BY id LIMIT 3));
SELECT id, ref <> ALL (ARRAY(SELECT ref FROM b1)), id > ALL (ARRAY(SELECT id FROM a2 WHERE id < 0)) FROM a1;
SELECT id FROM a1 WHERE id = ANY (ARRAY(SELECT ref FROM a2 WHERE a2.n = a1.n));
SELECT id FROM a1 WHERE id = ANY (ARRAY(SELECT ARRAY[id, id + 100] FROM a2));
SELECT id FROM a1 WHERE id = ANY (ARRAY(SELECT id FROM a2) || 100);
SELECT ref, count(*) FROM a1 WHERE id = ANY (ARRAY(SELECT max(id) FROM b1 GROUP BY n)) GROUP BY ref;

--! rows: postgresql mysql fetches=4
SELECT id FROM a1 WHERE (id, tiny) > (148, 0);
SELECT id FROM a1 WHERE (id, id) IN ((1, 1), (2, 3), (?, ?));
--! with 9, 9

--! what cannot be pushed holds back only itself: fetches=9
SELECT id FROM a1 WHERE id < 10 AND md5(name) < '8';
SELECT id FROM a1 WHERE (id < 5 AND md5(name) < '8') OR (id > 145 AND home_only(n) > 0);
SELECT id, md5(name) FROM a1 WHERE id < 10;

--! syntax that only the home knows holds back only itself: postgresql fetches=9
SELECT id FROM a1 WHERE id < 10 AND name SIMILAR TO '(a|b)%' AND (ARRAY[n, ref])[1] > 0;

--! arithmetic: fetches=10
SELECT id, n + 1, ref % 4, amount * 2 - 1 FROM a1 WHERE id + 1 <= 11 AND abs(n) < 100;
SELECT id FROM a1 WHERE id <= 10 AND round(amount) = floor(amount);
SELECT id FROM a1 WHERE extract(year FROM born) = 1500;

--! overflow is an error: postgresql fails
SELECT id * 2000000000 FROM a1 WHERE id = 2;
SELECT count(*) FROM a1 WHERE id * 2000000000 > 0;

--! division by zero is the home's: postgresql fails
SELECT id / (n - n) FROM a1 WHERE n IS NOT NULL;

--! values that the home computes first: postgresql mysql fetches=2
SELECT id FROM a1 WHERE id = home_only(57);
SELECT id FROM a1 WHERE id = (SELECT max(id) FROM h2);
SELECT id FROM a1 WHERE id = (SELECT max(id) - 1 FROM b1);
SELECT count(*) FROM a1 WHERE born > current_date - INTERVAL '1' DAY;
SELECT count(*) FROM a1 WHERE seen < now();

--! a subquery that would fail is not run for no rows: postgresql
SELECT id FROM a1 WHERE id < 0 AND ref = (SELECT id FROM h2);

--! mistakes are the home's: fails
SELECT nope FROM a1;
SELECT id FROM a1, a2;
SELECT id FROM a1 WHERE;
SELECT id FROM a1 WHERE id = (SELECT id FROM h2);
SELECT id FROM a1 WHERE id = (SELECT id FROM a2);

--! a day that the Julian calendar lacks: fetches=12 not-from-oracle
SELECT id FROM a1 WHERE born < DATE '1582-10-10';
