"""From `cgtkb serve` to a first page, and to a ready service: with nothing compiled, then again."""

import os
import statistics
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

from benchmarks.client import fetch, serving
from benchmarks.figures import CGTKB, Figure

_STORED = [
    f"/api/v1/{each}" for each in ("sylver?position=4,5,11", "groups?group=8.3", "misere?form=*")
]


def _start(folder: Path, *first: str) -> tuple[float, float]:
    """The seconds until the first paths have been answered, and until /healthz then gives 200."""
    start = time.perf_counter()
    with serving(*CGTKB, "serve", "--dir", str(folder)) as port:
        fetch(port, first)
        answered = time.perf_counter() - start
        while not _is_healthy(port):
            time.sleep(0.02 if time.perf_counter() - start < 10 else 0.5)
        ready = time.perf_counter() - start
        assert b'"unavailable":[]' in fetch(port, ["/api/v1/datasets"])[0]
    return answered, ready


def _is_healthy(port: int) -> bool:
    with suppress(RuntimeError):
        return bool(fetch(port, ["/healthz"]))
    return False


def startup(folder: Path) -> Iterator[Figure]:
    with patch.dict(os.environ, NUMBA_CACHE_DIR=str(folder / "kernels")):
        page, ready = _start(folder / "kb", "/")
        yield Figure("first page", page, "s", "with nothing compiled or built", at_most=5)
        detail = "every kernel compiled and all of standard built, while serving"
        yield Figure("first start", ready, "s", detail, at_most=120)
        restart = statistics.median(_start(folder / "kb", *_STORED)[1] for _ in range(5))
        yield Figure("restart", restart, "s", "to three stored lookups and /healthz", at_most=2)


BENCHMARKS = {"startup": startup}
