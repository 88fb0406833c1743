SELECT outcome, p_free, 'misere_sums' FROM misere_sums WHERE $p_free AND g = $g AND h = $h
UNION ALL
SELECT outcome, p_free, 'misere_day2_sums' FROM misere_day2_sums
WHERE $by_day_2 AND g = $g AND h = $h
ORDER BY 3 DESC
LIMIT 1
