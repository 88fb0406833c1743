"""Benchmarks of groups: the kernels against GAP, the cost of `full`, and large lookups."""

import random
import resource
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import kb
from benchmarks.figures import Figure, cgtkb
from kb.groups import solve
from kb.groups.algebra.group import Number
from kb.groups.catalogue import small_groups
from kb.groups.kernels import pipeline
from loaders.groups import rows

_BASELINE = Path(__file__).with_name("groups_baseline.g")
# (GEN, DNG) for the orders 2 to 511, from a separate implementation.
_COUNTS = {
    (0, 0): 90_710, (1, 0): 862, (2, 1): 472, (4, 3): 410, (3, 0): 152, (3, 3): 135, (1, 1): 62,
}  # fmt: skip
_VALUES = "group_order, group_id, gen_nim, dng_nim, maximal_subgroups, intersection_subgroups"
_M11 = "(1,2,3,4,5,6,7,8,9,10,11),(3,7,11,8)(4,10,5,6)"


def in_gap(numbers: Sequence[Number]) -> tuple[list[tuple[int, ...]], float]:
    """Run the GAP baseline on some groups, and return its rows and its CPU seconds."""
    given = f"numbers := {[list(number) for number in numbers]};;"
    command = ["gap", "-q", "-b", "-c", given, str(_BASELINE)]
    done = subprocess.run(command, input="", capture_output=True, text=True, check=True)
    if done.stderr:
        raise RuntimeError(f"GAP failed: {done.stderr}")
    *lines, milliseconds = done.stdout.splitlines()
    return [tuple(map(int, line.split())) for line in lines], int(milliseconds) / 1000


def _has_gap() -> bool:
    if not (found := bool(shutil.which("gap"))):
        print("GAP is not installed, so nothing is compared with it", file=sys.stderr)
    return found


def against_gap(folder: Path) -> Iterator[Figure]:
    """Time the groups up to order 127 against GAP, and check that the values agree.

    The kernels are timed for every column from the catalogue's text, and GAP for four columns.
    """

    def ours() -> tuple[list[tuple[int, ...]], float]:
        pipeline.clear_cache()
        values: list[tuple[int, ...]] = []
        began = time.process_time()
        for order in range(2, 128):
            for group, found in rows.pipelines(order, small_groups.lines(order)):
                rows.row(group, found)
                count, start = found.start()
                assert start
                assert group.number
                games = start.gen_even, start.dng_even
                values.append((*group.number, *games, found.invariants.maximal_subgroups, count))
        return values, time.process_time() - began

    values, taken = sorted((ours() for _ in range(5)), key=lambda run: run[1])[2]
    yield Figure("groups up to order 127", taken, "CPU s", f"{len(values):,} groups")
    if _has_gap():
        theirs, baseline = in_gap([(row[0], row[1]) for row in values])
        assert theirs == values
        detail = f"{taken:.3f} against {baseline:.1f} CPU s, with the same values"
        yield Figure("groups up to order 127", baseline / taken, "times GAP", detail, at_least=30)


def full(folder: Path) -> Iterator[Figure]:
    """Measure the `standard` and `full` builds, each from nothing, with the kernels compiled."""

    def build(*flags: str) -> tuple[float, int]:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        memory = cgtkb("build", "groups", "--rebuild", "--dir", folder, *flags)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return sum(after[:2]) - sum(before[:2]), memory

    build("--order", "60")
    yield Figure("standard groups", build()[0], "CPU s", "from nothing to the published file")
    smaller, _ = build("--order", "511")
    began = time.monotonic()
    larger, memory = build("--profile", "full")
    wall = time.monotonic() - began
    with kb.connect(folder) as connection:
        values = connection.execute(f"SELECT {_VALUES} FROM groups ORDER BY ALL").fetchall()
    low = [row for row in values if row[0] <= 511]
    assert len(values) == 174_366
    assert Counter(row[2:4] for row in low[1:]) == _COUNTS
    size = (folder / "groups.duckdb").stat().st_size
    detail = f"{len(values):,} groups in {wall:.0f} s, and a file of {size / 1e6:.0f} MB"
    yield Figure("full groups", memory / 2**30, "GB of memory", detail, at_most=4)
    yield Figure(
        "full groups, cost a group",
        larger / len(values) / (smaller / len(low)),
        "times that up to order 511",
        f"{larger:.1f} CPU s, against {smaller:.1f} for {len(low):,} groups",
        at_most=4,
    )
    if _has_gap():
        # The games are N in few groups, so those are sampled apart. GAP is slow on many classes.
        source, modest = random.Random(0), [row for row in values if row[0] > 127 and row[5] < 2500]
        sample = source.sample(modest, 150) + source.sample([r for r in modest if r[2]], 150)
        theirs, _ = in_gap([row[:2] for row in sample])
        assert theirs == sample
        yield Figure("full groups checked in GAP", len(sample), "groups", "of order 128 to 1000")


def lookups(folder: Path) -> Iterator[Figure]:
    """Time the lookups of S7, A7 and M11, which no table holds."""
    solve("S5")  # compiles
    for name, text in ("S7", "S7"), ("A7", "A7"), ("M11 from its generators", _M11):
        began = time.process_time()
        answer = solve(text, budget=30)
        assert (answer.gen.nim_value, answer.basis.kind) == (1, "computed")
        detail = f"order {answer.group_order:,}"
        yield Figure(name, time.process_time() - began, "CPU s", detail, at_most=30)


def reading(folder: Path) -> Iterator[Figure]:
    """Time the refusal of deep and of huge texts, and the groups that have no Cayley table."""
    many = 30_000
    texts = [
        "(" * many + "Z2" + ")" * many,
        "(" * 199 + "Z2 x " * 12_000 + "Z2" + ")" * 199,
        "(" * 199 + "a" * 2 * many + ")" * 199,
        "Dih(" * 10_000 + "Z2" + ")" * 10_000,
        "GL(9,2) x " * 6_000,
        "C2 : " * 12_000,
        f"<a | {'(' * many}a{')' * many}>",
        f"<a | {'a' * 2 * many}>",
        f"<a | {'[' * 100}a{',a]' * 100}>",
        f"PermutationGroup([{'[' * many}{']' * many}])",
        f"PermutationGroup([{'[1],' * 15_000}])",
        "(1,2)," * 10_000,
        f"AbelianGroup([{'2,' * many}2])",
    ]

    def refusal(text: str) -> float:
        began = time.process_time()
        with suppress(kb.Error):
            solve(text)
            raise AssertionError(f"{text[:40]} was not refused")
        return time.process_time() - began

    solve("D4")  # imports
    slowest = max(map(refusal, texts))
    detail = f"the slowest of {len(texts)} texts"
    yield Figure("refusing a deep or huge group", slowest, "CPU s", detail, at_most=0.2)
    for text in "M12", "M23", "M24":
        began = time.process_time()
        answer = solve(text, budget=60)
        assert answer.dng
        detail = f"order {answer.group_order:,}, DNG {answer.dng.nim_value}"
        yield Figure(f"{text} by the even cover", time.process_time() - began, "CPU s", detail)


BENCHMARKS = {
    "groups": against_gap,
    "groups-full": full,
    "groups-lookups": lookups,
    "groups-reading": reading,
}
