"""The certificate checker. It imports no solver.

- `finite`, `closed_set`: the proof for g = 1, and the closed set in it.
- `search`: the checker's own search, for g = 1.
- `tree`, `rules`: the proof for g > 1, and the checker's own rules and theorems.
- `odd_moves`, `lattice`, `kernels`: claims about odd moves, and the automaton that tests them.
- `replay`: the plain automaton, which that one and the solver's must agree with.
- `plain_moves`: winning moves by the plain automaton, for `cgtkb verify` and the tests.
- `result`: what a check returns or raises.
"""
