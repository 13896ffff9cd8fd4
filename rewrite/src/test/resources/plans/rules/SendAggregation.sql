SELECT tiny, avg(n) FROM a1 GROUP BY tiny
| Project tiny, avg(n)         =>  Project tiny, avg(n)
|   Aggregate by tiny                Aggregate by tiny
|     Fetch from a                     Fetch from a
|       Project a1.n, a1.tiny            Project tiny, sum(n), count(n)
|         Scan a1                          Aggregate by tiny
|                                            Scan a1

SELECT DISTINCT n + 1 FROM a1
| Project n + 1       =>  Project n + 1
|   Distinct                Distinct
|     Fetch from a            Fetch from a
|       Project a1.n            Project n + 1
|         Scan a1                 Aggregate by n + 1
|                                   Scan a1

SELECT DISTINCT id FROM a1
| Unchanged

SELECT tiny, sum(n * random()) FROM a1 GROUP BY tiny
| Unchanged

SELECT string_agg(name, ',') FROM a1
| Unchanged
| Rows are neither grouped nor limited on the server: only the home can compute string_agg here.
