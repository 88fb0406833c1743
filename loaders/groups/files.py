"""Reading a user's catalogue file.

It may be far larger than memory, so it is indexed once, and each shard reads its own lines.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from kb.core.errors import BadInput, TooLarge, quoted
from kb.groups.catalogue import small_groups
from kb.groups.limits import LARGEST_TABLE
from loaders.groups import plan

_LONGEST_LINE = 1 << 20


@dataclass
class CatalogueOrder:
    """The groups of one order in a user's catalogue file.

    `starts` has, for each shard, its offset in the file and the number of lines before that.
    """

    path: Path
    count: int
    starts: list[tuple[int, int]] = field(default_factory=list)

    def lines(self, part: int) -> list[tuple[int, str]]:
        """The lines of one shard, with their line numbers."""
        offset, before = self.starts[part]
        wanted = min(self.count - part * plan.SHARD_GROUPS, plan.SHARD_GROUPS)
        with self.path.open("rb") as file:
            file.seek(offset)
            found = zip(range(wanted), _lines(file, before), strict=False)
            lines = [(number, line) for _, (number, _, line) in found]
        if len(lines) < wanted:
            raise OSError(f"{self.path} changed during the build")
        return lines


def index(path: Path) -> dict[int, CatalogueOrder]:
    """Find each order in a catalogue file, and check that it has all its lines.

    A group's own line is checked when it is used.
    """
    try:
        if path.exists() and not path.is_file():
            raise BadInput(f"the catalogue {path} is not an ordinary file")
        with path.open("rb") as file:
            return _index(path, _lines(file, 0))
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}") from None


def _lines(file: BinaryIO, number: int) -> Iterator[tuple[int, int, str]]:
    """Each line that is not blank, with its number and its offset."""
    offset = file.tell()
    while line := file.readline(_LONGEST_LINE):
        number += 1
        if text := line.decode("utf-8-sig", "replace").strip():
            yield number, offset, text
        offset += len(line)


def _index(path: Path, lines: Iterator[tuple[int, int, str]]) -> dict[int, CatalogueOrder]:
    if next(lines, (0, 0, ""))[2] != small_groups.HEADER:
        raise BadInput(
            f"{path} is no catalogue: it does not start with '{small_groups.HEADER}'. "
            "Write one with scripts/export_groups.g, and unpack it if it is compressed"
        )
    orders: dict[int, CatalogueOrder] = {}
    for number, _, line in lines:
        order, count = _heading(f"line {number:,} of {path}", line)
        if order in orders:
            raise BadInput(f"line {number:,} of {path} starts the order {order} a second time")
        extra = orders[order] = CatalogueOrder(path.absolute(), count)
        for done in range(count):
            number, offset, line = next(lines, (number + 1, 0, ""))
            if line.split(maxsplit=1)[:1] != [str(done + 1)]:
                found = f"is {quoted(line)}" if line else "the file ends"
                raise BadInput(
                    f"line {number:,} of {path} should have the group {order}.{done + 1}, of "
                    f"{count:,} with that order, but {found}"
                )
            if done % plan.SHARD_GROUPS == 0:
                extra.starts.append((offset, number - 1))
    if not orders:
        raise BadInput(f"the catalogue {path} holds no order")
    return orders


def _heading(place: str, line: str) -> tuple[int, int]:
    word, *fields = line.split()
    numbers = [int(each) for each in fields if each.isascii() and each.isdigit() and len(each) < 12]
    if word != "order" or len(fields) != 2 or len(numbers) != 2 or 0 in numbers:
        raise BadInput(f"{place} should give an order and its count, but is {quoted(line)}")
    order, count = numbers
    if order > LARGEST_TABLE:
        raise TooLarge(f"{place} has the order {order:,}; the limit is {LARGEST_TABLE:,}")
    if (known := small_groups.count(order)) not in (None, count):
        raise BadInput(f"{place} counts {count:,} groups of order {order}, and there are {known:,}")
    return order, count
