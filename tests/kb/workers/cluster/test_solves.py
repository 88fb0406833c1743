import json
import os
import random
import signal

import pytest

from kb.core.basis import Basis
from kb.core.budget import now
from kb.core.progress import reporting
from kb.store.datasets import Store
from kb.sylver import Position, gaps, plain
from kb.sylver.compute.computation import compute, work_out
from kb.sylver.knowledge.deduction import Knowledge
from kb.sylver.knowledge.facts import Fact
from kb.sylver.solving import stages
from kb.sylver.solving.by_moves import MovesOnCluster, OpenMoves
from kb.sylver.solving.campaign import ByProver, BySearch
from kb.sylver.solving.job import SolveJob
from kb.sylver.solving.log import SolveLog
from kb.sylver.solving.scheduler import ITSELF, Attempt
from kb.sylver.subject import LOOKUP
from tests.running import until

MEMORY = 200 << 20


def log(numbers, folder):
    return SolveLog(Store(folder), Position.of(*numbers), pytest.fail, citations=False, book=False)


def untried(numbers, folder):
    return OpenMoves(work_out(numbers, 0, Knowledge()), log(numbers, folder))


def by_moves_alone(cluster, moves, all_moves):
    """The position itself gets no time, since that would settle it first."""
    scheduler = MovesOnCluster(cluster, now() + 600, moves, all_moves)
    scheduler.dropped.add(ITSELF)
    *_, done = scheduler.answers()
    return done.answer


def test_moves_settled_in_any_order_give_the_winning_moves_of_the_census(
    tiny, tmp_path, monkeypatch
):
    monkeypatch.setattr("kb.sylver.stored.user_results.Writer.keep_answer", lambda *_: None)
    census, order = Store(tiny), random.Random(0)

    def stored(numbers):
        return LOOKUP.answer(LOOKUP.parse(" ".join(map(str, numbers))), census, 0)

    for numbers in map(gaps.generators, plain.positions(6)):
        moves = untried(numbers, tmp_path)
        while moves.open:
            move = order.choice(list(moves.open))
            moves.learn_of_move(stored(moves.open[move].generators), [])
        found, expected = moves.answer, stored(numbers)
        assert (found.outcome, found.winning_moves) == (expected.outcome, expected.winning_moves)
        assert found.winning_moves_complete


def test_a_later_solve_goes_on_from_the_moves_that_were_settled(tmp_path):
    moves = untried((6, 7, 15, 16, 17), tmp_path)
    first, *rest = moves.open
    moves.learn_of_move(compute(moves.open[first].generators, 60, Knowledge()), [])
    assert list(moves.open) == list(untried((6, 7, 15, 16, 17), tmp_path).open)
    assert set() < set(moves.open) <= set(rest)
    with_known_facts = moves.unfinished().with_known_facts(Knowledge())
    assert with_known_facts.outcome is None
    assert with_known_facts.basis.detail.endswith(f"left {len(moves.open)} of its moves open")


def test_an_attempt_takes_what_is_known_on_trust(cluster):
    """A false answer for an option shows that it is used: {8,10,22} is P."""
    false = Fact(Position.of(8, 10, 12), "P", (), Basis("computed", ""))
    for known, outcome in ((), "P"), ((false,), "N"):
        attempt = Attempt("a solve", MEMORY, (8, 10, 22), 600, True, known)
        assert cluster.result(cluster.submit(attempt))[0].answer.outcome == outcome


def test_a_published_p_position_is_proved_by_its_moves_though_a_worker_is_killed(
    dask, cluster, tmp_path
):
    moves, pids = untried((10, 13, 14, 15), tmp_path), dask.run(os.getpid)

    def kill_once(stage, done):
        if len(pids) == 2 and moves.known:
            os.kill(pids.popitem()[1], signal.SIGKILL)

    with reporting(kill_once):
        answer = by_moves_alone(cluster, moves, all_moves=False)
    assert (answer.outcome, answer.winning_moves_complete, len(pids)) == ("P", True, 1)


@pytest.mark.parametrize("all_moves", [False, True])
def test_an_ender_gets_its_winning_moves(cluster, tiny, tmp_path, all_moves):
    expected = LOOKUP.answer(LOOKUP.parse("6 7"), Store(tiny), 0).winning_moves
    answer = by_moves_alone(cluster, untried((6, 7), tmp_path), all_moves)
    assert (answer.outcome, answer.winning_moves) == ("N", expected)
    assert answer.winning_moves_complete or not all_moves


@pytest.mark.parametrize(("numbers", "outcome"), [((12, 14, 16), "P"), ((12, 16, 18, 22), "N")])
def test_published_positions_with_g_2_are_settled(cluster, tmp_path, monkeypatch, numbers, outcome):
    monkeypatch.setattr(stages, "DEFAULT_SECONDS", 0)
    first, *_, last = stages.answers(
        log(numbers, tmp_path),
        600,
        all_moves=False,
        cluster=cluster,
    )
    assert (first.answer.outcome, last.answer.outcome) == (None, outcome)


def test_a_hopeless_solve_shares_out_its_moves_and_frees_the_workers_when_stopped(
    dask, cluster, tmp_path
):
    """Whether 16 is a winning opening is an open problem."""
    moves = untried((16,), tmp_path)

    def running():
        return sum(dask.run(lambda dask_worker: len(dask_worker.state.executing)).values())

    def interrupt(stage, done):
        if moves.open and running() == 2:
            raise KeyboardInterrupt

    scheduler = MovesOnCluster(cluster, now() + 3600, moves, all_moves=False)
    with reporting(interrupt), pytest.raises(KeyboardInterrupt):
        list(scheduler.answers())
    until(lambda: not running())
    endless = cluster.submit(Attempt("a solve", 1 << 30, (16,), 3600, True, ()))
    until(running)
    endless.cancel()
    until(lambda: not running())
    assert moves.answer.outcome is None


def test_the_command_keeps_what_the_cluster_proved(address, cgtkb, tmp_path):
    done = cgtkb(
        "solve", 13, 16, 140, "--scheduler", address, "--no-book", "--json", "--dir", tmp_path
    )
    assert (done.returncode, json.loads(done.stdout)["outcome"]) == (0, "P")
    assert {path.name.split(".")[0] for path in tmp_path.glob("solves/*.json")} == {
        "sylver-13-16-140"
    }


@pytest.mark.parametrize(("numbers", "up_to", "wins"), [((7, 9, 11), 20, [6]), ((16,), 12, [])])
def test_a_campaign_sends_its_moves_to_the_workers(
    address, tmp_path, monkeypatch, numbers, up_to, wins
):
    monkeypatch.setattr(BySearch, "_run_slice", lambda *_: pytest.fail("it worked here"))
    monkeypatch.setattr(ByProver, "_run_slice", BySearch._run_slice)
    monkeypatch.setattr("kb.sylver.solving.campaign._LONGEST_ON_WORKERS", 600)
    alone = {"citations": False, "book": False, "folder": tmp_path}
    job = SolveJob(seconds=600, notify=print, up_to=up_to, scheduler=address, **alone)
    ledger = job.run(numbers).ledger
    assert [each.move for each in ledger.replies if each.status != "loses"] == wins


def test_a_worker_is_sent_the_facts_about_all_that_can_follow_its_option():
    positions = Position.of(16, 20, 34), Position.of(4, 6), Position.of(16, 26, 88)
    facts = [Fact(each, "P", (), Basis("computed", "")) for each in positions]
    assert Knowledge().plus(facts).following(Position.of(16, 20)) == facts[:2]
