"""What is known of Sylver Coinage is the same in a lookup, `replies`, SQL, a batch and a page."""

import csv
import io
import json
import shutil
import signal
import subprocess
import sys
from dataclasses import replace
from itertools import count

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import kb
from kb.core import budget
from kb.core.basis import Basis
from kb.store.datasets import Store
from kb.sylver import Position, lookup, replies, solve
from kb.sylver.certificates.check import replay
from kb.sylver.knowledge.facts import Contradiction
from kb.sylver.stored import sources, user_results
from kb.sylver.subject import LOOKUP, Question
from service.cli import app
from tests import definitions, keeping
from tests.documents import visit

# Cilibrasi's ledger of the opening 16. Both 50 and 58 answer 28 there, and ours gives the lesser.
PUBLISHED = {20: 34, 26: 88, 28: 50, 30: 56, 34: 20, 36: 23, 38: 72}


def api(client, route, **arguments):
    response = client.get(f"/api/v1/{route}", query_string=arguments)
    assert response.status_code == 200, response.text
    return response


def sql(client, text):
    return api(client, "sql", sql=text).json["rows"]


def batch(client, text, **arguments):
    response = client.post("/api/v1/batch/sylver", data=text, query_string=arguments)
    return list(csv.DictReader(io.StringIO(response.text)))


@pytest.mark.parametrize("seconds", [0, 0.3])
def test_the_first_open_reply_to_16_is_40_everywhere(client, seconds):
    asked = {"position": 16, "budget": seconds}
    answer = api(client, "sylver", **asked).json
    assert (answer["first_open"], answer["open_moves"][0]["move"]) == (40, 40)
    assert api(client, "sylver/replies", **asked).json["first_open"] == 40
    assert batch(client, "16\n", budget=seconds)[0]["first_open"] == "40"
    assert "The first open move is 40." in visit(client, "/sylver/16", budget=seconds).text
    first = "SELECT min(move) FROM sylver_replies WHERE position = '{16}' AND status = 'open'"
    assert sql(client, first) == [[40]]


def test_it_is_40_on_a_machine_so_busy_that_every_budget_ends_at_once(tmp_path, monkeypatch):
    monkeypatch.setattr(budget, "now", count(10**9, 10**9).__next__)
    assert lookup("16", folder=tmp_path, budget=60).first_open == 40
    assert replies("16", folder=tmp_path).first_open == 40


def test_it_is_40_when_the_worker_is_lost():
    answer = LOOKUP.unfinished(Question((16,)), "the worker was lost")
    assert (answer.first_open, answer.basis.detail.endswith("then the worker was lost")) == (
        40,
        True,
    )


def test_each_reply_to_16_below_40_shows_its_answer(client, cgtkb):
    ledger = api(client, "sylver/replies", position=16, up_to=39).json
    answers = {each["move"]: each["answer"] for each in ledger["replies"]}
    assert list(answers) == [x for x in range(2, 40) if x % 16]
    assert {each["status"] for each in ledger["replies"]} == {"loses"}
    assert PUBLISHED.items() <= answers.items()
    assert all(answer for move, answer in answers.items() if move % 2 == 0 or move <= 25)
    assert [each["description"] for each in ledger["families"]] == ["every odd move"]
    in_sql = "SELECT move, answer FROM sylver_replies WHERE position = '{16}' AND move < 40"
    assert dict(sql(client, in_sql)) == answers
    rows = [row for row in visit(client, "/sylver/16", budget=0, up_to=39).rows if len(row) == 4]
    assert {int(row[0]): int(row[2]) if row[2] else None for row in rows} == answers
    assert json.loads(cgtkb("replies", 16, "--up-to", 39, "--json").stdout) == ledger


def test_the_replies_to_18_are_answered_up_to_39(tiny):
    ledger = replies("18", folder=tiny, up_to=39)
    assert ledger.first_open == 39
    assert {20: 24, 22: 79, 26: 24, 27: 24, 32: 30, 33: 24}.items() <= {
        each.move: each.answer for each in ledger.replies
    }.items()


def test_a_move_that_a_citation_settles_is_open_only_without_citations(tiny):
    for citations, status in (True, "loses"), (False, "open"):
        ledger = replies("16 40", folder=tiny, citations=citations, book=False)
        assert next(each.status for each in ledger.replies if each.move == 52) == status
    answer = lookup("16 40", folder=tiny, budget=0, book=False)
    assert (answer.first_open, answer.open_moves[0].move) == (68, 68)
    assert "{16,40,52,54}" in answer.basis.assumes


def test_a_proved_p_position_outranks_the_citation_of_its_neighbour(tiny, client):
    answer = lookup("16 34", folder=tiny, budget=0)
    assert (answer.winning_moves, answer.basis.kind, answer.basis.assumes) == ((20,), "stored", ())
    row = "SELECT winning_moves, basis, assumes FROM sylver_known WHERE position = '{16,34}'"
    assert sql(client, row) == [[[20], "stored", []]]


def test_a_solve_settles_its_neighbours(tmp_path, monkeypatch):
    monkeypatch.setattr("kb.sylver.solving.stages.DEFAULT_SECONDS", 0)

    def ask(text):
        return lookup(text, folder=tmp_path, budget=0, book=False)

    assert (ask("16 53").winning_moves, ask("16 36").basis.kind) == ((), "cited")
    for position in "16 19", "16 23 36":
        run = CliRunner().invoke(app, ["solve", position, "--no-book", "--dir", str(tmp_path)])
        assert run.exit_code == 0
    assert 53 in ask("16 19").winning_moves
    assert 19 in ask("16 53").winning_moves
    assert (ask("16 36").winning_moves, ask("16 36").basis.assumes) == ((23,), ())


def test_the_ledger_compiles_as_latex(client, cgtkb, program, tmp_path):
    table = client.get("/sylver/16?budget=0&tex=replies").text
    assert table == cgtkb("replies", 16, "--latex").stdout
    assert r"38 & loses & 72 & book [" in table
    (tmp_path / "a.tex").write_text(
        rf"\documentclass{{article}}\begin{{document}}"
        rf"\begin{{table}}\caption{{Replies}}{table}\end{{table}}\end{{document}}"
    )
    command = [program("pdflatex"), "-interaction=nonstopmode", "a.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert (run.returncode, b"too large" in run.stdout, b"Overfull" in run.stdout) == (0, 0, 0)


@pytest.mark.parametrize("up_to", ["1", "x", "10001", "-5"])
def test_a_bad_bound_is_refused(client, up_to):
    response = client.get("/api/v1/sylver/replies", query_string={"position": 16, "up_to": up_to})
    assert (response.status_code, "up_to must be" in response.text) == (400, True)


def test_replies_searches_only_when_it_is_given_time(tmp_path):
    asked = {"folder": tmp_path, "citations": False, "book": False}
    assert replies("8 10 12", **asked).outcome is None
    ledger = replies("8 10 12", budget=60, **asked)
    assert [each.move for each in ledger.replies if each.status != "loses"] == [14]


def test_sylver_known_has_one_row_for_each_position_that_anything_holds(client):
    tables = "positions enders solved solves book citations"
    held = " UNION ".join(f"SELECT position FROM sylver_{name}" for name in tables.split())
    assert sql(client, f"FROM ({held}) ANTI JOIN sylver_known USING (position)") == []
    ((rows, distinct),) = sql(client, "SELECT count(*), count(DISTINCT position) FROM sylver_known")
    assert (
        [[rows]]
        == [[distinct]]
        == sql(client, "SELECT row_count FROM coverage WHERE table_name = 'sylver_known'")
    )


def test_a_contradiction_stops_with_both_sources_named(tmp_path, client_of):
    false = replace(
        solve("16 34", budget=0), outcome="P", winning_moves=(), basis=Basis("computed", "")
    )
    keeping.keep(tmp_path, false)
    with pytest.raises(Contradiction, match=r"the book's entry \{16,20,34\}.*sylver_solves"):
        lookup("16 34", folder=tmp_path)
    client = client_of(tmp_path)
    assert client.get("/api/v1/sylver/replies?position=16").status_code == 409
    assert "two sources disagree" in client.get("/api/v1/sql?sql=FROM sylver_known").text
    assert (sql(client, "SELECT 1"), client.get("/").status_code) == ([[1]], 200)


def test_an_unsettled_solve_keeps_its_ledger_and_a_neighbour_starts_from_it(tmp_path):
    asked = {"citations": False, "book": False}
    before = replies("16", folder=tmp_path, **asked).first_open
    while replies("16", folder=tmp_path, **asked).first_open <= 14:
        assert solve("16", budget=1, keep_in=tmp_path, **asked).outcome is None
    assert before == 4
    assert lookup("14 16", folder=tmp_path, budget=0, **asked).outcome == "N"
    assert not any(each.record.invariants for each in user_results.kept_in(tmp_path))
    solve("16 40", budget=0, keep_in=tmp_path, **asked)
    shutil.copytree(tmp_path / "solves", tmp_path / "copy" / "solves")
    solve("4 5", keep_in=tmp_path / "copy")
    with kb.connect(tmp_path / "copy") as connection:
        query = (
            "SELECT min(move) FROM sylver_replies WHERE position = '{16,40}' AND status = 'open'"
        )
        assert connection.sql(query).fetchall() == [(replies("16 40", folder=tmp_path).first_open,)]


def test_a_solve_keeps_the_halves_that_it_met_and_they_are_true(tmp_path, monkeypatch):
    monkeypatch.setattr("kb.sylver.periodicity.costs.WORTH_KEEPING", 0)
    solve("8 14", budget=60, keep_in=tmp_path, citations=False, book=False)
    halves = [each.fact for each in user_results.kept_in(tmp_path) if each.fact.position.gcd == 2]
    assert len(halves) > 10
    for fact in halves:
        wins = replay.winning_moves(fact.position.generators)
        assert fact.outcome in (None, "N" if wins else "P")
        assert set(fact.winning_moves) <= set(wins)
        assert not any(map(fact.loses, wins))
    assert (
        lookup("8 10 12 14", folder=tmp_path, budget=0, citations=False, book=False).outcome == "P"
    )


def test_lemmas_survive_a_kill_and_two_solves_at_once(tmp_path):

    program = """
import os, signal
from kb.sylver.stored import user_results
from service.cli import main
write = user_results.Writer._write
user_results.Writer._write = lambda *given: (write(*given), os.kill(os.getpid(), signal.SIGKILL))
main()
"""
    command = [sys.executable, "-c", program, "solve", "16", "--no-book", "--dir", tmp_path]
    processes = [subprocess.Popen(command) for _ in range(2)]
    assert [each.wait(240) for each in processes] == [-signal.SIGKILL] * 2
    kept = user_results.kept_in(tmp_path)
    assert kept.faults == []
    assert sources.knowledge(Store(tmp_path), citations=False, book=False).positions()


SMALL = [
    *((4, 5), (4, 11), (5, 11), (4, 5, 11), (5, 7), (5, 8), (5, 7, 8), (4, 7), (4, 13), (4, 7, 13)),
    *((4,), (4, 6), (4, 10), (6, 9), (8, 10), (8, 10, 12), (8, 10, 12, 14), (8, 12, 14), (8, 14)),
]


def truth(numbers):
    if Position(numbers).gcd == 1:
        return definitions.winning_moves(definitions.legal_moves(numbers))
    return (
        {(4,): [6], (6, 9): []}[numbers]
        if Position(numbers).gcd > 2
        else list(replay.winning_moves(numbers))
    )


@pytest.fixture
def fresh(tmp_path, client_of):
    """One server, whose knowledge base each example empties."""
    return tmp_path, client_of(tmp_path), {numbers: truth(numbers) for numbers in SMALL}


@settings(max_examples=3, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.tuples(st.sampled_from(SMALL), st.sampled_from([0, 0.1]), st.booleans()),
        min_size=3,
        max_size=3,
    )
)
def test_whatever_is_solved_no_two_interfaces_disagree_and_nothing_is_forgotten(fresh, solves):
    folder, client, true_wins = fresh
    shutil.rmtree(folder / "solves", ignore_errors=True)
    labels = {numbers: Position(numbers).label for numbers in SMALL}
    in_sql = "SELECT sylver_outcome(x), sylver_winning_moves(x) "
    in_sql += f"FROM unnest({list(labels.values())}) t(x)"
    known = {}
    for solved, seconds, with_book in solves:
        solve(Position(solved), budget=seconds, keep_in=folder, book=with_book)
        lines = batch(client, "\n".join(labels.values()), budget=0)
        table = dict(
            sql(
                client,
                "SELECT position, outcome FROM sylver_known",
            )
        )
        for numbers, line, row in zip(SMALL, lines, sql(client, in_sql), strict=True):
            label, wins = labels[numbers], true_wins[numbers]
            answer = lookup(label, folder=folder, budget=0)
            said = [answer.outcome, list(answer.winning_moves)]
            assert said == [line["outcome"] or None, json.loads(line["winning_moves"])]
            assert row == [said[0], said[1] or ([] if answer.winning_moves_complete else None)]
            assert table.get(label, answer.outcome) == answer.outcome
            for bare in False, True:
                flags = {"citations": not bare, "book": not bare}
                ledger = api(client, "sylver/replies", position=label, up_to=30, **flags).json
                answer = lookup(label, folder=folder, budget=0, **flags)
                assert (ledger["outcome"], ledger["first_open"]) == (
                    answer.outcome,
                    answer.first_open,
                )
                assert answer.outcome in (None, "N" if wins else "P")
                settled = {
                    e["move"]: e["status"] for e in ledger["replies"] if e["status"] != "open"
                }
                assert all((status == "wins") == (x in wins) for x, status in settled.items())
                now = {*settled.items(), *answer.winning_moves, answer.outcome} - {None}
                assert known.get((label, bare), set()) <= now
                known[label, bare] = now
        page = visit(client, f"/sylver/{labels[solved][1:-1]}", budget=0).text
        outcome = lookup(labels[solved], folder=folder, budget=0).outcome
        assert {"N": "to move wins", "P": "to move loses", None: "outcome is unknown"}[
            outcome
        ] in page


def test_a_ledger_that_runs_out_of_time_says_so_and_is_never_an_empty_table(client, monkeypatch):
    def late(*_):
        raise kb.OverBudget("the budget ran out")

    monkeypatch.setattr("kb.sylver.knowledge.ledger.Ledger.replies", late)
    assert "could not be listed: time ran out" in client.get("/sylver/16?up_to=99").text
    assert client.get("/sylver/16?up_to=99&tex=replies").status_code == 422
