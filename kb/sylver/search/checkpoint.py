"""The checkpoint of a search: its P-positions on disk, which are all that it needs to go on.

There is a log for each layout: blocks of keys, each after its length and its CRC-32. A kill can
only tear the last block, which is dropped; every prefix of a log is a sound place to resume.
"""

import os
import struct
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from kb.sylver.search.packing import Layout

VERSION = 1

_HEADER = struct.Struct("<II")
_BLOCK_BYTES = 1 << 20


class Checkpoint:
    """A folder of append-only logs of P-positions, which one process at a time may use.

    A failure to read or write them never stops a search: `problem` says what went wrong.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.problem: str | None = None
        self.restored = self.restored_halves = 0
        self.is_own, self._discarded = True, False

    @property
    def tables(self) -> Path | None:
        """The folder for the tables of the periodicity automaton, unless nothing may be written."""
        return None if self.problem or self._discarded else self.folder

    @property
    def size(self) -> int:
        """The bytes on disk."""
        with suppress(OSError):
            return sum(log.stat().st_size for log in self._files())
        return 0

    def blocks(self, layout: Layout) -> Iterator[bytes]:
        """The keys logged. When read to its end, the log is cut after the last sound block."""
        if self.problem:
            return
        try:
            with self._path(layout).open("r+b") as log:
                sound = keys = 0
                while len(header := log.read(_HEADER.size)) == _HEADER.size:
                    length, crc = _HEADER.unpack(header)
                    block = log.read(min(length, _BLOCK_BYTES))
                    if not block or len(block) != length or _crc(layout, block) != crc:
                        break
                    sound = log.tell()
                    keys += len(block) // layout.key_bytes
                    yield block
                log.truncate(sound)
                self.restored += keys
        except (FileNotFoundError, NotADirectoryError):
            return
        except OSError as error:
            self.problem = f"the checkpoint cannot be read: {error.strerror}"

    def append(self, layout: Layout, keys: memoryview) -> None:
        """Add keys to the layout's log, and flush them to the disk."""
        if self.problem or self._discarded or not keys:
            return
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with self._path(layout).open("ab") as log:
                for start in range(0, len(keys), _BLOCK_BYTES):
                    block = keys[start : start + _BLOCK_BYTES]
                    log.write(_HEADER.pack(len(block), _crc(layout, block)))
                    log.write(block)
                log.flush()
                os.fsync(log.fileno())
        except OSError as error:
            self.problem = f"the checkpoint cannot be written: {error.strerror}"

    def begin(self, task: str) -> None:
        """Note that the logs serve this task, until it is finished."""
        if self.is_own:
            # Logs that name no task may serve any, so no solve finishes theirs.
            is_unnamed = self.size and not self._tasks()
            with suppress(OSError):
                for name in [task, "unknown"] if is_unnamed else [task]:
                    (self.folder / f"{name}.task").touch()

    def finish(self, is_done: Callable[[str], bool]) -> None:
        """Strike off the tasks that are done, and discard the logs if no other is left."""
        left = [task for task in self._tasks() if not is_done(task.stem)]
        if not left:
            self.discard()
        with suppress(OSError):
            for task in set(self._tasks()) - set(left) if self.is_own else ():
                task.unlink()

    def _tasks(self) -> list[Path]:
        return list(self.folder.glob("*.task"))

    def discard(self) -> None:
        """Delete the logs, and write no more. Those of another process are left alone."""
        self._discarded = True
        with suppress(OSError):
            for log in self._files() if self.is_own else ():
                log.unlink()

    def _files(self) -> list[Path]:
        return [*self.folder.glob("*.log"), *self.folder.glob("*.tables*")]

    def _path(self, layout: Layout) -> Path:
        return self.folder / f"{_name(layout)}.log"


@contextmanager
def claimed(folder: Path) -> Iterator[Checkpoint]:
    """The checkpoint in this folder; or, if another process has it, one that keeps nothing."""
    from filelock import FileLock, Timeout

    checkpoint, lock = Checkpoint(folder), FileLock(folder / ".lock", timeout=0)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        checkpoint.problem = "another solve of this position has the checkpoint, so this kept none"
    except OSError as error:
        checkpoint.problem = f"the checkpoint cannot be written: {error.strerror}"
    checkpoint.is_own = lock.is_locked
    try:
        yield checkpoint
    finally:
        if not checkpoint.size:
            checkpoint.finish(lambda _: True)
        lock.release()
        if checkpoint.is_own and not checkpoint.size:
            with suppress(OSError):
                (folder / ".lock").unlink(missing_ok=True)
                folder.rmdir()


def _name(layout: Layout) -> str:
    return f"v{VERSION}-mod{layout.modulus}-u{8 * layout.lane_bytes}"


def _crc(layout: Layout, block: bytes | memoryview) -> int:
    """Return the checksum of a block of keys.

    It covers the layout too, for under another modulus the same keys are other positions.
    """
    return zlib.crc32(block, zlib.crc32(_name(layout).encode()))
