"""Sylver Coinage with g > 1: the kernels against the plain automaton, and the published results."""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.figures import Figure, cgtkb, seconds
from kb.sylver import Position, cited
from kb.sylver.certificates.check.replay import Replay
from kb.sylver.compute.computation import compute
from kb.sylver.knowledge.deduction import Knowledge
from kb.sylver.periodicity.automaton import Automaton
from kb.sylver.periodicity.halves import half_gaps
from kb.sylver.periodicity.run import Run
from kb.sylver.search.session import SearchSession, working_in
from loaders.loader import loader_for
from loaders.runner.build import build

_MEMORY = 4 << 30
_SECONDS_A_RESULT = 60
# A long run of few shapes, and a short one of many, each with its least odd winning move.
_AGAINST_PLAIN = {(8, 30, 34): 49_337, (16, 20, 34, 58): 291}
_WHOLE = {(6, 44, 82): 5_993_171, (16, 26, 82, 88): 701}


def _by_kernels(generators: tuple[int, ...], threads: int | None = None) -> tuple[int, ...]:
    automaton = Automaton(threads=threads)
    half = automaton.half(half_gaps(generators) or 0)
    run = Run(automaton, [half])
    while not half.finished:
        run.advance()
    return half.wins


def _by_plain(generators: tuple[int, ...]) -> tuple[int, ...]:
    replay = Replay()
    half = replay.half(half_gaps(generators) or 0)
    replay.follow([half])
    while half.is_live(replay.level + 2):
        replay.step()
    return tuple(half.wins)


def automaton(folder: Path) -> Iterator[Figure]:
    """The kernels against the plain automaton, and the time for two hard positions."""
    _by_kernels((8, 10, 22))  # compiles
    for generators, least in _AGAINST_PLAIN.items():
        start = time.perf_counter()
        wins = _by_plain(generators)
        plain = time.perf_counter() - start
        assert wins[0] == least
        assert wins == _by_kernels(generators)
        taken = seconds(partial(_by_kernels, generators, 1), 3)
        detail = f"{taken:.3f} s against {plain:.1f} s, on one core"
        name = f"odd moves of {Position(generators)}"
        yield Figure(name, plain / taken, "times the plain automaton", detail, at_least=20)
    for generators, least in _WHOLE.items():
        position = Position(generators)
        alone = seconds(partial(_by_kernels, generators, 1))
        start = time.perf_counter()
        assert _by_kernels(generators)[0] == least
        taken = time.perf_counter() - start
        yield Figure(f"odd moves of {position}", taken, "s", f"{alone:.2f} s on one core")
        start = time.perf_counter()
        peak = cgtkb(
            "sylver",
            position.label,
            "--no-citations",
            "--no-book",
            "--budget",
            "600",
            "--dir",
            folder,
        )
        detail = f"every winning move, from a new process, in {peak >> 20} MB"
        yield Figure(f"cgtkb sylver {position}", time.perf_counter() - start, "s", detail)


def published(folder: Path) -> Iterator[Figure]:
    """Prove each result of cited.csv again, from nothing, for a minute at most."""
    outcomes: dict[Position, str | None] = {}
    unsettled, start = [], time.perf_counter()
    for name, result in cited.read("cited").items():
        claims = [(result.position.play(move), "P") for move in result.winning_moves]
        for position, expected in claims or [(result.position, result.outcome)]:
            if position not in outcomes:
                with working_in(SearchSession(_MEMORY)):
                    outcomes[position] = compute(
                        position.generators, _SECONDS_A_RESULT, Knowledge(), outcome_only=True
                    ).outcome
            assert outcomes[position] in (None, expected), f"{name} is contradicted"
            unsettled += [name] * (outcomes[position] is None)
    count, taken = len(cited.read("cited")), time.perf_counter() - start
    detail = f"of {count}, in {taken:.0f} s; not settled: {' '.join(unsettled) or 'none'}"
    yield Figure("cited results proved again", count - len(set(unsettled)), "results", detail)


def dataset(folder: Path) -> Iterator[Figure]:
    """The time to build the dataset `solved` in each profile."""
    loader = loader_for("solved")
    loader.prepare({})  # compiles
    for profile in loader.bounds[0].profiles:
        bounds = loader.requested(profile, {})
        taken = seconds(partial(build, folder, loader, bounds, rebuild=True))
        yield Figure(f"{profile} solved", taken, "s", "from nothing to the published file")


BENCHMARKS = {"infinite": automaton, "infinite-published": published, "solved": dataset}
