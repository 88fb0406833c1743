-- Make a copy of the dataset into what it would be had one of the user's rulesets never been added.
-- The variable `name` is the ruleset's, and `bound` is its key among the bounds.
DELETE FROM ruleset_positions WHERE ruleset = getvariable('name');
DELETE FROM ledger WHERE starts_with(shard, getvariable('bound') || ' ');
UPDATE coverage
SET statement = replace(statement, (
        SELECT format(' [{}, to size {}] {}', ruleset, up_to, rules)
        FROM rulesets WHERE ruleset = getvariable('name')
    ), ''),
    bounds = json_merge_patch(bounds, json_object(getvariable('bound'), NULL)),
    row_count = (SELECT coalesce(sum(row_count), 0) FROM ledger WHERE table_name = coverage.table_name),
    fingerprint = (
        SELECT printf('%016x', CAST(coalesce(sum(fingerprint), 0) % 18446744073709551616 AS UBIGINT))
        FROM ledger WHERE table_name = coverage.table_name
    );
DELETE FROM rulesets WHERE ruleset = getvariable('name');
