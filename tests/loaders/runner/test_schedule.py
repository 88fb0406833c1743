"""A build of several datasets at once, and what it tells the folder's readers."""

import os
import threading
import time
from dataclasses import replace

import pytest

from kb.store import build_progress
from kb.store.datasets import Missing, Store
from loaders.loader import BuildFailed, loader_for
from loaders.runner import schedule


def task(name, **changes):
    loader = replace(loader_for(name), **changes)
    return schedule.Task(loader, loader.requested("tiny", {}))


def test_a_queue_that_is_held_up_or_fails_stops_no_other_dataset(tiny, tmp_path):
    go_on, ended = threading.Event(), []

    def fail_later(bounds):
        go_on.wait(180)
        raise BuildFailed("as planned")

    tasks = task("sylver", prepare=fail_later), task("nim"), task("misere_modulo", processes=False)
    for finished in schedule.run(tmp_path, tasks, workers=2):
        ended += finished
        if ended and not go_on.is_set():
            first, second = (build_progress.read(tmp_path, name) for name in ("sylver", "nim"))
            go_on.set()
    assert [each.loader.name for each in ended] == ["misere_modulo", "sylver", "nim"]
    assert 0 < first.seconds_left < second.seconds_left
    assert [each.result is True for each in ended] == [True, False, True]
    for name in "nim", "misere_modulo":
        assert Store(tmp_path).open(name).coverage == Store(tiny).open(name).coverage
    assert list(tmp_path.glob("*.progress")) == []


def test_the_progress_of_a_build_that_was_killed_is_soon_ignored(tmp_path):
    build_progress.write(tmp_path, build_progress.Progress("nim", 0.5, 42))
    with pytest.raises(Missing, match="nim is being built; try again in about 45 s"):
        Store(tmp_path).open("nim")
    os.utime(tmp_path / ".nim.progress", (time.time() - 60,) * 2)
    with pytest.raises(Missing, match="nim is not built; run: cgtkb build nim"):
        Store(tmp_path).open("nim")
