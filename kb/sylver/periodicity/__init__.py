"""The periodicity automaton, which settles all the odd moves of a position with g = 2.

By the Periodicity Theorem, the outcomes that those moves lead to are ultimately periodic. So a
finite run finds every odd winning move, or a period that proves that there is none.
docs/sylver-method.md gives the method.

- `halves`: the half S ÷ 2 of a position, and the shape of one with g = 1.
- `automaton`: the halves, and what all runs share.
- `run`: advances a run by one range of levels at a time, and finds its period.
- `jobs`: solves one range of levels, with a job for each half.
- `tables`, `kernels`: one such job, and its compiled loops.
- `table_cache`: the tables between uses, in memory and on disk.
- `costs`: estimates of the work of the automaton and of search.
"""
