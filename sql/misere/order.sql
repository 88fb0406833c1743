SELECT g, not_ge, g_outcome, h_outcome
FROM misere_order
WHERE universe = $universe AND g IN ($g, $h) AND h IN ($g, $h) AND (g <> h OR $g = $h)
