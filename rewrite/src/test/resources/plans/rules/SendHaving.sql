SELECT tiny FROM a1 GROUP BY tiny HAVING count(*) > 1 AND sqrt(sum(n)) > 2
| Project tiny                             =>  Project tiny
|   Filter count(*) > 1, sqrt(sum(n)) > 2        Filter count(*) > 1, sqrt(sum(n)) > 2
|     Aggregate by tiny                            Aggregate by tiny
|       Fetch from a                                 Fetch from a
|         Project tiny, count(*), sum(n)               Project tiny, count(*), sum(n)
|           Aggregate by tiny                            Filter count(*) > 1
|             Scan a1                                      Aggregate by tiny
|                                                            Scan a1

SELECT count(*) FROM a1 HAVING count(*) > 1
| Unchanged

SELECT h1.tiny FROM h1 JOIN a1 ON a1.ref = h1.id GROUP BY h1.tiny HAVING count(*) > 1
| Unchanged
