WITH w AS (SELECT id FROM a1) SELECT id FROM w
| Project id           =>  Project id
|   Read WITH query w        Subquery w
|                              Project id
|                                Scan a1

WITH w AS (SELECT id FROM a1) SELECT x.id FROM w x, w y
| Unchanged
