"""The periodicity automaton in plain Python, a level at a time. It shares no code with a solver.

It is slow, and it is what the prover and the rows of sylver_solved must agree with.

A position with an odd member is 2H ∪ (n + 2I), where n is the least odd member. H and I are held by
the masks of their gaps. Here each position looks at all its moves, as the definition of P does,
while the solver's kernels work backwards from the P-positions.

>>> replay = Replay()
>>> half = replay.half(0b1010)  # {4,10}
>>> replay.follow([half])
>>> while replay.level < 99:
...     replay.step()
>>> half.wins
[]
"""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np

from kb.core.budget import tick
from kb.core.errors import OverBudget
from kb.core.progress import report
from kb.sylver.certificates.check import closed_set


def _numbers(mask: int) -> list[int]:
    return [x for x in range(mask.bit_length()) if mask >> x & 1]


def _adjoin(gaps: int, u: int) -> int:
    """The gaps of X + {0, u, 2u, ...}."""
    while (fewer := gaps & ~(~gaps << u)) != gaps:
        gaps = fewer
    return gaps


class PlainHalf:
    """A half H, by its gaps. `wins` are the odd moves up to the replay's level that win in 2H."""

    def __init__(self, replay: "Replay", gaps: int) -> None:
        self._replay, self.gaps, self.f = replay, gaps, max(gaps.bit_length() - 1, 0)
        self.wins: list[int] = []

    @cached_property
    def options(self) -> dict[int, "PlainHalf"]:
        """For each gap u, the half that the move 2u leaves."""
        return {u: self._replay.half(_adjoin(self.gaps, u)) for u in _numbers(self.gaps)}

    def ideals(self, most: float = np.inf) -> list[int]:
        """The gaps of each ideal of H that holds 0.

        Ascending, so H is last. The list is cut short once it is longer than `most`.
        """
        ideals = [self.gaps]
        for x in reversed(_numbers(self.gaps)):
            above = ~self.gaps << x ^ 1 << x
            ideals += [ideal ^ 1 << x for ideal in ideals if not ideal & above]
            if len(ideals) > most:
                break
        return sorted(ideals)

    def is_live(self, level: int) -> bool:
        """Whether a shape of this half may be P at this level.

        Above m + 2f, a winning move m of 2H wins whatever odd numbers have been named.
        """
        return not self.wins or level <= self.wins[0] + 2 * self.f


class _History:
    """Which shapes of one half are P: row d of `history` is for the level 2d below the last."""

    def __init__(self, half: PlainHalf, tables: dict[PlainHalf, "_History"]) -> None:
        self._half, gaps, ideals = half, half.gaps, half.ideals()
        self.rows = rows = {ideal: row for row, ideal in enumerate(ideals)}
        self.history = np.zeros((half.f + 1, len(ideals)), bool)
        self._above = [
            np.array([rows[ideal & ~(~gaps << d)] for d in _numbers(ideal)], np.int32)
            for ideal in ideals
        ]
        self._below = np.zeros((half.f, len(ideals)), np.int32)
        for d in range(1, half.f + 1):
            self._below[d - 1] = [d * len(ideals) + rows[gaps & ~(~each << d)] for each in ideals]
        self._even = {
            u: np.array([tables[option].rows[_adjoin(each, u)] for each in ideals], np.int32)
            for u, option in half.options.items()
        }
        self._doubles = [self._double(ideal) for ideal in ideals]

    def _double(self, ideal: int) -> int:
        """The members of I + I, as far as f."""
        members, double = ~ideal & (2 << self._half.f) - 1, 0
        for x in _numbers(members):
            double |= members << x
        return double

    def step(self, level: int, live: dict[PlainHalf, "_History"]) -> None:
        half, history = self._half, self.history
        history[1:] = history[:-1]
        now = history[0]
        now[:] = False
        settled = np.logical_or.reduce(history.reshape(-1)[self._below])
        after = {
            u: live[option].history[0][self._even[u]]
            for u, option in half.options.items()
            if option in live
        }
        for is_p in after.values():
            settled |= is_p
        if level <= half.f:
            for row, double in enumerate(self._doubles):
                # Two odd members sum to 2u, so this is the position that the move 2u leaves.
                if named := double << level & half.gaps:
                    u = named.bit_length() - 1
                    settled[row], now[row] = True, u in after and after[u][row]
        for row in np.flatnonzero(~settled).tolist():
            now[row] = not now[self._above[row]].any()
        if now[-1]:
            half.wins.append(level)


class Replay:
    """The plain automaton.

    `level` is the last that was solved. Whoever names 1 loses, so nothing is P at level 1.
    """

    def __init__(self) -> None:
        self.level = 1
        self._halves: dict[int, PlainHalf] = {}
        self._roots: list[PlainHalf] = []
        self._tables: dict[PlainHalf, _History] = {}

    def half(self, gaps: int) -> PlainHalf:
        """The one PlainHalf with these gaps."""
        if gaps not in self._halves:
            self._halves[gaps] = PlainHalf(self, gaps)
        return self._halves[gaps]

    def follow(self, roots: Iterable[PlainHalf]) -> None:
        """Solve these halves from now on. After the first step, only fewer may be followed."""
        self._roots = list(roots)
        tables: dict[PlainHalf, _History] = {}
        halves = self.needed(self._roots)
        for half in halves:
            if self.level == 1:
                tick()
                report("listing the moves of the plain automaton", len(tables) / len(halves))
            tables[half] = self._tables[half] if self.level > 1 else _History(half, tables)
        self._tables = tables

    def step(self) -> None:
        """Solve the next odd level."""
        tick()
        if not all(half.is_live(self.level + 2) for half in self._tables):
            self.follow(self._roots)
        self.level += 2
        for table in self._tables.values():
            table.step(self.level, self._tables)

    def is_p(self, half: PlainHalf, ideal: int) -> bool:
        """Whether this shape of a half that is followed is P at the level."""
        table = self._tables.get(half)
        return table is not None and bool(table.history[0, table.rows[ideal]])

    def needed(self, roots: Iterable[PlainHalf]) -> list[PlainHalf]:
        """The halves on which the roots' next level depends, each after its options."""
        found = [half for half in dict.fromkeys(roots) if half.is_live(self.level + 2)]
        seen = set(found)
        for half in found:
            for option in half.options.values():
                if option not in seen and option.is_live(self.level + 2):
                    seen.add(option)
                    found.append(option)
        return sorted(found, key=lambda half: half.gaps)

    def state(self, root: PlainHalf) -> dict[int, bytes] | None:
        """Return the state that fixes the root's later levels; None if there is none yet."""
        halves = self.needed([root])
        if self.level < root.f or root.wins or any(half.wins for half in halves):
            return None
        return {half.gaps: self._tables[half].history.tobytes() for half in halves}

    def shapes(self, half: PlainHalf) -> int:
        """The number of shapes of a half that is followed."""
        return len(self._tables[half].rows)


def winning_moves(generators: Sequence[int], greatest_level: int = 20_001) -> tuple[int, ...]:
    """Every winning move of the position with g = 2 that has these generators.

    Raises OverBudget if they depend on a half that is neither won nor periodic by that level.

    >>> winning_moves([8, 10, 12])
    (14,)
    """
    replay = Replay()
    root = replay.half(int(closed_set.gaps([number // 2 for number in generators])))
    replay.follow([root])
    while replay.level <= root.f + 2:
        replay.step()
    is_p: dict[int, bool] = {}

    def odd_wins(half: PlainHalf, every: bool) -> Sequence[int]:
        if (half.wins and not every) or 2 * half.gaps.bit_count() == half.gaps.bit_length():
            return half.wins  # in a short position no odd move above f wins, but 3 in {2}
        return _odd_wins(half.gaps, every, greatest_level)

    def loses(half: PlainHalf) -> bool:
        if half.gaps not in is_p:
            won = half.wins or any(map(loses, half.options.values())) or odd_wins(half, False)
            is_p[half.gaps] = not won
        return is_p[half.gaps]

    even = [2 * u for u, option in root.options.items() if loses(option)]
    return tuple(sorted([*even, *odd_wins(root, True)]))


def _odd_wins(gaps: int, every: bool, greatest_level: int) -> list[int]:
    """Follow one half until it is won, or its state is one that was saved at half the level."""
    replay = Replay()
    half, saved = replay.half(gaps), None
    replay.follow([half])
    while half.is_live(replay.level + 2) and (every or not half.wins):
        if replay.level >= greatest_level:
            raise OverBudget(f"the plain automaton reached its limit, level {greatest_level:,}")
        replay.step()
        state = replay.state(half)
        if state and state == saved:
            break
        if (replay.level - 1).bit_count() == 1:
            saved = state
    return half.wins
