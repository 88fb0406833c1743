CREATE TABLE quotients (
    ruleset VARCHAR,
    up_to INTEGER,
    quotient_order INTEGER,
    p_count INTEGER,
    presentation VARCHAR,
    period INTEGER,
    preperiod INTEGER,
    octal_code VARCHAR,
    generators VARCHAR[],
    relations VARCHAR[],
    elements VARCHAR[],
    p_portion VARCHAR[],
    heap_values VARCHAR[],
    growth INTEGER[][]
);

COMMENT ON TABLE quotients IS 'Proved misère quotients of octal games: of the whole game where it has a period, and otherwise of its first heaps.';
COMMENT ON COLUMN quotients.ruleset IS 'The game, as in octal(0.123). The game 0.77 is kayles.';
COMMENT ON COLUMN quotients.up_to IS 'The largest heap that the proof took in.';
COMMENT ON COLUMN quotients.quotient_order IS 'The number of elements.';
COMMENT ON COLUMN quotients.p_count IS 'The number of elements whose outcome is P.';
COMMENT ON COLUMN quotients.presentation IS 'The generators and relations, as a commutative monoid.';
COMMENT ON COLUMN quotients.period IS 'The period of the values of the heaps, if the periodicity theorem proves one.';
COMMENT ON COLUMN quotients.preperiod IS 'The first heap from which the period holds.';
COMMENT ON COLUMN quotients.octal_code IS 'The code, as in 0.123.';
COMMENT ON COLUMN quotients.generators IS 'The letters, in order of the first heap with each as its value.';
COMMENT ON COLUMN quotients.relations IS 'The relations. From left to right they rewrite any product to an element.';
COMMENT ON COLUMN quotients.elements IS 'Every element, from 1.';
COMMENT ON COLUMN quotients.p_portion IS 'The elements whose outcome is P. The others are N.';
COMMENT ON COLUMN quotients.heap_values IS 'The elements of the heaps from 1 to up_to.';
COMMENT ON COLUMN quotients.growth IS 'Each heap at which the order rose, with the order of the quotient up to it.';

CREATE TABLE quotient_values (ruleset VARCHAR, position VARCHAR, element VARCHAR, heap INTEGER);

COMMENT ON TABLE quotient_values IS 'The element of each heap in the stored quotient of its game.';
COMMENT ON COLUMN quotient_values.ruleset IS 'The game, as in quotients.';
COMMENT ON COLUMN quotient_values.position IS 'The heap as a position, as in kayles(9).';
COMMENT ON COLUMN quotient_values.element IS 'Its element.';
COMMENT ON COLUMN quotient_values.heap IS 'Its number of stones.';
