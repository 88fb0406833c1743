CREATE TABLE misere_modulo (
    form VARCHAR NOT NULL,
    edges INTEGER NOT NULL,
    universe VARCHAR NOT NULL,
    member BOOLEAN NOT NULL,
    simplest VARCHAR NOT NULL,
    left_strong BOOLEAN NOT NULL,
    right_strong BOOLEAN NOT NULL,
    p_free BOOLEAN
);

COMMENT ON TABLE misere_modulo IS 'Each small form modulo each of the five universes, whether or not that holds it.';
COMMENT ON COLUMN misere_modulo.form IS 'The label, as in misere_forms.';
COMMENT ON COLUMN misere_modulo.edges IS 'The number of edges of the game tree.';
COMMENT ON COLUMN misere_modulo.universe IS 'M, B, E, D1 or D.';
COMMENT ON COLUMN misere_modulo.member IS 'Whether the universe holds the form.';
COMMENT ON COLUMN misere_modulo.simplest IS 'Siegel''s simplest form, which equal forms share. It is found for one of each form and its conjugate, and mirrored for the other.';
COMMENT ON COLUMN misere_modulo.left_strong IS 'Whether Left wins G + X moving first for every Left end X of the universe, by the universe''s test.';
COMMENT ON COLUMN misere_modulo.right_strong IS 'Whether Right wins G + X moving first for every Right end X of the universe.';
COMMENT ON COLUMN misere_modulo.p_free IS 'Whether the form equals a strictly P-free member (Definition 2.3). NULL when its simplest form is P-free but no such member was found.';
