-- For each stored form among $labels: its verdicts as JSON and its simplest forms, both in the
-- order of $universes.
WITH found AS (
    SELECT
        form,
        list_sort(list({
            place: list_position($universes, universe),
            verdicts: concat_ws(',', member, left_strong, right_strong, coalesce(p_free::VARCHAR, 'null')),
            simplest: simplest
        })) AS each
    FROM misere_modulo SEMI JOIN (SELECT unnest(string_split($labels, chr(10))) AS form) USING (form)
    GROUP BY form
)
SELECT form, array_to_string([x.verdicts FOR x IN each], ','), array_to_string([x.simplest FOR x IN each], ' ')
FROM found
