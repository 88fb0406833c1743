-- The fields of StoredGroup, and then those of Invariants.
SELECT
    group_order, group_id,
    presentation, is_cyclic AS has_one_generator,
    gen_nim, dng_nim, gen_winning_moves, dng_winning_moves, barnes_witness,
    is_cyclic, is_abelian, is_dihedral, is_nilpotent, is_supersolvable, is_solvable,
    center_order, derived_order, exponent, sylow2_is_cyclic, sylow2_is_abelian, sylow2_is_normal,
    frattini_order, maximal_subgroups, even_maximal_subgroups, even_maximals_cover,
    intersection_subgroups, min_generators
FROM (
    FROM groups
    -- A file from before format 4 lacks these columns.
    UNION ALL BY NAME
    SELECT
        NULL::INTEGER AS center_order, NULL::INTEGER AS derived_order, NULL::INTEGER AS exponent,
        NULL::BOOLEAN AS is_supersolvable, NULL::BOOLEAN AS sylow2_is_cyclic,
        NULL::BOOLEAN AS sylow2_is_abelian, NULL::BOOLEAN AS sylow2_is_normal
    WHERE false
)
