"""The stored searches on Open problems 3.5 and 3.22, against the definitions."""

from itertools import product

import pytest

import kb
from kb.misere.forms.form import LEFT, RIGHT, Form
from kb.misere.plain import Plain
from kb.misere.problems.stability import PROPERTIES, RECHECKS
from kb.misere.universes import enumeration


def stored(folder, table):
    with kb.connect(folder) as connection:
        return connection.sql(f"FROM {table}").to_arrow_table().to_pylist()


def test_each_property_fails_just_where_plain_play_says(standard_with):
    rows = stored(standard_with("misere_stability"), "misere_stability")
    for row in rows:
        assert row | RECHECKS["misere_stability"].expected(row) == row
    for name in PROPERTIES:
        assert {row[f"fails_{name}"] for row in rows} == {None, False, True}


@pytest.mark.parametrize("column", [f"fails_{name}" for name in PROPERTIES])
def test_a_failure_that_was_missed_is_found_again(standard_with, column):
    rows = stored(standard_with("misere_stability"), "misere_stability")
    missed = next(row for row in rows if row[column]) | {column: False}
    assert RECHECKS["misere_stability"].expected(missed)[column] is True


def test_the_unstable_pairs_are_all_that_break_definition_3_4(tiny):
    game = Plain()

    def breaks(g, h):
        for winner, side, other in ("L", LEFT, RIGHT), ("R", RIGHT, LEFT):
            outcomes = {game.outcome(g), game.outcome(h)}
            if outcomes == {winner}:
                return not game.wins(g, h, side) or game.wins(g, h, other)
            if outcomes == {winner, "N"}:
                return not game.wins(g, h, side)
        return False

    forms = list(filter(game.p_free, enumeration.up_to_edges(4)))
    expected = {(g.label, h.label) for g, h in product(forms, forms) if breaks(g, h)}
    assert expected
    assert {(row["g"], row["h"]) for row in stored(tiny, "misere_unstable_pairs")} == expected


def test_a_form_of_outcome_l_that_left_can_move_in_is_unstable_with_one_of_outcome_n():
    """This is the first step of the proof on Open problem 3.5."""
    game, h = Plain(), Form.parse("{.|7}")
    forms = [g for g in enumeration.up_to_edges(5) if g.is_p_free and g.outcome == "L" and g.left]
    assert forms
    assert (game.outcome(h), game.p_free(h)) == ("N", True)
    assert not any(game.wins(g, h, LEFT) for g in forms)
