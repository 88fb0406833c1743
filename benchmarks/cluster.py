"""Builds on a Dask cluster of this machine's cores, against the same builds without one."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path

from benchmarks.figures import Figure, cgtkb, seconds
from kb.registry import DATASETS
from kb.store.datasets import Store

_KILL_AFTER_SECONDS = 5


def builds(folder: Path) -> Iterator[Figure]:
    """Every dataset at `standard`. The fingerprints must agree, even when a worker is killed."""
    if not find_spec("distributed"):
        print("Dask is not installed, so no cluster is measured", file=sys.stderr)
        return
    from distributed import Client, LocalCluster

    def build(dataset: str, place: str, *flags: str) -> float:
        taken = seconds(partial(cgtkb, "build", dataset, "--dir", folder / place, *flags))
        found, expected = (Store(folder / each).open(dataset).coverage for each in (place, "here"))
        assert found == expected
        return taken

    cgtkb("build", "--profile", "tiny", "--dir", folder / "compiled")
    with (
        LocalCluster(
            n_workers=os.cpu_count(),
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            memory_limit=0,
            local_directory=folder / "dask",
        ) as local,
        Client(local) as client,
    ):
        remote = "--scheduler", local.scheduler_address
        for dataset in DATASETS:
            here, there = build(dataset, "here"), build(dataset, "there", *remote)
            detail = f"{there:.1f} s against {here:.1f} s, with the same fingerprints"
            yield Figure(f"{dataset} on Dask", there / here, "times a local build", detail)
        victim = min(client.run(os.getpid).values())
        killer = threading.Timer(_KILL_AFTER_SECONDS, os.kill, (victim, signal.SIGKILL))
        killer.start()
        taken = build("misere", "killed", *remote)
        killer.join()
        assert taken > _KILL_AFTER_SECONDS
        yield Figure("misere on Dask, with a worker killed", taken, "s", "the same fingerprints")


BENCHMARKS = {"cluster": builds}
