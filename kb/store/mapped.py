"""Columns of numbers in a memory-mapped file, which the processes of a server share."""

import json
import mmap
import os
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import IO, Any, cast

# It takes the name of an index and a value that identifies its source. It holds the file of that
# index for the caller alone. The file is empty unless an earlier caller has filled it.
IndexFiles = Callable[[str, object], AbstractContextManager[IO[bytes]]]

_WORD = 8


def columns(file: IO[bytes], read: Callable[[], dict[str, Any]]) -> dict[str, memoryview]:
    """The columns in a file. If it is empty, it is first filled with the arrays from `read`.

    >>> import tempfile, numpy as np
    >>> with tempfile.TemporaryFile() as file:
    ...     _ = columns(file, lambda: {"a": np.uint8([1, 2, 3]), "b": np.int64([-4, 5, 6])})
    ...     {name: list(column) for name, column in columns(file, dict).items()}
    {'a': [1, 2, 3], 'b': [-4, 5, 6]}
    """
    if not os.fstat(file.fileno()).st_size:
        _fill(file, read())
    whole = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
    contents = bytes(whole[int.from_bytes(whole[-_WORD:]) : -_WORD])
    return {
        name: whole[start : start + size].cast(cast(Any, kind))
        for name, kind, start, size in json.loads(contents)
    }


def _fill(file: IO[bytes], arrays: dict[str, Any]) -> None:
    """Write the columns, then a table of contents, then where that starts."""
    contents = []
    while arrays:
        name = next(iter(arrays))
        column = memoryview(arrays.pop(name))
        contents.append((name, column.format, file.tell(), column.nbytes))
        file.write(column)
        file.write(bytes(-column.nbytes % _WORD))
    file.write(json.dumps(contents).encode() + file.tell().to_bytes(_WORD))
    file.flush()
