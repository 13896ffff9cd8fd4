SELECT md5(name) FROM a1 ORDER BY id LIMIT 3
| Project md5(name)               =>  Project md5(name)
|   Limit 3                             Limit 3
|     Sort by id                          Sort by id
|       Fetch from a                        Fetch from a
|         Project a1.id, a1.name              Project a1.id, a1.name
|           Scan a1                             Limit 3
|                                                 Sort by id
|                                                   Scan a1

SELECT md5(name) FROM a1 ORDER BY id LIMIT 3 OFFSET 6
| Project md5(name)               =>  Project md5(name)
|   Limit 3 after 6                     Sort by id
|     Sort by id                          Fetch from a
|       Fetch from a                        Project a1.id, a1.name
|         Project a1.id, a1.name              Limit 3 after 6
|           Scan a1                             Sort by id
|                                                 Scan a1

SELECT tiny FROM a1 GROUP BY tiny ORDER BY count(*) LIMIT 3
| Project tiny                      =>  Project tiny
|   Limit 3                               Limit 3
|     Sort by count(*)                      Sort by count(*)
|       Aggregate by tiny                     Aggregate by tiny
|         Fetch from a                          Fetch from a
|           Project tiny, count(*)                Project tiny, count(*)
|             Aggregate by tiny                     Limit 3
|               Scan a1                               Sort by count(*)
|                                                       Aggregate by tiny
|                                                         Scan a1

SELECT name FROM a1 ORDER BY md5(name) LIMIT 3
| Unchanged
| LIMIT 3 is applied at home: values of type text are compared only at home.

SELECT id, sum(n) OVER () FROM a1 LIMIT 3
| Unchanged
| LIMIT 3 is applied at home, after work that the home must do first.

SELECT tiny FROM a1 GROUP BY tiny HAVING sqrt(sum(n)) > 2 LIMIT 3
| Unchanged
| LIMIT 3 is applied at home, after work that the home must do first.
