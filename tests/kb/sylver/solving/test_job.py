"""A solve from Python that keeps its work, and the reasons for which work stops."""

from dataclasses import replace

import pytest

from kb.core.basis import Basis
from kb.sylver import lookup, solve
from kb.sylver.compute.computation import work_out
from kb.sylver.knowledge.deduction import Knowledge
from kb.sylver.knowledge.facts import Contradiction
from kb.sylver.search.session import SearchSession, working_in
from kb.sylver.stored import user_results
from tests import definitions, keeping


def test_a_solve_is_kept_with_every_winning_move_and_found_again(tmp_path):
    wins = tuple(definitions.winning_moves(definitions.legal_moves([7, 9])))
    first = solve("7 9", budget=60, keep_in=tmp_path)
    assert (first.winning_moves, first.winning_moves_complete) == (wins, True)
    before = keeping.contents(tmp_path)
    again = solve("7 9", budget=0, keep_in=tmp_path)
    assert again == lookup("7 9", budget=0, folder=tmp_path)
    assert (again.winning_moves, again.basis.kind) == (wins, "stored")
    assert keeping.contents(tmp_path) == before
    assert not list(tmp_path.glob("checkpoints/*"))


def test_the_moves_that_a_cluster_of_format_1_settled_are_taken_up(tmp_path):
    moves = tmp_path / "checkpoints" / "sylver-9-16.moves"
    solve("9 10 16", budget=60, citations=False, book=False, keep_in=moves)
    assert solve("9 16", budget=0, citations=False, book=False, keep_in=tmp_path).outcome == "N"
    found = lookup("9 10 16", budget=0, citations=False, book=False, folder=tmp_path)
    assert (found.outcome, found.basis.kind) == ("P", "stored")


def test_a_result_that_cannot_be_kept_is_returned_with_a_warning(tmp_path, monkeypatch):
    def full(*_):
        raise OSError("the disk is full")

    monkeypatch.setattr(user_results, "write_whole", full)
    with pytest.warns(UserWarning, match="not kept"):
        assert solve("4 5 11", budget=60, keep_in=tmp_path).outcome == "P"


def test_a_solve_that_contradicts_what_is_kept_raises(tmp_path):
    false = replace(solve("4 5 7"), outcome="P", winning_moves=())
    keeping.keep(tmp_path, replace(false, basis=Basis("computed", "", ("{8,12}",))))
    with pytest.warns(UserWarning, match="disagree"), pytest.raises(Contradiction):
        solve("4 5 7", budget=60, keep_in=tmp_path)


def test_a_stop_is_told_once_however_often_a_solve_is_stopped(tmp_path):
    for _ in range(2):
        with_known_facts = solve(
            "31 37", budget=0.05, keep_in=tmp_path, citations=False
        ).basis.detail
        assert with_known_facts.count("; then") <= 1
    assert not any(
        "read from" in e.record.fact.basis.detail
        for e in user_results.kept_in(tmp_path)
        if not e.record.premises
    )


def test_the_reason_for_a_stop_is_a_value():
    assert work_out((4, 5, 11), 60, Knowledge()).stop is None
    assert work_out((16, 23, 36), 0, Knowledge()).stop.reason == "time"
    assert work_out((2**89 - 1,), 60, Knowledge()).stop.reason == "limit"
    with working_in(SearchSession(1 << 20)):
        assert work_out((16, 23, 36), 600, Knowledge()).stop.reason == "memory"
