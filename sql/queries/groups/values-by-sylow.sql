/*
title = "Values by Sylow 2-subgroup"
description = "Which pairs of nim-values occur in groups of even order, by the kind of their Sylow 2-subgroups."
parameters.up_to = { type = "integer", default = 1000, description = "the greatest order" }
*/
SELECT
    CASE WHEN sylow2_is_cyclic THEN 'cyclic' WHEN sylow2_is_abelian THEN 'abelian' ELSE 'other' END
        AS sylow2,
    sylow2_is_normal, gen_nim, dng_nim,
    count(*) AS groups, arg_min(label, (group_order, group_id)) AS first_group
FROM groups
WHERE group_order <= $up_to AND group_order % 2 = 0
GROUP BY ALL
ORDER BY ALL
