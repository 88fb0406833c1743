-- For each stored form among $labels: its verdicts, in five bits for each of $universes, and its
-- simplest forms, each after the place of its universe.
SELECT
    form,
    bit_or(
        (member::INT + 2 * left_strong::INT + 4 * right_strong::INT + coalesce(8 + 16 * p_free::INT, 0))
        << 5 * place
    ),
    string_agg(place || simplest, ' ')
FROM (
    SELECT *, list_position($universes, universe) - 1 AS place
    FROM misere_modulo SEMI JOIN (SELECT unnest(string_split($labels, chr(10))) AS form) USING (form)
)
GROUP BY form
