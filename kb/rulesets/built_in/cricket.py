"""Cricket Pitch, as assumed here: a roller, written |, stands in a row of bumps.

Left rolls it left and Right rolls it right, over one bump or more, and each bump that it crosses is
lowered by 1. It cannot cross a bump of height 0. The size of a pitch is the sum of its heights.
These rules have not been compared with a published statement.
"""

import re
from collections.abc import Iterator

from kb.core.errors import BadInput, TooLarge
from kb.rulesets.notation import MOST_CELLS, plain

# The bumps on the left of the roller, and those on its right.
Pitch = tuple[tuple[int, ...], tuple[int, ...]]

EXAMPLE = (1, 2), (3,)
_BUMPS = r"((?:[0-9]{1,9}(?:,[0-9]{1,9})*)?)"


def left(pitch: Pitch) -> Iterator[Pitch]:
    before, after = pitch
    while before and before[-1]:
        before, after = before[:-1], (before[-1] - 1, *after)
        yield before, after


def right(pitch: Pitch) -> Iterator[Pitch]:
    before, after = pitch
    while after and after[0]:
        before, after = (*before, after[0] - 1), after[1:]
        yield before, after


def positions(height: int) -> list[Pitch]:
    return [(row[:i], row[i:]) for row in _rows(height) for i in range(len(row) + 1)]


def _rows(height: int) -> list[tuple[int, ...]]:
    return [(h, *rest) for h in range(1, height + 1) for rest in _rows(height - h)] or [()]


def read(text: str) -> Pitch:
    if not (found := re.fullmatch(rf"{_BUMPS},?[|o⊙],?{_BUMPS}", plain(text))):
        raise BadInput("cricket takes heights with | for the roller, as in cricket(1,2|3)")
    before, after = (tuple(int(h) for h in part.split(",") if h) for part in found.groups())
    if len(before) + len(after) > MOST_CELLS:
        raise TooLarge(f"a pitch has at most {MOST_CELLS} bumps")
    return before, after


def write(pitch: Pitch) -> str:
    return "|".join(",".join(map(str, bumps)) for bumps in pitch)


def longest_play(pitch: Pitch) -> int:
    return sum(map(sum, pitch))
