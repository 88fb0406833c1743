"""Long solves, which keep their results and a checkpoint, and may write a certificate.

- `api`: the public function `solve`.
- `job`: a whole solve, as `cgtkb solve` runs it.
- `stages`: the order of the work, and the time that each stage gets.
- `notebook`: what a solve reads from its knowledge base, and keeps there.
- `campaign`, `turns`, `cluster_turns`: solving every move up to a bound, here or on a cluster.
- `scheduler`, `open_moves`, `attempt`: solving the separate moves on a cluster.
- `blocks`: solving the halves of one run of the automaton there.
"""
