"""The limits of a server: those that its operator chooses, and the fixed caps on slow requests.

A web process has more threads than there are slots, so some threads are always free.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path

from kb import rulesets


@dataclass(frozen=True)
class Settings:
    """The folder and the limits of one server."""

    folder: Path
    query_workers: int = 2
    query_seconds: float = 10
    export_seconds: float = 600
    stall_seconds: int = 60
    max_budget: float = 60
    query_memory_mb: int = 1024
    query_disk_mb: int = 32 * 1024
    long_workers: int | None = None
    queue_seconds: float = 15
    stream_after_seconds: float = 5
    web_processes: int | None = None
    niceness: int = 0
    # They are here so that a web process has them: unpickling one adds it.
    own_rulesets: tuple[rulesets.Ruleset, ...] = field(default_factory=rulesets.own)

    @property
    def long_pool_size(self) -> int:
        """The number of workers for long work: by default, as many as for queries."""
        return self.long_workers or self.query_workers


# Exports, batches and claims.
LONG_REQUESTS = 8
# Requests whose body is still arriving.
UPLOADS = 16
# Large answers that their clients are still reading.
LARGE_ANSWERS = 32

SLOTS = {
    "exports, batches or claims": LONG_REQUESTS,
    "uploads": UPLOADS,
    "large answers": LARGE_ANSWERS,
}


@dataclass(frozen=True)
class ConcurrencyLimit:
    """One of the caps. `slot` holds a slot for the length of a block, or raises Busy."""

    slot: Callable[[], AbstractContextManager[object]]
