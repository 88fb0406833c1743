"""An octal game: digit k after the point says how k stones may be taken from one heap.

The digit is the sum of 1 if they may be the whole heap, 2 if they may leave one heap, and 4 if they
may leave two. A 4 before the point allows a heap to be split in two with no stone taken.
"""

import re
from collections.abc import Iterator

from kb.core.errors import BadInput
from kb.rulesets.notation import read_count

# The game's code, and the stones in the heap.
Heap = tuple[str, int]

EXAMPLE = "0.123", 9


def moves(heap: Heap) -> list[list[Heap]]:
    code, stones = heap
    return [[(code, size) for size in sizes] for sizes in heaps_after(code, stones)]


def heaps_after(code: str, stones: int) -> Iterator[list[int]]:
    """Yield the sizes of the heaps that each move leaves."""
    for taken, digit in enumerate(map(int, code.replace(".", "")[: stones + 1])):
        rest = stones - taken
        if digit & (2 if rest else 1):
            yield [rest] if rest else []
        if digit & 4:
            yield from ([k, rest - k] for k in range(1, rest // 2 + 1))


def positions(code: str, stones: int) -> list[Heap]:
    return [(code, stones)]


def read_code(text: str) -> str:
    """Return the one spelling of a code."""
    if not (found := re.fullmatch(r"([04]?)[.·]([0-7]{0,100})", text.strip(" \"'"))):
        raise BadInput("an octal code is 0. or 4. and then digits from 0 to 7, as in 0.123")
    return f"{found[1] or 0}.{found[2].rstrip('0') or 0}"


def read(text: str) -> Heap:
    # CGSuite writes TakeAndBreak("0.123")(9).
    code, *stones = re.split(r"\s*[,;]\s*|\)\s*\(|\s+", text.strip(), maxsplit=1)
    return read_code(code), read_count("".join(stones), "octal(0.123, 9)")


def longest_play(heap: Heap) -> int:
    return heap[1]
