/*
source = "Davies, Miller and Milley, arXiv:2506.05257, Lemma 3.7"
statement = """\
In a P-free game, a Left option that is not R has n(G^L) <= r(G), and a Right option that is \
not L has n(G^R) <= l(G). Tested on the stored P-free blocking forms, and on the P-free \
simplest forms with tombstones in B, E and D1."""
expect = "holds"
*/
WITH ${p_free_games}
SELECT
    name || ', ' || side || ' to ' || option AS "case",
    m.tip_n <= CASE side WHEN 'L' THEN g.tip_r ELSE g.tip_l END AS holds
FROM games AS g JOIN moves AS m USING (name)
WHERE m.outcome <> CASE side WHEN 'L' THEN 'R' ELSE 'L' END
