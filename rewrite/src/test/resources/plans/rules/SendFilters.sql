SELECT id FROM a1 WHERE n = 1 AND md5(name) = 'x'
| Project id                       =>  Project id
|   Filter n = 1, md5(name) = 'x'        Filter md5(name) = 'x'
|     Fetch from a                         Fetch from a
|       Project                              Project
|         Scan a1                              Filter n = 1
|                                                Scan a1
| md5(name) = 'x' is checked only at home: only the home can compute md5 here.

SELECT id FROM a1 WHERE (n = 1 AND md5(name) = 'x') OR n = 2
| Project id                                     =>  Project id
|   Filter (n = 1 AND md5(name) = 'x') OR n = 2        Filter (n = 1 AND md5(name) = 'x') OR n = 2
|     Fetch from a                                       Fetch from a
|       Project                                            Project
|         Scan a1                                            Filter or(and(n = 1), n = 2)
|                                                              Scan a1
| (n = 1 AND md5(name) = 'x') OR n = 2 is checked again at home: only the home can compute md5 here.

SELECT a1.n FROM h1 JOIN a1 ON a1.id = h1.id WHERE h1.id = 3
| Project a1.n            =>  Project a1.n
|   Filter h1.id = 3            Filter h1.id = 3
|     Join a1.id = h1.id          Join a1.id = h1.id
|       Scan h1                     Scan h1
|       Fetch from a                Fetch from a
|         Project                     Project
|           Scan a1                     Filter a1.id = 3
|                                         Scan a1

SELECT a1.n FROM h1 LEFT JOIN a1 ON a1.flag WHERE a1.n > 0
| Project a1.n           =>  Project a1.n
|   Filter a1.n > 0            Filter a1.n > 0
|     Left join a1.flag          Left join
|       Scan h1                    Scan h1
|       Fetch from a               Fetch from a
|         Project                    Project
|           Scan a1                    Filter a1.flag, a1.n > 0
|                                        Scan a1

-- Rows that it removed would come back as NULLs, and pass
SELECT a1.n FROM h1 LEFT JOIN a1 ON a1.id = h1.ref WHERE a1.n IS NULL
| Unchanged

-- An ON does not filter the side that is kept
SELECT a1.n FROM a1 LEFT JOIN h1 ON a1.n > 0
| Unchanged
