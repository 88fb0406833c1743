"""Toads and Frogs, on a strip of squares: Left's toads T go right, and Right's frogs F go left.

One moves a single step, or over one of the other kind, to an empty square.
"""

from collections.abc import Iterator
from itertools import product

from kb.rulesets.notation import read_row

EXAMPLE = "TT..FF"


def left(strip: str) -> Iterator[str]:
    return _hops(strip, "T.", "TF.")


def right(strip: str) -> Iterator[str]:
    return _hops(strip, ".F", ".TF")


def _hops(strip: str, *patterns: str) -> Iterator[str]:
    for i in range(len(strip)):
        for pattern in patterns:
            if strip.startswith(pattern, i):
                yield strip[:i] + pattern[::-1] + strip[i + len(pattern) :]


def positions(squares: int) -> Iterator[str]:
    return map("".join, product("T.F", repeat=squares))


def read(text: str) -> str:
    return read_row(text, "T.F", "toads(TT..FF)")


def longest_play(strip: str) -> int:
    ahead = ({"T": strip[i:], "F": strip[:i]}.get(mark, "") for i, mark in enumerate(strip))
    return sum(len(way) - way.count(mark) for way, mark in zip(ahead, strip, strict=True))
