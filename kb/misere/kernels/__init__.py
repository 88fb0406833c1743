"""The recursions of misère play, over forms that are integers in arrays.

- `tables`: the arrays, the memo tables, and how a kernel pauses.
- `play`: forms, sums, conjugates and the outcomes of sums.
- `order`: strength, order, simplest forms and invertibility, modulo a universe or in normal play.
- `labels`: reading and printing.
- `jobs`: the one entry point, which applies an operation to many arguments.
- `compiled`: that entry point, compiled by numba.

Only `compiled` imports numba. The others are plain functions on 64-bit integers, so the same code
runs interpreted while the work is too small to repay that import. A hash uses only bits on which
Python's integers and the machine's agree. `forms.engine.Engine` is their only caller.
"""
