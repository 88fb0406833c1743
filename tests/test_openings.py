"""The credit that the page on the openings gives."""

from kb.sylver import Position
from scripts import openings


def row(position, move):
    return next(each for each in openings.rows(Position.parse(position)) if each[0] == move)


def test_a_published_answer_is_credited_to_each_author():
    _, answer, proof, credit = row("16", 34)
    assert (answer, proof.startswith("yes")) == ("20", True)
    assert credit.index("[Sicherman](https://") < credit.index("[Cilibrasi](https://")


def test_an_answer_with_no_source_is_marked():
    assert row("18", 22)[1::2] == ("79", openings.NO_SOURCE)


def test_a_listed_position_that_is_n_gets_no_credit():
    """Sicherman's list has {18,24,39}, where 10 wins."""
    assert openings._credit(Position.of(18, 39), None) == openings.NO_SOURCE
