"""What an export and a hard lookup do to the slowest of the stored lookups beside them."""

import statistics
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import kb
from benchmarks.client import fetch, serving, times
from benchmarks.figures import CGTKB, Figure, cgtkb

_ROUNDS, _A_ROUND = 5, 4000
# Each connection stays with one web process, so the lookups change theirs now and then.
_A_CONNECTION = 250
_EXPORT = f"/api/v1/export?sql={quote('FROM sylver_positions, range(2)')}"
_HARD = "/api/v1/sylver?position=100,101,102,1001,1777&budget="
_READER = """
import sys, urllib.request
while True:
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(sys.argv[1]) as answer:
        while answer.read(1 << 20):
            pass
"""


@contextmanager
def _asking(port: int, path: str) -> Iterator[None]:
    """Keep a request under way, from another process."""
    command = sys.executable, "-c", _READER, f"http://127.0.0.1:{port}{path}"
    with subprocess.Popen(command) as reader:
        try:
            yield
            assert reader.poll() is None
        finally:
            reader.kill()


def _p99(port: int, paths: Sequence[str]) -> float:
    taken = []
    for start in range(0, len(paths), _A_CONNECTION):
        taken += times(port, paths[start : start + _A_CONNECTION])
    return statistics.quantiles(taken, n=100)[-1]


def latency(folder: Path) -> Iterator[Figure]:
    cgtkb("build", "sylver", "--dir", folder)
    with kb.connect(folder) as connection:
        sample = f"SELECT position FROM sylver_positions USING SAMPLE {2 * _ROUNDS * _A_ROUND}"
        paths = [
            f"/api/v1/sylver?position={quote(p)}" for (p,) in connection.sql(sample).fetchall()
        ]
    shares = [paths[start :: 2 * _ROUNDS] for start in range(2 * _ROUNDS)]
    # A lookup whose client has left runs on, so each round has a server of its own.
    command = *CGTKB, "serve", "--no-build", "--stream-after", "0", "--dir", str(folder)
    rounds = []
    while shares:
        with serving(*command) as port:
            fetch(port, [f"{_HARD}0.1", "/api/v1/sql?sql=SELECT+1"])  # the workers have started
            alone = _p99(port, shares.pop())
            with _asking(port, _EXPORT), _asking(port, f"{_HARD}60"):
                time.sleep(4)
                rounds.append((_p99(port, shares.pop()), alone))
    beside, alone = map(statistics.median, zip(*rounds, strict=True))
    yield Figure(
        "a stored lookup's p99 beside an export and a hard lookup",
        beside / alone,
        "times that alone",
        f"{1000 * beside:.2f} ms against {1000 * alone:.2f} ms, on one connection",
        at_most=3,
    )


BENCHMARKS = {"latency": latency}
