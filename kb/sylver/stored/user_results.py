"""The user's own results in the folder solves/: reading those that stand, and keeping new ones."""

from __future__ import annotations

import math
import os
import re
import shutil
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property, lru_cache, reduce
from pathlib import Path
from typing import NamedTuple

from kb.core import limits
from kb.core.atomic import write_whole
from kb.core.basis import Basis
from kb.core.budget import budget, now
from kb.core.errors import BadInput
from kb.core.version import __version__
from kb.own_results import OwnResult
from kb.store import json_files
from kb.store.folder import SOLVES, identity
from kb.store.json_files import Contents, FileCache, Unreadable
from kb.sylver import gaps
from kb.sylver.answer import Answer
from kb.sylver.knowledge.facts import Contradiction, Fact, merged
from kb.sylver.knowledge.index import FactIndex
from kb.sylver.notation import name_of
from kb.sylver.position import Position
from kb.sylver.stored import records
from kb.sylver.stored.records import Invariants, Record

# Format 1 kept lemmas apart.
FOLDERS = SOLVES, f"{SOLVES}/lemmas"
CERTIFICATES = f"{SOLVES}/certificates"
PATHS = r"solves/(lemmas/|certificates/)?sylver-[A-Za-z0-9 ()_.-]{1,150}\.json(\.gz)?"

_COARSEST_NS = 2 * 10**9
_PREMISE = Basis("stored", "")


class Held(NamedTuple):
    """A record in memory, with its file and the label of the position whose solve made it.

    `fact` has a basis that says where it was read. `implied` are the P-positions that it gives.
    """

    file: str
    solved: str
    record: Record
    fact: Fact
    implied: list[Fact]


def _load(folder: Path, name: str) -> list[Held]:
    file, held = records.load(folder / name), []
    for record in file.records:
        fact, basis = record.fact, record.fact.basis
        where = f"sylver_solves, in {name}" if record.invariants else name
        basis = replace(
            basis,
            kind=basis.kind if record.invariants and basis.kind != "computed" else "stored",
            detail=f"read from {where}: {basis.detail}",
            solves=tuple(sorted({fact.position.label, *basis.solves})),
        )
        fact = replace(fact, basis=basis)
        with budget(math.inf, now()):
            held.append(Held(name, file.position, record, fact, fact.p_positions()))
    return held


class Kept:
    """The records that stand, by their positions' generators. `faults` names all that is left out.

    A record stands if the records that stand without it imply each of its premises.
    """

    def __init__(self, contents: Contents[list[Held]]) -> None:
        self.contents = contents
        self.records: dict[tuple[int, ...], list[Held]] = {}
        waiting = [each for file in contents.files.values() for each in file]
        while True:
            left = []
            for each in waiting:
                if all(map(self._implies, each.record.premises)):
                    self.records.setdefault(each.fact.position.generators, []).append(each)
                else:
                    left.append(each)
            if len(left) in (0, len(waiting)):
                break
            waiting = left
        lost = {e.file: next(p for p in e.record.premises if not self._implies(p)) for e in left}
        self.faults = contents.faults + [
            f"what {file} rests on {premise.position} (that result is no longer kept)"
            for file, premise in lost.items()
        ]

    def _implies(self, premise: Fact) -> bool:
        facts = [each.fact for each in self.records.get(premise.position.generators, ())]
        with suppress(Contradiction):
            return bool(facts) and reduce(merged, facts).implies(premise)
        return False

    def __iter__(self) -> Iterator[Held]:
        return (each for held in self.records.values() for each in held)

    @cached_property
    def index(self) -> FactIndex:
        """The facts of all the records."""
        return FactIndex((e.fact for e in self), (fact for e in self for fact in e.implied))

    def about(self, position: Position, *, citations: bool = True, book: bool = True) -> list[Held]:
        """The records of a position that may be used."""
        held = self.records.get(position.generators, ())
        return [each for each in held if each.fact.is_usable(citations=citations, book=book)]

    def solves(
        self, position: Position, *, citations: bool = True, book: bool = True
    ) -> list[Held]:
        """Those of them that are no lemmas."""
        usable = self.about(position, citations=citations, book=book)
        return [each for each in usable if each.record.invariants]

    def answer(self, position: Position, *, citations: bool, book: bool) -> Answer | None:
        """All that the solves of a position say, or None if it has none."""
        if not (held := self.solves(position, citations=citations, book=book)):
            return None
        answer = Answer(
            position=position.label,
            generators=position.generators,
            gcd=position.gcd,
            basis=_PREMISE,
            **_invariants(held),  # type: ignore[arg-type]
        )
        if answer.genus is not None and answer.genus <= limits.LIST_LENGTH:
            legal = gaps.sieve(position.generators, 2 * answer.genus + 2)
            answer.legal_moves = None if legal is None else tuple(gaps.bits(legal))
        return reduce(merged, (each.fact for each in held)).written_into(answer)


def _invariants(held: Iterable[Held]) -> dict[str, object]:
    found = (each.record.invariants.found for each in held if each.record.invariants)
    return {name: value for each in found for name, value in each.items()}


@lru_cache(maxsize=8)
def files_in(folder: Path) -> FileCache[list[Held]]:
    """The files of records in a knowledge base."""
    return FileCache(folder, FOLDERS, _load, list[Held])


@lru_cache(maxsize=8)
def _latest(folder: Path) -> list[Kept]:
    return [Kept(Contents({}, []))]


def kept_in(folder: Path) -> Kept:
    """The user's results in a knowledge base, as they are now."""
    contents, latest = files_in(folder).read(), _latest(folder)
    if (kept := latest[0]).contents is not contents:
        kept = latest[0] = Kept(contents)
    return kept


def prepare(folder: Path) -> None:
    """Make the folder of records, and refuse it at once if it cannot be written to.

    Each sound file of format 1 gets its hash in its name, so that no later copy overwrites it.
    """
    from tempfile import TemporaryFile

    try:
        (folder / SOLVES).mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder / SOLVES).close()
    except OSError as error:
        raise BadInput(f"results cannot be kept in {folder / SOLVES}: {error.strerror}") from None
    places = {folder / name: folder / SOLVES for name in files_in(folder).read().files}
    places |= dict.fromkeys((folder / CERTIFICATES).glob("sylver-*"), folder / CERTIFICATES)
    for path, place in places.items():
        if not json_files.is_sealed(path.name):
            with suppress(OSError):  # it is read where it is
                json_files.seal(path, place)
    files_in(folder).refresh()


class Writer:
    """The writer of one solve's file. Each new file holds all of the last, which is then deleted.

    It writes no other file, and nothing that is kept already.
    """

    def __init__(self, folder: Path, solved: Position) -> None:
        self._folder, self._solved = folder, solved.label
        self._records: dict[object, Record] = {}
        self._names: list[str] = []
        self._at_start = kept_in(folder)

    def keep_answer(self, answer: Answer) -> None:
        """Keep a solve, unless its outcome is only cited. While it is unknown, keep the ledger."""
        if answer.generators is not None and answer.basis.kind != "cited":
            self.keep([Fact.of(answer)], Invariants.of(answer) if answer.outcome else None)

    def keep(self, facts: Iterable[Fact], invariants: Invariants | None = None) -> None:
        """Keep lemmas, or with `invariants` a solve. Raises Contradiction, and then keeps none."""
        kept, held = kept_in(self._folder), dict(self._records)
        when = datetime.now(UTC).isoformat(timespec="seconds")
        for given in facts:
            if _is_new(given, invariants, kept):
                premises = tuple(self._premises(given.basis, kept))
                kind = "computed" if given.basis.kind == "stored" else given.basis.kind
                solves = tuple(each.position.label for each in premises)
                fact = replace(given, basis=replace(given.basis, kind=kind, solves=solves))
                key = fact.position, fact.basis.assumes, fact.basis.book, premises, not invariants
                found = invariants
                if earlier := held.get(key):
                    fact = merged(earlier.fact, fact)
                    found = (
                        found and earlier.invariants and replace(earlier.invariants, **found.found)
                    )
                held[key] = Record(fact, found, premises, when, f"cgtkb {__version__}")
        if held != self._records:
            self._write(held)

    def from_others(self, labels: Iterable[str]) -> tuple[str, ...]:
        """Those of these kept results that this solve did not prove itself, or not alone."""
        kept = kept_in(self._folder)
        return tuple(label for label in labels if self._others(label, kept))

    def _others(self, label: str, kept: Kept) -> list[Fact]:
        """What other files say of a position, or said when this solve began."""
        position = Position(tuple(map(int, re.findall("[0-9]+", label))))
        held = *self._at_start.about(position), *kept.about(position)
        return [each.fact for each in held if each.file not in self._names]

    def _premises(self, basis: Basis, kept: Kept) -> Iterator[Fact]:
        for label in basis.solves:
            if facts := [each for each in self._others(label, kept) if basis.covers(each.basis)]:
                yield replace(reduce(merged, facts), basis=_PREMISE)

    def _write(self, held: dict[object, Record]) -> None:
        name, content = records.encoded(self._solved, held.values())
        (self._folder / SOLVES).mkdir(parents=True, exist_ok=True)
        write_whole(self._folder / SOLVES / name, [content])
        self._records = held
        self._names.append(f"{SOLVES}/{name}")
        for last in self._names[-2:-1]:
            with suppress(OSError):
                (self._folder / last).unlink()
        files_in(self._folder).refresh()


def _is_new(fact: Fact, invariants: Invariants | None, kept: Kept) -> bool:
    """Whether no record says as much and assumes no more. Raises Contradiction if one disagrees."""
    held = kept.about(fact.position)
    for each in held:
        merged(each.fact, fact)
    held = [each for each in held if fact.basis.covers(each.fact.basis)]
    if invariants:
        held = [each for each in held if each.record.invariants]
        if invariants.found.keys() - _invariants(held).keys():
            return True
    return not held or not reduce(merged, (each.fact for each in held)).implies(fact)


def certificates_of(folder: Path, position: str) -> list[Path]:
    """The kept certificates of a position, the longest first, since that proves the most."""
    if (state := identity(kept := _certificate_folder(folder))) is None:
        return []
    # A folder's time of change is coarse, so a listing is used again only once that time is past.
    since = 0 if time.time_ns() - state[1] > _COARSEST_NS else time.monotonic()
    names = _certificate_names(kept, (state, since)).get(name_of(position), ())
    paths = filter(Path.is_file, map(kept.joinpath, names))
    return sorted(paths, key=lambda each: (-each.stat().st_size, each.name))


@lru_cache(maxsize=8)
def _certificate_folder(folder: Path) -> Path:
    return folder / CERTIFICATES


@lru_cache(maxsize=1)
def _certificate_names(kept: Path, state: object) -> dict[str, list[str]]:
    """The names of the certificates in a folder, by stem. `state` only keys the cache."""
    found = defaultdict(list)
    with suppress(OSError):
        for name in os.listdir(kept):  # noqa: PTH208
            if name.endswith((".json", ".json.gz")):
                found[name.partition(".")[0]].append(name)
    return found


def sound_certificate(folder: Path, position: str) -> Path | None:
    """The first of those that is not damaged."""
    for path in certificates_of(folder, position):
        with suppress(Unreadable):
            json_files.content_of(path)
            return path
    return None


def gather(folder: Path, with_lemmas: bool) -> list[OwnResult]:
    """Each solve with its certificate, and the lemmas that solves rest on, or all if asked."""
    kept, found = kept_in(folder), {}
    needed = {label for each in kept if each.record.invariants for label in each.fact.basis.solves}
    for each in kept:
        if (label := each.fact.position.label) in needed or with_lemmas:
            if not re.fullmatch(PATHS, each.file):
                raise BadInput(f"a bundle cannot hold {each.file!a}; give it back its first name")
            path = sound_certificate(folder, label) if label == each.solved else None
            certificate = f"{CERTIFICATES}/{path.name}" if path else None
            found[label, each.file] = OwnResult(label, each.file, certificate)
    return list(found.values())


def copy(results: Sequence[OwnResult], source: Path, target: Path) -> None:
    """Copy these results to another folder, where each has a file of its own."""
    labels = defaultdict(set)
    for each in results:
        labels[each.file].add(each.about)
        if each.certificate:
            (target / CERTIFICATES).mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source / each.certificate, target / each.certificate)
    files = files_in(source).read().files
    for name, wanted in labels.items():
        parts = defaultdict(list)
        for held in files.get(name, ()):
            parts[held.fact.position.label].append(held)
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        if len(parts) == 1:
            shutil.copyfile(source / name, target / name)
            continue
        for part in (parts[label] for label in wanted & parts.keys()):
            new, content = records.encoded(part[0].solved, (each.record for each in part))
            (target / SOLVES / new).write_bytes(content)
    files_in(target).refresh()
