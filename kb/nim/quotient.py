"""The misère quotient of Notakto on 3×3 boards, with the names of Plambeck and Whitehead.

`derive` finds it by the search of `kb.quotients`. That needs numba, so its result ships, and each
process has the plain checker prove it again. The published presentation (arXiv:1301.1672) decides
no outcome: it is matched against the proved monoid, and supplies only the names.
"""

import json
import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement, groupby
from typing import Any

from kb.core import resources
from kb.core.budget import budget
from kb.core.errors import BadInput, quoted
from kb.nim import grid
from kb.nim.forms import board_forms
from kb.quotients import plain
from kb.quotients.plain import NotProved
from kb.quotients.quotient import IDENTITY


@dataclass(frozen=True)
class Monoid:
    """A finite commutative monoid with a set of P-elements, and a value in it for each board.

    The elements are numbered from IDENTITY, and `table[x][y]` is their product. `values` has each
    board up to symmetry. A sum has the product of its boards' values, and is P in misère play when
    that lies in `p_elements`.

    >>> monoid = quotient().monoid
    >>> len(monoid.elements), monoid.value("....X....") in monoid.p_elements
    (18, True)
    """

    table: tuple[tuple[int, ...], ...]
    p_elements: frozenset[int]
    values: Mapping[str, int]

    @property
    def elements(self) -> range:
        """The numbers of the elements."""
        return range(len(self.table))

    def value(self, board: str) -> int:
        """Return the element of one board, in any orientation."""
        return self.values[grid.canonical(board)]

    def product(self, factors: Iterable[int]) -> int:
        """Return the product of some elements."""
        result = IDENTITY
        for factor in factors:
            result = self.table[result][factor]
        return result


def derive() -> dict[str, Any]:
    """Find and prove the quotient, and return it as data/nim/quotient.json holds it."""
    from kb.quotients.search import Search

    game, forms = board_forms(3)
    search = Search(game)
    search.prove()
    found = search.quotient()
    values = {board: search.product(forms[3][grid.marks(board)]) for board in grid.all_boards()}
    return {
        "relations": list(found.relations),
        "outcomes": dict(zip(found.names, found.outcomes, strict=True)),
        "values": {board: found.names[x] for board, x in values.items()},
    }


def checked(found: Mapping[str, Any]) -> Monoid:
    """Return the monoid of what `derive` gives, once the plain checker has accepted it."""
    moves = {board: [[[each] for each in grid.options(board)]] * 2 for board in grid.all_boards()}
    with budget(math.inf, 0):
        monoid = plain.check(moves, found["values"], found["relations"], found["outcomes"])
    return Monoid(
        table=tuple(map(tuple, monoid.table)),
        p_elements=frozenset(x for x, each in enumerate(found["outcomes"].values()) if each == "P"),
        values={board: monoid.number[name] for board, name in found["values"].items()},
    )


@dataclass(frozen=True)
class Quotient:
    """The proved monoid, with the published name of each element."""

    monoid: Monoid
    names: Mapping[int, str]

    def name(self, *boards: str) -> str:
        """Return the name of the value of a sum of boards.

        >>> quotient().name("XX......."), quotient().name(".........", ".........")
        ('ad', 'c^2')
        """
        return self.names[self.monoid.product(map(self.monoid.value, boards))]


@cache
def quotient() -> Quotient:
    """Return the misère quotient of Notakto, which each process checks once."""
    monoid = checked(json.loads(resources.read("data/nim/quotient.json")))
    return Quotient(monoid, names(monoid, json.loads(resources.read("data/nim/presentation.json"))))


def element(text: str) -> str:
    """Return the name of the element that a product of the generators gives.

    >>> element("c2"), element("$b a$"), element("C³"), element("a^{2}")
    ('c^2', 'ab', 'ac^2', '1')
    """
    word = re.sub(r"\\cdot|[\s$*·^{}]", "", unicodedata.normalize("NFKC", text).lower())
    if not re.fullmatch("1|(?:[a-d][0-9]{0,2})+", word):
        raise BadInput(f"{quoted(text)} is not 1 or a product of a, b, c and d, such as ab or c^2")
    found = quotient()
    numbers = {name: number for number, name in found.names.items()}
    powers = re.findall("([a-d])([0-9]*)", word)
    factors = (numbers[letter] for letter, power in powers for _ in range(int(power or 1)))
    return found.names[found.monoid.product(factors)]


def names(monoid: Monoid, published: Mapping[str, Any]) -> dict[int, str]:
    """Name each element by its shortest word in the published generators.

    Of several such words, the first in the alphabet is taken.
    """
    if len(monoid.elements) != published["order"]:
        raise NotProved(f"there are {len(monoid.elements)} elements, not {published['order']}")
    matches = _matches(monoid, published)
    if len(matches) != 1:
        raise NotProved(f"the published presentation fits in {len(matches)} ways, not in one")
    (generators,) = matches
    found: dict[int, str] = {}
    for length in monoid.elements:
        for word in combinations_with_replacement(generators, length):
            found.setdefault(monoid.product(map(generators.__getitem__, word)), _spelled(word))
        if len(found) == len(monoid.elements):
            return found
    raise NotProved("the published generators do not generate the monoid")


def _matches(monoid: Monoid, published: Mapping[str, Any]) -> list[dict[str, int]]:
    """List each choice of generators that gives the published relations, boards and P-elements."""

    def value(word: str, choice: dict[str, int]) -> int:
        return monoid.product(map(choice.__getitem__, word))

    def fits(choice: dict[str, int]) -> bool:
        chosen = set(choice).issuperset
        return all(
            value(left, choice) == value(right, choice)
            for left, right in published["relations"]
            if chosen(left + right)
        ) and all(
            value(word, choice) == monoid.value(board)
            for board, word in published["boards"].items()
            if chosen(word)
        )

    choices: list[dict[str, int]] = [{}]
    for letter in published["generators"]:
        extended = (choice | {letter: x} for choice in choices for x in monoid.elements)
        choices = list(filter(fits, extended))
    return [
        choice
        for choice in choices
        if {value(word, choice) for word in published["p_elements"]} == monoid.p_elements
    ]


def _spelled(word: tuple[str, ...]) -> str:
    powers = [(letter, len(list(run))) for letter, run in groupby(word)]
    return "".join(letter if n == 1 else f"{letter}^{n}" for letter, n in powers) or "1"
