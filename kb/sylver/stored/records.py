"""A record of the user's own, and the files of records in both formats.

Format 2 has one file for each run of `cgtkb solve`. Format 1 had a file of answers for each solved
position and a file of its lemmas, with no hash, date or premises. Those are converted as they are
read.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Literal, NamedTuple

from kb.store import json_files
from kb.store.json_files import Unreadable
from kb.sylver.answer import Answer
from kb.sylver.knowledge.facts import Fact
from kb.sylver.notation import label, name_of
from kb.text import jsontext

VERSION = 2


@dataclass(frozen=True)
class Invariants:
    """The fields of an answer that a fact lacks, and that may take long to find."""

    frobenius: int | None = None
    genus: int | None = None
    nim_value: int | None = None
    is_ender: bool | None = None
    is_quiet_ender: bool | None = None
    enclosure: str | None = None
    pairs: tuple[tuple[int, int], ...] | None = None
    length: Literal["short", "long"] | None = None

    @classmethod
    def of(cls, answer: Answer) -> "Invariants":
        """Those of an answer."""
        return cls(*(getattr(answer, field.name) for field in fields(cls)))

    @property
    def found(self) -> dict[str, Any]:
        """Those that are known, by name."""
        return {name: value for name, value in vars(self).items() if value is not None}


@dataclass(frozen=True)
class Record:
    """A kept fact, with when and by which version it was proved.

    A solve has `invariants`, and a lemma has none. `premises` are what the kept results in the
    fact's `basis.solves` said when it was proved. It stands only while they still say that.
    """

    fact: Fact
    invariants: Invariants | None = None
    premises: tuple[Fact, ...] = ()
    proved_at: str | None = None
    proved_by: str | None = None


class File(NamedTuple):
    """The records of a file, and the label of the position whose solve made them."""

    position: str
    records: tuple[Record, ...]


def encoded(position: str, records: Iterable[Record]) -> tuple[str, bytes]:
    """The name and the content of the file for some records of a position's solve."""
    import msgspec

    listed = msgspec.to_builtins(list(records))
    text = jsontext.dumps({"version": VERSION, "position": position, "records": listed})
    content = f"{text}\n".encode()
    return json_files.hashed_name(f"{name_of(position)}.json", content), content


def load(path: Path) -> File:
    """Read a file of either format. Raises Unreadable."""
    given = json_files.read(path, VERSION)
    if given["version"] == 1:
        file = _of_format_1(given, path.name.partition(".")[0])
    elif json_files.is_sealed(path.name):
        file = File(
            _converted(given.get("position"), str),
            _converted(given.get("records"), tuple[Record, ...]),
        )
    else:
        raise Unreadable("its name has lost its hash, so damage to it could not be seen")
    if not all(map(_is_sound, file.records)):
        raise Unreadable("it is damaged: it holds a result at odds with itself")
    return file


def _converted(value: object, kind: Any) -> Any:
    import msgspec

    try:
        # Not strict, since an integer past 2^53 is written as a string.
        return msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError as error:
        raise Unreadable(f"it is damaged: {error}") from None


def _of_format_1(given: dict[str, Any], stem: str) -> File:
    by = f"cgtkb {given['cgtkb']}" if "cgtkb" in given else None
    if "facts" in given:
        facts = _converted(given["facts"], list[Fact])
        labels = (fact.position.label for fact in facts)
        position = next((each for each in labels if name_of(each) == stem), "")
        return File(position, tuple(Record(fact, proved_by=by) for fact in facts))
    answers = _converted(given.get("answers"), list[Answer])
    if not answers or not all(
        each.generators is not None
        and (each.position, each.gcd) == (label(each.generators), math.gcd(*each.generators))
        for each in answers
    ):
        raise Unreadable("it is damaged: it holds no answer, or one at odds with itself")
    if any(name_of(each.position) != stem for each in answers):
        raise Unreadable("it holds another position than its name says")
    records = (Record(Fact.of(each), Invariants.of(each), proved_by=by) for each in answers)
    return File(answers[0].position, tuple(records))


def _is_sound(record: Record) -> bool:
    fact, numbers = record.fact, record.fact.position.generators
    basis = fact.basis
    return (
        all(a < b for a, b in zip((0, *numbers), numbers, strict=False))
        and all(move > 1 for move in fact.winning_moves + fact.open_moves)
        and (fact.outcome == "N" or not fact.winning_moves)
        and all(each.isprintable() for each in basis.assumes + basis.book + basis.solves)
        and (
            record.invariants is None
            or (fact.outcome is not None and basis.kind in ("computed", "theorem", "cited"))
        )
    )
