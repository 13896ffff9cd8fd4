SELECT m FROM (SELECT md5(name) AS m, id FROM a1) x WHERE id = 3
| Project m                    =>  Project m
|   Filter id = 3                    Filter id = 3
|     Subquery x                       Subquery x
|       Project md5(name), id            Project md5(name), id {#2 = 3}
|         Scan a1                          Scan a1

SELECT m FROM h1 JOIN (SELECT md5(name) AS m, id FROM a1) x ON x.id = h1.id WHERE h1.id < 5
| Project m                      =>  Project m
|   Filter h1.id < 5                   Filter h1.id < 5
|     Join x.id = h1.id                  Join x.id = h1.id
|       Scan h1                            Scan h1
|       Subquery x                         Subquery x
|         Project md5(name), id              Project md5(name), id {#2 = h1.id} {#2 < 5}
|           Scan a1                            Scan a1

SELECT m FROM (SELECT md5(name) AS m, id FROM a1 LIMIT 9) x WHERE id = 3
| Unchanged

SELECT m FROM h1 LEFT JOIN (SELECT md5(name) AS m, id FROM a1) x ON TRUE WHERE x.id IS NULL
| Unchanged
