SELECT count(*)
FROM (
    SELECT ruleset, unnest(heap_values) AS listed, generate_subscripts(heap_values, 1) AS heap
    FROM quotients
) FULL JOIN quotient_values USING (ruleset, heap)
WHERE listed IS DISTINCT FROM element
