"""Finding and proving a misère quotient, one component at a time.

The outline is that of Plambeck and Siegel (arXiv:0705.2404, appendix C). A candidate monoid is
right on every sum below its least failure. It is enlarged until that sum is the least of its
element, each element takes the outcome of its least sum, and it is reduced again. A candidate
with no failure is the quotient, by induction on the order of sums.
"""

from __future__ import annotations

from array import array
from dataclasses import dataclass
from math import lcm

import numpy as np

from kb.core.budget import remaining, tick
from kb.core.errors import OutOfMemory, OverBudget
from kb.quotients.game import OUTCOMES, Game
from kb.quotients.kernels import failures, monoids
from kb.quotients.kernels.monoids import Array
from kb.quotients.quotient import Quotient

# The copies of each component, the last first, so that tuples compare as sums do.
Copies = tuple[int, ...]

_MOST_ELEMENTS = 2**16 - 1
_FIRST_ROWS, _ROWS_AT_ONCE = 1024, 4096
_MOST_SPLITS = 12


@dataclass(frozen=True)
class _Candidate:
    """A monoid with an outcome for each element, held as `kernels.monoids` describes."""

    step: Array
    parent: Array
    last: Array
    wins: Array

    @property
    def generators(self) -> Array:
        """The components that are in some element's least sum."""
        return np.flatnonzero(np.bincount(self.last[1:]))

    def table(self) -> Array:
        return monoids.products(self.step, self.parent, self.last)

    def least_sum(self, x: int) -> Copies:
        copies = [0] * self.step.shape[1]
        while x:
            copies[self.last[x]] += 1
            x = self.parent[x]
        return tuple(reversed(copies))

    def value(self, copies: Copies) -> int:
        x = 0
        for k, count in enumerate(reversed(copies)):
            for _ in range(count):
                x = self.step[x, k]
        return x

    def cycle(self, k: int) -> tuple[int, int]:
        """Return the index and the period of the powers of a component's value."""
        seen: dict[int, int] = {}
        x = 0
        while x not in seen:
            seen[x], x = len(seen), int(self.step[x, k])
        return seen[x], len(seen) - seen[x]

    def reduced(self) -> _Candidate:
        of, firsts = monoids.classes(self.step, self.generators, self.wins)
        return _Candidate(
            of[self.step[firsts]], of[self.parent[firsts]], self.last[firsts], self.wins[firsts]
        )


class Search:
    """The search for the quotient of a game, which may gain components as it goes.

    >>> game = Game(is_impartial=True)
    >>> heap = game.component([(), game.component([()])])
    >>> search = Search(game)
    >>> search.prove()
    >>> search.quotient().presentation, search.quotient().p_portion
    ('<a, b | a^2 = 1, b^3 = b>', ('a', 'b^2'))
    """

    def __init__(self, game: Game) -> None:
        self.game = game
        one = np.zeros(1, np.int32)
        self._proved = _Candidate(np.zeros((1, 0), np.int32), one, one, np.full(1, 3, np.uint8))
        self._failed: tuple[_Candidate, Copies] | None = None
        self._firsts, self._starts, self._terms = array("i", [0]), array("i", [0]), array("i")
        self._sides = 1 if game.is_impartial else 2

    @property
    def components(self) -> int:
        """The number of components, from the first, whose quotient is proved."""
        return int(self._proved.step.shape[1])

    @property
    def order(self) -> int:
        """The order of their quotient."""
        return len(self._proved.step)

    def product(self, components: tuple[int, ...]) -> int:
        """Return the element of a sum of them."""
        x = 0
        for k in components:
            x = self._proved.step[x, k]
        return int(x)

    def quotient(self) -> Quotient:
        """Return their quotient. Its generators are those that are no sum of earlier ones."""
        proved = self._proved
        steps = proved.step[:, proved.generators].T.tolist()
        return Quotient(tuple(map(tuple, steps)), "".join(OUTCOMES[x] for x in proved.wins))

    def prove(self, most_candidates: int | None = None) -> None:
        """Extend the proof to every component, or raise OverBudget.

        The quotient may be infinite, and then only the budget or the memory cap ends the search,
        or a limit on the candidates that may fail.
        """
        failed = 0
        while self.components < len(self.game.options):
            candidate = self._with_next_component()
            while failure := self._least_failure(candidate):
                self._failed = candidate, failure
                if (failed := failed + 1) == most_candidates:
                    raise OverBudget(f"{failed:,} candidates failed")
                candidate = self._mended(candidate, failure)
            self._proved, self._failed = candidate, None

    def at_least(self) -> int:
        """Return a lower bound on the order of the whole game's quotient.

        If the least failure is A + B, every sum up to A has a known outcome beside every sum
        below B. Those that differ there are distinct. More splits are tried while the budget lasts.
        """
        if not self._failed or not remaining():
            return self.order
        candidate, failure = self._failed
        sums = [candidate.least_sum(x) for x in range(len(candidate.step))]
        terms = [place for place, count in enumerate(failure) for _ in range(count)]
        best, table = self.order, candidate.table()
        for cut in range(0, len(terms), -(-len(terms) // _MOST_SPLITS)):
            a = tuple(terms[:cut].count(place) for place in range(len(failure)))
            b = tuple(whole - part for whole, part in zip(failure, a, strict=True))
            sizes = sum(each <= a for each in sums), sum(each < b for each in sums)
            for height, width in sizes, sizes[::-1]:
                if height > best and remaining():
                    rows = table[:height, :width]
                    best = max(best, len({hash(candidate.wins[row].tobytes()) for row in rows}))
        return best

    def _with_next_component(self) -> _Candidate:
        proved, k = self._proved, self.components
        if len(self._firsts) == 2 * k + 1:
            for options in self.game.options[k]:
                for option in options:
                    self._terms.extend(option)
                    self._starts.append(len(self._terms))
                self._firsts.append(len(self._starts) - 1)
            self._moves = np.array(self._firsts), np.array(self._starts), np.array(self._terms)
        # If the component equals an element that is there, these are enough for its powers.
        cycles = [(2, 2), *map(proved.cycle, proved.generators)]
        index, period = max(each[0] for each in cycles), lcm(*(each[1] for each in cycles))
        step = np.column_stack([proved.step, np.arange(self.order, dtype=np.int32)])
        return self._counting(step, k, index, period).reduced()

    def _counting(self, step: Array, k: int, index: int, period: int) -> _Candidate:
        tick()
        self.game.memory.require((index + period) * (2 * step.nbytes + 48 * len(step)))
        finer = monoids.counting(step, k, index, period)
        return _Candidate(*finer, monoids.played(*finer, *self._moves, self._sides))

    def _mended(self, candidate: _Candidate, failure: Copies) -> _Candidate:
        """Return a candidate that is right up to and including the least failure of this one."""
        while (least := candidate.least_sum(candidate.value(failure))) != failure:
            place = next(n for n, count in enumerate(failure) if count != least[n])
            k = len(failure) - 1 - place
            index, period = candidate.cycle(k)
            index = max(index, failure[place] + 1)
            # A count that keeps rising may need a longer period. That is rare in impartial games.
            patience = 24 if self.game.is_impartial else 4
            longer = lcm(*range(2, min(index // patience, 4) + 3))
            candidate = self._counting(candidate.step, k, index, lcm(period, longer))
        return candidate.reduced()

    def _least_failure(self, candidate: _Candidate) -> Copies | None:
        if (order := len(candidate.step)) > _MOST_ELEMENTS:
            raise OutOfMemory(f"a candidate has over {_MOST_ELEMENTS:,} elements")
        self.game.memory.require(2 * order**2)
        table, values = candidate.table(), candidate.step[0]
        found: list[Copies] = []
        for side in range(self._sides):
            wins = candidate.wins & (1 << side) != 0
            claimed = wins[candidate.step.T]
            has_win = failures.winning_contexts(
                table, candidate.step, candidate.wins, *self._moves, side
            )
            wrong = has_win & ~claimed
            for k in np.flatnonzero(wrong.any(axis=1)):
                copies = list(candidate.least_sum(int(wrong[k].argmax())))
                copies[-1 - k] += 1
                found.append(tuple(copies))
            keys = 2 * values + (np.diff(self._moves[0])[side::2] > 0)
            found += self._unsupported(table, wins, keys, claimed & ~has_win)
        return min(found, default=None)

    def _unsupported(self, table: Array, wins: Array, keys: Array, is_open: Array) -> list[Copies]:
        """List the least sum, if any, that is called a win with no winning move, or a lost end."""
        order = len(wins)
        components = np.flatnonzero(failures.needed(keys, is_open))
        contexts = failures.later_sums(table, keys[components] >> 1)
        rows: Array = np.zeros((_FIRST_ROWS, failures.COPIES + len(components)), np.int32)
        opens: Array = np.zeros((_FIRST_ROWS, contexts.shape[1]), np.uint64)
        opens[0], heads, count = _bits(wins), np.empty(2 * order, np.int32), 1
        for column, key in enumerate(keys[components].tolist()):
            count = failures.narrow(rows, opens, heads, count, contexts[column])
            divided = failures.by_product(table[key >> 1], contexts[column])
            added = table, column, key, is_open[components[column]], *divided
            start = 0
            while start < count:
                tick()
                if 4 * count > 3 * len(rows):
                    self.game.memory.require(table.nbytes + 3 * (rows.nbytes + opens.nbytes))
                    rows, opens = (np.resize(x, (2 * len(x), x.shape[1])) for x in (rows, opens))
                stop = start + min(_ROWS_AT_ONCE, len(rows) - count)  # each adds at most one
                count, fails = failures.extend(rows, opens, heads, count, start, stop, *added)
                if fails:
                    copies = np.zeros(len(keys), np.int64)
                    copies[components] = rows[count, failures.COPIES :]
                    return [tuple(copies[::-1].tolist())]
                start = stop
        return []


def _bits(flags: Array) -> Array:
    padded = np.zeros(-(-len(flags) // 64) * 64, np.bool_)
    padded[: len(flags)] = flags
    return np.packbits(padded, bitorder="little").view("<u8")
