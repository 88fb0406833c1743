"""The workers that run queries and hard lookups, and what their jobs are given.

They are the third guard on ad hoc SQL. Some queries ignore DuckDB's `interrupt`, so a query runs in
a process that can be killed.
"""

from __future__ import annotations

import logging
from collections.abc import Callable
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from kb.core.errors import Error, OverBudget, SqlError
from kb.registry import READABLE
from kb.workers.limits import ResourceLimits
from kb.workers.pool import Pool, Workers
from kb.workers.worker import THREADS, JobContext

if TYPE_CHECKING:
    from kb.query.sandbox import Sandbox


class QueryContext(JobContext):
    """What a query or a lookup is given in a worker: the store, and a sandbox over its files."""

    def __init__(
        self, folder: Path, limits: ResourceLimits, pipe: Connection, scratch: Path
    ) -> None:
        from kb.store.datasets import Store

        super().__init__(pipe, scratch)
        self.store = Store(folder)
        self._folder, self._limits = folder, limits
        self._opened: tuple[object, Sandbox] | None = None
        self.sandbox()

    def failure(self, error: Exception) -> Exception:
        """The Error for the caller. An unexpected exception is logged, and its text withheld."""
        if isinstance(error, Error):
            return error
        if isinstance(error, MemoryError):
            return OverBudget("the query needs more memory than it is allowed")
        logging.getLogger(__name__).exception("a job failed")
        return SqlError(f"the query could not be run ({type(error).__name__})")

    def sandbox(self, *, lean: int = 0, folder: Path | None = None) -> Sandbox:
        """The sandbox over the current files, or over those in another folder.

        DuckDB keeps what it reads up to its memory limit, so `lean` sets a low one, in bytes a
        thread. The stored order of rows is then not kept, since under that limit one thread would
        run.
        """
        from kb.query.sandbox import Sandbox
        from kb.query.user_tables import identity_of

        # DuckDB counts only its buffers, and spills to disk when they reach its limit.
        memory = self._limits.memory * 5 // 8
        if lean:
            memory = min(memory, THREADS * lean)
        folder = folder or self._folder
        current = [identity_of(folder, name) for name in READABLE], lean, folder
        if self._opened:
            seen, sandbox = self._opened
            if seen == current and not sandbox.left_out_a_file:
                return sandbox
            self._opened = None
            sandbox.close()
        sandbox = Sandbox(
            folder,
            self.scratch,
            memory=memory,
            disk=self._limits.disk,
            threads=THREADS,
            keeps_order=not lean,
        )
        self._opened = current, sandbox
        return sandbox


QueryPool: TypeAlias = Workers[QueryContext]


def query_pool(
    folder: Path,
    size: int,
    limits: ResourceLimits,
    temporary: Path | None = None,
    patience: float | None = None,
    niceness: Callable[[], int] = lambda: 0,
) -> Pool[QueryContext]:
    """A pool of workers that read the knowledge base in a folder."""
    return Pool(size, partial(QueryContext, folder, limits), limits, temporary, patience, niceness)
