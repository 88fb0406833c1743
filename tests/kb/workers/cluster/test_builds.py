import os
import pickle
import signal
from dataclasses import replace

from kb import rulesets
from kb.core.progress import reporting
from kb.store.datasets import Store
from loaders.groups import with_catalogue
from loaders.loader import loader_for
from loaders.rulesets import tabulating
from loaders.runner.build import build


def coverage(folder, dataset):
    return Store(folder).open(dataset).coverage


def test_datasets_have_the_fingerprints_of_a_local_build_though_a_worker_is_killed(
    dask, cluster, tiny, tmp_path
):
    """The benchmark `cluster` does the same for solved and misere, which cost more."""
    pids = dask.run(os.getpid)

    def report(stage, done):
        """Shards have been sent ahead, so the worker dies with one running or not handed in."""
        if stage == "wrote genus 3 part 1/1":
            holds = *dask.processing().items(), *dask.has_what().items()
            os.kill(pids.pop(next(worker for worker, keys in holds if keys)), signal.SIGKILL)

    sylver, enders, groups, nim = map(loader_for, ("sylver", "enders", "groups", "nim"))
    for loader in sylver, replace(enders, processes=True), groups, nim:
        with reporting(report):
            build(tmp_path, loader, loader.requested("tiny", {}), cluster=cluster)
        assert coverage(tmp_path, loader.name) == coverage(tiny, loader.name)
    assert len(pids) == 1


def test_no_worker_is_sent_to_a_file_of_this_machine(cluster, tmp_path, monkeypatch):
    def submit(work, send=cluster.submit):
        assert tmp_path.name.encode() not in pickle.dumps(work)
        return send(work)

    monkeypatch.setattr(cluster, "submit", submit)
    (file := tmp_path / "more.txt").write_text("cgtkb groups 1\norder 1009 1\n1\tpc\t1009\t0\n")
    build(tmp_path, *with_catalogue(file, {"order": 1}), cluster=cluster)
    assert [
        row.row_count for row in coverage(tmp_path, "groups") if row.table_name == "groups"
    ] == [2]


def test_the_command_sends_its_shards_and_says_what_it_could_not(dask, address, cgtkb, tmp_path):
    def executed():
        return sum(dask.run(lambda dask_worker: dask_worker.state.executed_count).values())

    before = executed()
    done = cgtkb("build", "enders", "--frobenius", 7, "--scheduler", address, "--dir", tmp_path)
    assert (done.returncode, "one computation, which ran here" in done.stderr) == (0, True)
    assert executed() - before >= 7
    assert coverage(tmp_path, "enders")[0].row_count == 10


def test_a_users_ruleset_is_tabulated_on_workers_that_lack_its_file(cluster, tmp_path):
    (path := tmp_path / "heap.py").write_text("def moves(n): return range(n)")
    with rulesets.only([]):
        rulesets.load(path)
        path.unlink()
        build(tmp_path / "there", *tabulating("heap", 6), cluster=cluster)
        build(tmp_path / "here", *tabulating("heap", 6), workers=1)
    assert coverage(tmp_path / "there", "rulesets") == coverage(tmp_path / "here", "rulesets")
