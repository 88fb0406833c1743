"""Whatever is typed, a parser gives a value or one of our own errors."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kb
from kb.batch import inputs
from kb.batch.answers import SUBJECTS, lookup_for
from kb.core.errors import Error
from kb.nim import Boards, Heaps
from kb.query import dialects, guard
from kb.query.query import DIALECTS
from kb.registry import GAMES, LOOKUPS
from kb.sylver import Position
from kb.text import encoding
from kb.text.lists import SeveralInputs
from kb.text.spreadsheet import Sheet

SYMBOLS = "{}[]()<>⟨⟩|,;.*+-^_#$/\\·×∅ \t\n\"'0123XxZCDSAQVrfeg²٣\u0304"
WORDS = r"""10 007 99999999999999999999 \{ \} \mid \cdot \overline{ \langle \times Dic SmallGroup(
    domineering( maze( cricket( (1,2) {0|*} ........."""
SQL = """SELECT FROM WITH AS WHERE ORDER BY JOIN UNION LATERAL PIVOT ON VALUES CAST LIKE DESCRIBE
    SHOW INTEGER t coverage range 1 'a' "b" $n ( ) ( ) , ; . * / :: [ ] -- /*"""
NOTATION = [*SYMBOLS, *WORDS.split()]

typed = st.text(max_size=20) | st.lists(st.sampled_from(NOTATION), max_size=14).map("".join)
queries = st.lists(st.sampled_from(SQL.split()), max_size=12).map(" ".join)


def value_or_error(parse, *arguments):
    try:
        return parse(*arguments)
    except Error as error:
        assert 0 < len(str(error)) < 1000  # noqa: PT017
        return None


@pytest.mark.parametrize("lookup", LOOKUPS.values(), ids=lambda lookup: lookup.route)
@settings(max_examples=300)
@given(data=st.data())
def test_any_text_is_a_question_or_an_error(lookup, data):
    parameter = data.draw(st.sampled_from(lookup.parameters))
    text, place = data.draw(typed), data.draw(st.integers(-1, len(parameter.example)))
    if place >= 0:
        text = parameter.example[:place] + text[:3] + parameter.example[place:]
    value_or_error(lookup.question, lookup.example | {parameter.name: text})


@pytest.mark.parametrize(
    ("route", "text"),
    [
        ("sylver", "\r\n".join(f"{n} {n + 1}" for n in range(2, 22))),
        ("sylver", "\n".join(map(str, range(2, 22)))),
        ("sylver", "4 5 11\n2 3"),
        ("sylver", "4,5,11 5,7 2,3"),
        ("sylver", "{4,5} {2,3}"),
        ("sylver", "[[4,5],[2,3]]"),
        ("nim", "1 2 3\n4 5"),
        ("nim", "(1,2)\n(3,4)"),
        ("notakto", "X........\n" * 20),
        ("groups", "Name\nD4\nS3"),
        ("groups", "(1,2)\n(3,4)"),
        ("misere", "1\n-1\n{0|*}"),
    ],
)
def test_a_pasted_list_is_not_merged_into_one_input(route, text):
    game = GAMES[route]
    with pytest.raises(SeveralInputs, match="looks like a list"):
        game.lookup.question({game.parameter.name: text})


@pytest.mark.parametrize(
    ("route", "text"), [("misere", "{\n0\n|\n1\n} +\n1\n+ *"), ("groups", "(1,2),\n(1,2,3)")]
)
def test_one_input_may_be_wrapped(route, text):
    assert GAMES[route].lookup.takes(text)


@settings(max_examples=400)
@given(st.sampled_from(["", "SELECT ", "SELECT 1 FROM "]), queries, st.sampled_from(DIALECTS[1:]))
def test_any_text_is_a_query_or_an_error(start, rest, dialect):
    value_or_error(guard.check, start + rest, {"coverage"}, ())
    value_or_error(dialects.to_duckdb, start + rest, dialect)


@settings(max_examples=300)
@given(
    st.lists(
        typed
        | st.sampled_from(["position", "id,input", "a b c", "#,m,n", "# i m n", "1,4,5", "#N/A"]),
        max_size=6,
    ),
    st.sampled_from(list(SUBJECTS)),
    st.sampled_from([[], ["2"], ["input"]]),
)
def test_any_file_is_a_list_in_order_or_an_error(lines, subject, columns):
    text = "\n".join(lines)
    if found := value_or_error(inputs.read, text, lookup_for(subject), columns):
        numbers = [each.line for each in found.inputs]
        assert numbers == sorted(numbers)
        numbers += [each.line for each in found.skipped] + found.comments
        assert len(numbers) == len(set(numbers))
        if '"' not in text:  # A quoted cell may span lines.
            assert sorted(numbers) == [record.line for record in Sheet(text).records()]


@given(st.binary(max_size=30))
def test_any_bytes_are_text_or_an_error(data):
    with suppress(Error):
        assert not {"\0", "\r"} & set(encoding.decode(data))


@pytest.mark.parametrize(
    ("kind", "table", "column"),
    [
        *((Position, f"sylver_{name}", "position") for name in ("positions", "enders", "cited")),
        (Position, "sylver_solved", "position"),
        (Boards, "notakto_boards", "board"),
        (Boards, "notakto_positions", "boards"),
        (Boards, "notakto_monoid", "example"),
    ],
)
def test_every_stored_label_reads_back_as_itself(tiny, kind, table, column):
    with kb.connect(tiny) as connection:
        labels = [label for (label,) in connection.table(table).select(column).fetchall()]
    assert labels
    assert [kind.parse(label).label for label in labels] == labels


def test_all_stored_heaps_read_back_however_they_are_printed(tiny):
    with kb.connect(tiny) as connection:
        stored = connection.sql("SELECT heaps, heaps::VARCHAR FROM nim_positions").fetchall()
    assert stored
    for sizes, printed in stored:
        heaps = Heaps.of(*sizes)
        assert Heaps.parse(printed) == Heaps.parse(heaps.label) == heaps
