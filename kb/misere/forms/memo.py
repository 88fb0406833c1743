"""Memo tables for recursion over forms, with a cap on their memory.

Each keeps a stack of its own, so that no depth of form overflows Python's.

Both kinds are dictionaries that fill themselves when a key is missing.
"""

from collections.abc import Callable, Generator
from typing import Any, TypeVar

from kb.core.budget import tick
from kb.core.errors import OutOfMemory
from kb.misere.forms.form import Form

_Key = TypeVar("_Key", bound=tuple[Any, ...])
_Value = TypeVar("_Value")

# The default cap on memory. A unit is about 150 bytes: one entry of a memo table.
ROOM = 3_000_000
_FORM_UNITS = 7
_OPTIONS_A_UNIT = 8

# So little work that it is done even when no time is left.
_FREE_UNITS = 2_000
_UNITS_A_TICK = 32


class MemoryCounter:
    """A count of the memory that a workspace holds, which also checks the time budget."""

    def __init__(self, max_units: float) -> None:
        self.max_units, self.used = max_units, 0
        self._next_tick = min(_FREE_UNITS, max_units)

    def spend(self, units: int = 1) -> None:
        """Count more units. Raises OutOfMemory past the cap, and OverBudget past the deadline."""
        self.used += units
        if self.used > self._next_tick:
            if self.used > self.max_units:
                raise OutOfMemory("the forms outgrew the memory that one computation may use")
            tick()
            self._next_tick = self.used + _UNITS_A_TICK

    def kept(self, form: Form) -> Form:
        """Count the memory of a form that is to be kept, and return the form."""
        self.spend(_FORM_UNITS + len(form.options) // _OPTIONS_A_UNIT)
        return form


class Fold(dict[Form, _Value]):
    """A memoised function of one form, computed from the bottom of the game tree up.

    Its rule is called for a form once the values of all the options are in the table.

    >>> from kb.misere.forms.form import nimber
    >>> leaves = Fold(lambda g: sum(leaves[x] for x in g.options) or 1, MemoryCounter(ROOM))
    >>> leaves[nimber(2)]
    6
    """

    def __init__(self, rule: Callable[[Form], _Value], meter: MemoryCounter) -> None:
        self._rule, self._meter = rule, meter

    def __missing__(self, form: Form) -> _Value:
        stack = [form]
        while stack:
            top, height = stack[-1], len(stack)
            if top not in self:
                for option in top.options:
                    if option not in self:
                        stack.append(option)
                if len(stack) > height:
                    continue
                self._meter.spend()
                self[top] = self._rule(top)
            stack.pop()
        return self[form]


class Recursion(dict[_Key, _Value]):
    """A memoised recursive function of several arguments, whose value is never None.

    Its rule is a generator: where it would call itself, it yields the arguments instead.
    """

    def __init__(
        self, rule: Callable[..., Generator[_Key, _Value, _Value]], meter: MemoryCounter
    ) -> None:
        self._rule, self._meter = rule, meter

    def __missing__(self, key: _Key) -> _Value:
        rule, known, spend = self._rule, self.get, self._meter.spend
        waiting: list[tuple[_Key, Generator[_Key, _Value, _Value]]] = []
        running = rule(*key)
        value: Any = None
        while True:
            try:
                asked = running.send(value)
            except StopIteration as finished:
                value = self[key] = finished.value
                spend()
                if not waiting:
                    return self[key]
                key, running = waiting.pop()
            else:
                value = known(asked)
                if value is None:
                    waiting.append((key, running))
                    key, running = asked, rule(*asked)
