/*
title = "Invertible P-positions in D(X)"
description = "For each universe that one dead end generates, an invertible member that is not P-free, and the values born by day 2."
*/
SELECT generator, values_by_day_2, invertible_by_day_2, invertible_not_p_free, y, universe
FROM misere_universes
ORDER BY birthday, length(generator), generator
