"""Depth-first search of positions with g = 1, on masks of any width, within the current budget.

A search starts in Python, and hands over to the kernels of `kb.sylver.search` once it has run about
as long as loading them takes. A position that no kernel can hold is still played here, and its
options are handed over.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

from kb.core.budget import remaining, tick
from kb.core.errors import OverBudget
from kb.core.memory import Account
from kb.sylver.gaps import bits, generators, play
from kb.sylver.search import packing, session

if TYPE_CHECKING:
    from kb.sylver.search.tables import NimValues, Outcomes

_ENTRY_BYTES = 160
# How many moves are played in Python first, when the kernels are not loaded and when they are.
_PLAYS_COLD, _PLAYS_WARM = 150_000, 2_000
_LOADING_SECONDS = 0.5


class Search:
    """A memoised depth-first search for winning moves and nim-values.

    The memos hold finished positions only, so they stay true when a budget ends a search.

    `states` counts the positions entered. Given `max_states`, it is the same on every machine, and
    OverBudget is raised soon after it passes that. `compiled` chooses the kernels or Python.

    >>> Search().reply(0b1001110)  # {4,5,7}
    6
    """

    # Whether any search in this process has made a table, and so has paid for loading numba.
    _kernels_loaded = False

    def __init__(self, max_states: float = math.inf, *, compiled: bool | None = None) -> None:
        self.states, self.max_states = 0, max_states
        self._session = session.current()
        self._account = Account(self._session.memory)
        self._replies: dict[int, int] = {}
        self._nim_values: dict[int, int] = {}
        self._nim_tables: list[NimValues] = []
        self._compiled = bool(self._session.tables) if compiled is None else compiled
        self._warm = max_states < math.inf or Search._kernels_loaded
        self._plays_left = _PLAYS_WARM if self._warm else _PLAYS_COLD
        self._may_switch = compiled is None and not self._compiled

    def reply(self, root: int) -> int:
        """The least winning move, or 0 when the position is P."""
        replies = self._replies
        tick()
        stack = [(root, root & ~2)]
        while root not in replies:
            if self._switches():
                stack = [(root, root & ~2)]
            legal, untried = stack.pop()
            if (table := self._table(legal)) is not None:
                self._charge(legal)
                replies[legal] = table.reply(legal, self._spend)
                continue
            while untried:
                move = (untried & -untried).bit_length() - 1
                option = play(legal, move)
                self._plays_left -= 1
                answer = replies.get(option)
                if answer is None:
                    stack += (legal, untried), (option, option & ~2)
                    self._enter(option)
                    break
                if answer == 0:
                    replies[legal] = move
                    break
                untried &= untried - 1
                # A greater answer leaves this move legal, so the two are paired and it loses too.
                if answer > move:
                    untried &= ~(1 << answer)
            else:
                replies[legal] = 0
        return replies[root]

    def nim_value(self, root: int) -> int:
        """The nim-value. It visits all that can follow, so it costs far more than `reply`."""
        values = self._nim_values
        stack = [(root, root & ~2, 0)]
        while root not in values:
            if self._switches():
                stack = [(root, root & ~2, 0)]
            legal, untried, reached = stack.pop()
            if (table := self._nim_table(legal)) is not None:
                self._charge(legal)
                values[legal] = table.value(legal, self._spend)
                continue
            while untried:
                option = play(legal, (untried & -untried).bit_length() - 1)
                self._plays_left -= 1
                value = values.get(option)
                if value is None:
                    stack += (legal, untried, reached), (option, option & ~2, 0)
                    self._enter(option)
                    break
                reached |= 1 << value
                untried &= untried - 1
            else:
                values[legal] = (~reached & (reached + 1)).bit_length() - 1
        return values[root]

    def strategy(self, roots: list[int]) -> Iterator[tuple[tuple[int, ...], list[int]]]:
        """The generators of each P-position that play from these reaches, and its replies.

        The memory that it takes to keep them all is charged to this search.
        """
        for each in self._session.tables:
            each.forget_use()
        waiting: list[tuple[int, Outcomes | None]] = [(root, None) for root in dict.fromkeys(roots)]
        reached = set(roots)
        for legal, holder in waiting:
            tick()
            reply_bytes = 40 if legal >> 256 else 8  # Python shares its small integers
            self._account.take(4 * _ENTRY_BYTES + legal.bit_count() * reply_bytes)
            if holder is None and (holder := self._table(legal)) is not None:
                holder.reply(legal, self._spend)
            if holder is not None:
                replies, answers = holder.answers(legal)
            else:
                options = [play(legal, move) for move in bits(legal & ~2)]
                replies = [self.reply(option) for option in options]
                answers = list(map(play, options, replies))
            fresh = [answer for answer in dict.fromkeys(answers) if answer not in reached]
            reached.update(fresh)
            waiting += [(answer, holder) for answer in fresh]
            yield generators(legal), replies

    def _switches(self) -> bool:
        """Whether to switch to the kernels now. It is true at most once."""
        if self._plays_left > 0 or not self._may_switch:
            return False
        if not self._warm and remaining() < _LOADING_SECONDS:
            return False
        self._compiled, self._may_switch = True, False
        return True

    def _table(self, legal: int) -> Outcomes | None:
        if not self._compiled or (table := self._session.table_for(legal)) is None:
            return None
        Search._kernels_loaded = True
        return table

    def _nim_table(self, legal: int) -> NimValues | None:
        if not self._compiled:
            return None
        for table in self._nim_tables:
            if table.layout.fits(legal):
                return table
        if (chosen := packing.best_for(legal)) is None:
            return None
        from kb.sylver.search.tables import NimValues

        self._nim_tables.append(NimValues(chosen, self._session.memory))
        Search._kernels_loaded = True
        return self._nim_tables[-1]

    def _enter(self, legal: int) -> None:
        tick()
        self._charge(legal)
        self._spend(1)

    def _charge(self, legal: int) -> None:
        self._account.take(_ENTRY_BYTES + legal.bit_length() // 3)

    def _spend(self, states: int) -> None:
        self.states += states
        self._session.save_if_due()
        if self.states > self.max_states:
            raise OverBudget(f"the search reached its limit of {self.max_states:,} states")
