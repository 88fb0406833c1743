"""A report: an object or an answer in words, written once for both terminal and notebook."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from typing import Any, NamedTuple

from kb.core.basis import Basis

# It takes a label and the name of a column that would hold it. A terminal gets the label as it is,
# and a notebook a formula.
Math = Callable[[str, str], str]

YES_NO = {True: "yes", False: "no", None: "unknown"}
_MEANINGS = {
    "L": "Left wins, whoever starts",
    "R": "Right wins, whoever starts",
    "N": "the player to move wins",
    "P": "the player to move loses",
}


class Facts(NamedTuple):
    """Some values, each beside its name. A value of None is unknown."""

    rows: Sequence[tuple[str, object]]


class Table(NamedTuple):
    """Rows under their headings. A terminal shows one with a `flag` only if that flag is given."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    flag: str | None = None


class Sketch(NamedTuple):
    """A drawing in characters, which a terminal shows in place of the picture."""

    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Report:
    """Sentences, facts and tables in order, and a function that draws a picture if there is one."""

    parts: Sequence[str | Facts | Table | Sketch]
    draw: Callable[[], Any] | None = None


def verdict(outcome: str | None, condition: str = "") -> str:
    """The words that follow the name of a position, to give its outcome.

    >>> verdict("P", " in normal play")
    'is P in normal play: the player to move loses.'
    """
    return (
        f"is {outcome}{condition}: {_MEANINGS[outcome]}." if outcome else "has an unknown outcome."
    )


def basis_row(basis: Basis) -> tuple[str, str]:
    """The fact that says how an answer is known."""
    return "basis", f"{basis.kind}: {basis.detail}"


class Displayed:
    """A base class of the objects that Jupyter shows with their mathematics and picture."""

    __slots__ = ()

    def _repr_markdown_(self) -> str:
        # Imported by name, since these classes lie below the code that draws them.
        return str(import_module("kb.notebook").markdown(self))
