"""Columns about many forms at once, read from the engine's records without making any `Form`."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from kb.misere.forms.arithmetic import OUTCOME_OF_CODE
from kb.misere.forms.engine import Engine, Graph
from kb.misere.forms.tipping import Strip
from kb.misere.kernels import play
from kb.misere.kernels.tables import OUTCOME, PLAY
from kb.misere.universes.enumeration import Numbering

Numbers = NDArray[np.int64]

_INTEGER_BITS = 2 * play.REACH + 1


class Forms:
    """Some forms of one engine, each born by day `play.REACH` - 1."""

    def __init__(self, engine: Engine, numbers: Sequence[int] | Numbers) -> None:
        self.engine, self.numbers = engine, np.asarray(numbers, np.int64)

    @classmethod
    def with_edges(cls, engine: Engine, edges: int, places: range) -> "Forms":
        """Return the forms at these places among those with so many edges."""
        graph = Graph()
        numbering = Numbering(graph.options)
        nodes = [numbering.form(edges, place) for place in places]
        return cls(engine, engine.build(graph))[np.array(nodes)]

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, chosen: Numbers | NDArray[np.bool_]) -> "Forms":
        return Forms(self.engine, self.numbers[chosen])

    def _words(self, places: Numbers) -> Numbers:
        return np.frombuffer(self.engine.records, np.int64)[places]

    def each(self, operation: int, other: int | Numbers = play.ZERO, table: int = PLAY) -> Numbers:
        """Return the results of one of the engine's operations."""
        others = np.broadcast_to(other, len(self)).tolist()
        return np.array(self.engine.each(operation, self.numbers.tolist(), others, table), np.int64)

    def mapped(self, operation: int, other: int = play.ZERO, table: int = PLAY) -> "Forms":
        """Return the forms that an operation gives."""
        return Forms(self.engine, self.each(operation, other, table))

    def have(self, flag: int) -> NDArray[np.bool_]:
        """Return which of them have a flag."""
        return self._words(self.numbers + play.FLAGS) & flag > 0

    @property
    def birthdays(self) -> NDArray[np.int32]:
        return (self._words(self.numbers + play.FLAGS) >> play.BIRTHDAY).astype(np.int32)

    @property
    def outcomes(self) -> pa.Array:
        return pa.array(OUTCOME_OF_CODE).take(self.each(OUTCOME))

    @property
    def labels(self) -> pa.Array:
        distinct, places = np.unique(self.numbers, return_inverse=True)
        return pa.array(self.engine.labels(distinct.tolist()), pa.string()).take(places)

    def options(self, side: int) -> pa.ListArray:
        """Return the labels of one player's options in each form, in the order of its label."""
        first, stop = (self._words(self.numbers + play.SIDES + side + i) for i in (0, 1))
        offsets = np.concatenate([[0], np.cumsum(stop - first)])
        owners = np.repeat(np.arange(len(self)), stop - first)
        places = np.arange(len(owners)) + (first - offsets[:-1])[owners]
        labels = Forms(self.engine, self._words(places)).labels
        order = ordered(owners, pc.binary_length(labels), labels)
        return pa.ListArray.from_arrays(offsets.astype(np.int32), labels.take(order))

    def tips(self, born: NDArray[np.int32]) -> dict[str, pa.Array]:
        """Return the tipping points, and the strip as far as 2 past the days `born`."""
        first, second = (
            self._words(self.numbers + word) & (1 << _INTEGER_BITS) - 1
            for word in (play.FIRST, play.SECOND)
        )
        keys = (first << _INTEGER_BITS | second) << 4 | born
        distinct, places = np.unique(keys, return_inverse=True)
        columns = list(zip(*map(_tips, distinct.tolist()), strict=True)) or [()] * 4
        kinds = {
            "tip_l": pa.int32(),
            "tip_n": pa.int32(),
            "tip_r": pa.int32(),
            "strip": pa.string(),
        }
        return {
            name: pa.array(column, kind).take(places)
            for (name, kind), column in zip(kinds.items(), columns, strict=True)
        }


def ordered(*keys: object) -> Numbers:
    """Return the places of some rows, sorted by these columns."""
    table = pa.table(dict(zip(map(str, range(len(keys))), keys, strict=True)))
    places = pc.sort_indices(table, [(name, "ascending") for name in table.column_names])
    return np.asarray(places).astype(np.int64)


@lru_cache(maxsize=1 << 16)
def _tips(key: int) -> tuple[int, int, int, str]:
    left, right = key >> 4 + _INTEGER_BITS, ~key >> 4
    below, above = (
        [
            sum((wins >> play.REACH + sign * k & 1) << k for k in range(play.REACH + 1))
            for wins in (left, right)
        ]
        for sign in (-1, 1)
    )
    strip = Strip((below[0], below[1]), (above[1], above[0]))
    return strip.tipping.l, strip.tipping.n, strip.tipping.r, strip.text((key & 15) + 2)
