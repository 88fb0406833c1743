"""The order of the prover's work: which runs of the automaton it does without."""

import pytest

from kb.core.basis import Basis
from kb.store.datasets import Store
from kb.sylver import Position
from kb.sylver.knowledge.deduction import Knowledge
from kb.sylver.knowledge.facts import Fact
from kb.sylver.periodicity.run import Runs
from kb.sylver.prover.prover import COSTLY, Prover, by_expected_work
from kb.sylver.solving.job import SolveJob
from tests import keeping

# Published as P, in data/sylver/frontier.csv.
KNOWN = Fact(Position.of(16, 36, 40, 70), "P", (), Basis("computed", "it was proved"))


@pytest.fixture
def no_runs(monkeypatch):
    monkeypatch.setattr(Runs, "advance", lambda *_: pytest.fail("the automaton was started"))


def test_a_solve_that_one_known_p_position_settles_starts_no_automaton(tmp_path, no_runs):
    keeping.keep_lemmas(Store(tmp_path).folder, KNOWN.position, [KNOWN])
    job = SolveJob(seconds=60, notify=pytest.fail, folder=tmp_path, citations=False, book=False)
    assert job.run((16, 40, 70, 76)).answer.winning_moves == (36,)


def test_an_option_that_one_known_p_position_settles_starts_no_automaton(no_runs):
    prover = Prover(knowledge=Knowledge().plus([KNOWN]))
    assert prover.option(prover.node(Position.of(16, 40, 76)), 70).outcome == "N"


def test_a_p_position_of_the_proof_so_far_is_found_before_a_run(no_runs):
    prover = Prover()
    prover.node(KNOWN.position).settle("P", ())
    node = prover.node(Position.of(16, 40, 70, 76))
    prover.work_on(node, prover.cost(node))
    assert (node.outcome, node.wins) == ("N", {36})


def test_a_cheap_option_that_is_p_spares_the_run_of_the_position():
    """{10,16,24} is published as P."""
    prover = Prover()
    node = prover.node(Position.of(16, 24, 54))
    cost = prover.cost(node)
    prover.work_on(node, cost)
    assert (node.wins, node.searched_to) == ({10}, 1)
    assert prover.spent < cost / 2


def test_short_options_go_first_and_a_run_goes_before_those_that_it_passes_through():
    prover = Prover()
    node = prover.node(Position.of(16, 40, 54))
    estimates = {prover.option(node, move): move * COSTLY for move in (36, 38, 42, 52)}

    def moves(work_limit):
        return [move for move, _ in by_expected_work(node, estimates, work_limit)]

    assert [node.options[move].is_short for move in (36, 38, 42, 52)] == [True, True, False, True]
    assert moves(60 * COSTLY) == [36, 38, 52, 42]
    assert moves(240 * COSTLY) == [38, 52, 36, 42]
