/*
title = "Values by centre and abelianisation"
description = "Which pairs of nim-values occur in groups of even order, by the parities of the order of the centre and the index of the derived subgroup."
parameters.up_to = { type = "integer", default = 1000, description = "the greatest order" }
*/
SELECT
    if(center_order % 2 = 0, 'even', 'odd') AS center,
    if(group_order // derived_order % 2 = 0, 'even', 'odd') AS derived_index,
    gen_nim, dng_nim, count(*) AS groups, arg_min(label, (group_order, group_id)) AS first_group
FROM groups
WHERE group_order <= $up_to AND group_order % 2 = 0
GROUP BY ALL
ORDER BY ALL
