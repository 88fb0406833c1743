"""The periodicity automaton, which settles all the odd moves of a position with g = 2.

By the Periodicity Theorem, the outcomes that those moves lead to are ultimately periodic. So a
finite run finds every odd winning move, or a period that proves that there is none.
docs/sylver-method.md gives the method.

- `halves`: the half S ÷ 2 of a position, and the shape of one with g = 1.
- `automaton`: the halves, and what all runs share.
- `run`, `stretch`, `crew`: a run, the jobs of one stretch of levels, and their threads.
- `tables`, `kernels`: one stretch of one half, and the compiled loops.
- `shelf`, `checkpoint`: the tables between uses, in memory and on disk.
- `period`: finds the period.
- `schedule`: shares effort among runs.
- `levels`: solves a position with g = 1 by the automaton.
- `costs`: estimates of the effort of the automaton and of search.
"""
