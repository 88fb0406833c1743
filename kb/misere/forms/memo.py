"""Memo tables for recursion over forms, with a cap on their memory.

Each keeps a stack of its own, so that no depth of form overflows Python's.

All are dictionaries that fill themselves when a key is missing.
"""

from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from kb.core.budget import tick
from kb.core.errors import OutOfMemory
from kb.core.memory import current_cap
from kb.misere.forms.form import Form

_Any = TypeVar("_Any")
_Key = TypeVar("_Key", bound=tuple[Any, ...])
_Value = TypeVar("_Value")

MEMORY_MB = 500

# The bytes of a dictionary's entry with its key, and of a `Form` with its entries and each option.
_ENTRY_BYTES, _FORM_BYTES, _OPTION_BYTES = 150, 1_100, 16

# So little work that it is done even when no time is left.
_FREE_BYTES = 300_000
_BYTES_A_TICK = 5_000


class MemoryCounter:
    """A count of the bytes that a workspace holds, which also checks the time budget.

    The engine's tables are counted exactly, and Python's objects by their measured sizes. The cap
    is by default that of the enclosing `capped` block. `quick` work never loads numba.
    """

    def __init__(self, cap: float | None = None, quick: bool = False) -> None:
        self.cap, self.used = current_cap(MEMORY_MB << 20) if cap is None else cap, 0
        self.may_compile = not quick
        self._spent, self._next_tick = 0, _FREE_BYTES

    @property
    def free(self) -> float:
        """The bytes that are left, which a second workspace of the computation may take."""
        return self.cap - self.used

    def take(self, size: int) -> None:
        """Count more bytes, or fewer. Raises OutOfMemory, and counts nothing, past the cap."""
        if size > 0 and self.used + size > self.cap:
            raise OutOfMemory(f"the work outgrew its {self.cap / (1 << 20):,.0f} MB of memory")
        self.used += size

    @contextmanager
    def holding(self, size: int) -> Iterator[None]:
        """Count some bytes for the length of a block."""
        self.take(size)
        try:
            yield
        finally:
            self.take(-size)

    def spend(self, entries: int = 1, size: int = 0) -> None:
        """Count entries of a memo table, and other bytes. Raises OverBudget past the deadline."""
        size += entries * _ENTRY_BYTES
        self.take(size)
        self._spent += size
        if self._spent > self._next_tick:
            tick()
            self._next_tick = self._spent + _BYTES_A_TICK

    def kept(self, form: Form) -> Form:
        """Count the memory of a form that is to be kept, and return the form."""
        self.spend(0, _FORM_BYTES + _OPTION_BYTES * len(form.options))
        return form


class Memo(dict[_Any, _Value]):
    """A memoised function that does not call itself."""

    def __init__(self, rule: Callable[[_Any], _Value], meter: MemoryCounter) -> None:
        self._rule, self._meter = rule, meter

    def __missing__(self, key: _Any) -> _Value:
        value = self[key] = self._rule(key)
        self._meter.spend()
        return value


class Fold(dict[Form, _Value]):
    """A memoised function of one form, computed from the bottom of the game tree up.

    Its rule is called for a form once the values of all the options are in the table.

    >>> from kb.misere.forms.form import nimber
    >>> leaves = Fold(lambda g: sum(leaves[x] for x in g.options) or 1, MemoryCounter())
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
                spend(2)  # A key here holds objects of its own, such as a position.
                if not waiting:
                    return self[key]
                key, running = waiting.pop()
            else:
                value = known(asked)
                if value is None:
                    waiting.append((key, running))
                    key, running = asked, rule(*asked)
