SELECT id FROM a1 EXCEPT SELECT id FROM a2 EXCEPT SELECT id FROM h1
| Except        =>  Except
|   Project id        Except
|     Scan a1           Project id
|   Project id            Scan a1
|     Scan a2           Project id
|   Project id            Scan a2
|     Scan h1         Project id
|                       Scan h1

SELECT id FROM h1 EXCEPT SELECT id FROM a1 EXCEPT SELECT id FROM a2
| Unchanged
