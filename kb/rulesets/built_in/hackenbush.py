"""Hackenbush on one stalk, written from the ground up: Left cuts an edge L, and Right an edge R.

Either may cut an edge G. All that is above the cut falls.
"""

from collections.abc import Iterator
from itertools import product

from kb.rulesets.notation import read_row

EXAMPLE = "LRG"


def left(stalk: str) -> list[str]:
    return [stalk[:i] for i, edge in enumerate(stalk) if edge != "R"]


def right(stalk: str) -> list[str]:
    return [stalk[:i] for i, edge in enumerate(stalk) if edge != "L"]


def positions(edges: int) -> Iterator[str]:
    return map("".join, product("LRG", repeat=edges))


def read(text: str) -> str:
    return read_row(text, "LRG", "hackenbush(LRG)")


def longest_play(stalk: str) -> int:
    return len(stalk)
