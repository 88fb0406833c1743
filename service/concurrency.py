"""Caps on the requests that hold one of the server's threads for long.

A web process has more threads than all these have places, so some are always free.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass

# Exports, batches and claims.
LONG_REQUESTS = 8
# Requests whose body is still arriving.
UPLOADS = 16
# Large answers that their clients are still reading.
LARGE_ANSWERS = 32

PLACES = {
    "exports, batches or claims": LONG_REQUESTS,
    "uploads": UPLOADS,
    "large answers": LARGE_ANSWERS,
}


@dataclass(frozen=True)
class ConcurrencyLimit:
    """One of the caps. `place` holds a place for the length of a block, or raises Busy."""

    place: Callable[[], AbstractContextManager[object]]
