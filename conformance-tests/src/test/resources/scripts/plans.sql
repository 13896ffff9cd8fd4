-- Statements that a rewrite of the plan could get wrong.

== a-conflict-clause-reads-a-joined-table my my,pg
home: CREATE TABLE h (id int PRIMARY KEY, n int); INSERT INTO h VALUES (1, 0)
remote: CREATE TABLE a (id int PRIMARY KEY); INSERT INTO a VALUES (1)
remote: CREATE TABLE b (id int PRIMARY KEY, g int); INSERT INTO b VALUES (1, 7)
> INSERT INTO h (id) SELECT a.id FROM a JOIN b ON a.id = b.id ON DUPLICATE KEY UPDATE h.n = b.g
> SELECT * FROM h

== a-conflict-clause-reads-a-column-that-is-not-selected my my
home: CREATE TABLE h (id int PRIMARY KEY, n int); INSERT INTO h VALUES (1, 0)
remote: CREATE TABLE b (id int PRIMARY KEY, g int); INSERT INTO b VALUES (1, 7)
> INSERT INTO h (id) SELECT b.id FROM b ON DUPLICATE KEY UPDATE h.n = b.g
> SELECT * FROM h

== a-sum-over-a-union-of-two-scales duck pg
home: CREATE TABLE h (v decimal(4,1)); INSERT INTO h VALUES (1.5)
remote: CREATE TABLE a (v decimal(8,2)); INSERT INTO a VALUES (1.25)
> SELECT sum(v) FROM (SELECT v FROM h UNION ALL SELECT v FROM a) u

== a-column-named-like-a-partial-result pg,my,duck pg
home: CREATE TABLE h (k int, n int); INSERT INTO h VALUES (1, 5)
remote: CREATE TABLE a (k int, n int); INSERT INTO a VALUES (1, 7)
> SELECT fed_p1, sum(n) FROM (SELECT k AS fed_p1, n FROM h UNION ALL SELECT k, n FROM a) u GROUP BY fed_p1

== a-row-keeps-the-capitals-of-its-names duck pg
home: CREATE TABLE h (k int); INSERT INTO h VALUES (1)
remote: CREATE TABLE a (k int); INSERT INTO a VALUES (1)
> SELECT to_json(x) FROM (SELECT k AS "Kk" FROM a UNION SELECT k FROM a UNION SELECT k FROM h) x

== an-unread-with-query-uses-an-outer-column pg pg
home: CREATE TABLE h (id int); INSERT INTO h VALUES (1)
remote: CREATE TABLE b (id int, n int); INSERT INTO b VALUES (1, 2)
> SELECT b.id, (WITH w AS (SELECT b.n) SELECT 1 FROM h) FROM b

== a-column-named-like-a-filler pg pg
home: CREATE TABLE h (id int, fed_one int); INSERT INTO h VALUES (1, 1)
remote: CREATE TABLE a (id int); INSERT INTO a VALUES (1)
> SELECT fed_one FROM h, a, a b WHERE a.id = b.id AND h.id = a.id
