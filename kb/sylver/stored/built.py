"""The built tables as answers and as facts: the census, the enders and sylver_solved."""

from __future__ import annotations

from bisect import bisect_right
from contextlib import suppress
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from kb.core.basis import Basis
from kb.core.errors import NotBuilt
from kb.store.indexes import KeyedRows, Rows
from kb.sylver import gaps
from kb.sylver.answer import Answer
from kb.sylver.census.keys import MAX_ENDER_T, key, option_keys
from kb.sylver.knowledge import shipped
from kb.sylver.knowledge.facts import EVERY, Fact, Outcome
from kb.sylver.knowledge.index import FactIndex
from kb.sylver.notation import label
from kb.sylver.position import Position

if TYPE_CHECKING:
    from kb.store.datasets import DatasetFile, Store


_Pairs = tuple[tuple[int, int], ...]
_Solved = tuple[int, tuple[int, ...], _Pairs]  # nim-value, winning moves, pairs

ENDERS = KeyedRows("enders", "sylver/ender.sql", ("frobenius", "position"))

CENSUS = Basis("stored", "read from sylver_positions, which was solved by play")
_OF_ENDERS = Basis("stored", "read from sylver_enders, which was solved by play")
_INTO_CENSUS = Basis("stored", "a move leaves a P-position of sylver_positions")


def played_out(store: Store, numbers: tuple[int, ...]) -> Answer | None:
    """The whole answer, if the census or the enders hold the position."""
    legal = gaps.sieve(numbers, MAX_ENDER_T + 1)
    if not legal:
        return None
    moves = tuple(gaps.bits(legal))
    generators = gaps.generators(legal)
    position, enclosed = label(generators), gaps.enclosure(legal)
    basis, found = CENSUS, None
    with suppress(NotBuilt):
        found = _from_census(store, legal, moves)
    if found is None and enclosed == legal:
        basis = _OF_ENDERS
        found = _of_ender(ENDERS.find(store, moves[-1], position))
    if found is None:
        return None
    nim_value, winning_moves, pairs = found
    return Answer(
        position=position,
        generators=generators,
        gcd=1,
        frobenius=moves[-1],
        genus=len(moves),
        legal_moves=moves,
        outcome="N" if winning_moves else "P",
        winning_moves=winning_moves,
        winning_moves_complete=True,
        nim_value=nim_value,
        is_ender=enclosed == legal,
        is_quiet_ender=enclosed == legal and moves[-1] % 2 == 1,
        enclosure=_enclosure_label(enclosed),
        pairs=pairs,
        basis=basis,
    )


@lru_cache(maxsize=1 << 14)
def _enclosure_label(enclosed: int) -> str:
    """The label of an enclosure. It is an ender, and many positions share each of those."""
    return label(gaps.generators(enclosed))


def _of_ender(rows: Rows) -> _Solved | None:
    for nim_value, winning_moves, pairs in rows:
        return nim_value, tuple(winning_moves), tuple((x, y) for x, y in pairs)
    return None


def _from_census(store: Store, legal: int, moves: tuple[int, ...]) -> _Solved | None:
    """Return the answer for a position in the census.

    x < y are paired exactly when y wins after x, so the options' rows give the pairs.
    """
    file = store.open("sylver")
    if len(moves) > file.bounds["genus"]:
        return None
    keys = [key(legal), *option_keys(key(legal), moves[1:])]
    nim_value, (own, *after) = (
        file.derived(CensusIndex).read(keys) if store.uses_indexes else _query(file, keys)
    )
    pairs = [
        (x, y)
        for x, wins in zip(moves[1:], after, strict=True)
        if wins >> x
        for y in gaps.bits(wins >> x << x)
    ]
    return nim_value, tuple(gaps.bits(own)), tuple(pairs)


def _query(file: DatasetFile, keys: list[int]) -> tuple[int, list[int]]:
    """The nim-value of the first position, and the mask of the winning moves of each."""
    rows = {row[0]: row[1:] for row in file.rows("sylver/census_rows.sql", keys=keys)}
    if len(rows) != len(keys):
        raise lacks_a_row()
    return rows[keys[0]][0], [rows[each][1] for each in keys]


class CensusIndex:
    """The census in memory, at 17 bytes a row. It answers as `_query` does, without DuckDB.

    numpy would search as fast, but each call hands the interpreter's lock to another thread.
    """

    def __init__(self, file: DatasetFile) -> None:
        self.columns = tuple(file.mapped("sylver/census_resident.sql").values())
        self._keys, self._nim_value, self._wins = self.columns

    def read(self, keys: list[int]) -> tuple[int, list[int]]:
        rows = [bisect_right(self._keys, each) - 1 for each in keys]
        if [self._keys[row] for row in rows] != keys:
            raise lacks_a_row()
        return self._nim_value[rows[0]], [self._wins[row] for row in rows]


class CensusFacts:
    """What the census says of any position: which of its moves leave a P-position in the census.

    For a position in the census that is every winning move. Only the P-positions are held.
    """

    def __init__(self, file: DatasetFile) -> None:
        self._genus = file.bounds["genus"]
        self._keys = file.mapped("sylver/census_p_positions.sql")["key"]

    def __call__(self, position: Position) -> Fact | None:
        # A position with more gaps than the genus has one too many below this.
        width = 2 * self._genus + 2
        legal = (1 << width) - 2
        for number in position.generators:
            legal = gaps.play(legal, number)
        is_held = 0 < legal.bit_count() <= self._genus
        wins = tuple(
            x for x in range(2, width) if legal >> x & 1 and self._is_p(gaps.play(legal, x))
        )
        if is_held:
            return Fact(position, "N" if wins else "P", wins, CENSUS, EVERY)
        return Fact(position, "N", wins, _INTO_CENSUS) if wins else None

    def _is_p(self, legal: int) -> bool:
        if legal.bit_count() > self._genus:
            return False
        wanted = key(legal)
        return self._keys[bisect_right(self._keys, wanted) - 1] == wanted


def ender_fact(file: DatasetFile, position: Position) -> Fact | None:
    """What the table of enders says of a position."""
    legal = gaps.sieve(position.generators, file.bounds["frobenius"] + 1)
    if not legal or not position.is_ender:
        return None
    if (found := _of_ender(ENDERS.query(file, legal.bit_length() - 1, position.label))) is None:
        return None
    return Fact(position, "N" if found[1] else "P", found[1], _OF_ENDERS, EVERY)


def lacks_a_row() -> NotBuilt:
    """The error for a census that is not whole."""
    return NotBuilt("the census lacks a row")


class Row(NamedTuple):
    """A row of sylver_solved, in the columns of sql/sylver/solved_rows.sql."""

    generators: list[int]
    outcome: Outcome | None
    winning_moves: list[int]
    winning_moves_complete: bool
    basis: Any
    detail: str
    assumes: list[str]
    open_moves: list[int] | None
    open_above: int | None
    nim_value: int | None
    pairs: list[list[int]] | None

    def fact(self) -> Fact | None:
        """What the build itself showed, if anything."""
        if self.basis == "cited":
            return None
        position, wins = Position(tuple(self.generators)), tuple(self.winning_moves)
        detail, assumes = f"read from sylver_solved: {self.detail}", tuple(self.assumes)
        if assumes and (cited := shipped.citing(assumes).of(position).wins):
            # A build rests an outcome on citations only when they name no winning move of it.
            wins = tuple(move for move in wins if move not in cited)
            detail, assumes = "read from sylver_solved", ()
        listed_to = EVERY if self.winning_moves_complete else 1
        if self.open_moves is not None:
            listed_to = self.open_above or EVERY
            detail = "read from sylver_solved, whose build showed that the move loses"
        basis = Basis("theorem" if self.basis == "theorem" else "stored", detail, assumes)
        return Fact(position, self.outcome, wins, basis, listed_to, tuple(self.open_moves or ()))


def rows(file: DatasetFile) -> dict[tuple[int, ...], Row]:
    """Every row, by its generators. There are a few thousand."""
    return {tuple(row[0]): Row(*row) for row in file.rows("sylver/solved_rows.sql")}


def index(file: DatasetFile) -> FactIndex:
    """The facts of every row."""
    facts = (Row(*row).fact() for row in file.rows("sylver/solved_rows.sql"))
    return FactIndex(filter(None, facts))
