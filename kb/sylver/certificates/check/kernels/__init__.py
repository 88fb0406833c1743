"""The checker's compiled code. It shares nothing with the solvers but `kb.core.jit`.

- `ideals`: lists and ranks the ideals of a half, in Kunz coordinates.
- `even_moves`, `odd_moves`: which shapes of a half are P, for a stretch of levels.
- `masks`: the search of a position with g = 1.
"""
