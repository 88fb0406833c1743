"""Depth-first search of one position with g = 1.

A position is held in Kunz coordinates: for some member m, the number of legal moves in each residue
class modulo m. That fits one vector register, and a move is a shuffle, a sum and a minimum.

- `solver`: the search, which starts in Python and hands over to the kernels.
- `session`, `checkpoint`: what searches share in memory, and what they keep on disk.
- `tables`: the transposition tables of the kernels.
- `packing`, `kunz`: Kunz coordinates, and the rules of the game in them.
- `kernels`: the compiled search, and its hash set.

Importing `tables` or a kernel imports numba.
"""
