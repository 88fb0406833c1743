"""Prove Sylver Coinage positions, and write each into the book as soon as it is proved.

    python -m scripts.book "16 20 34" "18 22 79" --budget 60 --check 60

Each is proved in a process of its own, with no table, book or citation, so that its cost is its
own. Both limits are in CPU seconds. An entry is replaced only by one that is better checked.
"""

import argparse
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path

from kb.core import resources
from kb.core.budget import stopping
from kb.core.errors import OverBudget
from kb.sylver.certificates import certificate
from kb.sylver.knowledge import book
from kb.sylver.lookups.compute import prove
from kb.sylver.position import Position
from kb.sylver.search.session import SearchSession, working_in

_CHECKS = (None, "kernels", "independent")


def _for(cpu_seconds: float) -> AbstractContextManager[None]:
    end = time.process_time() + cpu_seconds
    return stopping(lambda: time.process_time() >= end)


def entry_for(position: Position, options: argparse.Namespace) -> book.Entry:
    """Prove the position, and check a certificate if there is time. Raises OverBudget."""
    start = time.process_time()
    with _for(options.budget), working_in(SearchSession(options.memory << 20)):
        answer = prove(position)
    assert answer.outcome
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    entry = book.Entry(
        position,
        answer.outcome,
        answer.winning_moves,
        f"python -m scripts.book {','.join(map(str, position.generators))}",
        round(time.process_time() - start, 2),
        peak >> (20 if sys.platform == "darwin" else 10),
        None,
    )
    claimed = replace(answer, winning_moves_complete=answer.outcome == "P")
    with suppress(OverBudget), _for(options.check):
        with working_in(SearchSession(options.memory << 20)):
            proof = certificate.certify(position, claimed)
        with working_in(SearchSession(options.memory << 20)):
            certificate.check(proof)
        return replace(entry, checked="independent")
    return entry


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("positions", nargs="+", type=Position.parse)
    parser.add_argument("--budget", type=float, default=3600, help="CPU seconds for each proof")
    parser.add_argument("--check", type=float, default=60, help="CPU seconds for each certificate")
    parser.add_argument("--independent", action="store_true", help="no effect: every check is")
    parser.add_argument("--memory", type=int, default=6144, help="the cap on tables, in MB")
    parser.add_argument("--file", type=Path, default=resources.path(book.FILE))
    options = parser.parse_args(arguments)
    # The kernels are loaded once, before the forks, and count in no entry's time.
    for numbers in (8, 10, 22), (13, 16, 140):
        prove(Position(numbers))
    unproved = 0
    for position in options.positions:
        try:
            with ProcessPoolExecutor(1, get_context("fork")) as process:
                entry = process.submit(entry_for, position, options).result()
        except OverBudget as error:
            print(f"{position} was not proved: {error}", flush=True)
            unproved += 1
            continue
        old = book.read(options.file).get(position.label) if options.file.exists() else None
        if old and old.outcome != entry.outcome:
            sys.exit(f"{position} is {entry.outcome} by this proof, and {old.outcome} in the book")
        if not old or _CHECKS.index(entry.checked) > _CHECKS.index(old.checked):
            book.add(options.file, entry)
        cost = f"{entry.cpu_seconds} s, {entry.memory_mb} MB"
        print(f"{position} is {entry.outcome}: {cost}, checked: {entry.checked}", flush=True)
    return int(unproved > 0)


if __name__ == "__main__":
    sys.exit(main())
