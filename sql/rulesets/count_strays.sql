SELECT count(*) + (SELECT count(*) - count(DISTINCT ruleset) FROM rulesets)
FROM ruleset_positions LEFT JOIN rulesets USING (ruleset)
WHERE up_to IS NULL OR size NOT BETWEEN 1 AND up_to
