"""Atomic replacement of a file."""

import os
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

# Windows replaces no file that is open. A reader or a virus scanner soon lets go of one.
_TRIES, _PAUSE_SECONDS = 40, 0.05


def write_whole(path: Path, pieces: Iterable[bytes]) -> None:
    """Write a file atomically: a reader, even after a crash, finds the old file or the new one."""
    temporary = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with temporary.open("xb") as file:
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        replace(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)
    # The new name must reach the disk too. Not every system can open a folder.
    with suppress(OSError):
        descriptor = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def replace(source: Path, target: Path) -> None:
    """Rename a file over another. On Windows, wait a moment for any program that has it open."""
    if sys.platform != "win32":
        source.replace(target)
        return
    for _ in range(_TRIES):
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(_PAUSE_SECONDS)
    raise PermissionError(
        f"{target} cannot be replaced: it is open in another program, or is read-only"
    )


def replace_under_readers(source: Path, target: Path) -> None:
    """Rename a file over one that DuckDB may be reading. The reader keeps the old file.

    Windows lets such a file be renamed, so it is moved aside first. For that instant there is none.
    """
    aside = target.with_name(f".{target.name}.{os.urandom(8).hex()}.old")
    if sys.platform == "win32":
        with suppress(FileNotFoundError, PermissionError):
            target.rename(aside)
    try:
        replace(source, target)
    except BaseException:
        with suppress(OSError):
            aside.rename(target)
        raise
    with suppress(OSError):
        aside.unlink()
