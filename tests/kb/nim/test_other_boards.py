"""Notakto on boards that are not 3×3."""

import csv
import random
from functools import cache
from pathlib import Path

import pytest

from kb.nim import Boards, forms, grid, retrograde, solve_notakto
from kb.quotients import plain
from kb.quotients.search import Search

with (Path(__file__).parents[2] / "reference/notakto_4x4.csv").open() as file:
    REFERENCE = [tuple(row.values()) for row in csv.DictReader(file)]


@pytest.mark.parametrize(("boards", "outcome"), REFERENCE)
def test_the_reference_outcomes_of_4_by_4_hold(boards, outcome):
    assert solve_notakto(boards, budget=60).outcome == outcome


def _options(boards):
    for i, board in enumerate(boards):
        n = round(len(board) ** 0.5)
        lines = [board[k * n : k * n + n] for k in range(n)] + [board[k::n] for k in range(n)]
        if "X" * n not in [*lines, board[:: n + 1], board[n - 1 : -1 : n - 1]]:
            for j in (j for j in range(n * n) if board[j] == "."):
                yield (*boards[:i], f"{board[:j]}X{board[j + 1 :]}", *boards[i + 1 :])


@cache
def _is_p(boards, play):
    options = list(_options(boards))
    return not any(_is_p(x, play) for x in options) if options else play == "normal"


@pytest.mark.parametrize("sides", [(2, 2), (2, 3), (4,), (3, 4), (5,)])
@pytest.mark.parametrize("play", ["normal", "misere"])
def test_the_winning_moves_are_those_of_a_brute_force(sides, play):
    chance = random.Random(1)
    for _ in range(8):
        empty = [chance.sample(range(n * n), min(n * n, 12 // len(sides))) for n in sides]
        boards = tuple(
            "".join("X."[k in free] for k in range(n * n))
            for n, free in zip(sides, empty, strict=True)
        )
        expected = tuple(each for each in _options(boards) if _is_p(each, play))
        assert solve_notakto(boards, play=play, budget=60).winning_moves == expected


def test_the_kernel_agrees_with_the_forms_on_every_board_of_4_by_4():
    (game, of), table = forms.board_forms(4), retrograde.entries("." * 16)
    values, game = forms._nim_values(4), game.copy()
    assert table.tolist() == [2 * values[x] + (not game.wins_first(x)) for x in of[4]]


def test_a_sum_past_its_budget_is_unknown_and_can_still_be_played(client):
    answer = solve_notakto("20*" + "." * 16, budget=0)
    assert (answer.outcome, answer.best_move, answer.basis.kind) == (None, None, "unknown")
    address = f"/notakto?boards={'+'.join(['.' * 16] * 20)}&budget=0"
    assert "The outcome is unknown" in client.get(address, follow_redirects=True).text
    assert client.get(f"{address}&move=best").status_code in (302, 303)


def test_the_service_wins_a_board_of_4_by_4_moving_second(client):
    page = client.get(f"/notakto?boards={'.' * 16}&vs=service&move=1:16", follow_redirects=True)
    assert "You marked square 16" in page.text
    assert "The player to move loses" in page.text


def test_a_label_reads_back():
    boards = Boards.of(*["X..."] * 4)
    assert Boards.parse(boards.label) == boards
    assert grid.canonical("." * 15 + "X") == "X" + "." * 15


@pytest.mark.parametrize(
    ("components", "order"),
    [
        pytest.param(range(6), 36, id="born by day 4"),
        pytest.param(range(10), 80, id="born by day 5"),
        pytest.param([0, 1, 2, 3, 4, 6, 7, 11, 20], 632, id="with an element of period 6"),
    ],
)
def test_the_quotients_of_some_forms_of_4_by_4_pass_the_checker(components, order):
    game = forms.board_forms(4)[0].only(components)[0]
    search = Search(game)
    search.prove(most_candidates=1000)
    found = search.quotient()
    moves = dict(enumerate(game.options))
    values = {k: found.names[search.product((k,))] for k in moves}
    plain.check(moves, values, found.relations, dict(zip(found.names, found.outcomes, strict=True)))
    assert len(found.names) == order
