"""The arithmetic of forms: disjunctive sums, conjugates, adjoints and the outcomes of sums."""

from __future__ import annotations

from collections.abc import Callable, Generator, Hashable
from functools import partial
from typing import Any, Self, TypeVar

from kb.misere.forms.form import LEFT, OUTCOMES, RIGHT, SIDES, ZERO, Form, Outcome
from kb.misere.forms.memo import ROOM, Fold, MemoryCounter, Recursion
from kb.misere.forms.tipping import Masks, Strip, against_ends

_Key = TypeVar("_Key", bound=tuple[Any, ...])
_Value = TypeVar("_Value")

Pair = tuple[Form, Form]
_Turn = tuple[Form, Form, int]


class Workspace:
    """The memo tables of one computation, which share a cap of `max_units` units of memory.

    `conjugates[g]` and `adjoints[g]` are forms. `against_integers[side][g]` and
    `against_waiting[side][g]` are the masks of `tipping.against_ends`.

    Leaving a `with` block empties every table. Work raises OutOfMemory when it passes the cap, and
    OverBudget when it passes the time of an enclosing `budget` block.

    >>> with Workspace() as work:
    ...     work.outcome(Form.parse("{.|{1|1}}"), Form.parse("{-1|-1}"))
    'P'
    """

    def __init__(self, max_units: float = ROOM) -> None:
        self.meter = MemoryCounter(max_units)
        self._shared: dict[Hashable, Any] = {}
        self._memos: list[dict[Any, Any]] = [self._shared]
        self.conjugates = self.fold(self._conjugate)
        self.adjoints = self.fold(self._adjoint)
        self.against_integers = [self.fold(partial(self._against, s, False)) for s in SIDES]
        self.against_waiting = [self.fold(partial(self._against, s, True)) for s in SIDES]
        self._sums = self.recursion(self._sum)
        self._wins = self.recursion(self._wins_first)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def clear(self) -> None:
        """Empty every table."""
        for memo in self._memos:
            memo.clear()

    def fold(self, rule: Callable[[Form], _Value]) -> Fold[_Value]:
        """Return a new memo table for a function of one form."""
        self._memos.append(memo := Fold(rule, self.meter))
        return memo

    def recursion(
        self, rule: Callable[..., Generator[_Key, _Value, _Value]]
    ) -> Recursion[_Key, _Value]:
        """Return a new memo table for a recursive function of several arguments."""
        self._memos.append(memo := Recursion(rule, self.meter))
        return memo

    def shared(self, make: Callable[..., _Value], *arguments: Hashable) -> _Value:
        """Return `make(*arguments, workspace)`, which is made once for this workspace."""
        key = make, arguments
        if key not in self._shared:
            self._shared[key] = make(*arguments, self)
        found: _Value = self._shared[key]
        return found

    def add(self, g: Form, h: Form) -> Form:
        """Return the disjunctive sum G + H."""
        return self._sums[g, h]

    def wins_first(self, side: int, g: Form, h: Form) -> bool:
        """Whether this player wins G + H moving first, by play, without building the sum."""
        return self._wins[g, h, side]

    def outcome(self, g: Form, h: Form) -> Outcome:
        """Return the misère outcome of G + H, by play, without building the sum."""
        return OUTCOMES[self._wins[g, h, LEFT]][self._wins[g, h, RIGHT]]

    def strip(self, g: Form) -> Strip:
        """Return the outcomes of G + k for all integers k."""
        return Strip(self.against_integers[LEFT][g], self.against_integers[RIGHT][g])

    def _sum(self, g: Form, h: Form) -> Generator[Pair, Form, Form]:
        if g is ZERO or h is ZERO:
            return g if h is ZERO else h
        if g.as_integer and h.as_integer and g.as_integer * h.as_integer > 0:
            # Every move leaves the same form, so one of them is enough.
            below = yield g, h.options[0]
            return self.meter.kept(Form([below]) if g.left else Form((), [below]))
        sides: tuple[list[Form], list[Form]] = [], []
        for side in SIDES:
            for option in g.sides[side]:
                sides[side].append((yield option, h))
            for option in h.sides[side]:
                sides[side].append((yield g, option))
        return self.meter.kept(Form(*sides, sum_tombstone(g, h, LEFT), sum_tombstone(g, h, RIGHT)))

    def _wins_first(self, g: Form, h: Form, side: int) -> Generator[_Turn, bool, bool]:
        if g is ZERO or h is ZERO:
            return (g if h is ZERO else h).wins_first[side]
        if g.end_like[side] and h.end_like[side]:
            return True
        for option in g.sides[side]:
            if not (yield option, h, 1 - side):
                return True
        for option in h.sides[side]:
            if not (yield g, option, 1 - side):
                return True
        return False

    def _conjugate(self, g: Form) -> Form:
        of = self.conjugates.__getitem__
        return self.meter.kept(Form(map(of, g.right), map(of, g.left), *g.tombstones[::-1]))

    def _adjoint(self, g: Form) -> Form:
        """Return the adjoint G°, a dicot for which G + G° has outcome P."""
        left, right = ([self.adjoints[option] for option in side] or [ZERO] for side in g.sides)
        return self.meter.kept(Form(right, left))

    def _against(self, side: int, waiting: bool, g: Form) -> Masks:
        of = (self.against_waiting if waiting else self.against_integers)[side].__getitem__
        own, other = map(of, g.sides[side]), map(of, g.sides[1 - side])
        return against_ends(own, other, g.end_like[side], g.end_like[1 - side], waiting)


def sum_tombstone(g: Form, h: Form, side: int) -> bool:
    """Whether G + H has a tombstone for this player: both are end-like, and either has one."""
    return (g.tombstones[side] and h.end_like[side]) or (h.tombstones[side] and g.end_like[side])
