SELECT *
FROM misere_day2_sums
WHERE g = $g AND h = $h
