"""The user's own work: JSON files that never change, each named by a hash of its content.

So a copy from another folder replaces no file by a different one, and damage shows in the hash.
"""

import hashlib
import json
import math
import os
import re
import threading
import time
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar, cast

from kb.core.atomic import replace, write_whole
from kb.core.errors import NotBuilt
from kb.core.version import __version__
from kb.store import folder as folders

_LARGEST = 256 << 20
_HASH = re.compile(r"\.([0-9a-f]{16})\b")
# Up to so many files are all looked at every time. More get one part in `_PARTS` of the time.
_FEW, _PARTS = 64, 20
# Past so many, nobody waits for a look that is only due to the time.
_MANY = 2_000
# The index file is written again once this many bytes of files are not in it.
_WORTH_SAVING = 256 << 10

_T = TypeVar("_T")
# A file's inode, size, and times of change.
_Stamp = tuple[int, int, int, int]
_Files = dict[str, tuple[_Stamp, _T]]


class Unreadable(NotBuilt):
    """A file that this release cannot use. The message says why, and holds no path."""


def hashed_name(name: str, content: bytes) -> str:
    """The name with the hash of the content. White space around the content does not count.

    >>> hashed_name("a.json.gz", b"")
    'a.e3b0c44298fc1c14.json.gz'
    """
    stem, _, suffixes = name.partition(".")
    return f"{stem}.{_hash(content)}.{suffixes}"


def _hash(content: bytes) -> str:
    return hashlib.sha256(content.strip()).hexdigest()[:16]


def is_sealed(name: str) -> bool:
    """Whether a file's name holds a hash."""
    return bool(_HASH.search(name))


def seal(path: Path, folder: Path) -> Path:
    """Move a file into a folder, under a name that holds its hash. Its content stays as it is."""
    replace(path, target := folder / hashed_name(path.name, path.read_bytes()))
    return target


def content_of(path: Path) -> bytes:
    """The bytes of a file, checked against the hash in its name if that has one."""
    try:
        if not path.is_file():
            raise Unreadable("it is not a file")
        if path.stat().st_size > _LARGEST and path.suffix == ".json":
            raise Unreadable(f"it is larger than {_LARGEST >> 20} MB")
        content = path.read_bytes()
    except OSError as error:
        raise Unreadable(f"it cannot be read: {error.strerror}") from None
    if (named := _HASH.search(path.name)) and named[1] != _hash(content):
        raise Unreadable("it is damaged: its content does not have the hash in its name")
    return content


def read(path: Path, version: int) -> dict[str, Any]:
    """The object in a file. `version` is the latest format that the caller knows."""
    try:
        record = json.loads(content_of(path))
    except (ValueError, RecursionError) as error:
        if isinstance(error, Unreadable):
            raise
        raise Unreadable("it is damaged: it is not JSON") from None
    found = record.get("version") if isinstance(record, dict) else None
    if type(found) is not int or found < 1:
        raise Unreadable("it is damaged: it has no format version")
    if found > version:
        raise Unreadable(
            f"it has format {found}, and this release reads up to {version}; upgrade cgtkb"
        )
    return dict(record)


class Contents(NamedTuple, Generic[_T]):
    """What each file holds, by its path, and each file that cannot be read, with the reason."""

    files: dict[str, _T]
    faults: list[str]


class _Listing(NamedTuple):
    folders: object
    stamps: dict[str, _Stamp]
    faults: list[str]
    identity: int
    expires: float


class FileCache(Generic[_T]):
    """The JSON files in some folders of a knowledge base, held in memory. Threads may share it.

    `load` takes the knowledge base and a file's path in it, and returns a `kind` or raises
    Unreadable. It is called again only when that file changes. Many values are also saved in one
    index file, so that the next process reads only the files that have changed since.
    """

    def __init__(
        self, base: Path, names: Sequence[str], load: Callable[[Path, str], _T], kind: type[_T]
    ) -> None:
        self._base, self._load = base, load
        self._folders = {name: str(base / name) for name in names}
        self._index = _IndexFile[_T](base / f".{names[0]}.index", kind)
        self._unsaved_bytes = 0
        self._files: _Files[_T] = {}
        self._listing: _Listing | None = None
        self._read: tuple[int, Contents[_T]] | None = None
        self._listing_lock, self._reading_lock = threading.Lock(), threading.Lock()

    def identity(self) -> int:
        """A value that changes when a file is added, removed or overwritten.

        A change to a folder shows at once. Among many files, one that is overwritten in place shows
        within twenty times the time that it takes to list them.
        """
        return self._list().identity

    def refresh(self) -> None:
        """List the files again at the next use. A folder's time of change may be too coarse."""
        self._listing = None

    def _list(self) -> _Listing:
        with self._listing_lock:
            last = self._listing
            if last and last.folders == self._state():
                if time.monotonic() < last.expires:
                    return last
                if len(last.stamps) > _MANY:
                    last = self._listing = last._replace(expires=math.inf)
                    threading.Thread(target=self._renew, args=(last,), daemon=True).start()
                    return last
            last = self._listing = self._look()
            return last

    def _renew(self, last: _Listing) -> None:
        listing = self._look()
        with self._listing_lock:
            if self._listing is last:
                self._listing = listing

    def _state(self) -> object:
        return tuple(map(folders.identity, self._folders.values()))

    def _look(self) -> _Listing:
        start, state, stamps, faults = time.thread_time(), self._state(), dict[str, _Stamp](), []
        for name, path in self._folders.items():
            try:
                stamps |= _stamps(name, path)
            except (FileNotFoundError, NotADirectoryError):
                pass
            except OSError as error:
                faults.append(f"all of {name}/ ({error.strerror})")
        pause = _PARTS * (time.thread_time() - start) * (len(stamps) > _FEW)
        identity = sum(map(hash, stamps.values())) + len(faults)
        return _Listing(state, stamps, faults, identity, time.monotonic() + pause)

    def read(self) -> Contents[_T]:
        """What the files hold now, in order. It is the same object until they change."""
        with self._reading_lock:
            listing = self._list()
            while self._read is None or self._read[0] != listing.identity:
                self._read = listing.identity, self._contents(listing)
                if self._read[1].faults:  # a running solve may just have replaced its file
                    self.refresh()
                    listing = self._list()
            return self._read[1]

    def _contents(self, listing: _Listing) -> Contents[_T]:
        if listing.stamps and not self._files:
            self._files = self._index.read()
        files, faults = {}, list(listing.faults)
        for name in sorted(listing.stamps):
            held, stamp = self._files.get(name), listing.stamps[name]
            try:
                if held is None or held[0] != stamp:
                    held = stamp, self._load(self._base, name)
                    self._unsaved_bytes += stamp[1]
                files[name] = held
            except Unreadable as error:
                faults.append(f"{ascii(name)[1:-1]} ({error})")
        self._files = files
        if self._unsaved_bytes > max(_WORTH_SAVING, sum(s[1] for s, _ in files.values()) // 4):
            self._unsaved_bytes = 0
            self._index.write(files)
        return Contents({name: value for name, (_, value) in files.items()}, faults)


def _stamps(name: str, folder: str) -> dict[str, _Stamp]:
    stamps = {}
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.endswith(".json") and entry.name[0] != ".":
                try:
                    s = entry.stat()
                    stamp = s.st_ino, s.st_size, s.st_mtime_ns, s.st_ctime_ns
                except OSError:
                    stamp = 0, 0, 0, 0
                stamps[f"{name}/{entry.name}"] = stamp
    return stamps


class _IndexFile(Generic[_T]):
    """A cache of what each file held, with the file's stamp then.

    One that is damaged, or that another release wrote, counts as empty.
    """

    def __init__(self, path: Path, kind: Any) -> None:
        self._path, self._kind = path, dict[str, tuple[_Stamp, kind]]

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
