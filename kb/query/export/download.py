"""An export on its way to the user: saved under a name, or read while it is still being written."""

import os
import shutil
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, cast

from kb.core import atomic
from kb.core.errors import OverBudget
from kb.query.export.formats import Export
from kb.query.jobs import QueryContext, QueryPool
from kb.query.query import Written

_CHUNK_BYTES = 1 << 20
_POLL_SECONDS = 0.05


def save(pool: QueryPool, export: Export, target: Path) -> Written:
    """Write an export to a file, which is replaced only once the export is finished.

    The pool's folders must be on the target's disk.
    """
    with pool.worker() as worker, worker.folder() as folder:
        path = folder / "export"
        written = worker.call(None, _write, export, path)
        if target.exists():
            shutil.copymode(target, path)
        atomic.replace(path, target)
    return written


class Download:
    """An export that can be read while a worker is still writing it.

    Close it when done: that ends a worker which is still writing, and frees the file.

    The rows go through a file, and a thread attends the worker, so that a slow reader neither holds
    the worker nor lets it outrun its time limit.
    """

    def __init__(self, pool: QueryPool, export: Export, seconds: float | None = None) -> None:
        self.coverage: dict[str, str] = {}
        self.file: BinaryIO | None = None
        self._result: Written | Exception | None = None
        self._begun, self._ended, self._closed = (threading.Event() for _ in range(3))
        self._thread = threading.Thread(
            target=self._attend, args=(pool, export, seconds), daemon=True
        )
        self._thread.start()

    def wait(self, timeout: float | None = None) -> Written | None:
        """The finished file's description, or None if it is still being written after this long.

        However short the timeout, a query that cannot start raises here, and `coverage` gets set.
        """
        self._ended.wait(timeout)
        self._begun.wait()
        if isinstance(self._result, Exception):
            raise self._result
        return self._result

    def chunks(self) -> Iterator[bytes]:
        """The file's bytes, and an empty chunk whenever there are none yet.

        If the export fails this raises, so that a short file is never taken for the whole.
        """
        chunk = b""
        while True:
            finished = self.wait(0 if chunk else _POLL_SECONDS)
            chunk = self.file.read(_CHUNK_BYTES) if self.file else b""
            if finished and not chunk:
                return
            yield chunk

    def close(self) -> None:
        """End a worker that is still writing, and free the file."""
        self._closed.set()
        self._thread.join()
        if self.file:
            self.file.close()

    def _attend(self, pool: QueryPool, export: Export, seconds: float | None) -> None:
        result: Written | Exception = OverBudget("the export was abandoned")
        try:
            with pool.worker() as worker, worker.folder() as folder:
                path = folder / "export"
                call = worker.start(seconds, _write, export, path)
                while not self._closed.is_set():
                    finished = call.finished(_POLL_SECONDS)
                    if call.notices:
                        self.coverage = cast(dict[str, str], call.notices[0])
                        self._begun.set()
                    if finished:
                        result = call.result()
                        self.file = self.file or _open_finished(path, worker.scratch.parent)
                        break
                    # Windows lets nobody read a file that DuckDB is writing.
                    if sys.platform != "win32":
                        with suppress(FileNotFoundError):
                            self.file = self.file or path.open("rb", buffering=0)
        except Exception as error:
            result = error
        self._result = result
        self._begun.set()
        self._ended.set()


def _open_finished(path: Path, outside: Path) -> BinaryIO:
    """Open a file so that its folder can be removed while it is read.

    Windows removes no folder that holds an open file. There the file moves `outside`, and is
    deleted when it is closed.
    """
    if sys.platform == "win32":
        moved = path.replace(outside / f".cgtkb-{os.urandom(8).hex()}")
        return os.fdopen(os.open(moved, os.O_RDONLY | os.O_BINARY | os.O_TEMPORARY), "rb", 0)
    return path.open("rb", buffering=0)


def _write(context: QueryContext, export: Export, path: Path) -> Written:
    from kb.query.export.writers import write

    return write(context, export, path)
