"""Finding stored rows by key: by an index in a server, and by a query elsewhere."""

from __future__ import annotations

from array import array
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from zlib import crc32

from kb.core import resources
from kb.core.errors import NotBuilt
from kb.store.datasets import DatasetFile, Store

Rows = Sequence[Sequence[Any]]

_ENTRY_BITS = 32


@dataclass(frozen=True, eq=False)
class KeyedRows:
    """The rows of a statement under sql/, to be found by the columns in `key`.

    Those hold integers or texts, and are left out of the rows. The others hold what JSON can.
    Calling it makes the index of a file, so it can be one of a subject's `preloads`.
    """

    dataset: str
    statement: str
    key: tuple[str, ...]

    def find(self, store: Store, *key: int | str) -> Rows:
        """The rows with this key, in any order. A dataset that cannot be read has none."""
        try:
            file = store.open(self.dataset)
            return file.derived(self).find(key) if store.uses_indexes else self.query(file, *key)
        except NotBuilt:
            return ()

    def query(self, file: DatasetFile, *key: int | str) -> Rows:
        """Return the rows with this key by a query, without an index."""
        test = " AND ".join(f"{column} = ?" for column in self.key)
        return list(file.stream(self._within("store/rows_of_key.sql", test=test), key))

    def __call__(self, file: DatasetFile) -> _Index:
        return _Index(**file.mapped(self.statement, lambda: self._packed(file)))

    def _packed(self, file: DatasetFile) -> dict[str, Any]:
        slots, starts, text = [], array("Q", [0]), bytearray()
        for place, (key, rows) in enumerate(file.stream(self._within("store/rows_by_key.sql"))):
            slots.append(crc32(key) << _ENTRY_BITS | place)
            text += key + rows
            starts.append(len(text))
        return {"slots": array("Q", sorted(slots)), "starts": starts, "text": text}

    def _within(self, template: str, **more: str) -> str:
        rows, key = resources.read(f"sql/{self.statement}"), ", ".join(self.key)
        return resources.read(f"sql/{template}").format(rows=rows, key=key, **more)


class _Index:
    """An index of rows by key, in one block of text.

    For each key an entry in `text`: the key, with a tab after each part, and its rows in JSON.

    `slots` ascend, and each is the hash of a key above the number of its entry.
    """

    def __init__(self, slots: memoryview, starts: memoryview, text: memoryview) -> None:
        import msgspec.json

        self._slots, self._starts, self._text = slots, starts, text
        self._decode = msgspec.json.Decoder(list[list[Any]]).decode

    def find(self, parts: Sequence[int | str]) -> Rows:
        key = ("%s\t" * len(parts) % tuple(parts)).encode()
        least = crc32(key) << _ENTRY_BITS
        for slot in self._slots[bisect_left(self._slots, least) :]:
            if (place := slot - least) >> _ENTRY_BITS:
                break
            entry = self._text[self._starts[place] : self._starts[place + 1]]
            if entry[: len(key)] == key:
                return self._decode(entry[len(key) :])
        return ()
