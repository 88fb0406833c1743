"""Where a knowledge base lives."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from kb.core import resources
from kb.core.errors import BadInput, quoted

Folder = str | os.PathLike[str] | None
Identity = tuple[int, int, int] | None

# The subfolder that holds the user's own results.
SOLVES = "solves"
_TEMPORARY = ".tmp"
_SUBFOLDERS = (SOLVES, "checkpoints", "claims", "queries")
_DATASET_SUFFIXES = (".duckdb", ".staging", ".wal")


def locate(folder: Folder = None) -> Path:
    """The knowledge base's folder: the one given, else CGTKB_DIR, else the user's data folder."""
    chosen = folder or os.environ.get("CGTKB_DIR")
    if not chosen:
        from platformdirs import user_data_dir

        chosen = user_data_dir("cgtkb", appauthor=False)
    if os.fspath(chosen).lower().startswith(("http:/", "https:/")):
        raise BadInput("that is an address and no folder; only kb.connect takes a server's address")
    found = expanded(Path(chosen)).absolute()
    _provide_temporary_folder(found)
    return found


def _provide_temporary_folder(folder: Path) -> None:
    """Keep temporary files in the knowledge base, for a user who may write nowhere else."""
    try:
        tempfile.gettempdir()
    except FileNotFoundError:
        with suppress(OSError):
            (folder / _TEMPORARY).mkdir(parents=True, exist_ok=True)
            os.environ["TMPDIR"] = str(folder / _TEMPORARY)


def expanded(path: Path) -> Path:
    """A path as it was typed, with the home folder in place of a leading ~ or ~USER."""
    if "\0" in str(path):
        raise BadInput(f"the path {quoted(str(path))} has a NUL")
    try:
        return path.expanduser()
    except RuntimeError:
        raise BadInput(
            f"{quoted(path.parts[0])} names no user's home folder; write ~/NAME for a folder in "
            "your own, or ./ before a name that starts with ~"
        ) from None


def output_path(out: Path, folder: Folder, inputs: Iterable[Path | None] = ()) -> Path:
    """The real path of a file that a command is to write, given the files that it reads.

    Raises BadInput if writing it would destroy one of those, or a part of a knowledge base.
    """
    target = Path(os.path.realpath(expanded(out)))
    if not target.parent.is_dir():
        raise BadInput(f"there is no folder {out.parent} to write into")
    if target.exists() and not target.is_file():
        raise BadInput(f"{out} is a folder or a device, and not a plain file")
    base = locate(folder)
    kept = [base / name for name in _SUBFOLDERS] + [resources.path(n) for n in ("sql", "data")]
    if (
        target.suffix.lower() in _DATASET_SUFFIXES
        or (target.name.startswith(".") and _is_same(target.parent, base))
        or any(_is_same(target, each) for each in base.glob("*.duckdb"))
        or any(_is_same(parent, each) for each in kept for parent in (target, *target.parents))
    ):
        raise BadInput(f"{out} names a part of a knowledge base; write to another file")
    for each in filter(None, inputs):
        if _is_same(target, 0 if str(each) == "-" else expanded(each)):
            raise BadInput(f"{out} is a file that this command reads; write to another file")
    return target


def _is_same(path: Path, other: Path | int) -> bool:
    """Whether a path and another, or a descriptor, lead to one file that exists."""
    try:
        return os.path.samestat(path.stat(), os.stat(other))  # noqa: PTH116
    except OSError:
        return False


def link_file(source: Path, target: Path) -> None:
    """Give a file a second name. Windows lets few users make links, so there it is copied."""
    target.parent.mkdir(parents=True, exist_ok=True)
    target.unlink(missing_ok=True)
    if sys.platform == "win32":
        shutil.copyfile(source, target)
    else:
        target.symlink_to(source.resolve())


@lru_cache(maxsize=64)
def dataset_path(folder: Path, dataset: str) -> Path:
    """The file of a dataset."""
    return folder / f"{dataset}.duckdb"


def identity(path: Path | str) -> Identity:
    """A value that changes when the file is replaced; None when there is no such file."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size


def last_change(folder: Path) -> tuple[Identity, Identity]:
    """A value that changes whenever a dataset is published or a solve is kept.

    It may also change at other times.
    """
    return identity(folder), identity(folder / SOLVES)
