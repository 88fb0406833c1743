"""All else that the user's solves found: lemmas, and the ledgers of positions that were left open.

Those of one solved position share a record in solves/lemmas/, since there may be thousands.
"""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from kb.store import json_files
from kb.store.json_files import Unreadable
from kb.sylver.knowledge.facts import Contradiction, Fact
from kb.sylver.lookups.stored import user_solves
from kb.sylver.position import Position

FOLDER = f"{user_solves.FOLDER}/lemmas"


def keep(folder: Path, solved: Position, facts: Iterable[Fact]) -> list[str]:
    """Add facts to the record of the position being solved. Returns any notices for the user."""

    def add(kept: list[Fact]) -> list[Fact]:
        held: dict[object, Fact] = {}
        for fact in (*kept, *facts):
            key = fact.position, fact.basis.assumes, fact.basis.book
            held[key] = _merged(held[key], fact) if key in held else fact
        # A new Position has no cached invariants, which would be written with it.
        return [replace(f, position=Position(f.position.generators)) for f in held.values()]

    path = folder / FOLDER / f"{user_solves.name_of(solved.label)}.json"
    return user_solves.update(path, "facts", load, add)


def load(path: Path) -> list[Fact]:
    """The facts in a record. Raises Unreadable."""
    import msgspec

    if (record := json_files.read(path, user_solves.VERSION)) is None:
        return []
    try:
        facts = msgspec.convert(record.get("facts"), list[Fact], strict=False)
    except msgspec.ValidationError as error:
        raise Unreadable(f"it is damaged: {error}") from None
    if not all(map(_is_sound, facts)):
        raise Unreadable("it is damaged: it holds a result at odds with itself")
    return facts


def _is_sound(fact: Fact) -> bool:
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
