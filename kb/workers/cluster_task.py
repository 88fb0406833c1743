"""What runs on a Dask worker around each task.

The functions that are sent are nested, so they travel by value and name nothing of cgtkb until they
run. So the scheduler needs no cgtkb, and a worker that lacks it can say so.
"""

from __future__ import annotations

import pickle
from collections.abc import Callable
from typing import Any


def probe() -> Callable[[], str]:
    """A function that says which cgtkb its machine has."""

    def installed() -> str:
        try:
            from kb.workers.release import release
        except ImportError:
            return "no cgtkb"
        return release()

    return installed


def guard(expected: str) -> Callable[..., tuple[str, Any]]:
    """A function that gives its machine's release, and runs pickled work if that is as expected.

    A worker may join at any time, so each task checks.
    """
    installed = probe()

    def run(work: bytes, *earlier: tuple[str, Any]) -> tuple[str, Any]:
        for found in installed(), *(release for release, _ in earlier):
            if found != expected:
                return found, None
        return expected, pickle.loads(work)(*(result for _, result in earlier))

    return run


def abandonment() -> Callable[[], bool]:
    """In a task, a quick test of whether its client has cancelled it or has gone.

    Dask cannot stop a task that is running, so a long one must ask.
    """
    from distributed import get_worker

    worker = get_worker()
    task = worker.state.tasks.get(worker.get_current_task())
    return lambda: task is None or task.state in ("cancelled", "forgotten")
