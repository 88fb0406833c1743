"""Misère quotients, against MisereSolver's orders, play from the definition, and the checker."""

import csv
import random
from dataclasses import replace
from functools import cache
from itertools import groupby
from pathlib import Path

import pytest

import kb
from kb import BadInput, rulesets
from kb.core.memory import capped
from kb.misere import Form, lookup, lookup_quotient
from kb.misere.quotients import solving, tables
from kb.misere.quotients.positions import Positions
from kb.misere.universes import enumeration
from kb.quotients import plain
from kb.quotients.trial import trials

with (Path(__file__).parents[2] / "reference/quotients.csv").open() as file:
    REFERENCE = {
        code: list(rows) for code, rows in groupby(csv.DictReader(file), lambda r: r["code"])
    }


@pytest.fixture
def nim():
    yield rulesets.define("heaps_of_nim", moves=range)
    rulesets.forget("heaps_of_nim")


@pytest.mark.parametrize("code", REFERENCE)
def test_the_orders_and_periods_are_those_of_misere_solver(code, nim):
    ruleset = nim if code == "nim" else tables.game(code)
    rows = {int(row["up_to"]): row for row in REFERENCE[code]}
    solver, found = solving.Solver(ruleset, code), {}
    for heap in solver.sizes(ruleset):
        if heap in rows:
            found[heap] = solver.answer()
        if heap >= max(rows) and not rows[max(rows)]["period"]:
            break
    for heap, row in rows.items():
        answer = found.get(heap) or solver.answer()
        assert (answer.quotient_order, len(answer.p_portion)) == (
            int(row["order"]),
            int(row["p_count"]),
        )
        if row["period"]:
            whole = solver.answer()
            assert (whole.period, whole.preperiod) == (int(row["period"]), int(row["preperiod"]))


def _player(moves):
    @cache
    def wins(position, side):
        options = [
            tuple(sorted(position[:i] + position[i + 1 :] + option))
            for i, term in enumerate(position)
            for option in moves[term][side]
        ]
        return not options or not all(wins(each, 1 - side) for each in options)

    return lambda position: "PLRN"[wins(position, 0) + 2 * wins(position, 1)]


def _agrees_with_play(answer, moves, most_terms):
    quotient, outcome, chance = answer.quotient(), _player(moves), random.Random(1)
    for _ in range(40):
        position = tuple(sorted(chance.choices(list(moves), k=chance.randint(1, most_terms))))
        x = quotient.product(quotient.names.index(answer.values[term]) for term in position)
        assert quotient.outcomes[x] == outcome(position), position


@pytest.mark.parametrize("code", ["0.77", "0.123", "0.07", "0.35", "4.7", "0.3102"])
def test_random_sums_of_heaps_agree_with_play(code):
    ruleset = tables.game(code)
    positions = Positions(ruleset)
    for heap in range(1, 9):
        positions.add_size(ruleset, heap)
    _agrees_with_play(lookup_quotient(ruleset, 8, budget=60), positions.moves, 4)


def test_every_proved_quotient_of_a_small_form_agrees_with_play_and_the_checker():
    """Beside a partizan form, an impartial one such as {*|*} may not be simplified."""
    forms, proved = list(enumeration.up_to_edges(3)), 0
    for given in [[g] for g in forms[1:]] + [[Form.parse("{*|*}"), g] for g in forms[:12]]:
        solver = solving.Solver(given, "")
        try:
            solver.search.prove(most_candidates=8)
        except solving.OverBudget:
            continue
        answer = solver.of_forms()
        solving.check(answer, given)
        _agrees_with_play(answer, solver.positions.moves, 5)
        proved += 1
    assert proved >= 10


@pytest.mark.parametrize(
    ("form", "order", "p_count"),
    [("*[[2],1]", 12, 3), ("*[[4],5,3,1]", 36, 6), ("*[[4,2],1]", 44, 8)],
)
def test_the_quotients_of_impartial_forms(form, order, p_count):
    answer = lookup_quotient(form, check=True, budget=60)
    assert (answer.quotient_order, len(answer.p_portion), answer.checked) == (order, p_count, True)


def test_a_quotient_with_one_entry_altered_is_rejected():
    ruleset = tables.game("0.123")
    answer = lookup_quotient(ruleset, budget=60)
    solving.check(answer, ruleset)
    altered = [{"period": 4}, {"preperiod": 4}, {"quotient_order": 19}]
    for x, outcome in answer.outcomes.items():
        outcomes = answer.outcomes | {x: "NP"[outcome == "N"]}
        p_portion = tuple(y for y in outcomes if outcomes[y] == "P")
        altered.append({"outcomes": outcomes, "p_portion": p_portion})
    altered += ({"values": answer.values | {k: "1a"[x == "1"]}} for k, x in answer.values.items())
    for n, relation in enumerate(answer.relations):
        left, right = relation.split(" = ")
        others = answer.relations[:n] + answer.relations[n + 1 :]
        altered += {"relations": others}, {"relations": (*others, f"{left} = {'1a'[right == '1']}")}
    for change in altered:
        with pytest.raises(plain.NotProved):
            solving.check(replace(answer, **change), ruleset)


def test_a_monoid_that_is_right_but_not_reduced_is_rejected():
    outcomes = {"1": "N", "a": "P", "a^2": "N"}
    with pytest.raises(plain.NotProved, match="apart"):
        plain.check({"*": [[[]], [[]]]}, {"*": "a"}, ["a^3 = a"], outcomes)


@pytest.mark.parametrize(("of", "up_to"), [("1; -1", None), ("partizan_kayles", 2), ("0.3102", 12)])
def test_an_infinite_quotient_is_never_proved(of, up_to):
    answer = lookup_quotient(of, up_to, budget=0.4)
    assert (answer.proved, answer.quotient_order, answer.basis.kind) == (False, None, "unknown")


def test_partizan_kayles_suggests_milleys_monoid():
    ruleset = rulesets.named("partizan_kayles")
    positions = Positions(ruleset)
    for size in range(1, 7):
        positions.add_size(ruleset, size)
    trial = next(each for each in trials(positions.game) if each.terms == 4)
    assert (trial.relations, trial.values) == (("ab = 1",), [(0,), (1,), ()] * 2)
    assert [x for x, outcome in trial.outcomes.items() if outcome == "P"] == ["b", "b^4"]


def test_the_lower_bound_of_a_search_that_is_cut_short_is_no_more_than_the_order():
    ruleset = tables.game("0.07")
    for most in range(1, 12):
        solver = solving.Solver(ruleset, "")
        for heap in range(1, 31):
            solver.positions.add_size(ruleset, heap)
        with pytest.raises(solving.OverBudget):
            solver.search.prove(most)
        assert solver.search.order <= solver.search.at_least() <= 360


def test_a_quotient_past_the_memory_cap_names_the_last_heap_that_was_proved():
    with capped(1):
        answer = lookup_quotient("0.35", 17, budget=60)
    orders = {int(row["up_to"]): int(row["order"]) for row in REFERENCE["0.35"]}
    assert not answer.proved
    assert answer.proved_order == max(
        n for heap, n in orders.items() if heap <= answer.proved_up_to
    )
    assert f"memory; the last size proved is {answer.proved_up_to}," in answer.basis.detail


@pytest.mark.parametrize(
    ("of", "up_to", "cause"),
    [
        *[("0.8", None, "octal code"), ("octal", None, "family"), ("*", 3, "does not go with")],
        *[("kayles", 0, "whole number"), ("kails", None, "no ruleset")],
    ],
)
def test_bad_input_is_refused(of, up_to, cause):
    with pytest.raises(BadInput, match=cause):
        lookup_quotient(of, up_to)


def test_a_stored_quotient_is_the_computed_one(tiny):
    stored, computed = (lookup_quotient("0.77", 200, folder=x, budget=60) for x in (tiny, None))
    assert (stored.basis.kind, computed.basis.kind) == ("stored", "computed")
    assert replace(stored, basis=computed.basis) == computed
    assert len(stored.values) == 200


def test_large_heaps_are_answered_from_the_quotient_with_a_winning_move(tiny):
    answer = lookup("kayles(1000) + kayles(523)", folder=tiny, budget=0)
    assert (answer.outcome, answer.basis.kind) == ("N", "stored")
    assert "quotient of kayles" in answer.basis.detail
    move = next(each.form for each in answer.left_options if each.winning)
    assert lookup(move, folder=tiny, budget=0).outcome == "P"
    # In the period of normal play, 1000 is 4 modulo 12 and has the value 1, and 523 has 2.
    assert answer.normal.value == "*3"


def test_sql_answers_large_heaps_as_a_lookup_does(tiny):
    heaps = [(f"kayles({n})", f"kayles({m})") for n in (100, 1000, 5000) for m in (0, 52, 523)]
    # The quotient of 0.07 does not reach a heap of 28, so that is searched.
    heaps += [("octal(0.07,28)", "0"), ("octal(0.07,20)", "octal(0.07,9)"), ("kayles(13)", "*")]
    with kb.connect(tiny) as connection:
        for g, h in heaps:
            found = connection.execute(
                "SELECT misere_outcome($g, $h), misere_outcome($g || ' + ' || $h)", {"g": g, "h": h}
            ).fetchone()
            assert found == (lookup(f"{g} + {h}", folder=tiny, budget=60).outcome,) * 2


def test_the_moves_that_a_quotient_calls_winning_win_by_play(tiny):
    ruleset = tables.game("0.123")
    positions = Positions(ruleset)
    for heap in range(1, 32):
        positions.add_size(ruleset, heap)
    outcome = _player(positions.moves)
    for heaps in (31, 8), (26, 9, 9), (12, 13, 4):
        terms = tuple(f"octal(0.123,{n})" for n in heaps)
        answer = lookup(" + ".join(terms), folder=tiny)
        assert answer.outcome == outcome(terms)
        for option in answer.left_options:
            assert option.winning == (outcome(tuple(option.form.split(" + "))) == "P")


def test_gap_reads_the_presentation(gap, tmp_path):
    script = tmp_path / "quotient.g"
    script.write_text(lookup_quotient("0.123", budget=60).gap() + r'Print(Size(Q), "\n");')
    assert gap("", script).strip() == "20"


def test_the_page_shows_each_part_with_its_latex(client):
    page = client.get("/quotient?of=0.123").text
    for words in (
        "has order 20",
        "period 5",
        "Multiplication table",
        "FreeMonoid",
        r"\begin{tabular}",
    ):
        assert words in page
    assert "is not proved" in client.get("/quotient?of=1;-1&budget=0.3").text


def test_the_page_of_a_sum_of_large_heaps_names_its_quotient(client):
    page = client.get("/misere?form=kayles(1000)%2Bkayles(523)", follow_redirects=True)
    assert page.status_code == 200
    assert "misère quotient of kayles" in page.text


def test_a_proved_part_is_told_from_a_guess(client):
    with capped(8):
        part = lookup_quotient("0.3102", budget=5)
    guess = lookup_quotient("1; -1", budget=0.5)
    assert (part.proved, part.is_guess, guess.proved, guess.is_guess) == (False, False, False, True)
    assert rf"\mathcal{{Q}}_{{{part.proved_up_to}}} \cong" in part.latex()["Presentation"]
    assert r"\stackrel{?}" in guess.latex()["Presentation"]
    page = client.get("/quotient?of=0.07&budget=0.3").text
    assert "The quotient up to size" in page
    assert "This query finds it" not in page
