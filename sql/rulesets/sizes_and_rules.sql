SELECT coalesce(string_agg(format(' [{}, to size {}] {}', ruleset, up_to, rules), '' ORDER BY sha256 IS NULL, ruleset), '')
FROM rulesets
