"""Finite groups, with no knowledge of the games.

`group` has the base class. Its kinds are in `families` (cyclic, dihedral, dicyclic, metacyclic and
direct products), `permutations`, `polycyclic`, `presented` (generators and relators) and `cayley`
(a multiplication table). `constructions` builds named permutation groups, and `orbits` has
algorithms on those.
"""
