"""The arithmetic of forms as objects: sums, conjugates, adjoints and the outcomes of sums."""

from __future__ import annotations

from collections.abc import Callable, Generator, Hashable
from functools import cached_property, partial
from typing import Any, Self, TypeVar

from kb.misere.forms.engine import Engine
from kb.misere.forms.form import LEFT, RIGHT, SIDES, ZERO, Form, Outcome
from kb.misere.forms.memo import Fold, Memo, MemoryCounter, Recursion
from kb.misere.forms.tipping import Masks, Strip, against_integers
from kb.misere.kernels.tables import CONJUGATE, OUTCOME, SUM, WINS

_Any = TypeVar("_Any")
_Key = TypeVar("_Key", bound=tuple[Any, ...])
_Value = TypeVar("_Value")

Pair = tuple[Form, Form]

# By the result of the engine's operation OUTCOME.
OUTCOME_OF_CODE: tuple[Outcome, ...] = ("P", "R", "L", "N")


class Workspace:
    """The engine and the memo tables of one computation, which share a cap of `cap` bytes.

    A `quick` one is for a server's own threads and for stored answers, and never loads numba.
    A workspace serves one thread at a time.

    Leaving a `with` block frees everything. Work raises OutOfMemory when it passes the cap, and
    OverBudget when it passes the time of an enclosing `budget` block.

    >>> with Workspace() as work:
    ...     work.outcome(Form.parse("{.|{1|1}}"), Form.parse("{-1|-1}"))
    'P'
    """

    def __init__(self, cap: float | None = None, quick: bool = False) -> None:
        self.meter = MemoryCounter(cap, quick)
        self.engine = Engine(self.meter)
        self._shared: dict[Hashable, Any] = {}
        self._memos: list[dict[Any, Any]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def clear(self) -> None:
        """Free every table. The workspace cannot be used again."""
        self.engine.clear()
        self._shared.clear()
        for memo in self._memos:
            memo.clear()
            # Its rule refers to its owner, which would then wait for the garbage collector.
            vars(memo).clear()

    def memo(self, rule: Callable[[_Any], _Value]) -> Memo[_Any, _Value]:
        """Return a new memo table for a function that does not call itself."""
        self._memos.append(memo := Memo(rule, self.meter))
        return memo

    def fold(self, rule: Callable[[Form], _Value]) -> Fold[_Value]:
        """Return a new memo table for a function of one form and of its values at the options."""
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

    @cached_property
    def conjugates(self) -> Memo[Form, Form]:
        """The conjugate of each form."""
        engine = self.engine
        return self.memo(lambda g: engine.form(engine.apply(CONJUGATE, g)))

    @cached_property
    def adjoints(self) -> Fold[Form]:
        """The adjoint G° of each form, a dicot for which G + G° has outcome P."""
        return self.fold(self._adjoint)

    @cached_property
    def _masks(self) -> list[Fold[Masks]]:
        return [self.fold(partial(self._against, side)) for side in SIDES]

    def add(self, g: Form, h: Form) -> Form:
        """Return the disjunctive sum G + H."""
        return self.engine.form(self.engine.apply(SUM, g, h))

    def wins_first(self, side: int, g: Form, h: Form) -> bool:
        """Whether this player wins G + H moving first, by play, without building the sum."""
        return bool(self.engine.apply(WINS + side, g, h))

    def outcome(self, g: Form, h: Form) -> Outcome:
        """Return the misère outcome of G + H, by play, without building the sum."""
        return OUTCOME_OF_CODE[self.engine.apply(OUTCOME, g, h)]

    def strip(self, g: Form) -> Strip:
        """Return the outcomes of G + k for all integers k."""
        return Strip(self._masks[LEFT][g], self._masks[RIGHT][g])

    def _adjoint(self, g: Form) -> Form:
        left, right = ([self.adjoints[option] for option in side] or [ZERO] for side in g.sides)
        return self.meter.kept(Form(right, left))

    def _against(self, side: int, g: Form) -> Masks:
        of = self._masks[side].__getitem__
        own, other = map(of, g.sides[side]), map(of, g.sides[1 - side])
        return against_integers(own, other, g.end_like[side], g.end_like[1 - side])
