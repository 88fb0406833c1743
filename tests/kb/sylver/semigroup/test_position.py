from itertools import islice
from math import gcd

import gmpy2
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from kb import BadInput, OverBudget
from kb.sylver import Position, frobenius, gaps, roberts, sylvester
from kb.sylver.frobenius import AperySet, progression_genus
from tests import definitions

coprime = (
    st.lists(st.integers(2, 70), min_size=2, max_size=6, unique=True)
    .filter(lambda numbers: gcd(*numbers) == 1)
    .map(sorted)
)


def assert_meets_the_definitions(position, legal):
    assert position.generators == definitions.generators(legal)
    assert position.legal_moves == tuple(position.moves()) == tuple(sorted(legal))
    assert (position.frobenius, position.genus) == (max(legal), len(legal))
    assert position.is_ender == definitions.is_ender(legal)
    assert position.is_quiet_ender == definitions.is_quiet_ender(legal)
    assert position.enclosure.generators == definitions.generators(definitions.enclosure(legal))


def test_every_small_position_meets_the_definitions():
    for legal in definitions.all_positions(8):
        assert_meets_the_definitions(Position.of(*definitions.generators(legal)), legal)


@given(coprime.filter(lambda numbers: numbers[0] < 12))
def test_random_positions_meet_the_definitions(numbers):
    assert_meets_the_definitions(Position.of(*numbers), definitions.legal_moves(numbers))


@given(coprime)
def test_the_apery_set_and_the_sieve_each_solve_the_coin_problem(numbers):
    legal = definitions.legal_moves(numbers)
    apery = AperySet.of(numbers)
    assert apery.generators == gaps.needed(numbers) == definitions.canonical(numbers)
    for sums in apery, frobenius.Sieve(gaps.sieve(numbers, 5000)), frobenius.sums_of(numbers):
        assert (sums.frobenius, sums.genus) == (max(legal), len(legal))
        assert {x for x in range(max(legal) + 9) if x not in sums} == legal


@given(coprime.filter(lambda numbers: numbers[0] < 15))
def test_the_apery_set_gives_the_enclosure(numbers):
    enclosed = definitions.enclosure(definitions.legal_moves(numbers))
    assert definitions.legal_moves(AperySet.of(numbers).enclosing_numbers()) == enclosed


@given(st.lists(st.integers(1, 400), max_size=7), st.sampled_from([1, 6, 10**30]))
def test_the_canonical_representation_scales(numbers, scale):
    expected = tuple(scale * number for number in definitions.canonical(numbers))
    assert Position.of(*(scale * number for number in numbers)).generators == expected


@given(st.lists(st.integers(2, 60), min_size=1, max_size=5), st.integers(1, 400))
def test_a_move_is_legal_when_it_is_no_sum(numbers, move):
    expected = move not in definitions.sums_up_to(numbers, move)
    assert Position.of(*numbers).is_legal(move) == expected


def test_sums_are_found_among_numbers_too_large_to_tabulate():
    a, b, c = 10**60 + 1, 10**60 + 10**30, 10**60 + 10**45
    assert Position.of(a, b, c, 3 * a + 2 * b + 4 * c).generators == (a, b, c)
    assert len(Position.of(a, b, c, 3 * a + 2 * b + 4 * c + 1).generators) == 4


def test_a_small_generator_makes_any_others_tractable():
    # Modulo 3 the least members are 0, a and b, since 2a > b.
    a, b = 3 * 10**40 + 1, 3 * 10**40 + 5
    position = Position.of(3, a, b, 10**90)
    assert position.generators == (3, a, b)
    assert (position.frobenius, position.genus) == (b - 3, a // 3 + b // 3)
    assert position.enclosure.is_ender
    assert position.enclosure.frobenius == b - 3


def test_a_long_progression_keeps_one_term_in_each_class():
    step = 10**50 + 1
    assert Position.of(*range(7, 7 + 20 * step, step)).generators == tuple(
        range(7, 7 + 7 * step, step)
    )


def test_what_no_method_reaches_is_an_error_and_not_a_guess():
    with pytest.raises(OverBudget, match="too large"):
        _ = Position.of(10**30, 10**30 + 7, 10**30 + 1000003).frobenius


@given(st.integers(2, 30), st.integers(1, 12), st.integers(1, 35))
def test_roberts_formula_holds(first, difference, steps):
    assume(gcd(first, difference) == 1)
    legal = definitions.legal_moves([first + k * difference for k in range(steps + 1)])
    assert roberts(first, difference, steps) == max(legal)
    assert progression_genus(first, difference, steps) == len(legal)


def test_sylvesters_formula_holds():
    for m in range(2, 15):
        for n in range(2, 15):
            if gcd(m, n) == 1:
                assert sylvester(m, n) == max(definitions.legal_moves([m, n]))
    assert sylvester(1, 1) == sylvester(1, 9) == -1


@pytest.mark.parametrize(("m", "n"), [(4, 6), (5, 5), (0, 1), (-3, 4)])
def test_sylvesters_formula_refuses_what_it_does_not_cover(m, n):
    with pytest.raises(BadInput):
        sylvester(m, n)


@pytest.mark.parametrize(
    ("m", "n"),
    [(100003, 100019), (10**99 + 1, 7 * 10**99 + 3), (10**2999, 10**2999 + 1)],
    ids=lambda value: ascii(value)[:30],
)
def test_a_large_pair_gets_its_invariants_by_formula(m, n):
    position = Position.of(m, n)
    assert position.frobenius == m * n - m - n
    assert position.genus == (m - 1) * (n - 1) // 2
    assert position.is_quiet_ender
    assert position.enclosure == position
    assert list(islice(position.moves(), 3)) == [1, 2, 3]
    assert position.is_legal(m * n - m - n)
    assert not position.is_legal(m * n - m - n + 1)


def test_4_5_7_is_an_ender_and_is_not_quiet():
    position = Position.of(4, 5, 7)
    assert (position.is_ender, position.is_quiet_ender) == (True, False)


def test_the_finished_game_has_t_minus_1():
    over = Position.of(4, 5).play(1)
    assert (over.label, over.frobenius, over.genus, over.legal_moves) == ("{1}", -1, 0, ())
    assert over.is_quiet_ender


def test_t_and_genus_are_none_unless_g_is_1():
    for position in Position.of(), Position.of(4, 6):
        assert position.frobenius is position.genus is position.legal_moves is None
        assert position.enclosure is None
        assert not position.is_ender


@pytest.mark.parametrize(
    ("numbers", "length"),
    [
        ((2,), "short"),
        ((8, 10, 12), "short"),
        ((6, 9), "short"),
        ((8, 10, 22), "long"),
        ((8, 10, 14), "long"),
        ((8, 12), None),
        ((4, 5), None),
        ((), None),
    ],
)
def test_short_and_long_are_defined_for_prime_g(numbers, length):
    position = Position.of(*numbers)
    assert position.length == length
    assert (position.is_short, position.is_long) == (length == "short", length == "long")


def test_gmpy2_integers_are_accepted_and_python_integers_returned():
    position = Position.of(gmpy2.mpz(101), gmpy2.mpz(103), 107)
    values = (*position.generators, position.frobenius, position.genus, *position.legal_moves)
    assert {type(value) for value in (*values, *position.enclosure.generators)} == {int}


@pytest.mark.parametrize("bad", [0, -3, 4.5, "4"])
def test_only_positive_integers_can_be_named(bad):
    with pytest.raises(BadInput, match="not a positive integer"):
        Position.of(5, bad)


def test_an_eliminated_number_cannot_be_played():
    with pytest.raises(BadInput, match=r"9 is not a legal move in \{4,5\}"):
        Position.of(4, 5).play(9)
