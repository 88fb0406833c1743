"""Time budgets. A long loop calls `tick`; outside a `budget` block that does nothing.

Compiling a kernel happens once on a machine, and is charged to no budget. Nor is reading the
user's records, which happens once in a process.
"""

import math
import sys
import threading
import time
import traceback
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache

from kb.core.errors import BadInput, OverBudget, StopReason

DEFAULT_SECONDS = 2.0

# When the budget ends, and how long it was.
_current: ContextVar[tuple[float, float]] = ContextVar("budget", default=(math.inf, math.inf))
_is_stopped: ContextVar[Callable[[], bool] | None] = ContextVar("stopped", default=None)


@dataclass(frozen=True)
class Stop:
    """Why a computation stopped: a `reason` for code to test, and a `message` for people.

    >>> Stop.of(MemoryError())
    Stop(reason='memory', message='the memory ran out')
    """

    reason: StopReason
    message: str

    @classmethod
    def of(cls, error: OverBudget | MemoryError) -> "Stop":
        """The stop that this error caused. Unlike the error, it keeps no frame or table alive."""
        if isinstance(error, MemoryError):
            return cls("memory", str(error) or "the memory ran out")
        return cls(error.reason, str(error))

    @classmethod
    def after(cls, seconds: float) -> "Stop":
        """Return the stop for a time budget of this length that has run out."""
        return cls("time", f"the budget of {seconds:g} s ran out")


class Clock:
    """A clock that can be paused, so that compiling is charged to no budget. Pauses may nest."""

    def __init__(self) -> None:
        self.on_change: Callable[[bool], None] = lambda paused: None
        self._pauses = 0
        self._paused_at = self._skipped = 0.0

    def now(self) -> float:
        return (self._paused_at if self._pauses else time.monotonic()) - self._skipped

    def pause(self) -> None:
        if not self._pauses:
            self._paused_at = time.monotonic()
            self.on_change(True)
        self._pauses += 1

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Pause for the length of a block."""
        self.pause()
        try:
            yield
        finally:
            self.resume()

    def resume(self) -> None:
        self._pauses -= 1
        if not self._pauses:
            self._skipped += time.monotonic() - self._paused_at
            self.on_change(False)


CLOCK = Clock()
now = CLOCK.now


@contextmanager
def budget(seconds: float, since: float) -> Iterator[None]:
    """Set a time budget for a block.

    `tick` raises OverBudget once `seconds` have passed since the given reading of `now`.
    """
    token = _current.set((since + seconds, seconds))
    try:
        yield
    finally:
        _current.reset(token)


@contextmanager
def stopping(is_stopped: Callable[[], bool]) -> Iterator[None]:
    """Make `tick` raise OverBudget once this quick test holds, whatever time is left."""
    token = _is_stopped.set(is_stopped)
    try:
        yield
    finally:
        _is_stopped.reset(token)


def tick() -> None:
    """Raise OverBudget if the current budget has ended, or the work was told to stop."""
    if (is_stopped := _is_stopped.get()) and is_stopped():
        raise OverBudget("the work was stopped")
    deadline, seconds = _current.get()
    if now() >= deadline:
        raise _out_of_time(seconds)


def _out_of_time(seconds: float) -> OverBudget:
    error = OverBudget(Stop.after(seconds).message)
    error.reason = "time"
    return error


class Interrupted(BaseException):
    """The end of the budget, raised inside code that never calls `tick`."""


# For each thread in an `interrupting` block, its deadline and the files that may be interrupted.
_watched: dict[int, tuple[float, Collection[str]]] = {}
_WATCH_SECONDS = 0.2


@contextmanager
def interrupting(files: Collection[str]) -> Iterator[None]:
    """Raise Interrupted in this block if code from these files still runs after the budget."""
    thread, deadline = threading.get_ident(), _current.get()[0]
    if thread in _watched or deadline == math.inf:
        yield
        return
    _start_watching()
    _watched[thread] = deadline + _WATCH_SECONDS, files
    try:
        yield
    finally:
        del _watched[thread]


@cache
def _start_watching() -> None:
    import ctypes

    def watch() -> None:
        while True:
            time.sleep(_WATCH_SECONDS)
            for thread, (deadline, files) in list(_watched.items()):
                frames = traceback.walk_stack(sys._current_frames().get(thread))
                if now() > deadline and any(f.f_code.co_filename in files for f, _ in frames):
                    raised = ctypes.py_object(Interrupted)
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), raised)

    threading.Thread(target=watch, daemon=True).start()


def remaining() -> float:
    """The seconds left, for sharing out among stages; infinite outside a `budget` block."""
    return max(_current.get()[0] - now(), 0)


def checked_seconds(given: str | float) -> float:
    """Read a budget as a person gives it."""
    try:
        seconds = float(given)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < math.inf:
        raise BadInput("budget must be a number of seconds, 0 or more")
    return seconds
