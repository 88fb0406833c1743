"""Universes of forms, and comparison and simplest forms modulo one.

- `universe`: the public classes `Universe` and `Value`.
- `standard`: the universes M, B, E, D1 and D, and their tests for strength.
- `generated`: the universe D(A) that some forms generate.
- `names`: from text to a universe, and pf(U).
- `modulo`: the algorithms for membership, order, simplest forms and invertibility.
- `verdicts`: those answers as proved, refuted or undecided, for a universe with no complete test.
- `witnesses`: forms that refute an inequality.
- `enumeration`: all forms of some size, and all values of some birthday.
"""
