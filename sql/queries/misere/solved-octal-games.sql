/*
title = "Octal games that are solved in misère play"
description = "The stored games whose values have a proved period, with the largest quotients first."
*/
SELECT octal_code, quotient_order, p_count, period, preperiod, presentation
FROM quotients
WHERE period IS NOT NULL
ORDER BY quotient_order DESC, octal_code
