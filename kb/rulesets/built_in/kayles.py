"""Kayles: a move takes one pin from a row, or two that are neighbours. Its octal code is 0.77."""

from kb.rulesets.built_in import octal
from kb.rulesets.notation import read_count

EXAMPLE = 9
CODE = "0.77"


def moves(pins: int) -> list[list[int]]:
    return list(octal.heaps_after(CODE, pins))


def read(text: str) -> int:
    return read_count(text, "kayles(9)")


def longest_play(pins: int) -> int:
    return pins
