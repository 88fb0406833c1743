/*
source = "Davies, Miller and Milley, arXiv:2506.05257, Lemma 3.11"
statement = """\
In a P-free game with outcome L, the least r(G^R) is n(G); and unless n(G) = r(G) - 1, some \
Left option with outcome L has n(G^L) = r(G). The mirror holds for outcome R. Tested on the \
stored P-free blocking forms, and on the P-free simplest forms with tombstones in B, E and D1."""
expect = "holds"
*/
WITH ${p_free_games},
-- The winner's side is named like the outcome. The far tipping point is r for L, and l for R.
oriented AS (
    SELECT
        name, g.tip_n AS n, side = g.outcome AS by_winner, m.outcome = g.outcome AS keeps_outcome,
        m.tip_n AS option_n,
        CASE g.outcome WHEN 'L' THEN g.tip_r ELSE g.tip_l END AS far,
        CASE g.outcome WHEN 'L' THEN m.tip_r ELSE m.tip_l END AS option_far
    FROM games AS g LEFT JOIN moves AS m USING (name)
    WHERE g.outcome IN ('L', 'R')
)
SELECT
    name AS "case",
    min(option_far) FILTER (NOT by_winner) = n
    AND (n = far - 1 OR bool_or(by_winner AND keeps_outcome AND option_n = far)) AS holds
FROM oriented
GROUP BY name, n, far
