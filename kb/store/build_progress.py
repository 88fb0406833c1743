"""The progress of a build, which it keeps in a small file beside each dataset for others to read.

A build that is killed cannot remove its files, so one that is not kept fresh says nothing.
"""

import json
import math
import os
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

_STALE_SECONDS = 10
_FILE_BYTES = 64


@dataclass(frozen=True)
class Progress:
    """A dataset that a build has still to finish: the fraction written, and a rough time left."""

    dataset: str
    done: float
    seconds_left: int

    @property
    def wait(self) -> str:
        """The time left, as roughly as it is known.

        >>> [Progress("nim", 0, seconds).wait for seconds in (1, 41, 100)]
        ['about 5 s', 'about 45 s', 'about 2 minutes']
        """
        if self.seconds_left <= 90:
            return f"about {5 * math.ceil(self.seconds_left / 5)} s"
        return f"about {round(self.seconds_left / 60):,} minutes"


def read(folder: Path, dataset: str) -> Progress | None:
    """The progress of a dataset, if it is being built or is waiting its turn."""
    with suppress(OSError, ValueError, TypeError):
        path = _path(folder, dataset)
        if abs(time.time() - path.stat().st_mtime) < _STALE_SECONDS:
            done, seconds_left = json.loads(path.read_bytes())
            return Progress(dataset, float(done), int(seconds_left))
    return None


def write(folder: Path, progress: Progress) -> None:
    """Say how far a build has got. The file is written over, so a reader never finds it empty."""
    text = json.dumps([round(progress.done, 3), progress.seconds_left]).ljust(_FILE_BYTES)
    with suppress(OSError):  # the build itself reports a folder that cannot be written
        folder.mkdir(parents=True, exist_ok=True)
        path = _path(folder, progress.dataset)
        with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT, 0o666), "w") as file:
            file.write(text)


def remove(folder: Path, dataset: str) -> None:
    """Say that a dataset's build has ended."""
    with suppress(OSError):
        _path(folder, dataset).unlink()


def _path(folder: Path, dataset: str) -> Path:
    return folder / f".{dataset}.progress"
