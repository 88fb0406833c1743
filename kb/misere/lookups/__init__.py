"""Misère forms as a subject of the knowledge base: stored and computed answers.

- `subject`: what the registry is told, including the lookups.
- `forms`, `sums`, `compare` and `sets`: one lookup each.
- `problems`: the lookups of a group and of a universe.
- `api`: the same lookups as Python functions.
- `stored_witnesses`: the search of the stored forms for one that refutes an inequality.
- `sql_functions`: `misere_add` and the other SQL functions.
- `cells`: the forms in a query's result.
- `figures`: the game tree, and the outcomes of G + k.
- `recheck`: stored rows worked out again, for `cgtkb verify`.
"""
