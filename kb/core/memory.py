"""A cap on memory, and the accounts that share it.

>>> memory = Memory(1 << 20)
>>> account = Account(memory)
>>> account.take(2 << 20)
Traceback (most recent call last):
kb.core.errors.OutOfMemory: the search filled its 1 MB of memory
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Protocol
from weakref import WeakSet

from kb.core.errors import OutOfMemory

DEFAULT_BYTES = 400 << 20

_cap: ContextVar[int | None] = ContextVar("memory", default=None)


@contextmanager
def capped(megabytes: int | None) -> Iterator[None]:
    """Set the cap that `current_cap` gives within a block. None leaves each subject its own."""
    token = _cap.set(megabytes and megabytes << 20)
    try:
        yield
    finally:
        _cap.reset(token)


def current_cap(default: int) -> int:
    """Return the bytes that the enclosing `capped` block allows, or else the default."""
    return _cap.get() or default


class User(Protocol):
    """An object whose size counts against the memory cap: an account, or a table."""

    @property
    def bytes(self) -> int: ...


class Memory:
    """A cap on the bytes of all its `users` together. A user counts for as long as it lives."""

    def __init__(self, cap: int = DEFAULT_BYTES) -> None:
        self.cap = cap
        self.users: WeakSet[User] = WeakSet()

    @property
    def free(self) -> int:
        return max(self.cap - sum(user.bytes for user in self.users), 0)

    def require(self, more: int) -> None:
        """Raise OutOfMemory unless this many more bytes are free."""
        if more > self.free:
            raise self.full()

    def full(self) -> OutOfMemory:
        """The error that says that the cap was reached."""
        return OutOfMemory(f"the search filled its {self.cap >> 20:,} MB of memory")


class Account:
    """A running total of bytes, as estimated by whoever allocates them. Threads may share it.

    `bytes` are drawn from the memory a little ahead of `used`, since adding up its users is slow.
    """

    def __init__(self, memory: Memory) -> None:
        self.memory, self.bytes, self.used, self.peak = memory, 0, 0, 0
        self._spare, self._lock = memory.cap >> 8, threading.Lock()
        memory.users.add(self)

    def take(self, size: int) -> None:
        """Add to the total, or raise OutOfMemory and leave it as it was."""
        with self._lock:
            if (lacking := self.used + size - self.bytes) > 0:
                if lacking > (free := self.memory.free):
                    raise self.memory.full()
                self.bytes += min(lacking + self._spare, free)
            self.used += size
            if self.used > self.peak:
                self.peak = self.used

    def give_back(self, size: int) -> None:
        """Subtract from the total."""
        with self._lock:
            self.used -= size
            self.bytes = min(self.bytes, self.used + self._spare)

    @contextmanager
    def borrowed(self, size: int) -> Iterator[None]:
        """Hold this many bytes for the length of a block."""
        self.take(size)
        try:
            yield
        finally:
            self.give_back(size)
