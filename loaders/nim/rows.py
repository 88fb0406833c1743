"""The rows of the dataset `nim`.

The outcomes of positions come from search, never from a theorem, so that a query can test one.
"""

from collections.abc import Callable
from functools import partial
from itertools import combinations_with_replacement, count

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from kb.nim import census, grid
from kb.nim.plain import Search, Sum, add
from kb.nim.quotient import quotient
from kb.quotients.plain import NotProved
from kb.quotients.quotient import IDENTITY
from loaders.loader import BuildFailed, Compute, Shard

_NUMBERS = pa.list_(pa.int32())


def prepare(most_boards: int, most_heaps: int, largest_heap: int) -> Compute:
    """Prove the quotient, solve every sum, and return the function that makes a shard's tables."""
    try:
        quotient()
    except NotProved as error:
        raise BuildFailed(f"the misère quotient of Notakto was not proved: {error}") from error
    solved = census.solve(grid.numbered()[1], most_boards)
    return partial(_shard, solved, most_heaps, largest_heap)


def _shard(
    solved: census.Census, most_heaps: int, largest_heap: int, shard: Shard
) -> dict[str, pa.Table]:
    size = shard.bounds["boards"]
    tables = {"notakto_positions": _sums(solved, size)}
    if size == 1:
        tables |= {
            "nim_positions": _heaps(most_heaps, largest_heap),
            "notakto_boards": _boards(),
            "notakto_monoid": _elements(),
            "notakto_products": _products(),
        }
    return tables


def _outcome(is_p: bool) -> str:
    return "P" if is_p else "N"


def _heaps(most: int, largest: int) -> pa.Table:
    search = Search([range(size) for size in range(largest + 1)])
    positions = [
        heaps
        for number in range(1, most + 1)
        for heaps in combinations_with_replacement(range(1, largest + 1), number)
    ]
    table = {
        "heaps": pa.array(positions, _NUMBERS),
        "nim_value": list(map(search.nim_value, positions)),
        "heap_count": list(map(len, positions)),
    }
    for play, is_p in ("normal", search.is_normal_p), ("misere", search.is_misere_p):
        wins = [sorted(filter(is_p, search.options(heaps))) for heaps in positions]
        table[f"{play}_outcome"] = [_outcome(is_p(heaps)) for heaps in positions]
        table[f"{play}_winning_moves"] = pa.array(wins, pa.list_(_NUMBERS))
    return pa.table(table)


def _boards() -> pa.Table:
    boards, (number, moves) = grid.all_boards(), grid.numbered()
    search = Search(moves)

    def alone(board: str) -> Sum:
        return add(number[grid.canonical(board)])

    def winning(board: str, is_p: Callable[[Sum], bool]) -> list[int]:
        return [n for n in grid.legal_squares(board) if is_p(alone(grid.mark(board, n)))]

    table = {
        "board": boards,
        "dead": list(map(grid.is_dead, boards)),
        "nim_value": [search.nim_value(alone(board)) for board in boards],
        "monoid_value": list(map(quotient().name, boards)),
        "marks": [board.count("X") for board in boards],
        "options": pa.array(map(grid.options, boards), pa.list_(pa.string())),
    }
    for play, is_p in ("normal", search.is_normal_p), ("misere", search.is_misere_p):
        table[f"{play}_outcome"] = [_outcome(is_p(alone(board))) for board in boards]
        table[f"{play}_winning_squares"] = pa.array([winning(b, is_p) for b in boards], _NUMBERS)
    return pa.table(table)


def _sums(solved: census.Census, size: int) -> pa.Table:
    rows = np.flatnonzero(np.count_nonzero(solved.sums, axis=1) == size)
    # Each column is a place in `live_boards`, where the greatest board comes first.
    columns = np.ascontiguousarray(solved.sums[rows, -size:].T) - 1
    live, monoid = grid.live_boards(), quotient().monoid
    values, products = np.array([monoid.value(board) for board in live]), np.array(monoid.table)
    value = np.full(len(rows), IDENTITY)
    for column in columns:
        value = products[value, values[column]]
    outcomes, nim_value = pa.array(["N", "P"]), solved.nim_value[rows]
    return pa.table(
        {
            "boards": pc.binary_join_element_wise(*map(pa.array(live).take, columns), " "),
            "board_count": np.full(len(rows), size, np.int32),
            "normal_outcome": outcomes.take((nim_value == 0).view(np.uint8)),
            "misere_outcome": outcomes.take(solved.misere_p[rows].view(np.uint8)),
            "nim_value": nim_value,
            "monoid_value": pa.array([quotient().names[x] for x in monoid.elements]).take(value),
        }
    )


def _elements() -> pa.Table:
    names, monoid = quotient().names, quotient().monoid
    # The emptiest boards come first, since they make the plainest examples.
    live = sorted(grid.live_boards(), key=lambda board: board.count("X"))
    examples: dict[int, str] = {}
    for size in count(1):
        for boards in combinations_with_replacement(live, size):
            value = monoid.product(map(monoid.value, boards))
            if value not in examples:
                examples[value] = " ".join(sorted(boards, reverse=True))
        if len(examples) == len(names):
            break
    return pa.table(
        {
            "element": list(names.values()),
            "misere_outcome": [_outcome(x in monoid.p_elements) for x in names],
            "example": [examples[x] for x in names],
        }
    )


def _products() -> pa.Table:
    names, table = quotient().names, quotient().monoid.table
    return pa.Table.from_pylist(
        [
            {"x": names[x], "y": names[y], "product": names[table[x][y]]}
            for x in names
            for y in names
        ]
    )
