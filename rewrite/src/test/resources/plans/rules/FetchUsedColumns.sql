SELECT md5(name) FROM a1 WHERE n > 0 AND random() < ratio ORDER BY id
| Project md5(name)            =>  Project md5(name)
|   Sort by id                       Sort by id
|     Filter random() < ratio          Filter random() < ratio
|       Fetch from a                     Fetch from a
|         Project                          Project a1.id, a1.ratio, a1.name
|           Filter n > 0                     Filter n > 0
|             Scan a1                          Scan a1

SELECT 1 FROM a1
| Unchanged
