/*
title = "Both games on the groups of one order"
description = "The nim-values of every group of an order, with its numbers of generators and maximal subgroups."
parameters.order = { type = "integer", default = 24, description = "the order" }
*/
-- The name, or else the description. COLUMNS lets it run on a dataset of format 1, which has none.
SELECT
    label,
    coalesce(*COLUMNS('^(name|description)$')) AS name,
    min_generators, maximal_subgroups, gen_nim, dng_nim
FROM groups
WHERE group_order = $order
ORDER BY group_id
