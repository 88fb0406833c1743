"""The prover for positions with g > 1, which combines theorems, search and the automaton.

- `prover`: decides what to try next, in rounds of growing effort.
- `order`: which option goes first, and how much effort each kind of work may have.
- `proof_graph`: the positions met, and the deductions between them.
- `finite_options`: searches the options with g = 1.
- `with_citations`: what follows once cited results are assumed.
- `lemmas`: what was settled on the way and is worth keeping.
"""
