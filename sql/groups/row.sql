SELECT
    group_order, group_id,
    presentation, is_cyclic, gen_nim, dng_nim, gen_winning_moves, dng_winning_moves, barnes_witness
FROM groups
