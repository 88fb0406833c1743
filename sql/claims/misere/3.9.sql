/*
source = "Davies, Miller and Milley, arXiv:2506.05257, Lemma 3.9"
statement = """\
A P-free game with outcome N is Left end-like with r(G) = 1, or has a Left option with outcome \
L and n(G^L) = r(G); and likewise for Right. Tested on the stored P-free blocking forms, and \
on the P-free simplest forms with tombstones in B, E and D1."""
expect = "holds"
*/
WITH ${p_free_games}
SELECT
    name AS "case",
    bool_or(
        (g.left_end_like AND g.tip_r = 1) OR (side = 'L' AND m.outcome = 'L' AND m.tip_n = g.tip_r)
    )
    AND bool_or(
        (g.right_end_like AND g.tip_l = 1) OR (side = 'R' AND m.outcome = 'R' AND m.tip_n = g.tip_l)
    ) AS holds
FROM games AS g LEFT JOIN moves AS m USING (name)
WHERE g.outcome = 'N'
GROUP BY name
