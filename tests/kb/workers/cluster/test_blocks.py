import os
import signal

import pytest

from kb.core.progress import reporting
from kb.sylver.periodicity.automaton import Automaton
from kb.sylver.periodicity.halves import half_gaps
from kb.sylver.periodicity.jobs import spreading
from kb.sylver.periodicity.run import Run
from kb.sylver.solving import blocks, stages
from kb.sylver.solving.job import SolveJob


def wins(generators):
    automaton = Automaton()
    half = automaton.half(half_gaps(generators))
    run = Run(automaton, [half])
    while not half.finished:
        run.advance()
    return half.wins, {gaps: each.wins for gaps, each in automaton.halves.items()}


def test_the_halves_of_one_run_are_sent_to_the_cluster_though_a_worker_is_killed(
    dask, cluster, monkeypatch
):
    """Sicherman gives 431 as the winning move, so its half outlasts the first level range."""
    monkeypatch.setattr(blocks, "LEAST_WORDS", 0)
    monkeypatch.setattr(blocks, "_BLOCKS_A_SLOT", 2)
    generators, pids = (12, 16, 20, 34, 42), dask.run(os.getpid)
    alone = wins(generators)
    monkeypatch.setattr("kb.sylver.periodicity.run.JobRunner", None)

    def kill_once(stage, done):
        holders = [worker for worker, keys in dask.has_what().items() if keys]
        if len(pids) == 2 and holders:
            os.kill(pids.pop(holders[0]), signal.SIGKILL)

    with spreading(blocks.Blocks(cluster, 1 << 28)), reporting(kill_once):
        assert wins(generators) == alone
    assert (alone[0][0], len(pids)) == (431, 1)


def test_a_solve_with_a_long_run_is_sent_by_halves(address, tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "LEAST_WORDS", 1 << 17)
    monkeypatch.setattr(blocks, "_BLOCKS_A_SLOT", 2)
    monkeypatch.setattr(stages, "DEFAULT_SECONDS", 0)
    sent, run = [], blocks.Blocks.run
    monkeypatch.setattr(blocks.Blocks, "run", lambda *given: sent.append(run(*given)))
    job = SolveJob(seconds=600, notify=pytest.fail, folder=tmp_path, book=False, scheduler=address)
    answer = job.run((16, 20, 34)).answer
    assert (answer.outcome, answer.basis.assumes, bool(sent)) == ("P", (), True)
