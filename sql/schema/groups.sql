-- Rows ascend by order and number, apart from the orders that a user's catalogue adds.
CREATE TABLE groups (
    group_order INTEGER NOT NULL,
    group_id INTEGER NOT NULL,
    label VARCHAR NOT NULL,
    name VARCHAR,
    presentation VARCHAR NOT NULL USING COMPRESSION fsst,
    is_cyclic BOOLEAN NOT NULL,
    is_abelian BOOLEAN NOT NULL,
    is_dihedral BOOLEAN NOT NULL,
    is_nilpotent BOOLEAN NOT NULL,
    is_solvable BOOLEAN NOT NULL,
    min_generators INTEGER,
    frattini_order INTEGER NOT NULL,
    maximal_subgroups INTEGER NOT NULL,
    intersection_subgroups BIGINT,
    even_maximals_cover BOOLEAN NOT NULL,
    gen_nim INTEGER,
    gen_outcome VARCHAR,
    dng_nim INTEGER,
    dng_outcome VARCHAR,
    barnes_witness VARCHAR,
    even_maximal_subgroups INTEGER NOT NULL,
    gen_winning_moves VARCHAR[],
    dng_winning_moves VARCHAR[],
    description VARCHAR,
    center_order INTEGER NOT NULL,
    derived_order INTEGER NOT NULL,
    exponent INTEGER NOT NULL,
    is_supersolvable BOOLEAN NOT NULL,
    sylow2_is_cyclic BOOLEAN NOT NULL,
    sylow2_is_abelian BOOLEAN NOT NULL,
    sylow2_is_normal BOOLEAN NOT NULL
);
COMMENT ON TABLE groups IS 'Finite groups up to isomorphism, with GENERATE (GEN) and DO NOT GENERATE (DNG) solved from their structure classes.';
COMMENT ON COLUMN groups.group_order IS 'The number of elements.';
COMMENT ON COLUMN groups.group_id IS 'The number of the group among those of its order in the SmallGroups Library.';
COMMENT ON COLUMN groups.label IS 'The order and the number, as in 8.3. It is text: 16.10 is not 16.1.';
COMMENT ON COLUMN groups.name IS 'A name that fits this group alone, as in Z6, Z2 x Z4, S3 or D4, where Dn has order 2n. NULL if it has none here.';
COMMENT ON COLUMN groups.presentation IS 'The generators g1, g2, ... as GAP numbers them: with all their power and commutator relations, where [x,y] is x^-1*y^-1*x*y, or as permutations if the group is not solvable.';
COMMENT ON COLUMN groups.is_cyclic IS 'Whether one element generates the group.';
COMMENT ON COLUMN groups.is_abelian IS 'Whether all elements commute.';
COMMENT ON COLUMN groups.is_dihedral IS 'Whether the group is Dn, of order 2n, for some n of 3 or more.';
COMMENT ON COLUMN groups.is_nilpotent IS 'Whether the group is nilpotent.';
COMMENT ON COLUMN groups.is_solvable IS 'Whether the group is solvable.';
COMMENT ON COLUMN groups.min_generators IS 'The least number of elements that generate the group; 0 for the trivial group.';
COMMENT ON COLUMN groups.frattini_order IS 'The order of the Frattini subgroup, the intersection of all the maximal subgroups.';
COMMENT ON COLUMN groups.maximal_subgroups IS 'The number of maximal subgroups, with conjugates counted apart.';
COMMENT ON COLUMN groups.intersection_subgroups IS 'The number of intersections of one or more maximal subgroups. It counts the Frattini subgroup, and not the group itself.';
COMMENT ON COLUMN groups.even_maximals_cover IS 'Whether every element lies in a maximal subgroup of even order.';
COMMENT ON COLUMN groups.gen_nim IS 'The nim-value of GEN, where whoever generates the group wins; 0 for the trivial group.';
COMMENT ON COLUMN groups.gen_outcome IS 'N when the first player wins GEN, P when the second does.';
COMMENT ON COLUMN groups.dng_nim IS 'The nim-value of DNG, where no move may generate the group and the last to move wins. NULL for the trivial group, which has no such game.';
COMMENT ON COLUMN groups.dng_outcome IS 'N when the first player wins DNG, P when the second does. NULL for the trivial group.';
COMMENT ON COLUMN groups.barnes_witness IS 'The first element g of odd order that does not generate the group, but does with any involution. It is found from that criterion alone, and is NULL when there is none.';
COMMENT ON COLUMN groups.even_maximal_subgroups IS 'The number of maximal subgroups of even order.';
COMMENT ON COLUMN groups.gen_winning_moves IS 'Every winning first move of GEN, in the notation of presentation.';
COMMENT ON COLUMN groups.dng_winning_moves IS 'Every winning first move of DNG, in the notation of presentation. NULL for the trivial group.';
COMMENT ON COLUMN groups.description IS 'The structure as GAP describes it, as in C3 : C4, but where Dn has order 2n. It may fit several groups, and is no key. NULL for an order that has no descriptions here.';
COMMENT ON COLUMN groups.center_order IS 'The order of the centre, the elements that commute with all others.';
COMMENT ON COLUMN groups.derived_order IS 'The order of the derived subgroup, which the commutators generate.';
COMMENT ON COLUMN groups.exponent IS 'The least common multiple of the orders of the elements.';
COMMENT ON COLUMN groups.is_supersolvable IS 'Whether the group has a series of normal subgroups with cyclic factors.';
COMMENT ON COLUMN groups.sylow2_is_cyclic IS 'Whether the Sylow 2-subgroups are cyclic. True for a group of odd order, as are the next two.';
COMMENT ON COLUMN groups.sylow2_is_abelian IS 'Whether the Sylow 2-subgroups are abelian.';
COMMENT ON COLUMN groups.sylow2_is_normal IS 'Whether there is just one Sylow 2-subgroup.';

CREATE TABLE group_classes (
    group_order INTEGER NOT NULL,
    group_id INTEGER NOT NULL,
    class_id INTEGER NOT NULL,
    subgroup_order INTEGER NOT NULL,
    gen_even INTEGER NOT NULL,
    gen_odd INTEGER NOT NULL,
    dng_even INTEGER NOT NULL,
    dng_odd INTEGER NOT NULL,
    options INTEGER[] NOT NULL,
    can_generate BOOLEAN NOT NULL,
    deficiency INTEGER NOT NULL,
    generators VARCHAR[] NOT NULL
);
COMMENT ON TABLE group_classes IS 'The structure classes of the small groups. A position belongs to the least intersection of maximal subgroups that holds it. The class of the generating sets has no row.';
COMMENT ON COLUMN group_classes.group_order IS 'The order of the group.';
COMMENT ON COLUMN group_classes.group_id IS 'The SmallGroup number of the group.';
COMMENT ON COLUMN group_classes.class_id IS 'The number of the class within its group, by ascending subgroup_order. Class 0 is the Frattini subgroup, and holds the empty position.';
COMMENT ON COLUMN group_classes.subgroup_order IS 'The order of the intersection subgroup.';
COMMENT ON COLUMN group_classes.gen_even IS 'The nim-value in GEN of the positions of the class with an even number of elements.';
COMMENT ON COLUMN group_classes.gen_odd IS 'The nim-value in GEN of those with an odd number.';
COMMENT ON COLUMN group_classes.dng_even IS 'The nim-value in DNG of those with an even number.';
COMMENT ON COLUMN group_classes.dng_odd IS 'The nim-value in DNG of those with an odd number.';
COMMENT ON COLUMN group_classes.options IS 'The class_id of each other class that one move reaches without generating the group, ascending.';
COMMENT ON COLUMN group_classes.can_generate IS 'Whether one move generates the group. In GEN that is an option of value 0.';
COMMENT ON COLUMN group_classes.deficiency IS 'The least number of further elements that generate the group.';
COMMENT ON COLUMN group_classes.generators IS 'Elements that generate the intersection subgroup, in the notation of groups.presentation.';

CREATE TABLE dihedral_openings (
    n INTEGER NOT NULL,
    group_order INTEGER NOT NULL,
    group_id INTEGER NOT NULL,
    first_move VARCHAR NOT NULL,
    first_exponent INTEGER NOT NULL,
    first_is_reflection BOOLEAN NOT NULL,
    reply VARCHAR NOT NULL,
    reply_exponent INTEGER NOT NULL,
    reply_is_reflection BOOLEAN NOT NULL,
    generates BOOLEAN NOT NULL,
    gen_nim INTEGER NOT NULL,
    dng_nim INTEGER,
    gen_winning_move VARCHAR
);
COMMENT ON TABLE dihedral_openings IS 'Each first move in Dn with each reply, valued from the structure classes and not by any theorem on dihedral groups.';
COMMENT ON COLUMN dihedral_openings.n IS 'The n of Dn, the symmetries of an n-gon.';
COMMENT ON COLUMN dihedral_openings.group_order IS 'The order of the group, 2n.';
COMMENT ON COLUMN dihedral_openings.group_id IS 'The SmallGroup number of the group.';
COMMENT ON COLUMN dihedral_openings.first_move IS 'The choice of the first player, r^k or r^kf.';
COMMENT ON COLUMN dihedral_openings.first_exponent IS 'The k of first_move, from 0 to n - 1.';
COMMENT ON COLUMN dihedral_openings.first_is_reflection IS 'Whether first_move is r^kf.';
COMMENT ON COLUMN dihedral_openings.reply IS 'The choice of the second player.';
COMMENT ON COLUMN dihedral_openings.reply_exponent IS 'The k of reply, from 0 to n - 1.';
COMMENT ON COLUMN dihedral_openings.reply_is_reflection IS 'Whether reply is r^kf.';
COMMENT ON COLUMN dihedral_openings.generates IS 'Whether the two elements generate the group.';
COMMENT ON COLUMN dihedral_openings.gen_nim IS 'The nim-value in GEN after both moves; 0 exactly when the reply wins.';
COMMENT ON COLUMN dihedral_openings.dng_nim IS 'The nim-value in DNG after both moves. NULL when they generate the group, which DNG forbids.';
COMMENT ON COLUMN dihedral_openings.gen_winning_move IS 'A third move that wins GEN, and at once if any does. NULL when the reply wins.';
