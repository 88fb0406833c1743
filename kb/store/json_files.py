"""The user's own work: a folder of JSON records, each replaced whole. No build touches it."""

import json
import os
import threading
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from itertools import count, islice
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar, cast

from kb.core.atomic import write_whole
from kb.core.errors import Busy, NotBuilt
from kb.core.version import __version__
from kb.store import folder as folders
from kb.text import jsontext

Record = dict[str, Any]

_LOCK_SECONDS = 60
_LARGEST = 64 << 20
# This file grows by a byte with each change.
_CHANGES = ".changes"
_QUIET_NANOSECONDS = 2 * 10**9
_FEW = 32
# The index file is written again once this many bytes of records are not in it.
_WORTH_SAVING = 256 << 10

_T = TypeVar("_T")
_Files = dict[str, tuple[folders.Identity, _T]]


class Unreadable(NotBuilt):
    """A record that this release cannot use. The message says why, and holds no path."""


class Newer(Unreadable):
    """A later release wrote the record."""


def read(path: Path, version: int) -> Record | None:
    """The record in a file, or None if there is none.

    `version` is the latest format that the caller knows.
    """
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            # Asking for more than is there would allocate it all.
            record = json.loads(file.read(min(os.fstat(file.fileno()).st_size, _LARGEST)))
    except OSError as error:
        raise Unreadable(f"it cannot be read: {error.strerror}") from None
    except (ValueError, RecursionError):
        raise Unreadable("it is damaged: it is not JSON") from None
    found = record.get("version") if isinstance(record, dict) else None
    if type(found) is not int or found < 1:
        raise Unreadable("it is damaged: it has no format version")
    if found > version:
        raise Newer(f"it has format {found}, and this release reads up to {version}; upgrade cgtkb")
    return dict(record)


class Contents(NamedTuple, Generic[_T]):
    """What a folder's records hold, and each file that cannot be read, with the reason."""

    values: list[_T]
    faults: list[str]


class RecordCache(Generic[_T]):
    """A folder of records in a knowledge base, held in memory. Threads may share it.

    `load` reads one file, or raises Unreadable. It is called again only when that file changes.
    Given the type of what it returns, `indexed_as`, a large folder's values are also saved in one
    index file, so that the next process reads only the records that have changed since.
    """

    def __init__(
        self, base: Path, name: str, load: Callable[[Path], _T], indexed_as: type[_T] | None = None
    ) -> None:
        self._folder, self._name, self._load = base / name, name, load
        index = base / f".{name.replace('/', '-')}.index"
        self._index = _IndexFile[_T](index, indexed_as) if indexed_as else None
        self._unsaved_bytes = 0
        self._changes = self._folder / _CHANGES
        self._files: _Files[_T] = {}
        self._read: tuple[object, Contents[_T]] | None = None
        self._few: tuple[object, list[Path]] = None, []
        self._lock = threading.Lock()

    def identity(self) -> object:
        """A value that changes when a record is added, replaced or removed, however many they are.

        A folder's time of change is coarse, so `update` also counts its changes. And the value
        changes once more when the folder has been quiet, in case a copy into it was under way.
        Only in a small folder is a file seen to change when it is overwritten in place.
        """
        if (folder := folders.identity(self._folder)) is None:
            return None
        is_quiet = abs(time.time_ns() - folder[1]) > _QUIET_NANOSECONDS
        state = folder, folders.identity(self._changes), is_quiet
        seen, few = self._few
        if seen != state:
            few = []
            with suppress(OSError), os.scandir(self._folder) as entries:
                few = [self._folder / entry.name for entry in islice(entries, _FEW + 1)]
            self._few = state, (few := few if len(few) <= _FEW else [])
        return state, tuple(map(folders.identity, few))

    def read(self) -> Contents[_T]:
        """What the records hold now, in the order of their names."""
        with self._lock:
            current = self.identity()
            if self._read is None or self._read[0] != current:
                self._read = current, self._contents()
            return self._read[1]

    def _contents(self) -> Contents[_T]:
        try:
            names = sorted(os.listdir(self._folder))  # noqa: PTH208
        except (FileNotFoundError, NotADirectoryError):
            names = []
        except OSError as error:
            return Contents([], [f"all of {self._name}/ ({error.strerror})"])
        if self._index and names and not self._files:
            self._files = self._index.read()
        files, faults = {}, []
        for name in (name for name in names if name.endswith(".json") and name[0] != "."):
            # Making a Path takes longer than asking the system about it.
            held, current = self._files.get(name), folders.identity(f"{self._folder}/{name}")
            try:
                if held is None or held[0] != current:
                    if not (current and (path := self._folder / name).is_file()):
                        raise Unreadable("it is not a file")
                    held = current, self._load(path)
                    self._unsaved_bytes += current[2]
                files[name] = held
            except Unreadable as error:
                faults.append(f"{self._name}/{ascii(name)[1:-1]} ({error})")
        self._files = files
        if self._index and self._unsaved_bytes > _WORTH_SAVING:
            self._unsaved_bytes = 0
            self._index.write(files)
        return Contents([value for _, value in files.values()], faults)


class _IndexFile(Generic[_T]):
    """A cache of what each record held, with the record's identity then.

    One that is damaged, or that another release wrote, counts as empty.
    """

    def __init__(self, path: Path, kind: Any) -> None:
        self._path, self._kind = path, dict[str, tuple[folders.Identity, kind]]

    def read(self) -> _Files[_T]:
        import msgspec

        with suppress(OSError, msgspec.DecodeError), self._path.open("rb", buffering=0) as file:
            if file.readline(100) == _heading(text := file.read()):
                return cast(_Files[_T], msgspec.json.decode(text, type=self._kind))
        return {}

    def write(self, files: _Files[_T]) -> None:
        """Save it if the folder may be written. A text that is not Unicode cannot be saved."""
        import msgspec

        with suppress(OSError, ValueError):
            text = msgspec.json.encode(files)
            write_whole(self._path, [_heading(text), text])


def _heading(text: bytes) -> bytes:
    return f"cgtkb {__version__} {zlib.crc32(text)}\n".encode()


def update(path: Path, change: Callable[[], Record | None]) -> None:
    """Write what `change` returns, unless that is None. No other writer runs in the meantime."""
    from filelock import FileLock, Timeout

    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(path.parent / ".lock", timeout=_LOCK_SECONDS):
            if (record := change()) is not None:
                write_whole(path, [f"{jsontext.dumps(record)}\n".encode()])
                with (path.parent / _CHANGES).open("ab") as changes:
                    changes.write(b".")
    except Timeout:
        raise Busy(f"another program has held {path.parent.name}/ for a minute") from None


def set_aside(path: Path) -> Path:
    """Rename a damaged record, so that it is kept and its name is free. Call within `update`."""
    names = (path.with_name(f"{path.name}.damaged-{n}") for n in count(1))
    return path.rename(next(name for name in names if not name.exists()))
