CREATE TABLE ruleset_positions (
    ruleset VARCHAR NOT NULL,
    position VARCHAR NOT NULL,
    size INTEGER NOT NULL,
    misere_outcome VARCHAR NOT NULL,
    normal_outcome VARCHAR NOT NULL,
    normal_value VARCHAR,
    is_dead_ending BOOLEAN,
    is_blocking BOOLEAN,
    p_free BOOLEAN
);
COMMENT ON TABLE ruleset_positions IS 'The positions of each ruleset up to some size, solved by play. cgtkb tabulate adds to them.';
COMMENT ON COLUMN ruleset_positions.ruleset IS 'The ruleset''s name, as in kayles or octal(0.123).';
COMMENT ON COLUMN ruleset_positions.position IS 'The position, as in toads(TT..FF). It can be typed wherever a form is taken.';
COMMENT ON COLUMN ruleset_positions.size IS 'Its size, as its ruleset counts: the stones of a heap, say, or the squares of a board.';
COMMENT ON COLUMN ruleset_positions.misere_outcome IS 'L, N, P or R, in misère play.';
COMMENT ON COLUMN ruleset_positions.normal_outcome IS 'L, N, P or R, in normal play.';
COMMENT ON COLUMN ruleset_positions.normal_value IS 'The canonical form in normal play, by its usual name. NULL if it is too large.';
COMMENT ON COLUMN ruleset_positions.is_dead_ending IS 'Whether the form is in E. NULL if the form is too large.';
COMMENT ON COLUMN ruleset_positions.is_blocking IS 'Whether the form is in B. NULL if the form is too large.';
COMMENT ON COLUMN ruleset_positions.p_free IS 'Whether the form is strictly P-free. NULL if the form is too large.';

CREATE TABLE rulesets (
    ruleset VARCHAR NOT NULL,
    up_to INTEGER NOT NULL,
    rules VARCHAR NOT NULL,
    sha256 VARCHAR,
    source VARCHAR
);
COMMENT ON TABLE rulesets IS 'The rulesets that ruleset_positions has rows for, with their rules.';
COMMENT ON COLUMN rulesets.ruleset IS 'The ruleset''s name.';
COMMENT ON COLUMN rulesets.up_to IS 'The greatest size of its stored positions.';
COMMENT ON COLUMN rulesets.rules IS 'The statement of its rules.';
COMMENT ON COLUMN rulesets.sha256 IS 'The hash of source. NULL for a built-in ruleset.';
COMMENT ON COLUMN rulesets.source IS 'The text of the file that its rows were computed from, which is kept for bundles and is never run. NULL for a built-in ruleset.';
