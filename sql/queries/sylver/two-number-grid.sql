/*
title = "Winning moves of {m,n}, as a grid"
description = "A row for each m and a column for each greater n. A coprime pair has all its winning moves, or else null. Any other has those that are known, and an empty list if it is P."
parameters.up_to = { type = "integer", default = 19, description = "the greatest n, up to 100" }
*/
SELECT COLUMNS(lambda name: name = 'm' OR TRY_CAST(name AS INTEGER) <= $up_to)
FROM (
    PIVOT (
        SELECT generators[1] AS m, generators[2] AS n, winning_moves
        FROM sylver_known
        WHERE position NOT LIKE '%,%,%'
            AND gcd = 1
            AND winning_moves_complete
            AND n <= if($up_to <= 100, $up_to, error('up_to must be at most 100'))
        UNION ALL
        SELECT m::INTEGER, n::INTEGER, sylver_winning_moves(m || ',' || n) AS winning_moves
        FROM range(2, 101) AS lesser (m), range(3, 101) AS greater (n)
        WHERE m < n AND n <= $up_to AND gcd(m, n) > 1 AND n % m > 0 AND winning_moves IS NOT NULL
    )
    -- A query with a parameter must list its columns.
    ON n IN (
        3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26,
        27, 28, 29, 30, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48,
        49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62, 63, 64, 65, 66, 67, 68, 69, 70,
        71, 72, 73, 74, 75, 76, 77, 78, 79, 80, 81, 82, 83, 84, 85, 86, 87, 88, 89, 90, 91, 92,
        93, 94, 95, 96, 97, 98, 99, 100
    )
    USING any_value(winning_moves)
    GROUP BY m
)
ORDER BY m
