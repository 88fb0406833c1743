/*
title = "Which properties fail together"
description = "The monoids of the P-free forms outside B, counted by the properties that fail on their short sums. A row in which Property X fails and the first two do not would bear on Open problem 3.22."
*/
SELECT
    fails_outcome_stable,
    fails_integer_invertible,
    fails_property_x,
    fails_p_free_closed,
    count(*) AS monoids,
    arg_min(form, (edges, form)) AS example
FROM misere_stability
WHERE NOT is_blocking
GROUP BY ALL
ORDER BY ALL
