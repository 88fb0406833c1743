games AS (
    SELECT
        form AS name, outcome, tip_l, tip_n, tip_r,
        is_left_end AS left_end_like, is_right_end AS right_end_like
    FROM misere_forms
    WHERE p_free AND is_blocking
    UNION ALL
    SELECT
        simplest || ' in ' || universe, outcome, tip_l, tip_n, tip_r, left_end_like, right_end_like
    FROM misere_values
    WHERE p_free AND has_tombstone AND universe IN ('B', 'E', 'D1')
),
simplest_options AS (
    SELECT universe, simplest, 'L' AS side, unnest(left_options) AS option
    FROM misere_values WHERE has_tombstone
    UNION ALL
    SELECT universe, simplest, 'R', unnest(right_options) FROM misere_values WHERE has_tombstone
),
moves AS (
    SELECT m.form AS name, side, option, outcome, tip_l, tip_n, tip_r
    FROM misere_options AS m JOIN misere_forms AS o ON o.form = m.option
    UNION ALL
    SELECT m.simplest || ' in ' || m.universe, side, option, outcome, tip_l, tip_n, tip_r
    FROM simplest_options AS m
    JOIN misere_values AS o ON o.universe = m.universe AND o.simplest = m.option
)
