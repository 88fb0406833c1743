"""The prover for positions with g > 1, which combines theorems, search and the automaton.

`prover` decides what to try next, and `proof_graph` holds the positions met and what follows.
"""
