-- The stored forms among $labels, which has one on each line. A list is a text with spaces in it.
WITH
    wanted AS MATERIALIZED (SELECT unnest(string_split($labels, chr(10))) AS form),
    sides AS (
        SELECT
            form,
            string_agg(option, ' ') FILTER (side = 'L') AS lefts,
            string_agg(option, ' ') FILTER (side = 'R') AS rights
        FROM misere_options SEMI JOIN wanted USING (form)
        GROUP BY form
    ),
    units AS (
        SELECT form, string_agg(universe, ' ') AS universes
        FROM misere_simplest SEMI JOIN wanted USING (form)
        WHERE invertible
        GROUP BY form
    )
SELECT
    form, outcome, birthday, edges, p_free, conjugate, strip, concat_ws(' ', tip_l, tip_n, tip_r),
    coalesce(lefts, ''), coalesce(rights, ''), coalesce(universes, '')
FROM misere_forms SEMI JOIN wanted USING (form) LEFT JOIN sides USING (form) LEFT JOIN units USING (form)
