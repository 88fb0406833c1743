"""Published results, from the files in data/sylver/.

A result is named by its position's label, which is what `basis.assumes` lists.
"""

import csv
import math
from dataclasses import dataclass
from functools import cache
from typing import Literal

from kb.core import resources
from kb.core.basis import Basis
from kb.core.budget import budget, now
from kb.sylver.position import Position

LISTED_SOURCE = (
    "Sicherman, Some P-Positions With g>1, as extracted by Cilibrasi https://github.com/"
    "rudi-cilibrasi/sylver-coinage/blob/02b335a07bb376bac1eda66595436b7fcc7c049e/sylver/campaigns/"
    "r40-2026-10-23/scan/sicherman_ppos.json"
)


@dataclass(frozen=True)
class Result:
    """One published result: a position's outcome, and its source.

    The winning moves of an N-position are some of them, or none if the source names none.
    """

    position: Position
    outcome: Literal["N", "P"]
    winning_moves: tuple[int, ...]
    source: str


@cache
def results() -> dict[str, Result]:
    """Every cited result, by its name."""
    return read("cited") | read("frontier")


@cache
def read(file: Literal["cited", "frontier"]) -> dict[str, Result]:
    """The results in one of the two files."""
    listed = (
        Result(
            Position(tuple(map(int, row["position"].split()))),
            "P" if row["outcome"] == "P" else "N",
            tuple(map(int, row["winning_moves"].split())),
            row["source"],
        )
        for row in csv.DictReader(resources.read(f"data/sylver/{file}.csv").splitlines())
    )
    return {result.position.label: result for result in listed}


@cache
def listed() -> list[Position]:
    """The positions that Sicherman lists as P. No answer assumes them."""
    rows = csv.DictReader(resources.read("data/sylver/listed_p.csv").splitlines())
    return [Position(tuple(map(int, row["position"].split()))) for row in rows]


def published(label: str, outcome: str) -> str | None:
    """Who published that a position has this outcome, the earliest first, if we know of anyone."""
    return _publications().get((label, outcome))


@cache
def _publications() -> dict[tuple[str, str], str]:
    found: dict[tuple[str, str], str] = {
        (name, result.outcome): result.source for name, result in results().items()
    }
    with budget(math.inf, now()):
        for result in results().values():
            for move in result.winning_moves:
                left = Position.of(*result.position.generators, move)
                found.setdefault((left.label, "P"), result.source)
    # The other sources start from Sicherman's list.
    for key in ((position.label, "P") for position in listed()):
        found[key] = f"{LISTED_SOURCE}; also {found[key]}" if key in found else LISTED_SOURCE
    return found


def basis(name: str) -> Basis:
    """The basis of an answer that rests on this cited result alone."""
    return Basis("cited", f"by the result on {name} in {results()[name].source}", (name,))
