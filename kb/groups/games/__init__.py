"""GENERATE and DO NOT GENERATE, by structure classes and by theorem.

`structure_classes` solves a group whose maximal subgroups are known. `families` has the theorems on
cyclic, dihedral and abelian groups, and `large` covers other groups too large for a Cayley table.
"""
