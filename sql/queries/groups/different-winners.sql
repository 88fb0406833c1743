/*
title = "Groups on which GEN and DNG have different winners"
description = "The groups where the first player wins one game and loses the other."
parameters.up_to = { type = "integer", default = 63, description = "the greatest order" }
*/
-- The name, or else the description. COLUMNS lets it run on a dataset of format 1, which has none.
SELECT
    label,
    coalesce(*COLUMNS('^(name|description)$')) AS name,
    gen_outcome, dng_outcome, gen_nim, dng_nim
FROM groups
WHERE gen_outcome <> dng_outcome AND group_order <= $up_to
ORDER BY group_order, group_id
