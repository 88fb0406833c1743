/*
title = "Left ends that may be outcome-stable beside every N"
description = "Each P-free Left end of outcome L, with the least stored P-free form of outcome N that it is unstable with. A NULL means that none of those is."
*/
SELECT f.form, f.edges, f.is_blocking, arg_min(other.form, (other.edges, other.form)) AS h
FROM misere_stability AS f
LEFT JOIN misere_unstable_pairs AS pair ON pair.g = f.form
LEFT JOIN misere_stability AS other ON other.form = pair.h AND other.outcome = 'N'
WHERE f.outcome = 'L' AND (f.form LIKE '{.|%' OR f.form LIKE '-%')
GROUP BY f.form, f.edges, f.is_blocking
ORDER BY f.edges, f.form
