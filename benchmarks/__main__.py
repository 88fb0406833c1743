"""Run the benchmarks: `make bench`, `make bench ARGS="census http"`, or `make bench ARGS=all`."""

import argparse
import os
import pkgutil
import platform
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import benchmarks

# A module here offers its benchmarks by name, in BENCHMARKS.
BENCHMARKS = {
    name: benchmark
    for module in pkgutil.iter_modules(benchmarks.__path__)
    if module.name != "__main__"
    for name, benchmark in getattr(
        import_module(f"benchmarks.{module.name}"), "BENCHMARKS", {}
    ).items()
}
# Every ratio to a peer or a baseline, and the time to start. The others take half an hour more.
USUAL = (
    "census http cli groups nim misere-boards misere-texts rulesets quotients deep infinite "
    "exports latency startup batch"
)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "names", nargs="*", help=f"all, or any of {', '.join(BENCHMARKS)}; default {USUAL}"
    )
    names = parser.parse_args().names or USUAL.split()
    if names == ["all"]:
        names = list(BENCHMARKS)
    if unknown := set(names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark {unknown.pop()}")
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    met = True
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            for figure in BENCHMARKS[name](Path(folder)):
                print(figure, flush=True)
                met &= figure.met
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
