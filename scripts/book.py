"""Prove Sylver Coinage positions, and write each into the book as soon as it is proved.

    python -m scripts.book "16 20 34" "18 22 79" --budget 60 --check 60
    python -m scripts.book --unchecked 3

Each is proved in a process of its own, with no table or citation. It may rest on the P-positions
that follow it and are already checked. Its certificate is kept in `certificates/`, beside the book,
and is checked; if that did not finish, the next run checks it without proving the position again.
Both limits are in CPU seconds. An entry that is checked is left as it is.
"""

import argparse
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from kb.core import resources
from kb.core.budget import stopping
from kb.core.errors import OverBudget
from kb.sylver.certificates import certificate, files
from kb.sylver.certificates.check.result import Checked, Rejected
from kb.sylver.certificates.tree import knowledge_of
from kb.sylver.compute.computation import keeping_prover, prove
from kb.sylver.knowledge import shipped
from kb.sylver.notation import name_of
from kb.sylver.position import Position
from kb.sylver.search.session import SearchSession, working_in
from kb.workers.process import context, leave_with_parent

_T = TypeVar("_T")

_LONGEST_FILE = 1 << 26


def _for(cpu_seconds: float) -> AbstractContextManager[None]:
    end = time.process_time() + cpu_seconds
    return stopping(lambda: time.process_time() >= end)


def _certificate_of(position: Position, options: argparse.Namespace) -> Path:
    return Path(options.file).parent / "certificates" / f"{name_of(position.label)}.json"


def _entries(options: argparse.Namespace) -> dict[str, shipped.Entry]:
    return shipped.read(options.file) if options.file.exists() else {}


def _is_checked(entry: shipped.Entry, options: argparse.Namespace) -> bool:
    return entry.checked == "independent" and _certificate_of(entry.position, options).exists()


def proved(position: Position, options: argparse.Namespace) -> shipped.Entry:
    """Prove the position, and write its certificate if there is time. Raises OverBudget."""
    references = [
        entry.position
        for entry in _entries(options).values()
        if entry.outcome == "P" and entry.position != position and _is_checked(entry, options)
        if Position.of(*entry.position.generators, *position.generators) == entry.position
    ]
    start = time.process_time()
    with working_in(SearchSession(options.memory << 20)), keeping_prover() as provers:
        with _for(options.budget):
            answer = prove(position, knowledge_of(references))
        assert answer.outcome
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        entry = shipped.Entry(
            position,
            answer.outcome,
            answer.winning_moves,
            f"python -m scripts.book {','.join(map(str, position.generators))}",
            round(time.process_time() - start, 2),
            peak >> (20 if sys.platform == "darwin" else 10),
            None,
        )
        claimed = replace(answer, winning_moves_complete=answer.outcome == "P")
        if (old := _entries(options).get(position.label)) and old.outcome == answer.outcome:
            claimed.winning_moves = old.winning_moves  # what the row says is what is checked
        with suppress(OverBudget), _for(options.budget):
            proof = certificate.certify(position, claimed, next(iter(provers), None), references)
            _certificate_of(position, options).parent.mkdir(exist_ok=True)
            files.write(_certificate_of(position, options), proof)
    return entry


def checked(entry: shipped.Entry, options: argparse.Namespace) -> shipped.Entry:
    """The entry as its certificate has it, if that is checked in time. Raises Rejected."""

    def resolve(label: str) -> Checked | None:
        other = _entries(options).get(label)
        return Checked(other.outcome) if other and _is_checked(other, options) else None

    proof = files.read(_certificate_of(entry.position, options), _LONGEST_FILE)
    with _for(options.check), working_in(SearchSession(options.memory << 20)):
        position, found = certificate.check(proof, resolve)
    if (position, found.outcome, found.assumes) != (entry.position, entry.outcome, ()):
        raise Rejected(f"its certificate does not prove it {entry.outcome} without citations")
    return replace(entry, winning_moves=found.winning_moves, checked="independent")


def _prepare_process() -> None:
    """Load the kernels before the work starts, so that they count in no entry's time."""
    leave_with_parent()
    for position in Position.of(8, 10, 22), Position.of(13, 16, 140):
        certificate.check(certificate.certify(position, prove(position), None, ()))


def _apart(
    work: Callable[[_T, argparse.Namespace], shipped.Entry], on: _T, options: argparse.Namespace
) -> shipped.Entry:
    with ProcessPoolExecutor(1, context(), _prepare_process) as process:
        return process.submit(work, on, options).result()


def _enter(position: Position, options: argparse.Namespace) -> shipped.Entry:
    """Do what the position's entry still lacks, and write it after each part."""
    path, entry = _certificate_of(position, options), _entries(options).get(position.label)
    if entry and _is_checked(entry, options):
        return entry
    if not entry or not path.exists():
        old, entry = entry, _apart(proved, position, options)
        if old and old.outcome != entry.outcome:
            sys.exit(f"{position} is {entry.outcome} by this proof, and {old.outcome} in the book")
        # The row speaks of the certificate beside it, which is new.
        shipped.add(
            options.file, replace(old, checked=None) if old and path.exists() else old or entry
        )
    if path.exists():
        try:
            entry = _apart(checked, entry, options)
            shipped.add(options.file, entry)
        except Rejected as error:
            sys.exit(f"the certificate of {position} is rejected: {error}")
        except OverBudget as error:
            print(f"{position} was not checked: {error}", flush=True)
    return entry


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("positions", nargs="*", type=Position.parse)
    parser.add_argument(
        "--unchecked",
        type=float,
        default=-1,
        metavar="SECONDS",
        help="also each entry that took at most this long and has no checked certificate",
    )
    parser.add_argument("--budget", type=float, default=3600, help="CPU seconds for each proof")
    parser.add_argument("--check", type=float, default=3600, help="CPU seconds for each check")
    parser.add_argument("--memory", type=int, default=6144, help="the cap on tables, in MB")
    parser.add_argument("--file", type=Path, default=resources.path(shipped.FILE))
    options = parser.parse_args(arguments)
    held = sorted(_entries(options).values(), key=lambda entry: entry.cpu_seconds)
    cheap = (entry for entry in held if entry.cpu_seconds <= options.unchecked)
    options.positions += [entry.position for entry in cheap if not _is_checked(entry, options)]
    unproved = 0
    for position in options.positions:
        try:
            entry = _enter(position, options)
        except OverBudget as error:
            print(f"{position} was not proved: {error}", flush=True)
            unproved += 1
            continue
        cost = f"{entry.cpu_seconds} s, {entry.memory_mb} MB"
        print(f"{position} is {entry.outcome}: {cost}, checked: {entry.checked}", flush=True)
    return int(unproved > 0)


if __name__ == "__main__":
    sys.exit(main())
