"""Benchmarks of a user's ruleset: the outcomes of a family, against a plain memoised search."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any

from benchmarks.figures import Figure, seconds
from kb import rulesets
from kb.misere.forms.arithmetic import Workspace
from kb.misere.forms.engine import load_kernels
from kb.misere.forms.form import SIDES
from kb.misere.forms.positions import Positions
from kb.rulesets import Ruleset

_Moves = Callable[[Any], Any]


def _toppling(mark: str, row: str) -> list[str]:
    return [rest for i, x in enumerate(row) if x == mark for rest in (row[:i], row[i + 1 :])]


def _wythoff(heaps: tuple[int, int]) -> list[tuple[int, int]]:
    a, b = heaps
    both = [(a - k, b - k) for k in range(1, min(a, b) + 1)]
    return [(k, b) for k in range(a)] + [(a, k) for k in range(b)] + both


def _splitting(taken: Sequence[int], pins: int) -> list[list[int]]:
    return [[k, pins - t - k] for t in taken for k in range(pins - t + 1)]


def _plain(moves: Sequence[_Moves], family: Sequence[Any], has_sums: bool) -> list[bool]:
    """Search as a user would, with a sum held as its sorted parts."""

    @cache
    def wins(position: Any, side: int) -> bool:
        options = list(moves[side](position))
        return not options or any(not wins(option, 1 - side) for option in options)

    @cache
    def wins_sum(parts: tuple[Any, ...], side: int) -> bool:
        has_moved = False
        for i, part in enumerate(parts):
            for option in moves[side](part):
                has_moved, after = True, (*parts[:i], *filter(None, option), *parts[i + 1 :])
                if not wins_sum(tuple(sorted(after)), 1 - side):
                    return True
        return not has_moved

    return [wins_sum((p,), s) if has_sums else wins(p, s) for p in family for s in SIDES]


def _ours(ruleset: Ruleset, family: Sequence[Any]) -> list[bool]:
    with Workspace(2 << 30) as work:
        found = work.shared(Positions).outcomes(ruleset, family)
    return [outcome in ("N", player) for outcome in found for player in "LR"]


def outcomes(folder: Path) -> Iterator[Figure]:
    """Time two games that do not split into sums, and three that do."""
    load_kernels()
    rows = ["".join(row) for n in range(16) for row in product("LR", repeat=n)]
    cases: dict[str, tuple[list[_Moves], Sequence[Any], bool]] = {
        "toppling": ([partial(_toppling, x) for x in "LR"], rows, False),
        "wythoff": ([_wythoff], list(product(range(120), repeat=2)), False),
        "one_or_two": ([partial(_splitting, [t]) for t in (1, 2)], range(43), True),
        "pins": ([partial(_splitting, [1, 2])], range(37), True),
        "two_or_three": ([partial(_splitting, [t]) for t in (2, 3)], range(55), True),
    }
    for name, (moves, family, has_sums) in cases.items():
        given: dict[str, Any] = {"left": moves[0], "right": moves[-1]}
        ruleset = rulesets.define(name, **(given if moves[1:] else {"moves": moves[0]}))
        runs = partial(_plain, moves * 2, family, has_sums), partial(_ours, ruleset, family)
        assert runs[0]() == runs[1]()
        plain, taken = map(seconds, runs)
        detail = f"{len(family):,} positions in {taken:.2f} s against {plain:.2f} s"
        yield Figure(f"outcomes of {name}", plain / taken, "times the plain search", detail)
        rulesets.forget(name)


BENCHMARKS = {"rulesets": outcomes}
