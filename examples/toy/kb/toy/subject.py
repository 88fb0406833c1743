"""The subtraction game as a subject of the knowledge base."""

import re
from contextlib import suppress
from dataclasses import dataclass

from kb.toy.rules import winning_moves

from kb.core.basis import Basis
from kb.core.budget import budget, now
from kb.core.errors import BadInput, NotBuilt, OverBudget, quoted
from kb.store.datasets import DatasetFile, Store
from kb.subject import LETTERS, Game, Label, Lookup, Parameter, Recheck, Row, Subject

_LABEL = re.compile("([0-9]{1,7}) ?stones?")


@dataclass(frozen=True)
class HeapAnswer:
    """What is known of a heap. The API, the page, the command and a batch all show its fields."""

    heap: str
    outcome: str | None
    winning_moves: tuple[int, ...] | None
    basis: Basis


def _parse(text: str) -> int:
    if not (found := _LABEL.fullmatch(text.strip())):
        raise BadInput(f"a heap is written as in '7 stones', not {quoted(text)}")
    return int(found[1])


def _answer(stones: int, wins: tuple[int, ...], basis: Basis) -> HeapAnswer:
    return HeapAnswer(f"{stones} stones", "N" if wins else "P", wins, basis)


def _index(file: DatasetFile) -> dict[int, list[int]]:
    return dict(file.columns("toy_heaps", "stones", "winning_moves"))


def _stored(store: Store, stones: int) -> HeapAnswer | None:
    with suppress(NotBuilt, KeyError):
        wins = store.open("toy").derived(_index)[stones]
        return _answer(stones, tuple(wins), Basis("stored", "read from toy_heaps"))
    return None


def _compute(store: Store, stones: int, seconds: float) -> HeapAnswer:
    try:
        with budget(seconds, now()):
            return _answer(stones, winning_moves(stones), Basis("computed", "solved by play"))
    except OverBudget as error:
        return _unfinished(stones, str(error))


def _unfinished(stones: int, why: str) -> HeapAnswer:
    return HeapAnswer(f"{stones} stones", None, None, Basis("unknown", why))


def _by_periodicity(row: Row) -> Row:
    """A row's outcome without the solver: the P-positions are the heaps of 0 or 2 modulo 7."""
    return {"outcome": "P" if row["stones"] % 7 in (0, 2) else "N"}


LOOKUP = Lookup(
    route="toy",
    summary="A heap of the subtraction game: its outcome and winning moves.",
    parameters=(Parameter("heap", "the size of the heap", "7 stones"),),
    answer_type=HeapAnswer,
    parse=_parse,
    stored=_stored,
    compute=_compute,
    unfinished=_unfinished,
)

SUBJECT = Subject(
    name="toy",
    games=(
        Game(
            lookup=LOOKUP,
            title="Subtraction",
            noun="a heap of the subtraction game",
            rules="Take 1, 3 or 4 stones. Whoever cannot move loses.",
            examples=(("7 stones", "a P-position"), ("10 stones", "two moves win")),
            column_readers={"outcome": LETTERS},
        ),
    ),
    datasets={"toy": ("toy_heaps",)},
    rechecks=lambda: {"toy_heaps": Recheck(("heap",), _by_periodicity)},
    labels=(Label(lambda text, _: bool(_LABEL.fullmatch(text)), r"\mbox{{{}}}".format, "toy"),),
)
