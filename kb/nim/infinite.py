"""The finite check which proves that the misère quotient of Notakto on 4×4 boards is infinite.

Some boards have the canonical forms *, *2, *4, D = {*4}, E = {*, *3, *5, D} and F = {*, D}. The
outcomes of their sums repeat, but depend on whether there are more copies of E or of F.
docs/problems/notakto-4x4.md has the whole argument.
"""

from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import NamedTuple

from kb.quotients.plain import NotProved


class Copies(NamedTuple):
    """A sum of the six forms. Since * + * = 0, it has at most one *."""

    star: int = 0
    two: int = 0
    four: int = 0
    d: int = 0
    e: int = 0
    f: int = 0


# The options of each form as sums, by Conway's *3 = *2 + * and *5 = *4 + *.
_OPTIONS: dict[str, list[list[str]]] = {
    "star": [[]],
    "two": [[], ["star"]],
    "four": [[], ["star"], ["two"], ["two", "star"]],
    "d": [["four"]],
    "e": [["star"], ["two", "star"], ["four", "star"], ["d"]],
    "f": [["star"], ["d"]],
}
_CHANGES = [
    (place, [option.count(each) - (each == name) for each in Copies._fields])
    for place, name in enumerate(Copies._fields)
    for option in _OPTIONS[name]
]

# From where each count repeats with period 2: those of *2, *4 and D, min(e, f), and |e - f|.
THRESHOLDS = (2, 4, 2, 2, 4)


def _options(copies: Copies) -> Iterator[Copies]:
    for place, change in _CHANGES:
        if copies[place]:
            star, *others = map(sum, zip(copies, change, strict=True))
            yield Copies(star % 2, *others)


def _with_counts(star: int, two: int, four: int, d: int, pairs: int, lead: int) -> Copies:
    """Return the sum with min(e, f) = pairs and e - f = lead."""
    return Copies(star, two, four, d, pairs + max(lead, 0), pairs + max(-lead, 0))


def _reduced(copies: Copies, thresholds: tuple[int, ...]) -> Copies:
    """Lower each count by twos, as far as it can go without passing its threshold."""
    star, two, four, d, e, f = copies
    counts = zip((two, four, d, min(e, f), abs(e - f)), thresholds, strict=True)
    two, four, d, pairs, lead = (min(n, least + (n - least) % 2) for n, least in counts)
    return _with_counts(star, two, four, d, pairs, lead if e > f else -lead)


def _follows_as_p(copies: Copies, thresholds: tuple[int, ...]) -> bool:
    """Whether a sum is P, if each of its options has the outcome of its reduction."""
    options = (_reduced(each, thresholds) for each in _options(copies))
    return any(copies) and not any(_reduced_is_p(each, thresholds) for each in options)


_reduced_is_p = cache(_follows_as_p)


def is_p(copies: Copies, thresholds: tuple[int, ...] = THRESHOLDS) -> bool:
    """Whether the reduction of a sum is P. By `prove`, that is whether the sum is.

    >>> is_p(Copies(star=1, e=1003, f=1000)), is_p(Copies(star=1, e=1002, f=1000))
    (True, False)
    """
    return _reduced_is_p(_reduced(copies, thresholds), thresholds)


def prove(thresholds: tuple[int, ...] = THRESHOLDS) -> int:
    """Show that no two multiples of F are equal, or raise NotProved. Return the sums checked.

    A move changes each count by at most 1. So a sum and its options have the same reductions as
    one of the sums whose counts are at most 2 past their thresholds, and the options of that one.
    """
    *others, lead = (least + 2 for least in thresholds)
    box = product(range(2), *(range(most + 1) for most in others), range(-lead, lead + 1))
    sums = [_with_counts(*counts) for counts in box]
    for copies in sums:
        star, two, four, d, e, f = copies
        found = is_p(copies, thresholds)
        if found != _follows_as_p(copies, thresholds):
            raise NotProved(f"the outcome of {copies} does not follow from those of its options")
        if star and not (two or four or d) and f and e >= f + 2 and found != (e > f + 2):
            raise NotProved(f"{copies} does not tell the multiples of F apart")
    return len(sums)
