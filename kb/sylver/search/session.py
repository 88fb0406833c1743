"""The state that searches share: a memory cap, the P-positions found, and a checkpoint on disk."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

from kb.core.budget import now
from kb.core.memory import DEFAULT_BYTES, Memory
from kb.sylver.search import packing
from kb.sylver.search.checkpoint import Checkpoint

if TYPE_CHECKING:
    from kb.sylver.search.tables import Outcomes


CHECKPOINT_SECONDS = 2.0

_current: ContextVar[SearchSession | None] = ContextVar("session", default=None)


class SearchSession:
    """The memory cap, the tables of P-positions and the checkpoint of related searches.

    >>> with working_in(SearchSession(1 << 20)):
    ...     current().memory.cap
    1048576
    """

    def __init__(self, cap: int = DEFAULT_BYTES, checkpoint: Checkpoint | None = None) -> None:
        self.memory, self.checkpoint = Memory(cap), checkpoint
        self.tables: list[Outcomes] = []
        self._saved_at = now()

    def table_for(self, legal: int) -> Outcomes | None:
        """The oldest table that the position fits, or a new one; None if no layout holds it."""
        for table in self.tables:
            if table.layout.fits(legal):
                return table
        if (chosen := packing.best_for(legal)) is None:
            return None
        from kb.sylver.search.tables import Outcomes

        self.tables.append(Outcomes(chosen, self.memory, self.checkpoint))
        return self.tables[-1]

    def save(self) -> None:
        """Write the new P-positions to the checkpoint, if there is one."""
        for table in self.tables:
            table.save()
        self._saved_at = now()

    def save_if_due(self) -> None:
        """Save, if CHECKPOINT_SECONDS have passed since the last time."""
        if self.checkpoint and now() - self._saved_at >= CHECKPOINT_SECONDS:
            self.save()


@contextmanager
def working_in(session: SearchSession) -> Iterator[SearchSession]:
    """Use this session for each search that the thread starts in the block, and save it after."""
    token = _current.set(session)
    try:
        yield session
    finally:
        _current.reset(token)
        session.save()


def current() -> SearchSession:
    """The session of the enclosing `working_in` block, or else a new one with the default cap."""
    return _current.get() or SearchSession()
