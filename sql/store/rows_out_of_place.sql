-- A row, if two queries with the same rows give them in different orders.
SELECT 1, CAST(one.cells AS VARCHAR)
FROM ({one}) AS one POSITIONAL JOIN ({other}) AS other
WHERE one.cells IS DISTINCT FROM other.cells
LIMIT 1
