"""A table's fingerprint: the sum, modulo 2^64, of a hash of each row.

A sum ignores the order of the rows and adds up over shards. docs/store.md defines the hash.
"""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from kb.core.jit import ONE, kernel

_Words = NDArray[np.uint64]
_NULL = np.uint64(0x9E3779B97F4A7C15)


def fingerprint(rows: pa.Table) -> int:
    """The order-independent 64-bit hash of rows that have a public table's columns, in order."""
    batches = rows.to_batches(max_chunksize=1 << 14)
    return sum(int(_rows(batch).sum()) for batch in batches) % 2**64


def _rows(batch: pa.RecordBatch) -> _Words:
    sums = np.full(len(batch), batch.num_columns, np.uint64)
    for column, weight in zip(batch.columns, _weights(batch.num_columns), strict=True):
        sums += _hashes(column) * weight
    return _mixed(sums)


def _hashes(column: pa.Array) -> _Words:
    if pa.types.is_string(column.type):
        _, offsets, text = column.buffers()
        starts = np.frombuffer(offsets, np.int32, len(column) + 1, 4 * column.offset)
        hashes = _sequences(starts, np.frombuffer(text or b"", np.uint8))
    elif pa.types.is_list(column.type):
        starts = column.offsets.to_numpy()
        items = column.values[starts[0] : starts[-1]]
        plain = pa.types.is_int32(items.type) and not items.null_count
        hashes = _sequences(starts - starts[0], items.to_numpy() if plain else _hashes(items))
    elif pa.types.is_integer(column.type) or pa.types.is_boolean(column.type):
        numbers = column.cast(pa.int64(), safe=False)
        hashes = (numbers.fill_null(0) if column.null_count else numbers).to_numpy().view(np.uint64)
    else:
        raise TypeError(f"no fingerprint is defined for a column of type {column.type}")
    if column.null_count:
        return np.where(column.is_null().to_numpy(zero_copy_only=False), _NULL, hashes)
    return hashes


def _sequences(starts: NDArray[np.int32], items: NDArray[np.integer]) -> _Words:
    """The hash of each run of items. `starts` says where each begins, and where the last ends."""
    sums = np.diff(starts).astype(np.uint64)
    # numba would compile the kernel again for arrays that may be written.
    starts, items = starts.view(), items.view()
    starts.flags.writeable = items.flags.writeable = False
    _add_weighted(sums, starts, items, _weights(int(sums.max(initial=0))))
    return _mixed(sums)


def _weights(count: int) -> _Words:
    return _mixed(np.arange(1, count + 1, dtype=np.uint64)) | ONE


def _mixed(x: _Words) -> _Words:
    """The output function of SplitMix64."""
    x = (x ^ x >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ x >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return x ^ x >> np.uint64(31)


@kernel
def _add_weighted(
    sums: _Words, starts: NDArray[np.int32], items: NDArray[np.integer], weights: _Words
) -> None:
    """Add each run's weighted items to its sum. numpy does the rest, which is slow to compile."""
    for row in range(len(sums)):
        first, weighted = np.uint64(starts[row]), sums[row]
        for i in range(np.uint64(starts[row + 1] - starts[row])):
            weighted += np.uint64(np.int64(items[first + np.uint64(i)])) * weights[i]
        sums[row] = weighted
