-- Half of all simplest forms are the form itself, which an index need not hold again.
SELECT
    edges, form, universe,
    member, nullif(simplest, form) AS simplest, left_strong, right_strong, p_free
FROM misere_modulo
