SELECT ruleset, up_to, rules, source IS NULL, example
FROM rulesets
LEFT JOIN (
    SELECT ruleset, arg_min(position, (abs(size - 5), position)) AS example
    FROM ruleset_positions GROUP BY ruleset
) USING (ruleset)
ORDER BY ruleset
