"""Computing the answer for one position within a time budget. Nothing here reads the store.

`computation` is the entry point. It applies the theorems, and then plays by `finite` for g = 1 or
by `infinite` for g > 1. `explain` turns the prover's result into an answer.
"""
