"""The automaton's tables between uses: in memory, and in a folder if it is given one.

The folder takes what does not fit in memory, and is the checkpoint too. A table never changes, so
it is written once, to a file whose name holds its key and its CRC-32. Any file may be lost: a run
solves again just the halves whose tables it lacks.
"""

import shutil
import threading
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kb.core.errors import OutOfMemory
from kb.core.memory import Account
from kb.sylver.periodicity.kernels.ideals import Words

_SUFFIX, _PYTHON_BYTES = ".table1", 300


class Key(NamedTuple):
    """The name of a table: a `part` of what is known of a half in the steps from `start` to `end`.

    `owner` is 0 in the first stretches, which all runs share.
    """

    owner: int
    start: int
    end: int
    gaps: int
    part: int


class Shelf:
    """Tables by key, among them those `restored` from the folder. Threads may share it."""

    def __init__(self, account: Account, folder: Path | None = None) -> None:
        self._account, self.folder, self._lock = account, folder, threading.RLock()
        self.reserve = 0
        self._held: dict[Key, Words] = {}
        self._files: dict[Key, Path] = {}
        self._stale: list[Path] = []
        for path in folder.glob(f"*{_SUFFIX}") if folder else ():
            with suppress(ValueError, TypeError):
                key = Key(*(int(field, 16) for field in path.stem.split("-")[:-2]))
                self._files[key] = path
        self.restored, self._unverified = frozenset(self._files), set(self._files)

    def __contains__(self, key: Key) -> bool:
        if key in self._unverified:
            self._unverified.remove(key)
            with suppress(OutOfMemory):
                self.get(key)
        return key in self._held or key in self._files

    def listed(self) -> set[Key]:
        """The keys of all tables, among them any whose files will prove to be damaged."""
        with self._lock:
            return self._held.keys() | self._files.keys()

    @property
    def disk(self) -> int:
        """The bytes that tables may take on disk: half of what is free."""
        with suppress(OSError):
            return shutil.disk_usage(self.folder).free // 2 if self.folder else 0
        return 0

    def get(self, key: Key) -> Words:
        """The table. Raises OutOfMemory if it was on disk and is lost."""
        if (table := self._held.get(key)) is not None:
            return table
        path = self._files[key]
        with suppress(OSError, ValueError):
            table = np.fromfile(path, np.uint64).reshape(-1, int(path.stem.split("-")[-2], 16))
            if _name(key, table) == path.name:
                return table
        self.drop([key])
        raise OutOfMemory(f"a table that did not fit in memory is gone from {self.folder}")

    def put(self, key: Key, table: Words) -> None:
        """Keep a table. With a folder, `reserve` bytes are left free for the work."""
        account, size = self._account, table.nbytes + _PYTHON_BYTES
        if self.folder and account.used + size + self.reserve > account.bytes + account.memory.free:
            try:
                self.write(key, table)
            except OSError as error:
                raise OutOfMemory(f"{account.memory.full()}, and the disk: {error}") from None
        else:
            account.take(size)
            self._held[key] = table

    def drop(self, keys: Iterable[Key]) -> None:
        """Forget tables. Their files belong to the checkpoint until the next one is saved."""
        with self._lock:
            for key in keys:
                if path := self._files.pop(key, None):
                    self._stale.append(path)
                self.unload([key])

    def unload(self, keys: Iterable[Key]) -> None:
        """Free the memory of tables. Those that were saved stay on disk."""
        with self._lock:
            for key in keys:
                if (table := self._held.pop(key, None)) is not None:
                    self._account.give_back(table.nbytes + _PYTHON_BYTES)

    def save(self, keys: Iterable[Key]) -> None:
        """Put these tables on disk too, and then delete those that were dropped. Raises OSError."""
        with self._lock:
            for key in keys:
                if key in self._held and key not in self._files:
                    self.write(key, self._held[key])
            for path in set(self._stale).difference(self._files.values()):
                path.unlink(missing_ok=True)
            self._stale.clear()

    def write(self, key: Key, table: Words) -> None:
        """Put a table on disk. Raises OSError."""
        assert self.folder
        self.folder.mkdir(parents=True, exist_ok=True)
        path = self.folder / _name(key, table)
        path.write_bytes(table.data)
        self._files[key] = path


def _name(key: Key, table: Words) -> str:
    name = "-".join(f"{field:x}" for field in (*key, table.shape[1]))
    return f"{name}-{zlib.crc32(table.data, zlib.crc32(name.encode())):08x}{_SUFFIX}"
