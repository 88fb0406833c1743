"""The P-positions of one half over a range of levels, as the kernels compute them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kb.core.budget import tick
from kb.core.memory import Account
from kb.core.simd import Vectors
from kb.sylver.periodicity import kernels
from kb.sylver.periodicity.halves import GREATEST_F, multiplicity
from kb.sylver.periodicity.kernels import (
    RECORD,
    Links,
    SortedLinks,
    Words,
    list_ideals,
    list_links,
    list_moves,
    sort_links,
)
from kb.sylver.search.kunz import Rules, rules_below

_PYTHON_BYTES = 700


class _Modulus:
    """The tables that the kernels need for Kunz coordinates modulo m."""

    def __init__(self, m: int) -> None:
        self.vector = np.dtype([("counts", "u1", 16 if m <= 16 else 32)])
        self.rules: Rules = rules_below(GREATEST_F + 1, m, self.vector)
        self._classes = [sum(1 << x for x in range(r, GREATEST_F + 1, m)) for r in range(m)]
        # As `even_moves.mask_doubles` reads them.
        self.masks = np.zeros((m, GREATEST_F // m + 2, 4), np.uint64)
        for x in range(GREATEST_F + 1):
            word, shift = divmod(127 - x // 2, 64)
            self.masks[x % m, : x // m + 1, 2 * (x % 2) + word] |= np.uint64(1 << shift)

    def counts(self, gaps: int) -> list[int]:
        return [(gaps & each).bit_count() for each in self._classes]

    def ideals(self, gaps: int, room: int, most: int) -> tuple[int, Vectors, Vectors]:
        """The number of ideals as far as `most`, and the first `room` of them and their doubles."""
        depth = gaps.bit_count() + 1
        stack, (ideals, doubles) = (
            np.zeros(2 * depth, self.vector),
            np.empty((2, room), self.vector),
        )
        _bytes(stack)[0, : self.rules.modulus] = self.counts(gaps)
        places = np.empty((depth, 2), np.int64)
        return list_ideals(self.rules, stack, places, ideals, doubles, most), ideals, doubles


_modulus = cache(_Modulus)


def _bytes(vectors: Vectors) -> NDArray[np.uint8]:
    return vectors.view(np.uint8).reshape(len(vectors), -1)


def count_ideals(gaps: int, most: int) -> int:
    """Count the ideals of the semigroup with these gaps that hold 0, as far as `most`.

    >>> count_ideals(0b1110, 100)  # any of the gaps 1, 2 and 3 may join
    8
    """
    m = multiplicity(gaps)
    return most if 1 << m - 1 >= most and gaps else _modulus(m).ideals(gaps, 0, most)[0]


class OddMoves:
    """A half's ideals, and for each the odd moves that reach it."""

    def __init__(self, gaps: int, count: int, m: int, account: Account) -> None:
        self.modulus, self.f = _modulus(m), max(gaps.bit_length() - 1, 0)
        held = count * (2 * self.modulus.vector.itemsize + 4 * m + 4) + _PYTHON_BYTES
        with account.borrowed(held + count * (64 + 4 * m)):
            _, self.ideals, self.doubles = self.modulus.ideals(gaps, count, count)
            self.up = np.empty((m, count), np.uint32)
            down = np.empty((min(m, self.f), count), np.uint32)
            slots = np.zeros(4 << count.bit_length(), np.uint32)
            list_moves(self.modulus.rules, self.ideals, _bytes(self.ideals), slots, self.up, down)
            capacity = min(2 * self.f * count, 28 * count + 128 * self.f) + 2
            while not self._link(down, capacity, account):
                capacity *= 2
        self.bytes = held + self.links.records.nbytes

    def _link(self, down: NDArray[np.uint32], capacity: int, account: Account) -> bool:
        tick()
        count = len(self.ideals)
        with account.borrowed(28 * capacity):
            targets, cells = np.empty((2, capacity), np.uint32)
            links = Links(targets, cells, np.empty(capacity, np.uint64), np.zeros(count, np.uint32))
            if not (end := list_links(self.up, down, self.f, links, np.empty((64, 2), np.uint64))):
                return False
            starts = np.zeros(count + 1, np.uint32)
            self.links = SortedLinks(starts, np.empty(end - 1, RECORD))
            sort_links(links, self.links)
        return True


@dataclass(frozen=True)
class RangeTable:
    """The P-positions of one half in one level range: a row for each ideal, then the half's own.

    Steps count from the start of the level range.
    """

    gaps: int
    rows: Words

    @cached_property
    def _ideals(self) -> NDArray[np.uint8]:
        count, m = len(self.rows), multiplicity(self.gaps)
        return _bytes(_modulus(m).ideals(self.gaps, count, count)[1])[:, :m]

    def is_p(self, ideal: int, step: int) -> bool:
        """Whether the shape with this ideal is P at this step of the level range."""
        counts = _modulus(multiplicity(self.gaps)).counts(ideal)
        (row,) = self.rows[(self._ideals == counts).all(axis=1)]
        return bool(as_number(row) >> step & 1)

    def window(self, end: int, words: int) -> bytes:
        """The bits of every row in the 64·`words` steps before `end`."""
        word, shift = divmod(end - 64 * words, 64)
        bits = self.rows[:, word : word + words] >> np.uint64(shift)
        if shift:
            bits |= self.rows[:, word + 1 : word + words + 1] << np.uint64(64 - shift)
        return bits.tobytes()


def as_number(row: Words) -> int:
    """A row as one mask of steps."""
    return int.from_bytes(row.astype("<u8").tobytes(), "little")


class EvenMove(NamedTuple):
    """The move 2u that heads a chain, with the chain table of the half that it leaves.

    In the first level range, `low` holds that half's rows as far as the level u at least.
    """

    u: int
    chain: Words
    low: Words | None


class Solved(NamedTuple):
    """A half's rows, its chain tables by class, and a digest of each step unless it is won."""

    rows: Words
    chains: dict[int, Words]
    digests: Words | None


def solve(
    moves: OddMoves,
    options: Sequence[EvenMove],
    before: Words | None,
    words: int,
    last: int | None,
    classes: Collection[int],
    account: Account,
) -> Solved:
    """Solve a level range of 64·`words` steps, with chain tables for these `classes`.

    The first level range has no rows `before`. `last` is the step after which every shape is N, if
    that is known.
    """
    ideals, f, count, rules = moves.ideals, moves.f, len(moves.ideals), moves.modulus.rules
    with account.borrowed(count * (8 * words * (2 + len(classes)) + 4 * len(options) + 96)):
        lost, rows = np.zeros((count, words), np.uint64), np.zeros((count, words), np.uint64)
        reached = np.empty((len(options), count), np.uint32)
        for (u, chain, _), numbers in zip(options, reached, strict=True):
            found = kernels.play_even(rules, ideals, moves.up, u, numbers)
            assert chain.shape == (found, words)
            kernels.join(lost, chain, numbers, lost)
        if before is None:
            given, given_from = _aliases(moves, options, reached, lost), 0
        else:
            given_from = -max((f + 63) // 64, 1)
            given = before[:, given_from:].copy()
        tick()
        grid = np.zeros((64 + f) * ((count + 63) // 64), np.uint64)
        digests = np.empty((1, 64 * words), np.uint64)
        last = kernels.sweep(
            *(moves.links, f, lost, given, given_from, rows, grid),
            *(digests, kernels.NEVER if last is None else last),
        )
        chains = dict.fromkeys(classes, rows)
        for (u, chain, _), numbers in zip(options, reached, strict=True):
            if u % rules.modulus in chains:
                chains[u % rules.modulus] = joined = np.empty_like(rows)
                kernels.join(rows, chain, numbers, joined)
        return Solved(rows, chains, digests if last == kernels.NEVER else None)


def low_words(f: int) -> int:
    """The words of a row in which a shape may be another name of an option: up to the level f."""
    return 1 + f // 128


def _aliases(
    moves: OddMoves, options: Sequence[EvenMove], reached: NDArray[np.uint32], lost: Words
) -> Words:
    """The steps of the first level range at which a shape is another name of a P-position."""
    count, doubles = len(lost), moves.doubles
    masks, copied = (
        np.empty((count, 4), np.uint64),
        np.zeros((count, low_words(moves.f)), np.uint64),
    )
    kernels.mask_doubles(doubles, _bytes(doubles), moves.modulus.masks, masks)
    for (u, _, low), numbers in zip(options, reached, strict=True):
        assert low is not None
        assert low.shape[1] >= low_words(u)
        kernels.copy_aliases(masks, u, low, numbers, lost, copied)
    lost[:, 0] |= np.uint64(1)  # whoever names 1 loses
    return copied
