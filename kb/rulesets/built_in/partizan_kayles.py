"""Partizan Kayles: Left takes one pin from a row, and Right two that are neighbours."""

from kb.rulesets.notation import read_count

EXAMPLE = 7


def left(pins: int) -> list[list[int]]:
    return [[k, pins - 1 - k] for k in range((pins + 1) // 2)]


def right(pins: int) -> list[list[int]]:
    return [[k, pins - 2 - k] for k in range(pins // 2)]


def read(text: str) -> int:
    return read_count(text, "partizan_kayles(7)")


def longest_play(pins: int) -> int:
    return pins
