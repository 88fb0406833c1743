SELECT ruleset, source FROM rulesets WHERE source IS NOT NULL
