"""Runs that are stopped, or that do not fit in memory, against runs that are not."""

import pytest

from kb.core.budget import stopping
from kb.core.errors import OutOfMemory, OverBudget
from kb.sylver.periodicity import automaton as automata
from kb.sylver.periodicity import automaton as checkpoint
from kb.sylver.periodicity.automaton import Automaton
from kb.sylver.periodicity.halves import half_gaps
from kb.sylver.periodicity.run import Run
from kb.sylver.search.checkpoint import Checkpoint
from kb.sylver.search.session import SearchSession, working_in

WIDE = (16, 20, 34, 58)


@pytest.fixture(autouse=True)
def _as_for_a_large_run(monkeypatch):
    monkeypatch.setattr(automata, "_CACHE_BYTES", 0)
    monkeypatch.setattr(checkpoint, "LEAST_SECONDS", 0)


def finished(generators, folder=None, memory=1 << 28, stop=lambda automaton: False):
    with working_in(SearchSession(memory, folder and Checkpoint(folder))):
        automaton = Automaton(threads=1)
    half = automaton.half(half_gaps(generators))
    run = Run(automaton, [half], resumes=True)
    with stopping(lambda: stop(automaton)):
        while not half.finished:
            run.advance()
    return automaton


def wins(automaton):
    return {gaps: half.wins for gaps, half in automaton.halves.items()}


@pytest.mark.parametrize("generators", [WIDE, (8, 30, 34)])
def test_a_stopped_run_goes_on_where_it_was(generators, tmp_path):
    """The first is stopped among its halves, and the second after many level ranges."""
    whole = finished(generators)
    with pytest.raises(OverBudget):
        finished(generators, tmp_path, stop=lambda each: each.work > whole.work * 3 // 4)
    resumed = finished(generators, tmp_path)
    assert wins(resumed) == wins(whole)
    assert 0 < resumed.work < whole.work // 2


def test_damaged_and_missing_tables_are_made_again(tmp_path):
    whole = finished(WIDE)
    with pytest.raises(OverBudget):
        finished(WIDE, tmp_path, stop=lambda each: each.work > whole.work // 2)
    largest, *others = sorted(tmp_path.iterdir(), key=lambda path: -path.stat().st_size)
    saved = bytearray(largest.read_bytes())
    saved[999::9_973] = bytes(byte ^ 1 for byte in saved[999::9_973])
    largest.write_bytes(saved[: len(saved) * 3 // 4])
    others[0].unlink()
    (tmp_path / "notes.tables1").write_text("no table")
    assert wins(finished(WIDE, tmp_path)) == wins(whole)


def test_tables_that_do_not_fit_go_to_disk(tmp_path):
    generators, memory = (16, 26, 36, 56, 102), 6 << 20
    with pytest.raises(OutOfMemory):
        finished(generators, memory=memory)
    spilled = finished(generators, tmp_path, memory)
    assert spilled.account.peak <= memory
    assert wins(spilled) == wins(finished(generators))
