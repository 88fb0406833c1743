"""The tables of the dataset `nim`, and the SQL functions that name their rows."""

import shutil
from math import comb

import duckdb
import pytest

import kb
from kb.core import resources
from kb.nim import solve_nim, solve_notakto
from loaders.loader import BuildFailed, loader_for
from loaders.runner.build import build
from tests import definitions
from tests import nim_rules as rules

PLAYS = "normal", "misere"


@pytest.fixture(scope="module")
def nim_folder(tmp_path_factory):
    """Only the dataset `nim`, at `standard`."""
    folder, loader = tmp_path_factory.mktemp("nim"), loader_for("nim")
    build(folder, loader, loader.requested("standard", {}))
    return folder


@pytest.fixture(scope="module")
def ask(nim_folder):
    with kb.connect(nim_folder) as connection:
        yield lambda sql: connection.execute(sql).fetchall()


def test_the_tables_have_every_row(ask):
    assert dict(ask("SELECT table_name, row_count FROM coverage WHERE table_name LIKE 'n%'")) == {
        "nim_positions": comb(19, 4) - 1,
        "notakto_boards": 102,
        "notakto_positions": comb(49, 3) - 1,
        "notakto_monoid": 18,
        "notakto_products": 18 * 18,
    }


def test_play_agrees_with_boutons_theorem(ask):
    for heaps, value, normal, misere, count, *wins in ask("FROM nim_positions"):
        assert (heaps, count) == (sorted(filter(None, heaps)), len(heaps))
        for play, outcome, moves in zip(PLAYS, (normal, misere), wins, strict=True):
            answer = solve_nim(heaps, play=play)
            expected = {tuple(sorted(filter(None, move))) for move in answer.winning_moves}
            assert (value, outcome) == (answer.nim_value, answer.outcome)
            assert list(map(tuple, moves)) == sorted(expected)


def symmetries(board):
    rows = [board[:3], board[3:6], board[6:]]
    for _ in range(4):
        rows = ["".join(column) for column in zip(*reversed(rows), strict=True)]
        yield from ("".join(rows), "".join(reversed(rows)))


def test_each_board_meets_its_definitions(ask):
    moves = rules.board_options
    for board, dead, value, _, marks, options, *results in ask("FROM notakto_boards"):
        assert (board, marks) == (max(symmetries(board)), board.count("X"))
        assert (dead, value) == (bool(rules.THREE.search(board)), rules.nim_value(moves, (board,)))
        assert options == sorted({max(symmetries(b)) for (b,) in moves((board,))}, reverse=True)
        for play, outcome, squares in zip(PLAYS, results[:2], results[2:], strict=True):
            assert outcome == rules.outcome(moves, (board,), play)
            marked = tuple((f"{board[: n - 1]}X{board[n:]}",) for n in squares)
            assert marked == rules.winning_moves(moves, (board,), play)


def test_stored_sums_agree_with_lookups(ask):
    rows = ask("FROM notakto_positions WHERE board_count < 3 OR hash(boards) % 20 = 0")
    for boards, *stored in rows:
        normal, misere = (solve_notakto(boards, play=play) for play in PLAYS)
        assert misere.canonical == boards
        outcomes = normal.outcome, misere.outcome
        assert stored == [len(normal.boards), *outcomes, normal.nim_value, misere.monoid_value]


def test_the_reference_outcomes_are_stored(ask):
    for row in definitions.reference("notakto.csv"):
        boards, column = row["boards"], f"{row['play']}_outcome"
        where = f"notakto_positions WHERE boards = notakto('{boards}')"
        if boards == "XXX......":
            where = f"notakto_boards WHERE board = notakto_board('{boards}')"
        assert ask(f"SELECT {column} FROM {where}") == [(row["outcome"],)]


def test_the_stored_monoid_predicts_play_on_its_examples_and_their_sums(ask):
    joined = """SELECT count(*), bool_and(p.monoid_value = product), bool_and(p.misere_outcome =
            CASE WHEN product IN ('a', 'b^2', 'bc', 'c^2') THEN 'P' ELSE 'N' END)
        FROM notakto_products JOIN notakto_monoid g ON g.element = x
        JOIN notakto_monoid h ON h.element = y
        JOIN notakto_positions p ON boards = notakto(g.example || ' ' || h.example)"""
    # Eight elements are values of one board, and ten need two.
    assert ask(joined) == [(18 * 18 - 10 * 10, True, True)]


def test_sql_functions_give_stored_labels(ask):
    assert ask("SELECT nim('3 0 1 3'), nim([2, 1]), notakto_board('.../.../.xx')") == [
        ([1, 3, 3], [1, 2], "XX.......")
    ]
    assert ask("SELECT notakto(['.........', 'XXX......', '........X'])") == [
        ("X........ .........",)
    ]
    for call, cause in ("nim('2147483648')", "at most"), ("notakto_board('{}')", "one board"):
        with pytest.raises(duckdb.Error, match=cause):
            ask(f"SELECT {call}")


def test_a_grown_dataset_equals_one_built_at_once(ask, tmp_path):
    for boards in 1, 3:
        build(tmp_path, loader_for("nim"), {"boards": boards})
    sql = "SELECT table_name, fingerprint FROM coverage WHERE table_name LIKE 'n%' ORDER BY 1"
    with duckdb.connect(tmp_path / "nim.duckdb", read_only=True) as grown:
        assert grown.execute(sql).fetchall() == ask(sql)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("UPDATE notakto_positions SET misere_outcome = 'P' WHERE boards = '.........'", "on 1 "),
        ("DELETE FROM notakto_positions WHERE boards = '.........'", "45 sums"),
        ("DELETE FROM notakto_boards WHERE marks = 9", "101 boards"),
    ],
)
def test_the_check_finds_one_bad_row(nim_folder, tmp_path, damage, cause):
    with duckdb.connect(shutil.copy(nim_folder / "nim.duckdb", tmp_path)) as file:
        file.execute(damage)
        with pytest.raises(BuildFailed, match=cause):
            loader_for("nim").check(
                lambda sql: file.execute(resources.read(f"sql/{sql}")).fetchall()
            )
