"""The kernels against play from the rules, and against the plain automaton."""

import random

import pytest

from kb.core.errors import OverBudget
from kb.core.memory import Memory
from kb.sylver import Position, plain
from kb.sylver.certificates.check.replay import Replay
from kb.sylver.gaps import bits, play, sieve
from kb.sylver.periodicity import jobs
from kb.sylver.periodicity import run as levels
from kb.sylver.periodicity import run as period
from kb.sylver.periodicity.automaton import Automaton
from kb.sylver.periodicity.halves import half_gaps, shape_of
from kb.sylver.periodicity.run import Run
from kb.sylver.search.solver import Search
from tests import definitions


def started(generators, **chosen):
    automaton = Automaton(**chosen)
    half = automaton.half(half_gaps(generators))
    return half, Run(automaton, [half])


def position_of(gaps, ideal, level):
    """The legal moves of 2H ∪ (level + 2I)."""
    bound = gaps.bit_length() + level + 2
    even = [2 * u for u in range(1, bound) if not gaps >> u & 1]
    odd = [level + 2 * d for d in range(bound) if not ideal >> d & 1]
    return sieve(sorted(even + odd), 4 * bound)


def test_every_shape_of_a_small_half_has_the_outcome_that_play_gives():
    automaton, replay, memo = Automaton(), Replay(), {}
    small = list(plain.positions(5))
    run = Run(automaton, map(automaton.half, small))
    run.advance()
    replay.follow(map(replay.half, small))
    p_positions, tables = 0, {gaps: run.table(automaton.half(gaps)) for gaps in small}
    for level in range(3, 32, 2):
        replay.step()
        for gaps in small:
            for ideal in replay.half(gaps).ideals():
                is_p = plain.value(position_of(gaps, ideal, level), memo).nim_value == 0
                assert tables[gaps].is_p(ideal, level // 2) == is_p
                assert replay.is_p(replay.half(gaps), ideal) == is_p
                p_positions += is_p
    assert p_positions > 500


def test_the_ideals_are_the_sets_that_adding_the_half_keeps():
    automaton = Automaton()
    for gaps in plain.positions(6):
        subsets = [each for each in range(0, gaps + 1, 2) if not each & ~gaps]
        members = [h for h in range(gaps.bit_length()) if not gaps >> h & 1]
        ideals = [each for each in subsets if not any(~each << h & each for h in members)]
        assert Replay().half(gaps).ideals() == ideals
        assert automaton.count_ideals(automaton.half(gaps)) == len(ideals)


@pytest.mark.parametrize(
    ("generators", "ends"),
    [
        ((8, 30, 34), (256, 1024, 1100)),
        ((10, 16, 24), (256, 1024, 1100)),
        ((4, 266), (256, 280)),
    ],
)
def test_the_kernels_equal_the_plain_automaton_across_level_ranges(generators, ends):
    """In the last half, moves drop by three words, and odd members sum to a gap in two."""
    automaton, replay = Automaton(), Replay()
    top = half_gaps(generators)
    roots = [automaton.half(gaps) for gaps in [top, *(play(top, u) for u in list(bits(top))[-4:])]]
    run = Run(automaton, roots)
    replay.follow(replay.half(each.gaps) for each in roots)
    for end in ends:
        run.advance()
        tables = {replay.half(each.gaps): run.table(each) for each in roots}
        while replay.level // 2 + 1 < end:
            replay.step()
            step = replay.level // 2 - run.start
            if 0 <= step < 3 or step % 41 == 0:
                for mirror, table in tables.items():
                    for ideal in mirror.ideals()[::-3]:
                        is_p = bool(table) and table.is_p(ideal, step)
                        assert is_p == replay.is_p(mirror, ideal)
    for each in roots:
        assert [m for m in each.wins if m <= replay.level] == replay.half(each.gaps).wins


@pytest.mark.parametrize("generators", [(8, 30, 34, 52), (6, 134, 142), (4, 254)])
def test_odd_winning_moves_equal_those_of_search(generators):
    half, run = started(generators)
    run.advance()
    search = Search()
    options = {n: sieve(sorted([*generators, n]), 1000) for n in range(3, 420, 2)}
    wins = tuple(n for n, legal in options.items() if not search.reply(legal))
    assert tuple(n for n in half.wins if n in options) == wins


def test_shapes_of_a_wide_half_have_the_outcomes_that_search_gives():
    assert half_gaps((4, 514)) is None
    assert half_gaps((6, 260, 514)).bit_length() - 1 == 254
    half, run = started((6, 160, 302))
    assert half.f == 148
    run.advance()
    table, search, seeded = run.table(half), Search(), random.Random(1)
    ideals, found = Replay().half(half.gaps).ideals(), []
    for step in 5, 31, 64, 70:
        is_p = [ideal for ideal in ideals if table.is_p(ideal, step)]
        for ideal in is_p[-2:] + seeded.sample(ideals, 1):
            found.append(not search.reply(position_of(half.gaps, ideal, 2 * step + 1)))
            assert table.is_p(ideal, step) == found[-1]
    assert sum(found) >= 4


@pytest.mark.parametrize("generators", [(8, 10, 22), (8, 10, 12, 14), (12, 16, 20, 22, 26)])
def test_a_cycle_is_one_of_the_plain_automaton_too(generators):
    half, run = started(generators)
    while not half.finished:
        run.advance()
    replay, states = Replay(), []
    replay.follow([replay.half(half.gaps)])
    for level in half.cycle.level, sum(half.cycle):
        while replay.level < level:
            replay.step()
        states.append(replay.state(replay.half(half.gaps)))
    assert states[0]
    assert states[0] == states[1]


def test_equal_digests_prove_no_cycle(monkeypatch):
    """{8,30,34} looks settled for 24,000 levels, and is then won."""
    monkeypatch.setattr(period, "_alike", lambda digests, wanted: range(128, len(digests), 997))
    half, run = started((8, 30, 34))
    while not half.finished:
        run.advance()
    assert (half.cycle, half.wins) == (None, (49337,))


def test_threads_change_no_table(monkeypatch):
    monkeypatch.setattr(jobs, "_WORTH_THREADS", 0)
    tables = []
    for threads in 1, 3:
        automaton = Automaton(threads=threads)
        run = Run(automaton, [automaton.half(half_gaps((10, 26)))])
        for _ in range(3):
            run.advance()
        cache = automaton.cache
        tables.append({key[1:]: cache.get(key).tobytes() for key in cache.listed()})
    assert tables[0] == tables[1]


def test_a_run_that_does_not_fit_stops_below_the_cap():
    memory = Memory(2 << 20)
    automaton = Automaton(memory)
    with pytest.raises(OverBudget, match="2 MB"):
        Run(automaton, [automaton.half(half_gaps((16, 20, 34)))]).advance()
    assert 1 << 20 < automaton.account.peak <= memory.cap


def test_the_winning_moves_of_a_shape_equal_those_of_the_rules():
    automaton = Automaton()
    for legal in definitions.all_positions(7):
        shape = shape_of(definitions.generators(legal))
        assert sorted(levels.winning_moves(shape, automaton)) == definitions.winning_moves(legal)


@pytest.mark.parametrize("odd", [(2103, 2109), (2401,), (2403, 2405)])
def test_a_level_past_a_cycle_has_the_winning_moves_that_search_finds(odd):
    position = Position.of(8, 10, 22, *odd)
    found = sorted(levels.winning_moves(shape_of(position.generators), Automaton()))
    legal, search = sieve(position.generators, 5000), Search()
    near = [x for x in bits(legal & ~2) if x % 2 == 0 or x > odd[0] - 40]
    assert found == [x for x in near if not search.reply(play(legal, x))]
