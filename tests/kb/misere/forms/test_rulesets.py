"""The built-in rulesets: their moves, spellings, outcomes and boards."""

import pytest

from kb.misere import B, E, Form, grids, lookup
from kb.misere.forms import notation
from kb.misere.forms.arithmetic import Workspace
from kb.misere.forms.form import LEFT, RIGHT
from kb.misere.forms.positions import Position
from kb.misere.kernels.play import NORMAL
from tests.definitions import reference


def test_domineering_has_the_published_outcomes_and_is_dead_ending():
    boards = [Form.parse(f"domineering(2,{n})") for n in range(2, 8)]
    assert "".join(g.outcome for g in boards) == "PLNRPN"
    assert all(g in E for g in boards)
    assert Form.parse("domineering(3,2)") is -boards[1]
    assert Form.parse("domineering(..#./..#.)") is boards[0] + 1


@pytest.mark.parametrize(
    ("text", "left", "right"),
    [
        ("cricket(1,0,2,1|3)", ["(1,0,2|0,3)", "(1,0|1,0,3)"], ["(1,0,2,1,2|)"]),
        ("cricket(2,0|)", [], []),
        ("maze(.../LR./...)", ["(LR./...)"], ["(../R./..)", "(3,1)"]),
        ("maze(X./..)", [], []),
        ("domineering(.../.##)", ["(#../###)"], ["(##./.##)", "(.##/.##)"]),
    ],
)
def test_moves_follow_the_rules(text, left, right):
    position, name = Position.read(text), text.partition("(")[0]
    assert position.label == text
    for side, moves in (LEFT, left), (RIGHT, right):
        assert [after.label for after in position.moves(side)] == [name + each for each in moves]


def test_cricket_pitch_and_maze_are_blocking_and_not_dead_ending():
    for text in "cricket(|2,1,2)", "maze(L../.../...)":
        assert (Form.parse(text) in B, Form.parse(text) in E) == (True, False)


@pytest.mark.parametrize(
    "text",
    [
        "domineering(3,3)",
        "cricket(1,2|3)",
        "maze(.L./R..)",
        "maze(1,2) + 1/2 + v*2 + (W_2) + (1)°",
        "domineering(2,2) + -maze(2,3) + *2 + 1",
        "{#,cricket(1|1),0|domineering(2,1) + *}",
    ],
)
def test_a_position_keeps_its_name_and_each_option_is_named_by_its_moves(text, tmp_path):
    answer, g = lookup(text, budget=0.1, folder=tmp_path), Form.parse(text)
    assert answer.position == text
    for options, side in zip((answer.left_options, answer.right_options), g.sides, strict=True):
        assert [set(map(Form.parse, each.positions)) for each in options] == [{x} for x in side]


def test_every_move_to_an_option_is_listed_and_a_bare_form_has_no_position(tmp_path):
    (option,) = lookup("Domineering(2x2)", folder=tmp_path).left_options
    assert (option.form, option.positions) == ("1", ("domineering(#./#.)", "domineering(.#/.#)"))
    bare = lookup("{1|-1}", folder=tmp_path)
    assert (bare.position, bare.left_options[0].positions) == (None, ())


# Its three largest boards take half a minute.
_REFERENCE = [
    row
    for row in reference("rulesets.csv")
    if row["position"] not in ("domineering(4,9)", "domineering(4,8)", "domineering(2,20)")
]


def test_the_reference_outcomes_and_values_are_found():
    with Workspace() as work:
        for row in _REFERENCE:
            given = notation.parse(row["position"])
            assert given.outcome(work) == row["misere_outcome"], row
            if row["normal_outcome"]:
                assert given.outcome(work, is_misere=False) == row["normal_outcome"], row
            if row["normal_value"]:
                value = work.engine.form(given.number(work, NORMAL))
                assert value is Form.parse(row["normal_value"]), row


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Kayles(4)", "kayles(4)"),
        ("game.heap.Kayles(4)", "kayles(4)"),
        ('Clobber("xox|ox.")', "clobber(xox/ox.)"),
        ("Domineering(Grid.Empty(2,4))", "domineering(2,4)"),
        ('Domineering(Grid("..|.#"))', "domineering(../.#)"),
        ('game.strip.ToadsAndFrogs("tt..ff")', "toads(TT..FF)"),
        ('TakeAndBreak("0.123")(9)', "octal(0.123,9)"),
        ("octal(.1230, 9)", "octal(0.123,9)"),
        ("Partizan Kayles(7)", "partizan_kayles(7)"),
    ],
)
def test_other_spellings_name_the_same_position(text, name):
    assert notation.parse(text).name == name


@pytest.mark.parametrize(
    ("name", "side", "count"),
    [
        ("domineering(3,3)", LEFT, 6),
        ("clobber(xox/oxo)", RIGHT, 7),
        ("toads(TTF.T.F)", LEFT, 2),
        ("hackenbush(LLG) + hackenbush(L)", LEFT, 4),
        ("maze(3,3)", RIGHT, 2),
        ("cricket(1,2|3)", LEFT, 2),
    ],
)
def test_each_move_has_a_mark_of_its_own_on_the_board(name, side, count):
    moves = notation.parse(name).winning_moves(Workspace(), side)
    assert len(moves) == count
    assert grids.board(name, moves)[1] == set(moves)
