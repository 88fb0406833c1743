/*
title = "P-free forms that may be outcome-stable beside B"
description = "The least P-free forms outside B that are stable with themselves and with every stored blocking form. A larger blocking form may yet be unstable with one."
*/
SELECT form, edges, outcome
FROM misere_stability
WHERE NOT is_blocking AND form NOT IN (
    SELECT pair.g
    FROM misere_unstable_pairs AS pair JOIN misere_stability AS other ON other.form = pair.h
    WHERE other.is_blocking OR pair.g = pair.h
)
ORDER BY edges, form
LIMIT 100
