"""The misère quotient of Notakto: found by play, proved, and named as by Plambeck and Whitehead.

Their presentation, from The Secrets of Notakto (arXiv:1301.1672), decides no outcome. It is matched
against the monoid that `monoid.py` proves, and supplies only the names.
"""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement, groupby, product
from typing import Any

from kb.core import resources
from kb.core.errors import BadInput, quoted
from kb.nim import grid
from kb.nim.plain import Search, Sum, add

# The misère quotient of Notakto: a candidate found by play, and its proof for any sum.
# The misère quotient is the monoid of sums of boards, in which two sums are equal when adding the
# same boards to both never gives different outcomes. The construction is from T. E. Plambeck,
# Taming the wild in impartial combinatorial games (2005).


# A sum's value, and the set of its options' values.
Summary = tuple[int, frozenset[int]]

IDENTITY = 0


class NotProved(ArithmeticError):
    """Raised when the monoid does not describe the game, or is not the published one."""


@dataclass(frozen=True)
class Monoid:
    """A finite commutative monoid with a set of P-elements, and a value in it for each board.

    The elements are numbered from IDENTITY, and `table[x][y]` is their product. `values` has each
    board up to symmetry. A sum has the product of its boards' values, and is P in misère play when
    that lies in `p_elements`.

    >>> monoid = derive()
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


def derive(context_size: int = 2) -> Monoid:
    """Find a candidate for the quotient, by playing sums beside `context_size` boards or fewer.

    Sums that no such context distinguishes are merged, and the classes are closed under addition.
    Larger contexts might distinguish more, so the result is only a candidate until `prove` passes.
    """
    tree_of, moves = _trees()
    search = Search(moves)
    trees = range(len(moves))
    contexts = [add(*each) for each in combinations_with_replacement(trees, context_size)]
    classes: dict[tuple[bool, ...], int] = {}
    members: list[Sum] = []
    known: dict[Sum, int] = {}

    def class_of(position: Sum) -> int:
        if position not in known:
            outcomes = tuple([search.is_misere_p(add(*position, *each)) for each in contexts])
            known[position] = classes.setdefault(outcomes, len(classes))
            if known[position] == len(members):
                members.append(position)
        return known[position]

    values = [class_of(add(tree)) for tree in trees]
    generators = [tree for member in members for tree in member]
    # The loop meets the members that it adds, so it ends when the classes are closed.
    steps = [{tree: class_of(add(*member, tree)) for tree in generators} for member in members]

    def times(element: int, member: Sum) -> int:
        for tree in member:
            element = steps[element][tree]
        return element

    return Monoid(
        table=tuple(tuple(times(x, member) for member in members) for x in range(len(members))),
        p_elements=frozenset(x for x, member in enumerate(members) if search.is_misere_p(member)),
        values={board: values[tree] for board, tree in tree_of.items()},
    )


def _trees() -> tuple[dict[str, int], list[tuple[int, ...]]]:
    """Number the boards so that those with one game tree share a number, and list the options."""
    numbers: dict[tuple[int, ...], int] = {}
    tree_of: dict[str, int] = {}
    for board in grid.all_boards():
        options = tuple(sorted({tree_of[option] for option in grid.options(board)}))
        tree_of[board] = numbers.setdefault(options, len(numbers))
    return tree_of, list(numbers)


def prove(monoid: Monoid) -> set[Summary]:
    """Show that the monoid is the misère quotient, and return the summaries of all sums.

    A move in G + H is a move in G or in H, so the summary of G + H follows from those of G and H,
    and closing under the addition of one board finds the summary of every sum. If each has a
    P-element exactly when it has options and none is a P-element, then by induction on the length
    of play the P-elements are the values of the P-positions.
    """
    _check_laws(monoid)
    table, p_elements = monoid.table, monoid.p_elements
    boards = {
        (monoid.values[board], frozenset(monoid.values[each] for each in grid.options(board)))
        for board in grid.all_boards()
    }
    summaries: set[Summary] = {(IDENTITY, frozenset())}
    pending = list(summaries)
    while pending:
        x, x_options = pending.pop()
        if (x in p_elements) != (bool(x_options) and p_elements.isdisjoint(x_options)):
            raise NotProved(f"a sum of value {x} with options {sorted(x_options)} is misjudged")
        for y, y_options in boards:
            options = [table[y][z] for z in x_options] + [table[x][z] for z in y_options]
            if (summary := (table[x][y], frozenset(options))) not in summaries:
                summaries.add(summary)
                pending.append(summary)
    if {value for value, _ in summaries} != set(monoid.elements):
        raise NotProved("an element is the value of no sum")
    if len({tuple(z in p_elements for z in row) for row in table}) != len(table):
        raise NotProved("no context tells two of the elements apart")
    return summaries


def _check_laws(monoid: Monoid) -> None:
    table, elements = monoid.table, monoid.elements
    if table[IDENTITY] != tuple(elements) or table != tuple(zip(*table, strict=True)):
        raise NotProved("the product is not commutative, or lacks its identity")
    if any(
        table[table[x][y]][z] != table[x][table[y][z]] for x, y, z in product(elements, repeat=3)
    ):
        raise NotProved("the product is not associative")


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
    """Return the misère quotient of Notakto, which each process derives and proves once."""
    monoid = derive()
    prove(monoid)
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
