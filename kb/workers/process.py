"""Child processes that never outlive their parent, even one that is killed outright."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.context import SpawnContext, SpawnProcess

_LEAST_SPARE_CORES, _LOOK_SECONDS = 0.2, 2


@contextmanager
def deaf_children() -> Iterator[None]:
    """Keep Ctrl-C and a closed terminal from the processes that this block starts.

    They inherit the signal mask, so they are deaf even while they are importing.
    """
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # now, because starting it clears the mask
    before = signal.pthread_sigmask(signal.SIG_BLOCK, (signal.SIGINT, signal.SIGHUP))
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class _Child(SpawnProcess):
    """A process that ignores Ctrl-C and a closed terminal. Its parent gets those, and ends it."""

    def start(self) -> None:
        with deaf_children():
            super().start()

    def run(self) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        super().run()


class _Context(SpawnContext):
    Process = _Child


def context() -> SpawnContext:
    """The spawn context.

    A fork would copy this process without DuckDB's threads, and with their locks.
    """
    return _Context()


def lower_priority(child: SpawnProcess, niceness: int) -> None:
    """Make a child that has just started give way to this process, by up to 19. Not on Windows."""
    if sys.platform != "win32" and niceness and child.pid:
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, child.pid, os.nice(0) + niceness)


class Courtesy:
    """The niceness for long work: the one wanted, or 0 while other work fills every core.

    At a low priority it would then get next to no time. It is also 0 while `is_suspended`.
    """

    def __init__(self, wanted: int) -> None:
        self._wanted, self._is_crowded, self.is_suspended = wanted, False, False

    def niceness(self) -> int:
        return 0 if self._is_crowded or self.is_suspended else self._wanted

    def look(self) -> None:
        """See how the cores are used, for two seconds."""
        import psutil

        used = psutil.cpu_times_percent(_LOOK_SECONDS)._asdict()
        spare = sum(used.get(state, 0) for state in ("idle", "iowait", "nice")) / 100
        self._is_crowded = spare * (os.cpu_count() or 1) < _LEAST_SPARE_CORES

    def watch(self) -> None:
        """Keep looking, unless no priority is to be lowered."""
        while self._wanted and sys.platform != "win32":
            self.look()


def leave_with_parent(tidy: Callable[[], None] = lambda: None) -> None:
    """Tidy up and exit when the parent does."""
    parent = multiprocessing.parent_process()
    if parent is None:
        return

    def watch() -> None:
        parent.join()
        tidy()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
