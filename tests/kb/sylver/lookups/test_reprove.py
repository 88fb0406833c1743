"""Results that someone else sent are proved again, and every false one is refuted."""

from dataclasses import replace

import pytest

from kb.core.basis import Basis
from kb.core.budget import budget, now
from kb.sylver import Position, cited, solve
from kb.sylver.knowledge import shipped
from kb.sylver.knowledge.facts import EVERY, Fact
from kb.sylver.stored.reprove import prove
from tests import keeping

SEARCHED = Basis("computed", "by search")
# Only 8 wins in {5,7}; {4,5,11}, {4,6} and {6,7,16} are P; so 6 wins in {4}, and 7 in {6,16}.
FIVE_SEVEN = Fact(Position.of(5, 7), "N", (8,), SEARCHED, EVERY)


def status(folder, fact, seconds=60):
    keeping.keep_lemmas(folder, fact.position, [fact])
    with budget(seconds, now()):
        (step,) = prove(folder, 1 << 28)
    return step.status


@pytest.mark.parametrize(
    ("fact", "expected"),
    [
        (FIVE_SEVEN, "ok"),
        (replace(FIVE_SEVEN, outcome="P", winning_moves=()), "failed"),
        (replace(FIVE_SEVEN, winning_moves=(8, 9)), "failed"),
        (replace(FIVE_SEVEN, winning_moves=(8, 10)), "failed"),
        (replace(FIVE_SEVEN, winning_moves=()), "failed"),
        (replace(FIVE_SEVEN, winning_moves=(), listed_to=7), "ok"),
        (replace(FIVE_SEVEN, winning_moves=(), listed_to=9), "failed"),
        (replace(FIVE_SEVEN, winning_moves=(), open_moves=(8,)), "ok"),
        (Fact(Position.of(4, 5, 11), "P", (), SEARCHED), "ok"),
        (Fact(Position.of(4, 5, 11), "N", (), SEARCHED), "failed"),
        (Fact(Position((4, 5, 9, 11)), "P", (), SEARCHED), "failed"),
        (Fact(Position.of(4, 6), "P", (), SEARCHED), "ok"),
        (Fact(Position.of(4, 6), None, (), SEARCHED, odd_to=EVERY), "ok"),
        (Fact(Position.of(6, 16), None, (), SEARCHED, odd_to=5), "ok"),
        (Fact(Position.of(6, 16), None, (), SEARCHED, odd_to=7), "failed"),
        (Fact(Position.of(6, 16), None, (), SEARCHED, EVERY, (2, 4, 8, 10, 14)), "failed"),
        (Fact(Position.of(4), None, (), SEARCHED, 5), "ok"),
        (Fact(Position.of(4), None, (), SEARCHED, 6), "failed"),
        (Fact(Position.of(4), "N", (6,), SEARCHED, EVERY), "inconclusive"),
    ],
)
def test_a_statement_stands_only_if_all_of_it_is_proved(tmp_path, fact, expected):
    assert status(tmp_path, fact) == expected


def test_a_citation_is_used_only_where_it_is_declared(tmp_path):
    position = next(
        each.position
        for each in cited.results().values()
        if not shipped.knowledge(citations=False).of(each.position).outcome
        and each.outcome == "P"
        and each.position.multiplicity >= 16
    )
    declared = Fact(position, "P", (), Basis("computed", "", (position.label,)))
    assert status(tmp_path / "declared", declared) == "ok"
    assert status(tmp_path / "hidden", replace(declared, basis=SEARCHED), 0) == "inconclusive"


def test_what_only_the_table_of_solves_shows_is_checked_too(tmp_path):
    keeping.keep(tmp_path, replace(solve("5 7"), length="short"))
    assert [step.status for step in prove(tmp_path, 1 << 28)] == ["failed"]
