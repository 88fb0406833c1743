from dataclasses import replace
from math import gcd

import pytest

import kb
from kb.store.datasets import Store
from kb.sylver import Position, are_paired, lookup, solve
from kb.sylver.compute.computation import compute
from kb.sylver.knowledge.deduction import Knowledge
from kb.sylver.search.session import SearchSession, working_in
from kb.sylver.stored.answers import stored
from tests import definitions


def test_computed_answers_meet_the_definitions():
    for legal in definitions.all_positions(8):
        expected = definitions.row(legal)
        answer = solve(expected.pop("position"), budget=60)
        del expected["multiplicity"]
        for name, value in expected.items():
            assert getattr(answer, name) == (tuple(value) if isinstance(value, list) else value)
        assert list(map(list, answer.pairs)) == definitions.pairs(legal)
        assert (answer.winning_moves_complete, answer.basis.kind) == (True, "computed")


@pytest.mark.parametrize("resident", [False, True])
def test_stored_answers_equal_computed_ones(tiny, resident):
    store = Store(tiny, resident=resident)
    with kb.connect(tiny) as connection:
        rows = connection.execute(
            "SELECT generators FROM sylver_positions WHERE hash(position) % 100 = 0 OR genus < 5"
        ).fetchall()
    assert len(rows) > 50
    for (generators,) in rows:
        read, computed = (
            stored(store, tuple(generators)),
            solve(Position.of(*generators), budget=60),
        )
        assert read.basis.kind == "stored"
        assert replace(read, basis=computed.basis) == computed


@pytest.mark.parametrize("text", ["7 11", "2 61", "3 31", "10 13 15 17"])
def test_an_ender_beyond_the_census_is_read_whole_from_its_table(standard, text):
    computed = solve(text, budget=60)
    read = lookup(text, folder=standard)
    assert replace(read, basis=computed.basis) == computed
    in_table = computed.is_ender and computed.frobenius <= 60
    assert computed.genus <= 26 or ("sylver_enders" in read.basis.detail) == in_table


def test_a_position_just_past_the_tables_is_computed(tiny):
    assert lookup("2 33", folder=tiny).basis.kind == "stored"
    answer = lookup("2 35", folder=tiny)
    assert (answer.basis.kind, answer.winning_moves, answer.nim_value) == ("computed", (3,), 16)


def test_a_lookup_needs_no_knowledge_base(tmp_path):
    assert lookup("4 5 7", folder=tmp_path / "absent").winning_moves == (6,)
    assert not (tmp_path / "absent").exists()


def test_nim_values_of_3_n_equal_a046671():
    for n, value in definitions.oeis("A046671").items():
        if gcd(3, n) == 1:
            assert solve(Position.of(3, n), budget=60).nim_value == value


def test_openings_equal_a248380():
    outcomes = {n: compute((n,), 60, Knowledge(), outcome_only=True).outcome for n in range(1, 16)}
    for n, winner in definitions.oeis("A248380").items():
        assert outcomes[n] == ("P" if winner == 1 else "N")


@pytest.mark.parametrize(
    ("text", "outcome", "moves", "complete"),
    [
        ("1", "N", (), True),
        ("2 3", "P", (), True),
        ("2", "N", (3,), True),
        ("3", "N", (2,), True),
        ("7", "P", (), True),
        ("25", "N", (5,), False),
        ("70 105", "N", (5, 7), False),
        (str(6 * 1000003), "N", (1000003,), False),
        ("100003 100019", "N", (), False),
    ],
)
def test_theorems_answer_with_no_budget(text, outcome, moves, complete):
    answer = solve(text, budget=0, citations=False, book=False)
    assert (answer.outcome, answer.winning_moves) == (outcome, moves)
    assert (answer.winning_moves_complete, answer.basis.kind) == (complete, "theorem")


def test_the_empty_position_is_won_by_primes_from_5():
    answer = solve("{}")
    assert (answer.outcome, answer.winning_moves[:4]) == ("N", (5, 7, 11, 13))


def test_a_probable_prime_is_not_taken_for_a_prime():
    answer = solve(Position.of(2**89 - 1))
    assert (answer.outcome, answer.length) == (None, None)
    assert "probable prime" in answer.basis.detail


def test_an_unknown_answer_has_all_that_is_cheap():
    legal = definitions.legal_moves([16, 23, 36])
    answer = solve("36 23 16 39", budget=0, citations=False, book=False)
    assert (answer.position, answer.legal_moves) == ("{16,23,36}", tuple(sorted(legal)))
    assert (answer.frobenius, answer.genus, answer.is_ender) == (max(legal), len(legal), False)
    assert answer.enclosure == definitions.label(
        definitions.generators(definitions.enclosure(legal))
    )
    assert answer.outcome is answer.nim_value is answer.pairs is None
    assert (answer.winning_moves, answer.winning_moves_complete) == ((), False)
    assert (answer.basis.kind, answer.basis.detail) == ("unknown", "the budget of 0 s ran out")


def test_legal_moves_are_listed_up_to_10000():
    assert len(solve("2 20001", budget=0).legal_moves) == 10_000
    assert solve("2 20003", budget=0).legal_moves is None


def test_a_search_stops_when_its_memory_is_full():
    with working_in(SearchSession(1 << 20)):
        answer = solve("16 23 36", budget=600, citations=False, book=False)
    assert answer.outcome is None
    assert "memory" in answer.basis.detail


def test_numbers_whose_representation_is_out_of_reach_get_no_label():
    answer = solve(" ".join(str(10**20 + 7**i) for i in range(60)))
    assert (answer.position, answer.gcd, answer.is_ender) == (None, 1, None)
    assert answer.basis.kind == "unknown"


def test_pairing_meets_the_definition():
    position, legal = Position.of(5, 7, 9), definitions.legal_moves([5, 7, 9])
    found = [[x, y] for x in range(1, 15) for y in range(x, 15) if are_paired(position, x, y)]
    assert found == definitions.pairs(legal)
    assert are_paired(Position.of(16), 31, 90, budget=0) is None
