SELECT x.c FROM h1, (SELECT count(*) AS c FROM a1) x
| Project x.c             =>  Project x.c
|   Join                        Join
|     Scan h1                     Scan h1
|     Subquery x                  Fetch from a
|       Project count(*)            Project
|         Aggregate                   Subquery x
|           Scan a1                     Project count(*)
|                                         Aggregate
|                                           Scan a1

SELECT x.c FROM h1, (SELECT md5(name) AS c FROM a1) x
| Unchanged

SELECT x.n FROM h1, LATERAL (SELECT n FROM a1 WHERE id = h1.ref) x
| Unchanged
