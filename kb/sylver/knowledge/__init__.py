"""What is known of positions, and what follows from it with no search. Every interface asks here.

- `facts`, `index`: what one source says of one position, and finding facts about its neighbours.
- `shipped`: the book of cgtkb's own proved results, and the citations, as facts.
- `deduction`: the best that is known of a position, from all sources together.
- `ledger`: the same for each of its moves.

The facts in a knowledge base's tables and solves come from `kb.sylver.stored`.
"""
