"""Sylver Coinage as a subject of the knowledge base: stored and computed answers.

- `subject`, `api`: the registration, and the public functions.
- `stored`: answers and facts from the tables, and from the user's own solves.
- `compute`: an answer that is not stored, by `invariants` and theorems, and then by
  `play_finite` or `play_infinite`. `explain` puts the prover's result into words.
- `informed`: what is known already, added to an answer. `replies`: the ledger of a position.
- `figures`, `moves`: what a position's page shows.
- `recheck`: stored rows, worked out again for `cgtkb verify`.
"""
