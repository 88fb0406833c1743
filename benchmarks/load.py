"""The server under load: its memory over many requests, and what one request does to another."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

import psutil

import kb
from benchmarks.client import fetch, serving
from benchmarks.figures import CGTKB, Figure, cgtkb, seconds

_ROUNDS, _A_ROUND, _CONNECTIONS = 10, 10_000, 4
# Indexes, kernels and caches are loaded on first use, so growth is counted from this round on.
_WARM_ROUNDS = 2
_API = "/api/v1"


class _Request(NamedTuple):
    path: str
    status: int = 200
    body: str | None = None


def _get(path: str, status: int = 200, **arguments: object) -> _Request:
    return _Request(f"{path}?{urlencode(arguments)}", status)


class _Mix:
    """Each kind of request, with its share in a thousand."""

    def __init__(self, folder: Path) -> None:
        self._random = random.Random(0)
        with kb.connect(folder) as connection:

            def some(column: str, table: str) -> Callable[[], str]:
                query = f"SELECT {column} FROM {table} ORDER BY hash({column}) LIMIT 50000"
                labels = [label for (label,) in connection.execute(query).fetchall()]
                return lambda: str(self._random.choice(labels))

            position, solved = (
                some("position", "sylver_positions"),
                some("position", "sylver_solved"),
            )
            group, form = some("label", "groups"), some("form", "misere_forms")
            summand, board = some("g", "misere_sums"), some("board", "notakto_boards")
        n, api = self._random.randint, _API
        grouped = "SELECT outcome, count(*) FROM sylver_positions WHERE genus = {} GROUP BY 1"
        scan = "FROM sylver_enders WHERE frobenius = {}"
        self._kinds: list[tuple[int, Callable[[], _Request]]] = [
            # Stored.
            (330, lambda: _get(f"{api}/sylver", position=position())),
            (30, lambda: _get(f"{api}/sylver", position=solved())),
            (100, lambda: _get(f"{api}/groups", group=group())),
            (100, lambda: _get(f"{api}/misere", form=form())),
            (20, lambda: _get(f"{api}/misere/sum", g=summand(), h=summand())),
            (40, lambda: _get(f"{api}/nim", heaps=f"{n(1, 15)},{n(1, 15)},{n(1, 15)}")),
            (30, lambda: _get(f"{api}/notakto", boards=f"{board()} {board()}")),
            # Computed.
            (10, lambda: _get(f"{api}/sylver", position=f"{n(4, 8)} {n(21, 60)}", budget=0.05)),
            (10, lambda: _get(f"{api}/sylver", position=f"{n(9, 10**6)} {n(9, 10**6)}", budget=0)),
            (10, lambda: _get(f"{api}/groups", group=f"D{n(3, 200)}", chosen=f"r^{n(1, 9)}")),
            (5, lambda: _get(f"{api}/groups", group=f"Z{n(2, 30)} x Z{n(2, 30)}")),
            (10, lambda: _get(f"{api}/misere", form=f"{{{form()}|{summand()}}}", budget=0.2)),
            (10, lambda: _get(f"{api}/misere/compare", g=form(), h=summand(), universe="M")),
            (20, lambda: _get(f"{api}/nim", heaps=f"{n(1, 10**9)},{n(1, 10**9)}", play="misere")),
            (10, lambda: _get(f"{api}/notakto", boards=" ".join(board() for _ in range(7)))),
            # Queries, exports and batches.
            (30, lambda: _get(f"{api}/sql", sql=f"SELECT {n(1, 10**9)}, misere('{form()}')")),
            (15, lambda: _get(f"{api}/sql", sql=f"FROM groups WHERE label = '{group()}'")),
            (5, lambda: _get(f"{api}/sql", sql=grouped.format(n(1, 26)))),
            (5, lambda: self._export(scan.format(n(1, 40)))),
            (5, lambda: _Request(f"{api}/batch/sylver", 200, f"{position()}\n{position()}\n4 x")),
            # Errors.
            (30, lambda: _get(f"{api}/sylver", 400, position=f"4 x{n(1, 10**9)}")),
            (20, lambda: _get(f"{api}/misere", 400, form=f"{{{form()}|")),
            (10, lambda: _get(f"{api}/groups", 404, group=f"8.{n(6, 10**6)}")),
            (10, lambda: _get(f"{api}/sql", 400, sql=f"SELECT c{n(1, 10**9)} FROM groups")),
            (10, lambda: _get(f"{api}/sql", 400, sql=f"DROP TABLE t{n(1, 10**9)}")),
            (15, lambda: _get(f"/nowhere/{n(1, 10**9)}", 404)),
            # Pages, and the rest.
            (25, lambda: _get("/sylver", position=position())),
            (10, lambda: _get("/groups", group=f"D{n(3, 30)}")),
            (10, lambda: _get("/misere", form=form())),
            (10, lambda: _get("/nim", heaps=f"{n(1, 20)},{n(1, 20)}")),
            (5, lambda: _get("/notakto", boards=board())),
            (5, lambda: _get("/tables/groups", group_order=n(1, 255))),
            (5, lambda: _get("/sql", sql=f"SELECT {n(1, 10**9)}")),
            (10, lambda: _get("/")),
            (10, lambda: _get(f"{api}/datasets")),
            (20, lambda: _get("/healthz")),
        ]

    def _export(self, sql: str) -> _Request:
        form = self._random.choice(("csv", "json", "parquet", "latex", "bundle"))
        return _get(f"{_API}/export", sql=sql, format=form)

    def draw(self, count: int) -> list[_Request]:
        shares, kinds = zip(*self._kinds, strict=True)
        return [kind() for kind in self._random.choices(kinds, shares, k=count)]


def _send(port: int, requests: Sequence[_Request]) -> None:
    with closing(HTTPConnection("127.0.0.1", port, timeout=300)) as connection:
        for request in requests:
            path, status, body = request
            while True:
                connection.request("POST" if body else "GET", path, body)
                response = connection.getresponse()
                text = response.read()
                if response.status not in (301, 302, 303, 308):
                    break
                path = response.headers["Location"]
            assert response.status == status, (request, response.status, text[:500])


def _held(processes: Sequence[psutil.Process]) -> tuple[float, int]:
    """Their megabytes, and their open files."""
    megabytes, files = 0.0, 0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            megabytes += process.memory_info().rss / 2**20
            files += process.num_fds()
    return megabytes, files


def flat_memory(folder: Path) -> Iterator[Figure]:
    cgtkb("build", "--dir", folder)
    mix, held, start = _Mix(folder), [], time.monotonic()
    with (
        serving(*CGTKB, "serve", "--no-build", "--dir", str(folder)) as port,
        ThreadPoolExecutor(_CONNECTIONS) as threads,
    ):
        for _ in range(_ROUNDS):
            shares = [mix.draw(_A_ROUND // _CONNECTIONS) for _ in range(_CONNECTIONS)]
            list(threads.map(lambda share: _send(port, share), shares))
            held.append(_held(psutil.Process().children(recursive=True)))
    megabytes, files = zip(*held, strict=True)
    detail = (
        f"MB after each {_A_ROUND:,}: {', '.join(f'{each:,.0f}' for each in megabytes)}; "
        f"open files: {', '.join(map(str, files))}; {time.monotonic() - start:,.0f} s"
    )
    yield Figure(
        f"memory after {_ROUNDS * _A_ROUND:,} mixed requests",
        megabytes[-1] / megabytes[_WARM_ROUNDS - 1],
        f"times that after {_WARM_ROUNDS * _A_ROUND:,}",
        detail,
        at_most=1.1,
    )


def fairness(folder: Path) -> Iterator[Figure]:
    cgtkb("build", "nim", "--profile", "tiny", "--dir", folder)
    short = [_get(f"{_API}/sql", sql="SELECT 1").path] * 50
    wide = _get(f"{_API}/sql", sql="SELECT repeat('x', 500) FROM range(100000)", limit=100_000)
    long = _get(f"{_API}/export", sql="SELECT sleep_ms(600000)")
    command = *CGTKB, "serve", "--no-build", "--dir", str(folder)
    with serving(*command) as port, ExitStack() as clients:

        def unread(request: _Request) -> HTTPConnection:
            connection = HTTPConnection("127.0.0.1", port, timeout=300)
            clients.enter_context(closing(connection)).request("GET", request.path)
            return connection

        fetch(port, short)
        (server,) = (each for each in psutil.Process().children() if "serve" in each.cmdline())
        webs = [each for each in server.children() if each.net_connections("tcp")]
        before, _ = _held(webs)
        answers = [unread(wide).getresponse() for _ in range(20)]
        assert {each.status for each in answers} == {200}
        after, _ = _held(webs)
        yield Figure(
            "growth of the web processes under 20 unread answers of 50 MB",
            max(after - before, 0) / (20 * 50),
            "times their size",
            f"from {before:,.0f} MB to {after:,.0f} MB",
            at_most=0.25,
        )
        alone = seconds(lambda: fetch(port, short), 5)
        answers += [unread(long).getresponse() for _ in range(2)]
        beside = seconds(lambda: fetch(port, short), 5)
        yield Figure(
            "SELECT 1 while exports fill the long pool",
            beside / alone,
            "times its time alone",
            f"{1000 * beside / len(short):.1f} ms against {1000 * alone / len(short):.1f} ms",
            at_most=2,
        )


BENCHMARKS = {"load": flat_memory, "fairness": fairness}
