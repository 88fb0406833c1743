"""The basis of an answer: how it is known."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["stored", "computed", "theorem", "cited", "unknown"]


@dataclass(frozen=True)
class Basis:
    """How an answer is known. `assumes` lists the cited results that it rests on.

    `book` lists the results that it takes from those that cgtkb has proved and ships.
    """

    kind: Kind
    detail: str
    assumes: tuple[str, ...] = ()
    book: tuple[str, ...] = ()
