SELECT edges, form, conjugate, strip, tip_l, tip_n, tip_r, coalesce(universes, []) AS invertible_in
FROM misere_forms LEFT JOIN (
    SELECT edges, form, list(universe) AS universes FROM misere_simplest WHERE invertible GROUP BY ALL
) USING (edges, form)
