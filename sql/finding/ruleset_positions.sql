SELECT *
FROM ruleset_positions
WHERE position = $position
