"""The kernels against the plain solver, and the plain solver against the rules."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kb.sylver import gaps, plain
from kb.sylver.census import by_genus, enders, keys
from kb.sylver.notation import label
from kb.sylver.search.solver import Search
from tests import definitions


@pytest.fixture(scope="module")
def genus_26():
    return by_genus.solve(26)


@pytest.fixture(scope="module")
def enders_to_66():
    """Past 63, so that the second word of every mask is in use."""
    return enders.solve(66)


@pytest.fixture(scope="module")
def memo():
    return {}


def test_the_plain_solver_follows_the_rules():
    expected = {
        definitions.mask(legal): (
            definitions.nim_value(legal),
            definitions.mask(definitions.winning_moves(legal)),
        )
        for legal in definitions.all_positions(9)
    }
    assert plain.census(9) == expected


@pytest.mark.parametrize("genus", [1, 2, 3, 17])
def test_the_census_equals_the_plain_solver(genus):
    solved = by_genus.solve(genus)
    values = zip(solved.nim_value.tolist(), solved.wins.tolist(), strict=True)
    assert list(zip(solved.legal.tolist(), values, strict=True)) == sorted(
        plain.census(genus).items(), key=lambda item: keys.key(item[0])
    )


@given(row=st.integers(0, 1_950_427).map(lambda n: (n * 1_000_003 + 1_500_000) % 1_950_428))
def test_any_row_of_the_census_agrees_with_the_plain_solver(genus_26, memo, row):
    legal = int(genus_26.legal[row])
    assert (genus_26.nim_value[row], genus_26.wins[row]) == plain.value(legal, memo)


def test_the_census_ascends_by_key(genus_26):
    stored = by_genus.keys(genus_26.legal)
    assert (stored[1:] > stored[:-1]).all()


def test_the_enders_tree_holds_exactly_the_positions_that_follow_an_ender():
    solved, reached = enders.solve(36), {}
    for t in range(1, 37):
        for ender in solved.with_frobenius(t):
            assert (ender.nim_value, ender.wins) == plain.value(ender.legal, reached)
    assert len(solved.family.nodes) == len(reached)


def test_the_enders_are_those_of_the_definition():
    solved = enders.solve(16)
    found = {ender.legal: ender.pairs for t in range(1, 17) for ender in solved.with_frobenius(t)}
    assert found == {
        definitions.mask(legal): definitions.pairs(legal)
        for legal in definitions.all_positions(9)
        if definitions.is_ender(legal) and max(legal) <= 16
    }


@pytest.mark.parametrize("t", [63, 64, 65, 66])
def test_enders_past_one_word_agree_with_the_plain_solver(enders_to_66, memo, t):
    found = enders_to_66.with_frobenius(t)
    assert all(definitions.is_ender(definitions.from_mask(e.legal)) for e in found[::50])
    small_multiplicity = [ender for ender in found if ~ender.legal & 0x3FE]
    assert len(small_multiplicity) > 5
    for ender in small_multiplicity + found[:: len(found) // 3]:
        assert (ender.nim_value, ender.wins) == plain.value(ender.legal, memo)
        assert ender.pairs == [
            [x, y]
            for x in gaps.bits(ender.legal & ~2)
            for y in gaps.bits(memo[gaps.play(ender.legal, x)].wins)
            if y > x
        ]


@st.composite
def deep_masks(draw):
    """A random path down the tree to genus 32, where masks fill the word."""
    legal = 0
    for _ in range(32):
        above = [g for g in gaps.generators(legal) if g >= legal.bit_length()]
        if not above:
            break
        legal |= 1 << draw(st.sampled_from(above[:3]))
    return legal


def assert_columns_describe(legal):
    column, moves = np.array([legal], np.uint64), definitions.from_mask(legal)
    generators = by_genus.lists(by_genus.generators(column), by_genus.FIRST_GENERATOR)
    assert tuple(generators[1]) == definitions.generators(moves)
    assert by_genus.labels(*generators)[1].tobytes().decode() == label(
        definitions.generators(moves)
    )
    assert by_genus.enclosures(column)[0] == definitions.mask(definitions.enclosure(moves))
    assert by_genus.lists(column, 0)[1].tolist() == sorted(moves)
    assert by_genus.keys(column)[0] == keys.key(legal)
    assert keys.option_keys(keys.key(legal), sorted(moves - {1})) == [
        keys.key(definitions.mask(definitions.play(moves, x))) for x in sorted(moves - {1})
    ]


@given(deep_masks())
def test_the_column_kernels_meet_the_definitions(legal):
    assert_columns_describe(legal)


@pytest.mark.parametrize("numbers", [(2, 65), tuple(range(33, 66)), tuple(range(32, 63)), (5, 17)])
def test_generators_past_the_mask_are_kept(numbers):
    legal = definitions.legal_moves(numbers)
    assert len(legal) == 32
    assert_columns_describe(definitions.mask(legal))


def test_search_agrees_with_the_plain_solver():
    search = Search()
    for legal, value in reversed(plain.census(14).items()):
        assert search.reply(legal) == next(gaps.bits(value.wins), 0)
        assert search.nim_value(legal) == value.nim_value


def test_the_plain_solver_lists_positions_by_genus():
    genera = [legal.bit_count() for legal in plain.positions(12)]
    assert all(a <= b for a, b in pairwise(genera))
    assert [genera.count(n) for n in range(1, 13)] == [
        definitions.oeis("A007323")[n] for n in range(1, 13)
    ]
