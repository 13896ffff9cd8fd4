SELECT k, avg(n) FROM (SELECT tiny AS k, n FROM a1 UNION ALL SELECT tiny, n FROM h1) u GROUP BY k
| Project k, avg(n)        =>  Project k, avg(n)
|   Aggregate by k               Aggregate by k
|     Subquery u                   Subquery u
|       Union all                    Union all
|         Project tiny, n              Project fed_branch.k, sum(fed_branch.n), count(fed_branch.n)
|           Scan a1                      Aggregate by fed_branch.k
|         Project tiny, n                  Subquery fed_branch
|           Scan h1                          Project tiny, n
|                                              Scan a1
|                                      Project fed_branch.tiny, sum(fed_branch.n), count(fed_branch.n)
|                                        Aggregate by fed_branch.tiny
|                                          Subquery fed_branch
|                                            Project tiny, n
|                                              Scan h1

SELECT count(DISTINCT n) FROM (SELECT n FROM a1 UNION ALL SELECT n FROM h1) u
| Unchanged

SELECT sum(n) FROM (SELECT n FROM a1 UNION SELECT n FROM h1) u
| Unchanged

SELECT sum(n) FROM (SELECT n FROM a1 UNION ALL SELECT n FROM a2) u
| Unchanged

-- The list of names would fall on other columns
WITH u (id, n) AS (SELECT id, n FROM a1 UNION ALL SELECT id, n FROM h1) SELECT n, max(id) FROM u GROUP BY n
| Unchanged
