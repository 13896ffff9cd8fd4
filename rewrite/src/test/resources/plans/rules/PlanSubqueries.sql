SELECT n FROM h1 WHERE ref IN (SELECT id FROM a1) AND EXISTS (SELECT 1 FROM b1)
| Project n                                                       =>  Project n
|   Filter ref IN (SELECT id FROM a1), EXISTS (SELECT 1 FROM b1)        Apply EXISTS subquery
|     Scan h1                                                             Apply IN subquery
|                                                                           Filter ref IN (SELECT id FROM a1), EXISTS (SELECT 1 FROM b1)
|                                                                             Scan h1
|                                                                           Project id {DISTINCT_ROWS} {#1 = ref}
|                                                                             Scan a1
|                                                                         Project 1 {ANY_ROW}
|                                                                           Scan b1

-- NULL and FALSE differ here, so every row of the list counts
SELECT ref IN (SELECT n FROM a1) FROM h1
| Project ref IN (SELECT n FROM a1)  =>  Project ref IN (SELECT n FROM a1)
|   Scan h1                                Apply IN subquery
|                                            Scan h1
|                                            Project n {DISTINCT_ROWS}
|                                              Scan a1

SELECT md5(name) FROM a1 WHERE ref IN (SELECT id FROM a2)
| Unchanged
