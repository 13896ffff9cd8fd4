SELECT a1.n FROM h1 JOIN a1 ON a1.id = h1.ref + 1
| Project a1.n               =>  Project a1.n
|   Join a1.id = h1.ref + 1        Join a1.id = h1.ref + 1
|     Scan h1                        Scan h1
|     Fetch from a                   Fetch from a {a1.id matches h1.ref + 1}
|       Project                        Project
|         Scan a1                        Scan a1

SELECT n FROM a1 WHERE EXISTS (SELECT 1 FROM h1 WHERE h1.ref = a1.id)
| Project n                                                =>  Project n
|   Filter EXISTS (SELECT 1 FROM h1 WHERE h1.ref = a1.id)        Filter EXISTS (SELECT 1 FROM h1 WHERE h1.ref = a1.id)
|     Fetch from a                                                 Fetch from a {a1.id matches h1.ref}
|       Project                                                      Project
|         Scan a1                                                      Scan a1

SELECT n FROM a1 WHERE EXISTS (SELECT max(id) FROM h1 WHERE h1.ref = a1.id)
| Unchanged

SELECT n FROM a1 WHERE id NOT IN (SELECT ref FROM h1)
| Unchanged

SELECT a1.n FROM a1 LEFT JOIN h1 ON h1.ref = a1.id
| Unchanged
