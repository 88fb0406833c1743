"""What follows from facts with no search, against the rules of the game."""

import random
from functools import cache
from math import gcd

import pytest

from kb.core.basis import Basis
from kb.store.datasets import Store
from kb.sylver import Position, cited
from kb.sylver.certificates.check import replay
from kb.sylver.knowledge import shipped
from kb.sylver.knowledge.deduction import Knowledge
from kb.sylver.knowledge.facts import EVERY, Contradiction, Fact
from kb.sylver.knowledge.ledger import Ledger
from kb.sylver.stored import sources
from tests import definitions

PROOF = Basis("computed", "a proof")


def fact(text, outcome, wins=(), basis=PROOF, **more):
    return Fact(Position.parse(text), outcome, wins, basis, **more)


def citation(name):
    return Basis("cited", f"the word of {name}", (name,))


def knowing(*facts):
    return Knowledge().plus(facts)


@cache
def census():
    """Each position up to genus 9 by its legal moves, with its winning moves."""
    return {
        legal: (Position(tuple(definitions.generators(legal))), definitions.winning_moves(legal))
        for legal in definitions.all_positions(9)
    }


@pytest.mark.parametrize("seed", range(4))
def test_p_positions_settle_exactly_their_neighbours(seed):
    chance = random.Random(seed)
    chosen = {legal for legal, (_, wins) in census().items() if not wins and chance.random() < 0.4}
    knowledge = knowing(*(Fact(census()[legal][0], "P", (), PROOF) for legal in chosen))
    after = {definitions.play(legal, x) for legal in chosen for x in legal - {1}}
    for legal, (position, _) in census().items():
        wins = [x for x in sorted(legal - {1}) if definitions.play(legal, x) in chosen]
        known = knowledge.of(position)
        if legal in chosen or legal == {1}:
            expected = "P"
        else:
            expected = "N" if wins or legal in after or definitions.is_ender(legal) else None
        assert (known.outcome, list(known.wins)) == (expected, wins)


@pytest.mark.parametrize("seed", range(4))
def test_every_ledger_is_true_whatever_true_facts_it_is_given(seed):
    chance, facts = random.Random(seed), []
    for legal, (position, wins) in chance.sample(list(census().items()), 60):
        with_known_facts = tuple(x for x in wins if chance.random() < 0.5)
        doubtful = (
            x for x in sorted(legal - {1, *with_known_facts}) if x in wins or chance.random() < 0.3
        )
        bound = chance.choice([1, 5, 9, EVERY])
        outcome = "N" if with_known_facts else None
        facts.append(
            Fact(
                position,
                outcome,
                with_known_facts,
                PROOF,
                bound,
                tuple(x for x in doubtful if x <= bound),
            )
        )
    knowledge, answers = knowing(*facts), 0
    for legal, (position, wins) in census().items():
        ledger = Ledger(knowledge, position)
        assert ledger.known.outcome in (None, "N" if wins else "P")
        replies = ledger.replies(20)
        assert [each.move for each in replies] == sorted(legal - {1})
        for each in replies:
            assert each.status in ("open", "wins" if each.move in wins else "loses")
            if each.answer:
                answers += 1
                assert each.answer in census()[definitions.play(legal, each.move)][1]
        assert ledger.first_open == next((e.move for e in replies if e.status == "open"), None)
    assert answers > 50


def test_a_move_that_eliminates_its_partner_is_not_answered_by_it():
    """{4,6} is {4,10} with 6 named, and 6 has eliminated 10."""
    knowledge = knowing(fact("4 10", "N", (6,)))
    replies = {each.move: each for each in Ledger(knowledge, Position.of(4)).replies(10)}
    assert (replies[10].status, replies[10].answer) == ("loses", 6)
    assert (replies[6].status, replies[6].answer) == ("wins", None)


def test_a_move_to_an_n_position_settles_nothing():
    assert knowing(fact("4 10", "N")).of(Position.of(8, 10, 22)).outcome is None


def test_the_census_settles_the_positions_just_outside_it(tiny):
    knowledge = sources.knowledge(Store(tiny), citations=False, book=False)
    for numbers in (5, 6, 19), (4, 11), (5, 11), (6, 8, 13), (6, 11, 14):
        legal = definitions.legal_moves(numbers)
        held = [
            x for x in definitions.winning_moves(legal) if len(definitions.play(legal, x)) <= 16
        ]
        assert (
            set(held)
            <= set(knowledge.of(Position(numbers)).wins)
            <= set(definitions.winning_moves(legal))
        )
    assert 2 in knowledge.of(Position.of(3, 101)).wins


def test_a_proof_outranks_a_citation_and_only_what_is_needed_is_assumed():
    published = fact("16 26", "N", (88,), citation("a")), fact("16 26 88", "P", (), citation("b"))
    assert knowing(*published).of(Position.of(16, 26)).grounds().basis().assumes in [("a",), ("b",)]
    known = knowing(*published, fact("16 26 88", "P")).of(Position.of(16, 26))
    assert (known.grounds().basis().assumes, list(known.wins)) == ((), [88])


def test_a_refuted_citation_settles_no_neighbour():
    knowledge = knowing(fact("18 24 39", "P", (), citation("a")), fact("10 18 24 39", "P"))
    assert knowledge.of(Position.of(18, 24, 39)).outcome == "N"
    assert knowledge.of(Position.of(18, 39)).outcome is None


@pytest.mark.parametrize("make", [lambda name: Basis("computed", name), citation])
@pytest.mark.parametrize(
    "other", [("16 34", "P", {}), ("16 20 34", "N", {}), ("16 34", None, {"listed_to": 20})]
)
def test_a_contradiction_names_both_sources(make, other):
    text, outcome, more = other
    knowledge = knowing(
        fact("16 20 34", "P", (), make("one")), fact(text, outcome, (), make("two"), **more)
    )
    for position in Position.parse(text), Position.of(16, 20, 34):
        with pytest.raises(Contradiction, match=r"one.*two|two.*one"):
            knowledge.of(position)


def test_a_short_position_is_p_once_every_move_in_doubt_is_known_to_lose():
    """{4,6} leaves only {2} in doubt. {8,10,12} is short too, and is won by 14."""
    assert Ledger(Knowledge(), Position.of(4, 6)).known.outcome == "P"
    wins = replay.winning_moves((8, 10, 12))
    lost = fact("8 10 12", None, listed_to=13)
    ledger = Ledger(knowing(lost), Position.of(8, 10, 12))
    assert (ledger.known.outcome, (ledger.first_open,)) == (None, wins)


@pytest.mark.parametrize(
    ("text", "families"),
    [
        ("16", ["every odd move"]),
        ("16 40", ["every odd move"]),
        ("18", ["every move coprime to 18"]),
        ("2", ["every move but 3"]),
        ("10 16 24 28", []),
    ],
)
def test_whole_families_are_stated_by_theorem(text, families):
    assert [f.description for f in Ledger(Knowledge(), Position.parse(text)).families()] == families


@pytest.mark.parametrize("numbers", [(8, 20), (12, 16), (9, 15), (8, 10, 12), (6, 9)])
def test_each_move_of_the_quiet_end_family_leaves_an_ender(numbers):
    (family,) = Ledger(Knowledge(), Position(numbers)).families()[-1:]
    above = int(family.description.partition(" above ")[2] or 1)
    for move in (x for x in range(above + 1, 20) if gcd(x, *numbers) == 1):
        legal = definitions.legal_moves([*numbers, move])
        assert definitions.is_ender(legal)
        assert legal != {1}


def test_the_book_and_the_citations_agree_with_each_other_and_with_themselves():
    knowledge = shipped.knowledge()
    assert len(cited.results()) == len(cited.read("cited")) + len(cited.read("frontier")) == 369
    for position in knowledge.positions():
        known = knowledge.of(position)
        assert (known.outcome is not None, known.overruled) == (True, ())
    for entry in shipped.entries().values():
        assert bool(entry.winning_moves) == (entry.outcome == "N")


def test_the_citations_keep_their_authors_marks():
    assert "by search only" in cited.results()["{16,40,52,54}"].source
    assert "certified" in cited.results()["{16,36,40,78}"].source
