"""The user's own results in the folder solves/: solves, lemmas and certificates."""

from __future__ import annotations

import hashlib
import json
import math
import re
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import fields, replace
from functools import reduce
from itertools import product
from pathlib import Path
from typing import Any, TypeVar

from kb.core.errors import BadInput
from kb.core.version import __version__
from kb.own_results import OwnResult
from kb.store import json_files
from kb.store.folder import SOLVES
from kb.store.json_files import Newer, Record, Unreadable
from kb.sylver.answer import Answer
from kb.sylver.knowledge.facts import Contradiction, Fact
from kb.sylver.notation import label
from kb.sylver.position import Position
from kb.text import jsontext

# The user's own results: a JSON record for each solved position, in the folder solves/.
# A record holds all that is proved with no citation and no book, and then, where those add to that,
# all that is known with them. A new answer is merged with these, so nothing is ever lost.


FOLDER = SOLVES
VERSION = 1

_LONGEST_NAME = 100

_T = TypeVar("_T")


def name_of(position: str) -> str:
    """Return the stem of the file names for the position with this label.

    >>> name_of("{16,23,36}"), name_of("{}")
    ('sylver-16-23-36', 'sylver-empty')
    """
    numbers = position[1:-1].replace(",", "-") or "empty"
    if len(numbers) > _LONGEST_NAME:
        numbers = f"{numbers[:40]}-x{hashlib.sha256(position.encode()).hexdigest()[:32]}"
    return f"sylver-{numbers}"


def path_of(folder: Path, position: str) -> Path:
    """The path of a position's record in the knowledge base in `folder`."""
    return folder / FOLDER / f"{name_of(position)}.json"


def as_recalled(answer: Answer) -> Answer:
    """A kept answer, with a basis that says where it was read."""
    basis = answer.basis
    kind = "stored" if basis.kind == "computed" else basis.kind
    detail = f"read from sylver_solves: {basis.detail}"
    return replace(answer, basis=replace(basis, kind=kind, detail=detail))


def read(folder: Path, position: Position, *, citations: bool, book: bool) -> Answer | None:
    """The position's fullest answer, just as it was kept, or None. Its outcome is always known."""
    try:
        kept = load(path_of(folder, position.label))
    except (Unreadable, OSError):
        return None
    usable = _usable(kept, citations, book)
    return usable[-1] if usable else None


def prepare(folder: Path) -> None:
    """Make the folder of records, and refuse it at once if it cannot be written to."""
    from tempfile import TemporaryFile

    try:
        (folder / FOLDER).mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder / FOLDER).close()
    except OSError as error:
        raise BadInput(f"results cannot be kept in {folder / FOLDER}: {error.strerror}") from None


def is_proved(answer: Answer) -> bool:
    """Whether the outcome is known with no citation."""
    return answer.outcome is not None and not _is_cited(answer)


def keep(folder: Path, answer: Answer) -> list[str]:
    """Add what the answer proves to its position's record. Returns what the user should be told."""
    if answer.outcome is None or answer.position is None or answer.basis.kind == "cited":
        return []
    kind = "computed" if answer.basis.kind == "stored" else answer.basis.kind
    new = replace(answer, first_open=None, basis=replace(answer.basis, kind=kind))
    path = path_of(folder, answer.position)
    return update(path, "answers", load, lambda kept: _with(kept, new))


def update(
    path: Path, key: str, read: Callable[[Path], list[_T]], add: Callable[[list[_T]], list[_T]]
) -> list[str]:
    """Add to the list in a record, under its folder's lock. A damaged record is set aside first."""
    notices = []

    def change() -> Record | None:
        try:
            kept = read(path)
        except Newer as error:
            raise Newer(f"{path} is left as it is, because {error}") from None
        except Unreadable as error:
            kept, aside = [], json_files.set_aside(path)
            notices.append(f"{path} was renamed {aside.name}, because {error}")
        if (whole := add(kept)) == kept:
            return None
        return {"version": VERSION, "cgtkb": __version__, key: whole}

    json_files.update(path, change)
    return notices


def merged(old: Answer, new: Answer) -> Answer:
    """All that either of two answers with an outcome says. The basis is that of the fuller one."""
    wins = tuple(sorted({*old.winning_moves, *new.winning_moves}))
    if old.outcome != new.outcome or any(
        each.winning_moves_complete and len(each.winning_moves) < len(wins) for each in (old, new)
    ):
        raise Contradiction(
            f"two answers for {old.position} disagree: {_summary(old)} is kept in sylver_solves, "
            f"and {_summary(new)} was found now and not kept; check both with certificates"
        )
    fuller, other = (new, old) if _fullness(new) > _fullness(old) else (old, new)
    found: dict[str, Any] = {
        field.name: getattr(other, field.name)
        for field in fields(Answer)
        if getattr(fuller, field.name) is None
    }
    basis = fuller.basis
    if len(wins) > len(fuller.winning_moves):
        assumes = tuple(dict.fromkeys(basis.assumes + other.basis.assumes))
        book = tuple(dict.fromkeys(basis.book + other.basis.book))
        basis = replace(basis, assumes=assumes, book=book)
    return replace(replace(fuller, **found), winning_moves=wins, basis=basis)


def _with(kept: list[Answer], new: Answer) -> list[Answer]:
    """Add an answer to a record.

    The record keeps the fullest answer for each choice of citations and book, where they differ.
    """
    answers: list[Answer] = []
    for citations, book in product((False, True), repeat=2):
        if usable := _usable([*kept, new], citations, book):
            answer = reduce(merged, usable)
            answers = [*(each for each in answers if each != answer), answer]
    return answers


def _usable(answers: list[Answer], citations: bool, book: bool) -> list[Answer]:
    return [a for a in answers if (citations or not _is_cited(a)) and (book or not a.basis.book)]


def _fullness(answer: Answer) -> tuple[bool, int, int, bool, bool, bool]:
    return (
        answer.winning_moves_complete,
        len(answer.winning_moves),
        -len(answer.basis.assumes),
        answer.basis.kind != "cited",
        not answer.basis.book,
        answer.nim_value is not None and not _is_cited(answer),
    )


def _is_cited(answer: Answer) -> bool:
    return bool(answer.basis.assumes) or answer.basis.kind == "cited"


def _summary(answer: Answer) -> str:
    return f"{answer.outcome} with the winning moves {list(answer.winning_moves)}"


def load(path: Path) -> list[Answer]:
    """The answers in a record, the fullest last. Raises Unreadable."""
    record = json_files.read(path, VERSION)
    return [] if record is None else _answers(path.stem, record)


def _answers(name: str, record: Record) -> list[Answer]:
    import msgspec

    try:
        # Not strict, since an integer past 2^53 is written as a string.
        answers = msgspec.convert(record.get("answers"), tuple[Answer, ...], strict=False)
    except msgspec.ValidationError as error:
        raise Unreadable(f"it is damaged: {error}") from None
    if not answers or not all(_is_sound(answer) for answer in answers):
        raise Unreadable("it is damaged: it holds no answer, or one at odds with itself")
    if any(name_of(answer.position or "") != name for answer in answers):
        raise Unreadable("it holds another position than its name says")
    return list(answers)


def _is_sound(answer: Answer) -> bool:
    return (
        answer.generators is not None
        and answer.position == label(answer.generators)
        and answer.gcd == math.gcd(*answer.generators)
        and all(number > 0 for number in answer.generators + answer.winning_moves)
        and all(each.isprintable() for each in answer.basis.assumes + answer.basis.book)
        and answer.basis.kind in ("computed", "theorem", "cited")
        and (answer.outcome == "N" or (answer.outcome == "P" and not answer.winning_moves))
    )


# All else that the user's solves found: lemmas, and the ledgers of positions that were left open.
# Those of one solved position share a record in solves/lemmas/, since there may be thousands.


LEMMAS = f"{FOLDER}/lemmas"


def keep_lemmas(folder: Path, solved: Position, facts: Iterable[Fact]) -> list[str]:
    """Add facts to the record of the position being solved. Returns any notices for the user."""

    def add(kept: list[Fact]) -> list[Fact]:
        held: dict[object, Fact] = {}
        for fact in (*kept, *facts):
            key = fact.position, fact.basis.assumes, fact.basis.book
            held[key] = _merged(held[key], fact) if key in held else fact
        # A new Position has no cached invariants, which would be written with it.
        return [replace(f, position=Position(f.position.generators)) for f in held.values()]

    path = folder / LEMMAS / f"{name_of(solved.label)}.json"
    return update(path, "facts", load_lemmas, add)


def load_lemmas(path: Path) -> list[Fact]:
    """The facts in a record. Raises Unreadable."""
    import msgspec

    if (record := json_files.read(path, VERSION)) is None:
        return []
    try:
        facts = msgspec.convert(record.get("facts"), list[Fact], strict=False)
    except msgspec.ValidationError as error:
        raise Unreadable(f"it is damaged: {error}") from None
    if not all(map(_is_sound_fact, facts)):
        raise Unreadable("it is damaged: it holds a result at odds with itself")
    return facts


def _is_sound_fact(fact: Fact) -> bool:
    numbers = fact.position.generators
    return (
        all(a < b for a, b in zip((0, *numbers), numbers, strict=False))
        and all(move > 1 for move in fact.winning_moves + fact.open_moves)
        and (fact.outcome == "N" or not fact.winning_moves)
    )


def _merged(old: Fact, new: Fact) -> Fact:
    for one, other in (old, new), (new, old):
        if (one.outcome, other.outcome) == ("N", "P") or any(map(other.loses, one.winning_moves)):
            raise Contradiction(
                f"two results for {old.position} disagree: one that an earlier solve kept "
                f"({old.basis.detail}), and one found now and not kept ({new.basis.detail})"
            )
    longer, other = (new, old) if new.listed_to > old.listed_to else (old, new)
    wins = tuple(sorted({*old.winning_moves, *new.winning_moves}))
    return replace(
        longer,
        basis=longer.basis if longer.outcome or not other.outcome else other.basis,
        outcome=old.outcome or new.outcome,
        winning_moves=wins,
        open_moves=tuple(x for x in longer.open_moves if not other.loses(x) and x not in wins),
        odd_to=max(old.odd_to, new.odd_to),
    )


CERTIFICATES = f"{FOLDER}/certificates"
PATHS = r"solves/(lemmas/|certificates/)?sylver-[A-Za-z0-9 ()_.-]{1,150}\.json(\.gz)?"


def certificate_path(folder: Path, position: str) -> Path:
    """Where a solve keeps a position's certificate, in the knowledge base in `folder`."""
    return folder / CERTIFICATES / f"{name_of(position)}.json.gz"


def gather(folder: Path, with_lemmas: bool) -> list[OwnResult]:
    """Each solve that can be read, with its certificate; and each lemma, if asked."""
    found = []
    for name, answers in _readable(folder, FOLDER, load):
        packed = certificate_path(Path(), position := answers[-1].position or "")
        kept = (each.as_posix() for each in (packed, packed.with_suffix("")))
        certificate = next((each for each in kept if (folder / each).is_file()), None)
        found.append(OwnResult(position, name, certificate))
    lemmas = _readable(folder, LEMMAS, load_lemmas) if with_lemmas else ()
    for name, facts in lemmas:
        if not re.fullmatch(PATHS, name):
            raise BadInput(f"a bundle cannot hold {name!a}; name it as sylver-16-26.json is named")
        labels = dict.fromkeys(fact.position.label for fact in facts)
        found += (OwnResult(label, name, None) for label in labels)
    return found


def copy(results: Sequence[OwnResult], source: Path, target: Path) -> None:
    """Copy these results to another folder. A record of lemmas keeps only those among them."""
    labels = defaultdict(set)
    for each in results:
        for name in filter(None, (each.file, each.certificate)):
            labels[name].add(each.about)
    for name, wanted in labels.items():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        if name.startswith(LEMMAS):
            record = json.loads((source / name).read_bytes())
            facts = zip(record["facts"], load_lemmas(source / name), strict=True)
            record["facts"] = [held for held, fact in facts if fact.position.label in wanted]
            (target / name).write_bytes(f"{jsontext.dumps(record)}\n".encode())
        else:
            shutil.copyfile(source / name, target / name)


def _readable(
    folder: Path, inner: str, load: Callable[[Path], list[_T]]
) -> Iterator[tuple[str, list[_T]]]:
    for path in sorted((folder / inner).glob("[!.]*.json")):
        with suppress(Unreadable):
            if content := load(path):
                yield f"{inner}/{path.name}", content
