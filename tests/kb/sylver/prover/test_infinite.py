"""Positions with g > 1: published results, the mistakes that are easy to make, and citations."""

from dataclasses import replace
from itertools import chain, count, repeat

import pytest

from kb.core import budget
from kb.core.basis import Basis
from kb.store.datasets import Store
from kb.sylver import Position, cited, gaps, plain, solve
from kb.sylver.certificates.check import replay
from kb.sylver.compute import infinite
from kb.sylver.compute.computation import compute, unfinished
from kb.sylver.knowledge.deduction import Knowledge
from kb.sylver.knowledge.facts import Fact
from kb.sylver.periodicity import run
from kb.sylver.prover.prover import Prover
from kb.sylver.search.session import SearchSession, working_in
from kb.sylver.stored import sources
from tests import definitions, keeping

PUBLISHED = definitions.reference("sylver_published.csv")
# Each takes seconds. The benchmark `infinite-published` reproduces them with the rest.
SLOW = {
    *("16 21 156", "16 156", "16 26 56 62 97", "16 26 62 98 108 213", "16 26 82 88 701"),
    *("16 26 82 88", "16 36 40 58", "16 36 40", "16 26 54 60 62", "16 30 40 44", "16 40 44"),
    *("16 26 36", "16 26 36 56", "16 20 28 86 105", "16 28 40"),
}


def proved(text, seconds=120):
    return solve(text, budget=seconds, citations=False, book=False)


def outcome(position):
    return compute(position.generators, 120, Knowledge(), outcome_only=True).outcome


def within(text, work, assumed=None):
    """The answer for a fixed work, which no clock affects."""
    position = Position.parse(text)
    answer = unfinished(position.generators, "")
    infinite.play(Prover(), position, answer, assumed=assumed, most=work)
    return answer


def citing(*labels):
    """Knowledge in which these positions are cited as P."""
    bases = {label: Basis("cited", f"by the result on {label}", (label,)) for label in labels}
    return Knowledge().plus(Fact(Position.parse(x), "P", (), bases[x]) for x in labels)


@pytest.fixture
def no_cycles(monkeypatch):
    """As if every period were too long to find."""
    monkeypatch.setattr(run.CycleDetector, "look", lambda *_: None)


@pytest.mark.parametrize(
    "row",
    [row for row in PUBLISHED if row["reproduced"] != "no" and row["position"] not in SLOW],
    ids=lambda row: row["position"],
)
def test_published_results_are_reproduced_without_citations(row):
    position = Position.parse(row["position"])
    wins = [position.play(int(move)) for move in row["winning_moves"].split()]
    for each, expected in [(after, "P") for after in wins] or [(position, row["outcome"])]:
        assert outcome(each) == expected


def test_the_cited_results_are_the_published_ones():
    shipped = [
        (r.position, r.outcome, r.winning_moves, r.source) for r in cited.read("cited").values()
    ]
    assert shipped == [
        (
            Position.parse(row["position"]),
            row["outcome"],
            tuple(map(int, row["winning_moves"].split())),
            row["source"],
        )
        for row in PUBLISHED
    ]


@pytest.mark.parametrize(
    ("text", "wins"),
    [
        ("8 10 22", ()),
        ("16 20 34", ()),
        ("6 9", ()),
        ("12 15 18", ()),
        ("12 18 21", ()),
        ("8 30 34", (49337,)),
        ("6 44 82", (4, 5993171)),
    ],
)
def test_every_winning_move_is_found_with_no_citation(text, wins):
    answer = proved(text)
    assert (answer.outcome, answer.winning_moves) == ("N" if wins else "P", wins)
    assert answer.winning_moves_complete
    assert (answer.basis.kind, answer.basis.assumes) == ("computed", ())


def test_12_15_18_21_which_is_long_is_won_by_4():
    assert definitions.is_p(definitions.legal_moves([4, 12, 15, 18, 21]))
    assert 4 in within("12 15 18 21", 9_000).winning_moves


def test_the_prover_equals_the_plain_automaton():
    for half in plain.positions(5):
        generators = tuple(2 * number for number in gaps.generators(half))
        answer = compute(generators, 60, Knowledge())
        assert answer.winning_moves_complete
        assert answer.winning_moves == replay.winning_moves(generators)


def test_odd_moves_are_not_pruned_unless_the_half_is_a_quiet_ender():
    """5 is a member of the half {5,8,12,14}, and wins all the same."""
    answer = proved("10 16 24 28")
    assert (answer.length, 5 in answer.winning_moves) == ("long", True)
    assert definitions.is_p(definitions.legal_moves([5, 16, 24, 28]))


def test_even_replies_are_tried_too():
    assert within("12 16 20", 3_000).winning_moves == (8,)
    assert proved("4 10").winning_moves == (6,)


def test_a_finite_scan_is_no_proof():
    answer = within("6 44 82", 9_000)
    assert (answer.winning_moves, answer.winning_moves_complete) == ((4,), False)
    answer = within("8 30 34", 3_000)
    assert (answer.outcome, answer.probably, answer.basis.kind) == (None, None, "unknown")
    assert 511 <= answer.open_above < 49337


def test_an_unknown_option_is_not_dropped_on_the_way_up(no_cycles):
    """{8,14} is short and P, but only because {8,12,14} is won by 10, which leaves a long one."""
    answer = within("8 14", 30_000)
    assert (answer.outcome, answer.winning_moves_complete) == (None, False)
    assert 12 in [each.move for each in answer.open_moves]


@pytest.mark.parametrize("text", ["8 10 12", "8 14", "6 9", "12 15 18"])
def test_an_answer_is_true_wherever_the_budget_ends(monkeypatch, text):
    whole = proved(text)
    for readings in range(2, 400, 7):
        # A clock that passes every deadline, from some reading on.
        times = chain(repeat(0, readings), count(10**9, 10**9))
        with monkeypatch.context() as patch:
            patch.setattr(budget, "now", times.__next__)
            answer = proved(text)
        assert answer.outcome in (None, whole.outcome)
        assert set(answer.winning_moves) <= set(whole.winning_moves)
        assert not answer.winning_moves_complete or answer.winning_moves == whole.winning_moves


def test_a_later_stop_never_gives_less_and_names_the_whole_budget(monkeypatch):
    """From the stop on, every deadline has passed, those for writing the answer too."""
    lost = set()
    for readings in 0, 300, 3_000:
        times = chain(repeat(0, readings), count(10**9, 10**9))
        with monkeypatch.context() as patch:
            patch.setattr(budget, "now", times.__next__)
            answer = proved("16", 10)
        assert answer.basis.detail.endswith("; then the budget of 10 s ran out")
        now_lost = set(range(2, answer.open_above + 1)) - {e.move for e in answer.open_moves}
        assert lost <= now_lost
        lost = now_lost
    assert {4, 6} <= lost


def test_a_move_to_an_n_position_does_not_make_a_position_n():
    position = Position.of(8, 10, 22)
    assert position.play(4) == Position.of(4, 10)
    assert (outcome(position), outcome(position.play(4))) == ("P", "N")


def test_probably_p_is_not_p(no_cycles):
    answer = within("8 10 12", 30_000)
    assert (answer.outcome, answer.probably, answer.basis.kind) == (None, "P", "unknown")
    (only,) = answer.open_moves
    assert (only.move, only.position, answer.open_above) == (14, "{8,10,12,14}", None)
    assert only.searched_to > 2000
    assert not answer.winning_moves_complete


def test_the_probably_p_position_8_10_12_is_won_by_14_alone():
    answer = proved("8 10 12")
    assert (answer.outcome, answer.probably, answer.length) == ("N", None, "short")
    assert (answer.winning_moves, answer.winning_moves_complete) == ((14,), True)


def test_a_move_to_a_probably_p_position_makes_one_probably_n(no_cycles):
    answer = within("8 10", 30_000)
    assert (answer.outcome, answer.probably) == (None, "N")
    assert 12 in [each.move for each in answer.open_moves]


def test_a_long_position_is_never_probably_p(no_cycles):
    answer = within("8 10 12 14", 30_000)
    assert (answer.outcome, answer.probably, answer.open_moves) == (None, None, ())
    assert answer.open_above > 2000


@pytest.mark.parametrize("citations", [False, True])
@pytest.mark.parametrize("seconds", [0, 0.05, 1])
def test_the_opening_16_is_unknown(seconds, citations):
    answer = solve("16", budget=seconds, citations=citations)
    assert (answer.outcome, answer.probably, answer.winning_moves) == (None, None, ())
    assert answer.basis.kind == "unknown"
    assert answer.first_open == 40


def test_an_unknown_answer_lists_the_moves_that_are_open():
    answer = within("16", 100_000)
    still_open = {each.move: each for each in answer.open_moves}
    assert answer.open_above > 40
    assert still_open[40].position == "{16,40}"
    assert all(move % 2 == 0 for move in still_open), "an odd move leaves an ender"
    assert not {2, 4, 6, 8, 10, 12, 14} & still_open.keys()


def test_little_memory_ends_a_proof_with_an_unknown_answer():
    with working_in(SearchSession(1 << 20)):
        answer = proved("16 26 88")
    assert answer.outcome is None
    assert "memory" in answer.basis.detail
    assert answer.open_moves


def test_tables_give_way_when_memory_is_short():
    with working_in(SearchSession(6 << 20)):
        assert proved("16 20 34").outcome == "P"


def mate(move):
    if move in (2, 3, 4, 6):
        return {2: 3, 3: 2, 4: 6, 6: 4}[move]
    return move ^ 2 if move % 2 else move ^ 4


def test_the_pairing_of_8_12_answers_every_move():
    """From each position of the strategy with an odd pair below 40, by the rules alone."""
    waiting = [definitions.legal_moves([8, 12, n, n + 2]) for n in range(5, 40, 4)]
    seen = set(waiting)
    for legal in waiting:
        for move in legal - {1}:
            after = definitions.play(legal, move)
            assert mate(move) in after
            if (answered := definitions.play(after, mate(move))) not in seen:
                seen.add(answered)
                waiting.append(answered)
    assert len(seen) > 50


def test_the_automaton_agrees_with_the_pairing_of_8_12():
    for k in 1, 2, 3, 7:
        answer = proved(f"8 12 {8 * k + 2} {8 * k + 6}")
        assert (answer.outcome, answer.basis.kind) == ("P", "computed")
    for text in "8 12", "8 12 258 262", f"8 12 {8 * 10**30 + 2} {8 * 10**30 + 6}":
        assert (proved(text, 0).outcome, proved(text, 0).basis.kind) == ("P", "theorem")
    assert proved("8 12 262 266", 0).outcome is None


def test_a_cited_outcome_is_labelled_and_can_be_refused():
    answer = solve("16 26 88", budget=0, book=False)
    assert (answer.outcome, answer.basis.kind) == ("P", "cited")
    assert answer.basis.assumes == ("{16,26,88}",)
    assert "https://" in answer.basis.detail
    assert proved("16 26 88", 0).outcome is None


@pytest.mark.parametrize(
    ("text", "wins", "name"),
    [("37 62 64", (16,), "{16,37,62}"), ("16 33 86 100", (), "{16,33,86}")],
)
def test_a_cited_p_position_settles_its_neighbours(text, wins, name):
    answer = solve(text, budget=0, book=False)
    assert (answer.outcome, answer.winning_moves, answer.basis.assumes) == ("N", wins, (name,))


def test_a_proof_that_needs_no_citation_lists_none():
    answer = solve("8 10 22", budget=60, book=False)
    assert (answer.basis.kind, answer.basis.assumes) == ("computed", ())


def test_a_citation_deep_in_a_proof_is_listed(no_cycles):
    answer = within("8 14", 30_000, citing("{8,10,12,14}", "{8,10,22}", "{16,26,88}"))
    assert (answer.outcome, answer.basis.kind) == ("P", "computed")
    assert answer.basis.assumes == ("{8,10,12,14}",)


def test_what_is_proved_outweighs_a_false_citation():
    answer = compute((8, 10, 12), 60, citing("{8,10,12}"))
    assert (answer.outcome, answer.basis.assumes) == ("N", ())
    assert "{8,10,12} is P (by the result on {8,10,12})" in answer.basis.detail


def test_a_kept_solve_is_used_in_a_later_proof(tmp_path):
    def later(seconds):
        known = sources.knowledge(Store(tmp_path), citations=False, book=False)
        return compute((16, 26), seconds, known, outcome_only=True)

    kept = solve("16 26 88", budget=0, book=False)
    keeping.keep(tmp_path, kept)
    assert later(0.2).outcome is None, "a cited answer is no proof"
    keeping.keep(tmp_path, replace(kept, basis=Basis("computed", "")))
    assert later(0).winning_moves == (88,)


def test_a_proof_lists_the_entries_of_the_book_that_it_needs_and_no_others(no_cycles):
    labels = "{8,10,12,14}", "{16,26,88}"
    book = [Fact(Position.parse(x), "P", (), Basis("stored", "", book=(x,))) for x in labels]
    answer = compute((8, 14), 60, Knowledge().plus(book), outcome_only=True)
    assert (answer.outcome, answer.basis.kind) == ("P", "stored")
    assert answer.basis.book == ("{8,10,12,14}",)


def test_one_large_odd_number_is_left_to_the_automaton():
    assert proved("8 30 34 49337").outcome == "P"
    assert 49337 in proved("8 30 34 59337").winning_moves
    n = 4 * 10**50 + 1
    answer = proved(f"4 6 {n}")
    assert (answer.winning_moves, answer.winning_moves_complete) == ((n + 2,), True)


@pytest.mark.parametrize("text", [str(2**2000), f"{6**300} {2 * 6**300 + 6}", "2 4", "4 1000002"])
def test_large_numbers_keep_to_the_budget(text):
    answer = proved(text, 0.2)
    assert answer.outcome != "P"
    assert answer.position is not None
