SELECT name FROM a1 JOIN a2 USING (id, name) ORDER BY 1
| Fetch from a
|   Project name
|     Sort by name
|       Join a1.id = a2.id, a1.name = a2.name
|         Scan a1
|         Scan a2

SELECT id FROM a1 WHERE n > (SELECT max(n) FROM h1)
| Fetch from a
|   Project id
|     Filter n > (SELECT max(n) FROM h1)
|       Scan a1

-- Two snapshots of the home
SELECT id FROM a1 WHERE n > (SELECT max(n) FROM h1) AND ref < (SELECT min(n) FROM h2)
| Unchanged

-- The type of the result depends on a value
SELECT n + ? FROM a1
| Unchanged

SELECT a1.id FROM a1 JOIN b1 ON b1.id = a1.id
| Unchanged
