SELECT *
FROM misere_rulesets
WHERE position = $position
