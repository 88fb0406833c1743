-- Delete the rows of a shard, whose name is as loaders/rulesets/plan.py makes it.
SET VARIABLE shard = regexp_extract(
    {shard}, '^([^@ ]+)\S* (?:sizes (\d+) to (\d+)|(up) to)', ['ruleset', 'first', 'last', 'rules']
);
DELETE FROM ruleset_positions
WHERE ruleset = getvariable('shard')['ruleset']
  AND size BETWEEN TRY_CAST(getvariable('shard')['first'] AS INTEGER)
               AND TRY_CAST(getvariable('shard')['last'] AS INTEGER);
DELETE FROM rulesets
WHERE ruleset = getvariable('shard')['ruleset'] AND getvariable('shard')['rules'] = 'up';
