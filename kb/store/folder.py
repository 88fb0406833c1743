"""Where a knowledge base lives."""

import os
from functools import lru_cache
from pathlib import Path

from kb.core.errors import BadInput, quoted

Folder = str | os.PathLike[str] | None
Identity = tuple[int, int, int] | None

# The subfolder that holds the user's own results.
SOLVES = "solves"


def locate(folder: Folder = None) -> Path:
    """The knowledge base's folder: the one given, else CGTKB_DIR, else the user's data folder."""
    chosen = folder or os.environ.get("CGTKB_DIR")
    if not chosen:
        from platformdirs import user_data_dir

        chosen = user_data_dir("cgtkb", appauthor=False)
    if os.fspath(chosen).lower().startswith(("http:/", "https:/")):
        raise BadInput("that is an address and no folder; only kb.connect takes a server's address")
    return expanded(Path(chosen)).absolute()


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
    """A value that changes when a dataset is published or a solve is kept, and at other times."""
    return identity(folder), identity(_solves(folder))


@lru_cache(maxsize=8)
def _solves(folder: Path) -> Path:
    return folder / SOLVES
