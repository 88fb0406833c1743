"""The ledger of 16 against a stored lookup, and the service with and without many kept results."""

from collections.abc import Iterator
from functools import partial
from itertools import count, islice
from pathlib import Path
from urllib.parse import quote

from benchmarks.client import fetch, serving
from benchmarks.figures import CGTKB, Figure, cgtkb, seconds
from kb.core.basis import Basis
from kb.store.folder import SOLVES
from kb.sylver import Position
from kb.sylver.knowledge.facts import Fact
from kb.sylver.stored import records
from kb.sylver.stored.records import Invariants, Record

_KEPT = 100_000
_REQUESTS = 100
# So that the first request is the only first one.
_ONE = "--web-processes", "1"
_LOOKUP = "/api/v1/sylver?position=4,5,11"
_PATHS = {
    "select 1": f"/api/v1/sql?sql={quote('select 1')}",
    "a lookup in the census": _LOOKUP,
    "a lookup that is deduced": "/api/v1/sylver?position=16,34",
    "the home page": "/",
}


def _each(port: int, path: str) -> tuple[float, float]:
    """The time of the first request, and then of one among many."""
    first = seconds(partial(fetch, port, [path]))
    return first, seconds(partial(fetch, port, [path] * _REQUESTS), 5) / _REQUESTS


def replies(folder: Path) -> Iterator[Figure]:
    cgtkb("build", "sylver", "enders", "solved", "--dir", folder)
    with serving(*CGTKB, "serve", "--no-build", "--dir", str(folder), *_ONE) as port:
        _, stored = _each(port, _LOOKUP)
        _, ledger = _each(port, "/api/v1/sylver/replies?position=16")
        fresh, _ = _each(port, "/api/v1/sylver/replies?position=18")
    detail = (
        f"{1e3 * ledger:.2f} ms against {1e3 * stored:.2f} ms; a new ledger {1e3 * fresh:.0f} ms"
    )
    yield Figure("replies 16", ledger / stored, "times a stored lookup", detail, at_most=10)


def _keep_many(folder: Path) -> None:
    """A record for each of many true results: 2 wins in every {3,n}. None is flushed to disk."""
    (folder / SOLVES).mkdir()
    for n in islice((n for n in count(100) if n % 3), _KEPT):
        fact = Fact(Position((3, n)), "N", (2,), Basis("computed", "by search"))
        name, content = records.encoded(fact.position.label, [Record(fact, Invariants())])
        (folder / SOLVES / name).write_bytes(content)


def lists(folder: Path) -> Iterator[Figure]:
    cgtkb("build", "sylver", "enders", "solved", "--dir", folder)
    _keep_many(folder)
    with serving(*CGTKB, "serve", "--no-build", "--dir", str(folder), *_ONE) as port:
        first = seconds(partial(fetch, port, ["/tables"]))
        cgtkb("solve", "7", "9", "19", "--dir", folder)
        for path in "/sylver", "/tables":
            taken = seconds(partial(fetch, port, [path]))
            name = f"{path} after a new solve, with {_KEPT:,} kept results"
            yield Figure(name, taken, "s", f"the first /tables took {first:.0f} s", at_most=1)


def kept(folder: Path) -> Iterator[Figure]:
    cgtkb("build", "sylver", "enders", "solved", "--dir", folder)

    def measure() -> dict[str, tuple[float, float]]:
        with serving(*CGTKB, "serve", "--no-build", "--dir", str(folder), *_ONE) as port:
            return {name: _each(port, path) for name, path in _PATHS.items()}

    empty = measure()
    _keep_many(folder)
    deduced = "a lookup that is deduced"
    unindexed, _ = measure()[deduced]
    indexed = measure()
    detail = f"{indexed[deduced][0]:.1f} s against {unindexed:.1f} s, which also wrote the index"
    name = f"a process's first deduction, with {_KEPT:,} kept results"
    yield Figure(name, unindexed / indexed[deduced][0], "times as fast", detail, at_least=5)
    for name, (first, taken) in indexed.items():
        without = empty[name][1]
        detail = (
            f"{1e3 * taken:.2f} ms against {1e3 * without:.2f} ms; the first time {first:.2f} s"
        )
        unit = "times its time with none"
        yield Figure(
            f"{name}, with {_KEPT:,} kept results", taken / without, unit, detail, at_most=2
        )


BENCHMARKS = {"replies": replies, "kept": kept, "kept-pages": lists}
