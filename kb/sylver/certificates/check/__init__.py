"""The certificate checker. It imports no solver.

- `closed_set`, `search`: the proof for g = 1, and the checker's own search.
- `tree`: the proof for g > 1, with the checker's own rules and theorems.
- `odd_moves`, `lattice`, `kernels`: claims about odd moves, and the automaton that tests them.
- `replay`: the plain automaton, which that one and the solver's must agree with.
- `result`: what a check returns or raises.
"""
