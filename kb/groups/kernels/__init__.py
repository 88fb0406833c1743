"""Compiled kernels on Cayley tables whose identity is element 0. Importing one imports numba.

`pipeline` is the entry point. It runs `cayley` for the table, `subgroups` for the maximal
subgroups, `properties` for the invariants and `classes` for the types. They must agree with the
plain versions in `kb.groups.plain`, `games.structure_classes` and `algebra.polycyclic`.
"""
