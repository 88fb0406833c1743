"""Benchmarks of misère forms: boards, SQL and sums against baselines, builds and lookups."""

import random
import resource
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import Any

import pyarrow as pa

import kb
from benchmarks.figures import Figure, cgtkb, seconds
from kb.core.budget import DEFAULT_SECONDS
from kb.core.errors import TooLarge
from kb.misere import E, Form, FormAnswer, Universe, lookup, universe_named
from kb.misere.forms import notation, sum_matrix
from kb.misere.forms.arithmetic import Workspace
from kb.misere.forms.form import LEFT, OUTCOMES, RIGHT
from kb.misere.plain import Plain
from kb.misere.subject import COMPARE, FORM, SET, SUM
from kb.misere.universes import enumeration
from kb.store.datasets import Store
from kb.subject import Lookup
from loaders.misere.rows import family

_SUM_EDGES = 6
_GENERATED = "D({.|0,{.|0,-1}})"

# Forms by edges, and Left dead ends, from tests/reference/misere_counts.csv.
_FULL_FORMS, _FULL_DEAD_ENDS = 2_549_516, 21_278

_TRIPLES = """
SELECT g.outcome, h.outcome, misere_outcome(misere_add(g.form, h.form)),
    min((g.edges + h.edges, g.form, h.form))
FROM misere_forms AS g, misere_forms AS h
WHERE g.birthday <= 2 AND h.birthday <= 2
GROUP BY ALL
"""

_HUGE = (
    "1/2^9999",
    "W_999999999",
    "^999999999",
    "999·999·999·*",
    "9" * 60_000,
    "1/" + "9" * 60_000,
    "(" * 30_000 + "1" + ")" * 30_000,
    "{" * 20_000 + "|}" * 20_000,
    "*" + "[" * 30_000 + "]" * 30_000,
    "{0" + "|" * 30_000 + "0}",
    "{" + "0|" * 30_000 + "0}",
    "1+" * 30_000 + "1",
    "1" + "°" * 30_000,
    "±" * 30_000 + "1",
    "*[2" + "#" * 60_000 + "]",
    "domineering(" + "." * 60_000 + ")",
)


def _cpu(work: Callable[[], object], repeats: int = 1) -> float:
    """Return the median processor time of some work."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return sorted(times)[repeats // 2]


def _by_recursion(forms: list[Form]) -> list[str]:
    """Play every pair by the baseline: a memoised recursion on the same interned forms."""

    @cache
    def wins(g: Form, h: Form, side: int) -> bool:
        return (
            (g.end_like[side] and h.end_like[side])
            or any(not wins(option, h, 1 - side) for option in g.sides[side])
            or any(not wins(g, option, 1 - side) for option in h.sides[side])
        )

    return [OUTCOMES[wins(g, h, LEFT)][wins(g, h, RIGHT)] for g, h in product(forms, repeat=2)]


def sums(folder: Path) -> Iterator[Figure]:
    """Measure the matrix kernel against the baseline.

    The kernel's time includes turning the forms into arrays, and it also finds P-freeness.
    """
    forms = [g for g in family(_SUM_EDGES) if g.is_p_free]

    def by_matrix() -> sum_matrix.Cells:
        graph = sum_matrix.graph(forms)
        return sum_matrix.sums(graph, graph)

    bits = (by_matrix() & sum_matrix.OUTCOME_BITS).ravel().tolist()
    assert [sum_matrix.OUTCOME_OF_BITS[each] for each in bits] == _by_recursion(forms)
    plain, taken = _cpu(partial(_by_recursion, forms), 3), _cpu(by_matrix, 15)
    detail = f"{len(bits) / taken:,.0f} pairs a second against {len(bits) / plain:,.0f}"
    yield Figure("misère sums", plain / taken, "times a memoised recursion", detail, at_least=200)


def _domineering_by_recursion(rows: int, columns: int) -> str:
    """Solve a board by the baseline: a memoised search on bit masks."""

    @cache
    def wins(free: int, side: int) -> bool:
        step = 1 if side else columns + 1
        places = free & free >> step
        squares = (1 << i for i in range(places.bit_length()) if places >> i & 1)
        return not places or any(not wins(free ^ x ^ x << step, 1 - side) for x in squares)

    board = sum((1 << columns) - 1 << row * (columns + 1) for row in range(rows))
    return OUTCOMES[wins(board, LEFT)][wins(board, RIGHT)]


def boards(folder: Path) -> Iterator[Figure]:
    """Measure lookups of Domineering: the outcome against the baseline, and whole answers."""

    def ask(board: str, only: str | None) -> FormAnswer:
        return lookup(f"domineering({board})", only=only, budget=600, folder=folder)

    ask("2,7", None)  # compiles the kernels
    for rows, columns in (4, 7), (2, 15), (3, 9):
        search = partial(_domineering_by_recursion, rows, columns)
        ours = partial(ask, f"{rows},{columns}", "outcome")
        assert ours().outcome == search()
        plain, taken = _cpu(search), _cpu(ours, 3)
        detail = f"{taken:.3f} s, with normal play and every winning move, against {plain:.1f} s"
        name, unit = f"outcome of domineering({rows},{columns})", "times a memoised search"
        yield Figure(name, plain / taken, unit, detail, at_least=10)
    for board, outcome in ("5,6", "R"), ("2,20", "R"), ("4,9", "R"):
        start, expression = time.process_time(), notation.parse(f"domineering({board})")
        with Workspace() as work:
            assert expression.outcome(work) == outcome
        yield Figure(f"outcome of domineering({board})", time.process_time() - start, "s", outcome)
    taken = _cpu(partial(ask, "4,5", None))
    yield Figure("lookup of domineering(4,5)", taken, "s", "every field", at_most=DEFAULT_SECONDS)


def _random_form(draw: random.Random, day: int) -> Form:
    if not day:
        return Form()
    days = ([day - 1, draw.randrange(day), draw.randrange(day)][: draw.randrange(4)] for _ in "LR")
    left, right = ([_random_form(draw, each) for each in side] for side in days)
    return Form(left, right)


def _by_definition(question: Callable[..., object], texts: pa.Table, *universe: str) -> object:
    plain, columns = Plain(), texts.to_pydict().values()
    pairs = zip(*(map(Form.parse, column) for column in columns), strict=True)
    return [(question(plain, g, h, *universe),) for g, h in pairs]


def texts(folder: Path) -> Iterator[Figure]:
    """Measure SQL on random forms, from text to answer, against the definitions in Python."""
    cgtkb("build", "misere", "--profile", "tiny", "--dir", folder)
    draw = random.Random(1)
    with kb.connect(folder) as connection:

        def ask(call: str) -> object:
            return connection.sql(f"SELECT {call} FROM pairs").fetchall()

        for day in 3, 4, 5:
            pairs = pa.table(
                {x: [_random_form(draw, day).label for _ in range(3000)] for x in "gh"}
            )
            connection.register("pairs", pairs)
            for call, baseline in (
                ("misere_outcome(g, h)", partial(_by_definition, Plain.outcome, pairs)),
                ("misere_ge(g, h, 'E')", partial(_by_definition, Plain.ge, pairs, "E")),
            ):
                assert ask(call) == baseline()
                plain, taken = _cpu(baseline), _cpu(partial(ask, call), 5)
                detail = (
                    f"{len(pairs) / taken:,.0f} rows a second against {len(pairs) / plain:,.0f}"
                )
                unit = "times a memoised recursion"
                yield Figure(f"{call} on day {day}", plain / taken, unit, detail, at_least=10)
            taken = _cpu(partial(ask, "misere_simplify(g, 'E')"), 5)
            yield Figure(
                f"misere_simplify on day {day}", len(pairs) / taken, "rows a second", "in E"
            )


def _build(folder: Path, profile: str) -> tuple[float, int, int]:
    """Build a profile, and return the processor seconds, the bytes held and the forms stored.

    There is one worker, so that one process holds all the memory.
    """

    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start = spent()
    held = cgtkb("build", "misere", "--profile", profile, "--workers", "1", "--dir", folder)
    taken = spent() - start
    coverage = Store(folder).open("misere").coverage
    return taken, held, next(c.row_count for c in coverage if c.table_name == "misere_forms")


def builds(folder: Path) -> Iterator[Figure]:
    """Measure the memory of `standard` and `full`, and the cost of a form in each."""
    _build(folder / "tiny", "tiny")  # compiles the kernels
    costs = {}
    for profile in "standard", "full":
        taken, held, forms = _build(folder / profile, profile)
        costs[profile] = taken / forms
        size = (folder / profile / "misere.duckdb").stat().st_size
        detail = f"{forms:,} forms in {taken:.0f} s of processor time; {size / 1e6:.0f} MB on disk"
        yield Figure(f"{profile} misere", held / 2**30, "GB of memory", detail, at_most=4)
    with kb.connect(folder / "full") as connection:
        counts = connection.sql(
            "SELECT count(*), (SELECT count(*) FROM misere_dead_ends) "
            "FROM misere_forms WHERE edges <= 11"
        ).fetchall()
    assert counts == [(_FULL_FORMS, _FULL_DEAD_ENDS)]
    cgtkb("claims", "misere", "--dir", folder / "full")
    detail = (
        f"{1e6 * costs['full']:.0f} µs against {1e6 * costs['standard']:.0f}; every claim is ok"
    )
    ratio = costs["full"] / costs["standard"]
    yield Figure("cost of a form in full", ratio, "times that in standard", detail, at_most=2)


def lookups(folder: Path) -> Iterator[Figure]:
    """Measure some stored and computed lookups, and the SQL functions."""
    cgtkb("build", "misere", "--dir", folder)
    store = Store(folder)
    cases: dict[str, tuple[Lookup[Any, Any], dict[str, str]]] = {
        "a stored form": (FORM, {"form": enumeration.Numbering(Form).form(9, 50_000).label}),
        "domineering(2,7)": (FORM, {"form": "domineering(2,7)"}),
        "a stored sum": (SUM, {"g": "{.|{1|1}}", "h": "{-1|-1}"}),
        "a comparison": (COMPARE, {"g": "{.|0,1}", "h": "0", "universe": "B"}),
        "a comparison that searches the stored forms": (
            COMPARE,
            {"g": "{*,0,1,-1|*,0,1,-1}", "h": "{*,0,1,-1|0,1,-1}", "universe": "B"},
        ),
        "a set, with sums of 5 terms": (SET, {"forms": "{-1|-1},{.|0,1},{0|1},*", "terms": "5"}),
    }
    for name, (kind, given) in cases.items():
        ask = partial(kind.answer, kind.question(given), store, 60)
        detail = ask().basis.kind
        yield Figure(f"lookup of {name}", 1000 * _cpu(ask, 5), "ms", detail)
    with kb.connect(folder) as connection:
        taken = _cpu(lambda: connection.sql(_TRIPLES).fetchall())
    yield Figure("misere_add and misere_outcome", 65_536 / taken, "pairs a second", "day 2, in SQL")


def refusals(folder: Path) -> Iterator[Figure]:
    """Measure the slowest refusal, as one form or as a set, once the grammar is loaded."""
    notation.parse("1 + 1")
    times = {}
    for text in _HUGE:
        for parse in notation.parse, notation.parse_list:
            start = time.process_time()
            try:
                parse(text)
            except TooLarge:
                times[f"{parse.__name__} of {text[:12]}"] = time.process_time() - start
    assert len(times) == 2 * len(_HUGE)
    slowest = max(times, key=times.__getitem__)
    yield Figure("refusal of a huge form", times[slowest], "s", slowest, at_most=0.2)


def generated(folder: Path) -> Iterator[Figure]:
    """Measure simplest forms and invertibility in a generated universe, against E."""
    costs = []
    for universe in universe_named(_GENERATED), E:
        members = list(filter(universe.verdicts(Workspace()).member, enumeration.up_to_edges(8)))

        def solve(universe: Universe = universe, members: list[Form] = members) -> object:
            with Workspace() as work:
                verdicts = universe.verdicts(work)
                return [(verdicts.simplest(g), verdicts.is_invertible(g)) for g in members]

        costs.append(_cpu(solve, 5) / len(members))
    detail = f"{1e6 * costs[0]:.0f} µs against {1e6 * costs[1]:.0f}, for members to 8 edges"
    yield Figure(f"a form in {_GENERATED}", costs[0] / costs[1], "times E", detail, at_most=3)


def problems(folder: Path) -> Iterator[Figure]:
    """Measure what the dataset `misere_problems` adds to a `standard` build."""
    cgtkb("build", "misere_problems", "--profile", "tiny", "--dir", folder / "tiny")  # compiles
    build = partial(cgtkb, "build", "misere_problems", "--workers", "1", "--dir", folder / "new")
    yield Figure("standard misere_problems", seconds(build), "s", "with one worker", at_most=15)


BENCHMARKS = {
    "misere-boards": boards,
    "misere-texts": texts,
    "misere-generated": generated,
    "misere-problems": problems,
    "misere-refusals": refusals,
    "misere-sums": sums,
    "misere-builds": builds,
    "misere-lookups": lookups,
}
