"""Long solves, which keep their results and a checkpoint, and may write a certificate.

- `job`: a whole solve, as `cgtkb solve` runs it.
- `stages`: the order of the work on one position.
- `campaign`: solves every move up to a bound instead.
- `scheduler`: shares time among open moves, for a campaign and for `by_moves`.
- `by_moves`, `blocks`: share out a position's moves, or its automaton, on a cluster.
- `log`: what a solve reads from its knowledge base, and keeps there.
"""
