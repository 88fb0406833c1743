SELECT
    group_order, group_id, class_id, subgroup_order, generators,
    gen_even, gen_odd, dng_even, dng_odd, deficiency, options, can_generate
FROM group_classes
