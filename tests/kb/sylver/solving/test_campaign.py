"""`solve --up-to`: its results, its order, what it keeps, and how it goes on after a stop."""

import json
import signal
import subprocess
import sys

import pytest

from kb.core.errors import BadInput
from kb.sylver import Position, replies, solve
from kb.sylver.certificates.check import replay
from kb.sylver.prover.prover import Prover
from kb.sylver.solving.campaign import Campaign
from kb.sylver.solving.job import SolveJob
from tests import definitions, keeping

ALONE = {"citations": False, "book": False}


def campaign(numbers, up_to, folder, **more):
    """The report, and the lines that were announced."""
    lines = []
    settings = {"seconds": 300, "notify": print, "announce": lines.append} | ALONE | more
    return SolveJob(folder=folder, up_to=up_to, **settings).run(numbers), lines


@pytest.fixture
def open_moves_only(monkeypatch):
    """The answers to the odd replies to 16 would take minutes."""
    monkeypatch.setattr(Campaign, "answer_moves", lambda *_: None)
    monkeypatch.setattr(Campaign, "unanswered", lambda _: [])


def with_status(ledger, status):
    return [each.move for each in ledger.replies if each.status == status]


@pytest.mark.parametrize("numbers", [(7, 9, 11), (6, 7, 15, 16, 17), (5, 9, 31)])
def test_the_moves_of_a_finite_position_and_their_answers_are_those_of_the_definition(numbers):
    legal = definitions.legal_moves(numbers)
    ledger = solve(Position.of(*numbers), up_to=100, budget=300, **ALONE)
    assert with_status(ledger, "wins") == list(definitions.winning_moves(legal))
    assert (with_status(ledger, "open"), ledger.stopped) == ([], None)
    for each in ledger.replies:
        if each.answer:
            after = definitions.play(legal, each.move)
            assert definitions.is_p(definitions.play(after, each.answer))


@pytest.mark.usefixtures("open_moves_only")
@pytest.mark.parametrize("numbers", [(8, 10, 12), (10, 16, 24, 28), (6, 8, 10)])
def test_one_run_settles_the_odd_moves_when_g_is_2(tmp_path, numbers):
    ledger = campaign(numbers, 700, tmp_path)[0].ledger
    kept = replies(Position(numbers), up_to=700, folder=tmp_path, **ALONE)
    for each in ledger, kept:
        assert with_status(each, "wins") == list(replay.winning_moves(numbers))
        assert with_status(each, "open") == []
    assert "loses" not in kept.basis.detail


@pytest.mark.usefixtures("open_moves_only")
def test_the_replies_to_16_get_answers_that_are_kept_and_not_sought_again(tmp_path, monkeypatch):
    report, lines = campaign((16,), 24, tmp_path)
    assert lines[0] == "Open moves: 4, 6, 8, 10, 12, 14, 18, 20, 22, 24."
    assert "20 loses to 34." in lines, "{16,20,34} is published as P"
    assert all(each.answer for each in report.ledger.replies if each.move % 2 == 0)
    assert (report.ledger.first_open, report.ledger.outcome) == (26, None)
    assert not list(tmp_path.glob("checkpoints/*"))

    monkeypatch.setattr(Prover, "work_on", lambda *_: pytest.fail("it worked again"))
    again, lines = campaign((16,), 24, tmp_path)
    assert (again.ledger, lines) == (report.ledger, ["Open moves: none."])
    partner = replies("16", up_to=34, folder=tmp_path, **ALONE).replies[-1]
    assert (partner.move, partner.answer) == (34, 20)


@pytest.mark.usefixtures("open_moves_only")
def test_a_p_position_closes_its_partner_with_no_long_turn_of_its_own(tmp_path, monkeypatch):
    """{16,20,34} costs a small part of what {16,34} would."""
    work_on, turns = Prover.work_on, []

    def watched(prover, node, *more, **keys):
        work_on(prover, node, *more, **keys)
        turns.append(node)
        if prover.node(Position.of(16, 20, 34)).outcome and node.position == Position.of(16, 20):
            prover.collect_lemmas()
            raise KeyboardInterrupt

    monkeypatch.setattr(Prover, "work_on", watched)
    report, _ = campaign((16,), 34, tmp_path)
    answers = {each.move: each.answer for each in report.ledger.replies}
    assert (answers[20], answers[34]) == (34, 20)
    assert all(node.searched_to == 1 for node in turns if node.position == Position.of(16, 34))
    assert (report.interrupted, report.ledger.stopped) == (True, "the work was stopped")


def test_what_is_left_has_a_next_try_and_the_cheapest_is_first():
    ledger = solve("16", up_to=44, budget=0, **ALONE)
    tries = {each.move: each for each in ledger.next_tries}
    assert sorted(tries) == with_status(ledger, "open")
    assert tries[38].position == "{16,38}"
    assert Position.parse(tries[40].position).is_short
    seconds = [each.seconds for each in ledger.next_tries if each.seconds]
    assert seconds == sorted(seconds)
    assert tries[22].seconds < tries[38].seconds
    assert ledger.stopped == "the budget of 0 s ran out"


def test_a_move_that_a_citation_settles_is_not_worked_on_and_says_so(tmp_path):
    report, lines = campaign((16,), 38, tmp_path, citations=True, seconds=0)
    assert "38" not in lines[0]
    assert report.ledger.replies[-1].basis.assumes


def test_an_ender_needs_no_answer():
    last = solve("16", up_to=27, budget=0, **ALONE).replies[-1]
    assert (last.move, last.status, last.basis.kind) == (27, "loses", "theorem")


def test_a_winning_move_is_kept_as_the_outcome(tmp_path):
    report, _ = campaign((12,), 9, tmp_path)
    assert (report.answer.outcome, report.answer.winning_moves) == ("N", (8,))
    assert keeping.read(tmp_path, Position.of(12), **ALONE).outcome == "N"


def test_bad_settings_are_refused_before_any_work(tmp_path):
    for settings in {"up_to": 1}, {"up_to": 10**6}, {"up_to": 9, "all_moves": True}:
        with pytest.raises(BadInput):
            SolveJob(seconds=1, notify=print, folder=tmp_path, **settings)


def test_a_campaign_goes_on_after_a_kill(tmp_path):
    command = [sys.executable, "-m", "service", "solve", "16", "--no-book", "--no-citations"]
    command += ["--dir", str(tmp_path), "--json", "--up-to"]
    with_known_facts = []
    with subprocess.Popen([*command, "44"], stderr=subprocess.PIPE, text=True) as first:
        for line in first.stderr:
            with_known_facts += [int(line.split()[0])] if " loses" in line else []
            if 10 in with_known_facts:
                first.kill()
    assert first.returncode == -signal.SIGKILL
    second = subprocess.run([*command, "12"], capture_output=True, text=True, check=True)
    resumed = second.stderr.splitlines()[0].removeprefix("Open moves: ").rstrip(".").split(", ")
    assert not set(map(str, with_known_facts)) & set(resumed)
    ledger = json.loads(second.stdout)
    assert {each["status"] for each in ledger["replies"]} == {"loses"}
    assert (ledger["next_tries"], ledger["stopped"]) == ([], None)
