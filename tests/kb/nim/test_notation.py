import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kb import BadInput, TooLarge
from kb.nim import Boards, Heaps
from kb.nim.notation import parse_boards, parse_heaps, parse_play


@pytest.mark.parametrize(
    "text",
    [
        *("3 0 3 1", "3,0,3,1", "3;0;3;1", " 3, 0,\t3\n1, ", "3+0+3+1", "*3 + *0 + *3 + *1"),
        *("{3, 0, 3, 1}", "[3,0,3,1]", "(3,0,3,1)", "<3,0,3,1>", "⟨3,0,3,1⟩", r"$\{3,0,3,1\}$"),
        r"\langle 3,0,3,1 \rangle",
    ],
)
def test_heaps_keep_their_order_zeros_and_repeats(text):
    assert parse_heaps(text) == (3, 0, 3, 1)


@pytest.mark.parametrize(
    ("text", "heaps"), [("1,200", (1, 200)), ("1,2,300", (1, 2, 300)), ("0,100,200", (0, 100, 200))]
)
def test_commas_alone_separate_heaps(text, heaps):
    assert parse_heaps(text) == heaps


@pytest.mark.parametrize(
    "text",
    [
        *("XX......X XX......X", "xx......x,xx......x", "XX./.../..X XX.|...|..X", "2*XX......X"),
        *("XX. / ... / ..X + XX./.../..X", "{XX------X; XX______X}", "××······×\nXX……X"),
        *('["XX......X", "XX......X"]', "2 * XX./.../..X"),
    ],
)
def test_boards_keep_their_repeats(text):
    assert parse_boards(text) == ("XX......X", "XX......X")


def test_three_rows_alone_are_one_board():
    assert parse_boards("XX.\n...\n..X") == parse_boards("xx. ... ..x") == ("XX......X",)


@pytest.mark.parametrize(
    "text",
    [
        *(" X   X   ", " X /  X/   ", " X |  X|   ", " X \r\n  X\r\n   \r\n", '" X   X   "'),
        *(". X .\n. . X\n. . .", ". X . / . . X / . . .", ". X . . . X . . ."),
        " |X| \n-+-+-\n | |X\n-+-+-\n | | ",
        "   | X |\n-----------\n   |   | X\n-----------\n   |   |",
        '[["","X",""],["","","X"],["","",""]]',
        "[[' ', 'X', ' '], [None, None, 'x'], ['.', '.', '.']]",
        *("[[0,1,0],[0,0,1],[0,0,0]]", "[0,1,0,0,0,1,0,0,0]", "[[[0,1,0],[0,0,1],[0,0,0]]]"),
        "[false,true,null,null,null,true,null,null,null]",
        *('[".X.","..X","..."]', '[" X ","  X","   "]', '[" X   X   "]'),
    ],
)
def test_a_board_may_have_spaces_or_be_an_array(text):
    assert parse_boards(text) == (".X...X...",)


@pytest.mark.parametrize(
    "text",
    [
        *("X        ,    X    ", '"X        ", "   / X /   "', '["X        ", "....X...."]'),
        "[[1,0,0,0,0,0,0,0,0],[0,0,0,0,1,0,0,0,0]]",
        '[["X..","...","..."], [[0,0,0],[0,1,0],[0,0,0]]]',
    ],
)
def test_several_boards_may_have_spaces_or_be_arrays(text):
    assert parse_boards(text) == ("X........", "....X....")


@pytest.mark.parametrize(
    ("text", "squares"),
    [
        *[(text, 16) for text in ("X" + "." * 15, "X.../..../..../....", "X...\n....\n....\n....")],
        *[(text, 4) for text in ("X...", "X./..", "X. ..", "[[1,0],[0,0]]")],
        *[(text, 25) for text in (str([1] + [0] * 24), "X.... " + "..... " * 4)],
    ],
)
def test_a_board_may_have_another_size(text, squares):
    assert parse_boards(text) == ("X".ljust(squares, "."),)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("X... .... .... ....", "one board of 4×4, or four of 2×2"),
        ("4x4", "is a size"),
        ("X.../..../....", "from 2×2 to 5×5"),
        ("X.....\n" * 6, "from 2×2 to 5×5"),
        ("2*" + "." * 25, "only alone"),
    ],
)
def test_a_size_that_is_unclear_or_unsolved_is_refused(text, cause):
    with pytest.raises((BadInput, TooLarge), match=cause):
        parse_boards(text)


@pytest.mark.parametrize("text", ["{}", "( )", "[]", "∅"])
def test_the_empty_position(text):
    assert parse_heaps(text) == parse_boards(text) == ()


@pytest.mark.parametrize(
    ("parse", "text", "cause"),
    [
        (parse_heaps, " ", "no heaps are given"),
        (parse_heaps, "1 -2", "'-2' at character 3 is negative"),
        (parse_heaps, "1 2.5", "'2.5' at character 3 is not a whole number"),
        (parse_heaps, "²", "not a whole number"),
        (parse_heaps, "1,,2", "',' at character 3 has no heap before it"),
        (parse_heaps, "(1,2]", "opens with ("),
        (parse_heaps, "1,000", "two readings: one heap, '1000', or several, '1 000'"),
        (parse_heaps, "5 1,234", "two readings"),
        (parse_heaps, "1 000 000", "'000' at character 3 starts with 0"),
        (parse_heaps, "2^3", "two readings"),
        (parse_heaps, "3*5", "two readings"),
        (parse_heaps, "1\0", "NUL"),
        (parse_boards, "", "no boards are given"),
        (
            parse_boards,
            "X.......",
            "board 1, 'X.......' at character 1, has 8 squares; a board has 9",
        ),
        (parse_boards, "......... X.........", "board 2, 'X.........' at character 11, has 10"),
        (parse_boards, "XO.......", "'O' at character 2; both players mark X"),
        (parse_boards, "X../..../..", "4 squares in row 2"),
        (parse_boards, "X../...", "has 2 rows"),
        (parse_boards, "X.. ... ... X.. ... ...", "join the rows of a board with /"),
        (parse_boards, "X   X", "write . for each empty square"),
        (parse_boards, "X\n X\n  X", "write . for each empty square"),
        (parse_boards, '[["X","O",""],["","",""],["","",""]]', "both players mark X"),
        (parse_boards, "[[1,0,0],[0,0],[0,0,0]]", "2 squares in row 2"),
        (parse_boards, "2*", "has 0 squares"),
        (parse_boards, "100010000", "'1' at character 1"),
    ],
)
def test_bad_input_is_refused_with_its_cause_and_place(parse, text, cause):
    with pytest.raises(BadInput, match=re.escape(cause)):
        parse(text)


@pytest.mark.parametrize(
    ("parse", "most", "more"),
    [
        (parse_heaps, "1 " * 1000, "1 " * 1001),
        (parse_heaps, "9" * 1000, "9" * 1001),
        (parse_heaps, "1" + " " * 65_535, "1" + " " * 65_536),
        (parse_boards, "......... " * 1000, "......... " * 1001),
        (parse_boards, "999*......... X........", "999*......... 2*X........"),
        (parse_boards, "........." + " " * 65_000 + ",", "9" * 5000 + "*........."),
    ],
    ids=range(6),
)
def test_each_limit_is_reached_and_not_passed(parse, most, more):
    assert parse(most)
    with pytest.raises(TooLarge):
        parse(more)


def test_play_is_read_in_any_case_and_with_its_accent():
    given_as = [None, "", "Normal", " MISÈRE ", "mise\u0300re"]
    assert [parse_play(text, "normal") for text in given_as] == ["normal"] * 3 + ["misere"] * 2


@given(st.lists(st.integers(0, 2000) | st.integers(0)))
def test_a_label_of_heaps_reads_back(sizes):
    assert Heaps.parse(Heaps.of(*sizes).label).sizes == tuple(sizes)


@given(st.lists(st.text("X.", min_size=9, max_size=9)))
def test_a_label_of_boards_reads_back(grids):
    assert Boards.parse(Boards.of(*grids).label).grids == tuple(grids)


@given(st.text('Xx.…/|*012 ,;+(){}[]$\\"\n', max_size=20) | st.text())
def test_any_text_is_a_position_or_is_refused(text):
    for kind, parse in (Heaps, parse_heaps), (Boards, parse_boards):
        try:
            parts = parse(text)
        except (BadInput, TooLarge):
            continue
        assert kind.of(*parts) == kind(parts)
