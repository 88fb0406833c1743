"""The kernels of the periodicity automaton. They must agree with `certificates.check.replay`.

Once an odd number is named in 2H, the position is 2H' ∪ (n + 2I). Its *level* n is its least odd
member, its *half* H' holds H, and I is an *ideal* of H': 0 ∈ I and I + H' ⊆ I. The pair (H', I) is
its *shape*. Level n has the *step* (n - 1) / 2, and a shape's *row* has a bit for each step at
which it is P.

Halves and ideals are held in Kunz coordinates modulo a member m of H. Naming x - m eliminates x, so
it leaves the same position whether or not x was named first. The moves in one residue class thus
form a *chain*, and only the greatest of each class is ever played.

`ideals` lists a half's ideals and their greatest moves, `links` follows the chains of odd moves,
`even_moves` reads the options' tables, and `sweep` finds the P-positions.
"""
