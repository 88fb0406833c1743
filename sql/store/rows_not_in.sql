-- The rows that one query has more often than another, each with the number of all such.
SELECT count(*) OVER (), CAST(cells AS VARCHAR)
FROM (({one}) EXCEPT ALL ({other}))
ORDER BY cells
