/*
title = "Values from cyclic to unsolvable"
description = "The nim-values that occur in each class of groups, from the cyclic ones up. A group counts in the least class that holds it."
parameters.up_to = { type = "integer", default = 1000, description = "the greatest order" }
*/
SELECT
    CASE
        WHEN is_cyclic THEN 'cyclic'
        WHEN is_abelian THEN 'abelian'
        WHEN is_nilpotent THEN 'nilpotent'
        WHEN is_supersolvable THEN 'supersolvable'
        WHEN is_solvable THEN 'solvable'
        ELSE 'not solvable'
    END AS least_class,
    count(*) AS groups,
    list(DISTINCT gen_nim ORDER BY gen_nim) AS gen_values,
    list(DISTINCT dng_nim ORDER BY dng_nim) AS dng_values
FROM groups
WHERE group_order BETWEEN 2 AND $up_to
GROUP BY least_class
ORDER BY list_position(['cyclic', 'abelian', 'nilpotent', 'supersolvable', 'solvable'], least_class)
