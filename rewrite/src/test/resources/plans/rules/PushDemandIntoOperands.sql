SELECT n FROM a1 UNION SELECT n FROM b1
| Union        =>  Union
|   Project n        Project n {DISTINCT_ROWS}
|     Scan a1          Scan a1
|   Project n        Project n {DISTINCT_ROWS}
|     Scan b1          Scan b1

ANY_ROW: SELECT n FROM a1 UNION ALL SELECT n FROM b1
| Union all {ANY_ROW}  =>  Union all {ANY_ROW}
|   Project n                Project n {DISTINCT_ROWS}
|     Scan a1                  Scan a1
|   Project n                Project n {DISTINCT_ROWS}
|     Scan b1                  Scan b1

SELECT n FROM a1 UNION ALL SELECT n FROM b1
| Unchanged

-- Duplicates count here, whatever the reader needs
DISTINCT_ROWS: SELECT n FROM a1 EXCEPT ALL SELECT n FROM b1
| Unchanged

(SELECT n FROM a1 LIMIT 2) UNION (SELECT n FROM b1 LIMIT 2)
| Unchanged
