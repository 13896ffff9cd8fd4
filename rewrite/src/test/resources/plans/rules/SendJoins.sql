SELECT a2.n FROM a1 FULL JOIN a2 ON a2.id = a1.ref
| Project a2.n                =>  Project a2.n
|   Full join a2.id = a1.ref        Fetch from a
|     Scan a1                         Project
|     Scan a2                           Full join a2.id = a1.ref
|                                         Scan a1
|                                         Scan a2

SELECT a2.n FROM a1, h1, a2 WHERE a1.ref = a2.id AND h1.id = a1.n
| Project a2.n                           =>  Project a2.n
|   Filter a1.ref = a2.id, h1.id = a1.n        Filter h1.id = a1.n
|     Join                                       Join
|       Join                                       Fetch from a
|         Scan a1                                    Project
|         Scan h1                                      Join a1.ref = a2.id
|       Scan a2                                          Scan a1
|                                                        Scan a2
|                                                  Scan h1

SELECT a2.n FROM h1 JOIN a1 ON a1.id = h1.ref LEFT JOIN a2 ON a2.id = a1.ref
| Project a2.n                =>  Project a2.n
|   Left join a2.id = a1.ref        Join a1.id = h1.ref
|     Join a1.id = h1.ref             Scan h1
|       Scan h1                       Fetch from a
|       Scan a1                         Project
|     Scan a2                             Left join a2.id = a1.ref
|                                           Scan a1
|                                           Scan a2

SELECT a2.n FROM h1 LEFT JOIN (a1 JOIN a2 ON a2.id = a1.ref) ON a1.id = h1.ref
| Project a2.n                =>  Project a2.n
|   Left join a1.id = h1.ref        Left join a1.id = h1.ref
|     Scan h1                         Scan h1
|     Join a2.id = a1.ref             Fetch from a
|       Scan a1                         Project
|       Scan a2                           Join a2.id = a1.ref
|                                           Scan a1
|                                           Scan a2

-- It would send every pair of rows
SELECT a2.n FROM a1, a2 WHERE md5(a1.name) = a2.name
| Unchanged

-- The ON of the second join could not see the stand-in
SELECT h1.n FROM a1, a2 JOIN h1 ON h1.id = a2.n WHERE a1.ref = a2.id
| Unchanged

SELECT a2.n FROM a1 JOIN a2 ON a2.id = a1.ref FOR UPDATE
| Unchanged
