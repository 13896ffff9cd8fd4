SELECT h1.n FROM a1 JOIN h1 ON h1.id = a1.ref FOR UPDATE OF a1
| Project h1.n                               =>  Project h1.n
|   Lock for update                                Lock for update
|     Join h1.id = a1.ref                            Join h1.id = a1.ref
|       Fetch from a {a1.ref matches h1.id}            Fetch from a {a1.ref matches h1.id}
|         Project a1.ref                                 Project a1.ref
|           Scan a1                                        Lock for update
|       Scan h1                                              Scan a1
|                                                      Scan h1

SELECT h1.n FROM a1 JOIN h1 ON h1.id = a1.ref FOR UPDATE OF h1
| Unchanged

SELECT md5(name) FROM a1 LIMIT 1 FOR UPDATE SKIP LOCKED
| Project md5(name)        =>  Project md5(name)
|   Lock for update              Lock for update
|     Limit 1                      Limit 1
|       Fetch from a                 Fetch from a
|         Project a1.name              Project a1.name
|           Limit 1                      Lock for update
|             Scan a1                      Limit 1
|                                            Scan a1

SELECT id FROM a1 WHERE md5(name) = 'x' FOR UPDATE SKIP LOCKED
| Refused: SKIP LOCKED, and LIMIT with a locking clause, need the whole query on the server of a1. Lock its rows in a query of their own; EXPLAIN without the locking clause shows what stays at home.
