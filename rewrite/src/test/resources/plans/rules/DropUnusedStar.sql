ANY_ROW: SELECT a1.n, x.* FROM a1, (SELECT id FROM h1) x
| Project a1.n, x.id {ANY_ROW}  =>  Project a1.n {ANY_ROW}
|   Join                              Join
|     Scan a1                           Scan a1
|     Subquery x                        Subquery x
|       Project id                        Project id
|         Scan h1                           Scan h1

SELECT * FROM a1
| Unchanged

ANY_ROW: SELECT * FROM a1 ORDER BY 2
| Unchanged
