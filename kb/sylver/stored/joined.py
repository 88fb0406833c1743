"""The answers to a whole list of positions, by a join with the census, a column at a time.

It must agree with `played.played_out`, which answers one position. A set of numbers is a row of
flags, or a mask in the mirror as a census key is: x is then bit width - 1 - x.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import starmap
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from kb.subject import Joined
from kb.sylver import cited
from kb.sylver.knowledge import shipped
from kb.sylver.notation import SIMPLE
from kb.sylver.stored import built
from kb.text.jsontext import Written

if TYPE_CHECKING:
    from kb.store.datasets import DatasetFile

_Masks = NDArray[np.uint64]
_Flags = NDArray[np.bool_]

_BITS = 64
# The numbers of a simple text are below this, and so are the generators in any census.
_SPAN = 100
_ONLY_DIGITS = str.maketrans("{},", "   ")
_NUMBERS = np.array([f",{x}" for x in range(_SPAN)], "S4")
_PAIRS = np.array([f",[{x},{y}]" for x in range(_BITS) for y in range(_BITS)], "S8")


def in_census(file: DatasetFile, texts: Sequence[str]) -> Joined:
    """The answers to those of the texts that are simple, and whose positions the census holds."""
    places, legal, width = _held(file, texts)
    if not places:
        return Joined([], {})
    census = _Census(file, width)
    moves, rows = np.ascontiguousarray(_flags(legal)[:, width - 1 :: -1]), census.rows(legal)
    t, wins = width - 1 - moves[:, ::-1].argmax(axis=1), census.wins[rows]
    generators, enclosed = _generators(moves), _enclosures(moves, t)
    is_ender = (enclosed == moves).all(axis=1)
    fields: dict[str, Sequence[Any]] = {
        "position": _listed(generators, "{}"),
        "generators": _listed(generators),
        "frobenius": t.tolist(),
        "genus": np.bitwise_count(legal).tolist(),
        "legal_moves": _listed(moves),
        "outcome": np.where(wins, "N", "P").tolist(),
        "winning_moves": _listed(_flags(wins)),
        "nim_value": census.nim_values[rows].tolist(),
        "is_ender": is_ender.tolist(),
        "is_quiet_ender": (is_ender & (t % 2 == 1)).tolist(),
        "enclosure": _listed(_generators(enclosed), "{}"),
        "pairs": census.pairs(legal, moves),
    }
    outcomes = zip(fields["position"], fields["outcome"], strict=True)
    fields["published"] = list(starmap(cited.published, outcomes))
    fields["proof"] = list(map(shipped.proof, fields["position"]))
    shared = {"gcd": 1, "winning_moves_complete": True, "basis": built.CENSUS}
    fields |= {name: [value] * len(places) for name, value in shared.items()}
    return Joined(places, fields)


def winning_moves(file: DatasetFile, texts: Sequence[str]) -> dict[str, tuple[int, ...]]:
    """The winning moves alone, of each text that `in_census` would answer."""
    places, legal, width = _held(file, texts)
    if not places:
        return {}
    census = _Census(file, width)
    masks, which = np.unique(census.wins[census.rows(legal)], return_inverse=True)
    moves = [tuple(np.flatnonzero(row).tolist()) for row in _flags(masks)]
    return {texts[place]: moves[each] for place, each in zip(places, which.tolist(), strict=True)}


def _held(file: DatasetFile, texts: Sequence[str]) -> tuple[list[int], _Masks, int]:
    """The places of the simple texts that the census holds, their legal moves, and the width."""
    most = file.bounds["genus"]
    places = [place for place, text in enumerate(texts) if SIMPLE.fullmatch(text)]
    # A position with more gaps than the genus has one too many below this.
    if (width := 2 * most + 2) > _BITS or not places:
        return [], np.zeros(0, np.uint64), width
    legal = _sieve([texts[place] for place in places], width)
    (held,) = np.nonzero((legal > 0) & (np.bitwise_count(legal) <= most))
    return np.array(places)[held].tolist(), legal[held], width


def _sieve(texts: Sequence[str], width: int) -> _Masks:
    """The legal moves below the width, in the position of each simple text."""
    # No move is 0, so that can end each text.
    numbers = np.fromstring(" 0 ".join(texts).translate(_ONLY_DIGITS), np.uint8, sep=" ")
    named = np.zeros((_SPAN, len(texts)), bool)
    named[numbers, np.cumsum(numbers == 0)] = True
    legal = np.full(len(texts), (1 << width - 1) - 1, np.uint64)
    for x in range(1, width):
        legal = np.where(named[x], _play(legal, x, width), legal)
    return legal


def _play(legal: _Masks, move: int, width: int) -> _Masks:
    every = np.uint64((1 << width) - 1)
    members = legal ^ every
    while move < width:
        members |= members >> move
        move += move
    return members ^ every


def _keys(legal: _Masks, width: int) -> _Masks:
    keys: _Masks = legal >> width - 2 * np.bitwise_count(legal)
    return keys


class _Census:
    """The columns of the census, to be joined with masks of one width."""

    def __init__(self, file: DatasetFile, width: int) -> None:
        columns = file.derived(built.CensusIndex).columns
        self._keys, self.nim_values, self.wins = map(np.asarray, columns)
        self._width = width

    def rows(self, legal: _Masks) -> NDArray[np.intp]:
        keys, places = np.unique(_keys(legal, self._width), return_inverse=True)
        rows = np.searchsorted(self._keys, keys, "right") - 1
        if not np.array_equal(self._keys[rows], keys):
            raise built.lacks_a_row()
        return rows[places]

    def pairs(self, legal: _Masks, moves: _Flags) -> list[str]:
        """Return the pairs of each position.

        x < y are paired exactly when y wins after x.
        """
        owners = [np.flatnonzero(moves[:, x]) for x in range(2, self._width)]
        # One search for all the options reads the census in order, and so from the cache.
        options = [_play(legal[rows], x, self._width) for x, rows in enumerate(owners, 2)]
        xs = np.repeat(np.arange(2, self._width, dtype=np.uint8), list(map(len, owners)))
        later = self.wins[self.rows(np.concatenate(options))] >> xs << xs
        # A pair is its row, x and y in one integer. Narrow ones are quicker to sort.
        kind = np.min_scalar_type(-(len(legal) + 1) * _BITS**2)
        starts = (np.concatenate(owners).astype(kind) * _BITS + xs) * _BITS
        found = [np.zeros(0, kind)]
        while len(left := np.flatnonzero(later != 0)):
            starts, later = starts[left], later[left]
            least = later & -later
            found.append(starts + np.bitwise_count(least - 1))
            later ^= least
        pairs = np.sort(np.concatenate(found))
        counts = np.bincount(pairs // _BITS**2, minlength=len(legal))
        return _written(_PAIRS[pairs & _BITS**2 - 1], counts, "[]")


def _generators(moves: _Flags) -> _Flags:
    """The members that are no sum of two positive members."""
    # A row for each number, with a bit for each position.
    members = np.full((_SPAN, -(-len(moves) // 8)), 0xFF, np.uint8)
    members[: moves.shape[1]] = ~np.packbits(np.ascontiguousarray(moves.T), axis=1)
    members[0] = 0
    sums = np.zeros_like(members)
    for x in range(1, _SPAN // 2):
        sums[2 * x :] |= members[x] & members[x:-x]
    members &= ~sums
    used = members[: np.flatnonzero(members.any(axis=1)).max(initial=0) + 1]
    return np.ascontiguousarray(np.unpackbits(used, axis=1, count=len(moves)).T).view(bool)


def _enclosures(moves: _Flags, t: NDArray[np.intp]) -> _Flags:
    """The legal moves once each legal y > t/2 with t - y legal is named."""
    ys, tops = np.arange(moves.shape[1], dtype=np.int8), t.astype(np.int8)[:, None]
    is_named = (2 * ys > tops) & np.take_along_axis(moves, np.maximum(tops - ys, 0), axis=1)
    enclosed: _Flags = moves & ~is_named
    return enclosed


def _flags(masks: _Masks) -> _Flags:
    """A row for each mask, with its bits from the lowest."""
    octets = masks.astype("<u8").view(np.uint8).reshape(-1, 8)
    return np.unpackbits(octets, axis=1, bitorder="little").view(bool)


def _listed(flags: _Flags, brackets: str = "[]") -> list[str]:
    """The numbers that each row flags, as a list in JSON or as a label."""
    entries = np.broadcast_to(_NUMBERS[: flags.shape[1]].view(np.uint32), flags.shape)[flags]
    return _written(entries.view("S4"), np.count_nonzero(flags, axis=1), brackets)


def _written(entries: NDArray[np.bytes_], counts: NDArray[np.intp], brackets: str) -> list[str]:
    """Cut a run of entries, each after a comma, into lists of the lengths given."""
    opening, closing = brackets[0], brackets[1]
    ends = np.cumsum(counts)
    # The first entry of a list loses its comma. Zero bytes are padding, and are dropped.
    entries.view(np.uint8)[(ends - counts)[counts > 0] * entries.itemsize] = 0
    ended = np.insert(entries, ends, f"{closing}\n{opening}")
    lists = (opening + ended.tobytes().translate(None, b"\0").decode()).split("\n")[:-1]
    return Written(lists) if brackets == "[]" else lists
