CREATE TABLE misere_stability (
    form VARCHAR,
    edges INTEGER,
    outcome VARCHAR,
    is_blocking BOOLEAN,
    terms INTEGER,
    fails_outcome_stable BOOLEAN,
    fails_integer_invertible BOOLEAN,
    fails_property_x BOOLEAN,
    fails_p_free_closed BOOLEAN,
    g VARCHAR,
    h VARCHAR
);

COMMENT ON TABLE misere_stability IS 'Strictly P-free forms, each with tests of the hereditary monoid that it, its conjugate, 1 and -1 generate (Open problem 3.22). The tests are NULL for a blocking form, whose monoid lies in B.';
COMMENT ON COLUMN misere_stability.form IS 'The label.';
COMMENT ON COLUMN misere_stability.edges IS 'The number of edges of its game tree.';
COMMENT ON COLUMN misere_stability.outcome IS 'Its misère outcome.';
COMMENT ON COLUMN misere_stability.is_blocking IS 'Whether it is in B.';
COMMENT ON COLUMN misere_stability.terms IS 'The most generators in a sum that was tested.';
COMMENT ON COLUMN misere_stability.fails_outcome_stable IS 'Whether two of those sums break Definition 3.4.';
COMMENT ON COLUMN misere_stability.fails_integer_invertible IS 'Whether one of them breaks Definition 3.12.';
COMMENT ON COLUMN misere_stability.fails_property_x IS 'Whether two of them break Property X, with its second clause the mirror of the first.';
COMMENT ON COLUMN misere_stability.fails_p_free_closed IS 'Whether two that are P-free have a sum that is not.';
COMMENT ON COLUMN misere_stability.g IS 'With h, a pair that is not outcome-stable. If there is none, an n + -n that changes the outcome of h.';
COMMENT ON COLUMN misere_stability.h IS 'The other of that pair.';

CREATE TABLE misere_unstable_pairs (g VARCHAR, h VARCHAR, outcome VARCHAR);

COMMENT ON TABLE misere_unstable_pairs IS 'The pairs of strictly P-free forms that break Definition 3.4, so that no outcome-stable set holds both (Open problem 3.5). Each is given in both orders.';
COMMENT ON COLUMN misere_unstable_pairs.g IS 'A form of misere_stability.';
COMMENT ON COLUMN misere_unstable_pairs.h IS 'Another, or the same.';
COMMENT ON COLUMN misere_unstable_pairs.outcome IS 'The outcome of g + h, by play.';
