SELECT a1.n FROM a1, h1, b1
| Project a1.n   =>  Project a1.n
|   Join               Join
|     Join               Join
|       Scan a1            Fetch from a
|       Scan h1              Project
|     Scan b1                  Scan a1
|                          Scan h1
|                        Fetch from b
|                          Project
|                            Scan b1

SELECT n FROM h1 WHERE id IN (SELECT id FROM a1)
| Unchanged
