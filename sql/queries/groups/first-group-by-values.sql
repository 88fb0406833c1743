/*
title = "The first group with each pair of nim-values"
description = "Each pair of values of GEN and DNG that occurs, how many nontrivial groups have it, and the first of them."
parameters.up_to = { type = "integer", default = 1000, description = "the greatest order" }
*/
-- The name, or else the description. COLUMNS lets it run on a dataset of format 1, which has none.
SELECT
    gen_nim,
    dng_nim,
    count(*) AS groups,
    first(label ORDER BY group_order, group_id) AS label,
    first(shown ORDER BY group_order, group_id) AS name
FROM (SELECT *, coalesce(*COLUMNS('^(name|description)$')) AS shown FROM groups)
WHERE group_order BETWEEN 2 AND $up_to
GROUP BY gen_nim, dng_nim
ORDER BY gen_nim, dng_nim
