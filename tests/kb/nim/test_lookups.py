"""The lookups of Nim and Notakto, as routes, as commands and in a worker."""

import json
import pickle

import pytest
from click.testing import CliRunner

from kb.nim.subject import SUBJECT
from service.cli import app


def test_the_routes_answer_with_nothing_built_and_no_budget(client_of, tmp_path):
    get = client_of(tmp_path).get
    nim = get(f"/api/v1/nim?heaps=0,{2**60},1&budget=0").json
    assert (nim["play"], nim["nim_value"]) == ("normal", str(2**60 + 1))
    assert nim["winning_moves"] == [[0, 1, 1]]
    boards = get("/api/v1/notakto?boards=XXX......+.........&budget=0").json
    assert (boards["play"], boards["monoid_value"]) == ("misere", "c")
    assert boards["winning_moves"] == [["XXX......", "....X...."]]
    assert boards["basis"]["kind"] == nim["basis"]["kind"] == "theorem"
    short = get("/api/v1/notakto?boards=........")
    assert (short.status_code, short.json["error"]["code"]) == (400, "bad_input")
    assert "has 8 squares" in short.json["error"]["message"]


@pytest.mark.parametrize(
    ("command", "status", "expected"),
    [
        ("nim 1 2 3", 0, "(1,2,3) is P in normal play"),
        ("nim 2 3 --play misere", 0, "heap 2: from 3 to 2"),
        ("nim 0 --play misere", 0, "none: the game is over"),
        ("nim 1 -2", 2, "is negative"),
        ("notakto ---------", 0, "board 1: square 5"),
        ("notakto -x-/---/--- --play normal", 0, ".X....... is P in normal play"),
        ("notakto 50*.........", 0, "The sum of 50 boards is P"),
        ("notakto {}", 0, "none: the game is over"),
        ("notakto ........", 2, "has 8 squares"),
    ],
)
def test_the_commands(command, status, expected):
    result = CliRunner().invoke(app, command.split())
    assert result.exit_code == status
    assert expected in result.output


def test_json_is_the_body_of_the_route(client_of, tmp_path):
    printed = CliRunner().invoke(app, ["notakto", "XX.......", "--json"]).output
    assert json.loads(printed) == client_of(tmp_path).get("/api/v1/notakto?boards=XX.......").json


@pytest.mark.parametrize("lookup", SUBJECT.lookups, ids=lambda lookup: lookup.route)
def test_a_lookup_can_be_sent_to_a_worker(lookup):
    sent, question = pickle.loads(pickle.dumps((lookup, lookup.question(lookup.example))))
    answer = pickle.loads(pickle.dumps(sent.compute(None, question, 0)))
    assert answer == lookup.stored(None, question) == lookup.unfinished(question, "lost")
