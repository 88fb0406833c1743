"""The shipped catalogue: the SmallGroups Library of Besche, Eick and O'Brien, to order 1000.

data/groups/README.md has its format and licence.
"""

from __future__ import annotations

import lzma
import re
from functools import cache, lru_cache
from math import prod

from kb.core import resources
from kb.core.arithmetic import is_prime
from kb.core.errors import BadInput, NotFound
from kb.groups.algebra import permutations
from kb.groups.algebra.group import Number
from kb.groups.algebra.permutations import Generated
from kb.groups.algebra.polycyclic import Polycyclic
from kb.groups.limits import LEFT_OUT, is_listed

HEADER = "cgtkb groups 1"

# A lookup of a small order unpacks only the start of the file.
_PREFIXES = (1 << 17, 1 << 20, -1)


@cache
def _text(size: int) -> bytes:
    packed = resources.path("data/groups/catalogue.txt.xz").read_bytes()
    return lzma.LZMADecompressor().decompress(packed, size)


@lru_cache(maxsize=256)
def lines(order: int) -> list[str]:
    """The catalogue's line for each group of an order, which must be one that it has."""
    for size in _PREFIXES:
        text = _text(size)
        start = text.find(b"\norder\t%d\t" % order)
        end = text.find(b"\norder\t", start + 1)
        if start >= 0 and end >= 0:
            break
    return text[start + 1 : end if end >= 0 else None].decode().splitlines()[1:]


@cache
def counts() -> dict[int, int]:
    """The number of groups of each order that the catalogue has."""
    return {int(n): int(count) for n, count in re.findall(rb"\norder\t(\d+)\t(\d+)", _text(-1))}


def count(order: int) -> int | None:
    """How many groups have this order, where that is known here."""
    return len(lines(order)) if is_listed(order) else LEFT_OUT.get(order, None if order else 0)


def check_exists(number: Number, known: int | None) -> None:
    """Raise NotFound if no group has this number. `known` is the count for its order, if known."""
    order, group_id = number
    if not order or not group_id:
        raise NotFound(f"there is no group {order}.{group_id}: orders and numbers count from 1")
    if known is not None and group_id > known:
        there = f"are {known:,} groups" if known > 1 else "is one group"
        raise NotFound(f"there is no group {order}.{group_id}: there {there} of order {order}")


def group(number: Number) -> Polycyclic | Generated:
    """The group with this order and SmallGroup number.

    >>> group((6, 1)).presentation
    '<g1,g2 | g1^2=e, [g2,g1]=g2, g2^3=e>'
    """
    order, group_id = number
    check_exists(number, count(order))
    return read(order, lines(order)[group_id - 1])


def read(order: int, line: str) -> Polycyclic | Generated:
    """The group on one line of a catalogue. Raises BadInput for a damaged line.

    Whether the relations are consistent is checked later, when the Cayley table is filled.
    """
    try:
        group_id, kind, *fields = line.split()
        number = order, int(group_id)
        if kind == "perm":
            found = Generated(*permutations.generators("".join(fields)), number)
            if found.order != order:
                raise BadInput(f"its permutations generate a group of order {found.order:,}")
            return found
        primes = _primes(order, fields[0] if fields else "")
        relations = tuple(map(int, fields[1].split(","))) if fields else ()
    except BadInput:
        raise
    except (ValueError, IndexError):
        raise BadInput("it is not a number, a kind and the group's fields") from None
    wanted = len(primes) * (len(primes) + 1) // 2
    if kind != "pc" or len(fields) > 2 or len(relations) != wanted:
        raise BadInput(f"it is neither permutations nor a presentation with {wanted} relations")
    if relations and not 0 <= min(relations) <= max(relations) < order:
        raise BadInput("a relation names no element")
    return Polycyclic(number, primes, relations)


def from_presentation(number: Number, presentation: str) -> Polycyclic | Generated:
    """The group that the column `presentation` of a stored row describes."""
    if "|" in presentation:
        return Polycyclic.from_presentation(number, presentation)
    return Generated(*permutations.generators(re.sub(r"[<>]|g\d+=", "", presentation)), number)


@lru_cache(maxsize=1024)
def _primes(order: int, text: str) -> tuple[int, ...]:
    primes = tuple(map(int, text.split(","))) if text else ()
    if prod(primes) != order or not all(map(is_prime, primes)):
        raise BadInput(f"its relative orders are not primes whose product is {order}")
    return primes
