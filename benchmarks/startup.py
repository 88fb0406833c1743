"""From `cgtkb serve` to a first page, and to a ready service: with nothing compiled, then again."""

import os
import statistics
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

from benchmarks.client import fetch, serving
from benchmarks.figures import CGTKB, Figure, cgtkb, seconds
from benchmarks.released import Released


def _start(folder: Path) -> tuple[float, float]:
    """The seconds until the home page has come, and until /healthz answers 200."""
    start = time.perf_counter()
    with serving(*CGTKB, "serve", "--dir", str(folder)) as port:
        fetch(port, ["/"])
        page, ready = time.perf_counter() - start, None
        while ready is None:
            with suppress(RuntimeError):
                fetch(port, ["/healthz"])
                ready = time.perf_counter() - start
            time.sleep(0.02 if time.perf_counter() - start < 10 else 0.5)
        assert b'"unavailable":[]' in fetch(port, ["/api/v1/datasets"])[0]
    return page, ready


def startup(folder: Path) -> Iterator[Figure]:
    with patch.dict(os.environ, NUMBA_CACHE_DIR=str(folder / "kernels")):
        page, ready = _start(folder / "kb")
        yield Figure("first page", page, "s", "with nothing compiled or built", at_most=5)
        detail = "every kernel compiled and all of standard built, while serving"
        yield Figure("first start", ready, "s", detail, at_most=120)
        restart = statistics.median(_start(folder / "kb")[1] for _ in range(5))
        yield Figure("restart", restart, "s", "to the home page and then /healthz", at_most=2)


def cold_build(folder: Path) -> Iterator[Figure]:
    released = Released.unpack(folder)
    with patch.dict(os.environ, NUMBA_CACHE_DIR=str(folder / "kernels")):
        ours = seconds(lambda: cgtkb("build", "--dir", folder / "new"))
        theirs = seconds(lambda: released.run("build", "--dir", folder / "old"))
    detail = f"{ours:.0f} s against {theirs:.0f} s, each with no kernel compiled"
    yield Figure("standard from cold", ours / theirs, "times the first release", detail, at_most=1)


BENCHMARKS = {"startup": startup, "cold-build": cold_build}
