SELECT id FROM a1 EXCEPT SELECT id FROM a2
| Except        =>  Project id
|   Project id        Fetch from a
|     Scan a1           Project
|   Project id            Subquery
|     Scan a2               Except
|                             Project id
|                               Scan a1
|                             Project id
|                               Scan a2

SELECT id FROM a1 UNION ALL SELECT id FROM a2
| Unchanged

SELECT id FROM a1 UNION SELECT id FROM b1
| Unchanged

SELECT id FROM a1 UNION SELECT id FROM a2 WHERE md5(name) = name
| Unchanged
| UNION is done at home: only the home can compute md5 here.
