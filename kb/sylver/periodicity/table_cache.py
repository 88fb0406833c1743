"""The automaton's tables between uses: in memory, and in a folder if it is given one.

The folder takes what does not fit in memory, and is the checkpoint too. A table never changes, so
it is appended to a file once, after a line that gives its key, its shape and its CRC-32. Any table
may be lost: a run solves again just the halves whose tables it lacks.
"""

import os
import shutil
import threading
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kb.core.errors import OutOfMemory
from kb.core.memory import Account
from kb.sylver.periodicity.kernels import Words

_SUFFIX, _FILE_BYTES, _LINE_BYTES, _PYTHON_BYTES = ".tables1", 64 << 20, 400, 300


class Key(NamedTuple):
    """The name of a table: a `part` of what is known of a half in the steps from `start` to `end`.

    `owner` is 0 in the first level ranges, which all runs share. Part 0 is kept longest.
    """

    owner: int
    start: int
    end: int
    gaps: int
    part: int


class _Place(NamedTuple):
    path: Path
    offset: int
    rows: int
    words: int
    crc: int


class TableCache:
    """Tables by key, among them those `restored` from the folder. Threads may share it."""

    def __init__(self, account: Account, folder: Path | None = None) -> None:
        self._account, self.folder, self._lock = account, folder, threading.RLock()
        self.reserve = 0
        self._held: dict[Key, Words] = {}
        self._paths = set(folder.glob(f"*{_SUFFIX}")) if folder else set()
        self._places = {key: place for path in self._paths for key, place in _read_places(path)}
        self.restored, self._unverified = frozenset(self._places), set(self._places)
        # Tables that last long have files of their own, so that the others can soon be deleted.
        self._growing: dict[bool, Path] = {}

    def __contains__(self, key: Key) -> bool:
        if key in self._unverified:
            self._unverified.remove(key)
            with suppress(OutOfMemory, KeyError):
                self.get(key)
        return key in self._held or key in self._places

    def listed(self) -> set[Key]:
        """The keys of all tables, among them any that will prove to be damaged."""
        with self._lock:
            return self._held.keys() | self._places.keys()

    @property
    def disk(self) -> int:
        """The bytes of tables that may be on disk at once. Their files take several times that."""
        with suppress(OSError):
            return shutil.disk_usage(self.folder).free // 4 if self.folder else 0
        return 0

    def get(self, key: Key) -> Words:
        """The table. Raises OutOfMemory if it was on disk and is lost."""
        if (table := self._held.get(key)) is not None:
            return table
        path, offset, rows, words, crc = self._places[key]
        with suppress(OSError, ValueError):
            table = np.fromfile(path, np.uint64, rows * words, offset=offset).reshape(rows, words)
            if _crc(key, table) == crc:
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
        """Forget tables. On disk they belong to the checkpoint until the next one is saved."""
        with self._lock:
            for key in keys:
                self._places.pop(key, None)
                self.unload([key])

    def unload(self, keys: Iterable[Key]) -> None:
        """Free the memory of tables. Those that were saved stay on disk."""
        with self._lock:
            for key in keys:
                if (table := self._held.pop(key, None)) is not None:
                    self._account.give_back(table.nbytes + _PYTHON_BYTES)

    def save(self, keys: Iterable[Key]) -> None:
        """Put these tables on disk too, and delete the files that hold none. Raises OSError."""
        with self._lock:
            for key in keys:
                if key in self._held and key not in self._places:
                    self.write(key, self._held[key])
            self._growing.clear()
            for path in self._paths - {place.path for place in self._places.values()}:
                path.unlink(missing_ok=True)
                self._paths.remove(path)

    def write(self, key: Key, table: Words) -> None:
        """Put a table on disk. Raises OSError."""
        assert self.folder
        fields, lasts = (*table.shape, _crc(key, table)), not key.part
        with self._lock:
            path = self._growing.pop(lasts, None) or self.folder / f"{os.urandom(8).hex()}{_SUFFIX}"
            self._paths.add(path)
            with path.open("ab") as file:
                file.write(" ".join(f"{field:x}" for field in (*key, *fields)).encode() + b"\n")
                place = _Place(path, file.tell(), *fields)
                file.write(table.data)
            self._places[key] = place
            if place.offset < _FILE_BYTES:
                self._growing[lasts] = path


def _read_places(path: Path) -> Iterator[tuple[Key, _Place]]:
    """The tables in a file, as far as the first line that cannot be read."""
    with suppress(OSError, ValueError, TypeError), path.open("rb") as file:
        while line := file.readline(_LINE_BYTES):
            *key, rows, words, crc = (int(field, 16) for field in line.split())
            if not 0 < 8 * rows * words <= path.stat().st_size:
                return
            yield Key(*key), _Place(path, file.tell(), rows, words, crc)
            file.seek(8 * rows * words, os.SEEK_CUR)


def _crc(key: Key, table: Words) -> int:
    return zlib.crc32(table.data, zlib.crc32(repr((*key, *table.shape)).encode()))
