"""Certificates: proofs of an outcome that can be checked without trusting a solver.

- `certificate`: makes or checks a certificate of either kind.
- `closed_set`, `tree`: make the proof for g = 1, and for g > 1.
- `collection`: checks several files, which may rest on one another.
- `files`: reads and writes the JSON.
- `check`: the checker, which imports no solver.
"""
