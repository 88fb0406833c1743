-- The stored forms among $labels, which has one on each line. A list is a text with spaces in it.
WITH
    wanted AS MATERIALIZED (SELECT unnest(string_split($labels, chr(10))) AS form),
    units AS (
        SELECT form, string_agg(universe, ' ') AS universes
        FROM misere_simplest SEMI JOIN wanted USING (form)
        WHERE invertible
        GROUP BY form
    )
SELECT
    form, outcome, birthday, edges, p_free, conjugate, strip, concat_ws(' ', tip_l, tip_n, tip_r),
    coalesce(universes, '')
FROM misere_forms SEMI JOIN wanted USING (form) LEFT JOIN units USING (form)
