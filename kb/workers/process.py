"""Child processes that never outlive their parent, even one that is killed outright."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from importlib import import_module
from multiprocessing import resource_tracker
from multiprocessing.context import SpawnContext, SpawnProcess

from kb import rulesets
from kb.core.budget import CLOCK

_starting = threading.RLock()


@contextmanager
def starting_children(**environment: str) -> Iterator[None]:
    """Start child processes in this block, shielded from the working folder, Ctrl-C and hang-ups.

    multiprocessing starts Python with `-c`, which would import a `signal.py` from the current
    folder. Children inherit the signal mask, so it holds even while they are importing.
    """
    with _starting, ExitStack() as restoring:
        for name, value in {"PYTHONSAFEPATH": "1", **environment}.items():
            if name not in os.environ:
                os.environ[name] = value
                restoring.callback(os.environ.pop, name)
        if sys.platform != "win32":
            resource_tracker.ensure_running()  # now, because starting it clears the mask
            before = signal.pthread_sigmask(signal.SIG_BLOCK, (signal.SIGINT, signal.SIGHUP))
            restoring.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


class _Child(SpawnProcess):
    """A process that ignores Ctrl-C and a closed terminal. Its parent gets those, and ends it.

    It has the rulesets that its parent had, since unpickling one adds it.
    """

    def start(self) -> None:
        self._rulesets = rulesets.own()
        with starting_children():
            super().start()

    def run(self) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        super().run()


class _Context(SpawnContext):
    Process = _Child


def context() -> SpawnContext:
    """Return the spawn context.

    A fork would copy this process without DuckDB's threads, and with their locks.
    """
    with starting_children():  # A queue or a lock would start the resource tracker outside it.
        return _Context()


def lower_priority(child: SpawnProcess, niceness: int) -> None:
    """Raise the niceness of a child that has just started, by up to 19. Not on Windows."""
    if sys.platform != "win32" and niceness and child.pid:
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, child.pid, os.nice(0) + niceness)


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


@cache
def import_uncharged(module: str) -> None:
    """Import a large library outside the job's limits, so that its first user is not charged."""
    with CLOCK.paused():
        import_module(module)
