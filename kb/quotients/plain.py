"""The checker of a misère quotient. It shares no code with the search, and reads only what an
answer shows: relations, the outcome of each element, and the element of each position.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

from kb.core.budget import tick

# For each position, its Left options and its Right options, each a sum of positions.
Moves = Mapping[str, Sequence[Sequence[Sequence[str]]]]

_LONGEST_REWRITING = 10_000


class NotProved(ArithmeticError):
    """Raised when a monoid is not the quotient of a game."""


def _letters(word: str) -> Counter[str]:
    powers = re.findall(r"([a-z][0-9]*)(?:\^([0-9]+))?", word)
    return Counter(letter for letter, power in powers for _ in range(int(power or 1)))


class Monoid:
    """The commutative monoid that some relations present, whose elements have these names.

    The relations must rewrite each name times a generator to a name, so there are no more elements.
    The generators must then act on the names as the relations say, so there are no fewer.
    """

    def __init__(self, relations: Iterable[str], names: Iterable[str]) -> None:
        self._rules = [list(map(_letters, each.split("="))) for each in relations]
        self.number = {name: x for x, name in enumerate(names)}
        words = list(map(_letters, self.number))
        self._words = {frozenset(word.items()): x for x, word in enumerate(words)}
        letters = {letter for word in chain(words, *self._rules) for letter in word}
        self._acts = {g: [self._rewritten(word + Counter([g])) for word in words] for g in letters}
        self.table = list(map(self._action, words))
        if [row[0] for row in self.table] != list(range(len(words))) or words[0]:
            raise NotProved("an element is not the product that its name says")
        for g in self._acts.values():
            if any([g[x] for x in h] != [h[x] for x in g] for h in self._acts.values()):
                raise NotProved("the product is not commutative")
        if any(self._action(left) != self._action(right) for left, right in self._rules):
            raise NotProved("the relations make two of the elements equal")

    def _rewritten(self, word: Counter[str]) -> int:
        for _ in range(_LONGEST_REWRITING):
            if (x := self._words.get(frozenset(word.items()))) is not None:
                return x
            if not (rule := next((rule for rule in self._rules if rule[0] <= word), None)):
                break
            word = word - rule[0] + rule[1]
        raise NotProved("the relations do not take every product to an element")

    def _action(self, word: Counter[str]) -> list[int]:
        tick()
        images = list(range(len(self.number)))
        for letter in word.elements():
            images = list(map(self._acts[letter].__getitem__, images))
        return images

    def product(self, names: Iterable[str]) -> int:
        """Return the number of the product of some elements."""
        x = 0
        for name in names:
            if name not in self.number:
                raise NotProved(f"{name} is not an element")
            x = self.table[x][self.number[name]]
        return x


def check(
    moves: Moves, values: Mapping[str, str], relations: Iterable[str], outcomes: Mapping[str, str]
) -> Monoid:
    """Show that a monoid is the misère quotient of the sums of some positions, or raise NotProved.

    >>> moves = {"*": [[[]], [[]]]}
    >>> check(moves, {"*": "a"}, ["a^2 = 1"], {"1": "N", "a": "P"}).table
    [[0, 1], [1, 0]]
    """
    monoid, letters = Monoid(relations, outcomes), list(outcomes.values())
    if missing := moves.keys() - values.keys():
        raise NotProved(f"{min(missing)} has no value")
    wins = [[each in winners for each in letters] for winners in (("N", "L"), ("N", "R"))]
    is_impartial = wins[0] == wins[1] and all(left == right for left, right in moves.values())
    for side in range(1 if is_impartial else 2):
        positions = {
            (
                monoid.product([values[position]]),
                frozenset(monoid.product(values[x] for x in option) for option in options[side]),
            )
            for position, options in moves.items()
        }
        if _check_player(monoid.table, positions, wins[side], wins[1 - side]) != len(letters):
            raise NotProved("an element is the value of no sum")
    if len({tuple(letters[z] for z in row) for row in monoid.table}) != len(letters):
        raise NotProved("no sum tells two of the elements apart")
    return monoid


def _check_player(
    table: list[list[int]],
    positions: set[tuple[int, frozenset[int]]],
    wins: list[bool],
    other_wins: list[bool],
) -> int:
    """Show that a player wins just the sums where there is no move, or one that the other loses.

    By induction on the length of play, the elements then have the outcomes of their sums. A sum
    of value x is summed up by a byte for each z: whether xz is a loss, or is won by a move in the
    sum. Of two sums with one value, one that has all the other's bytes cannot be the only one to
    fail. Returns the number of elements that are values.
    """
    size, terms = len(table), []
    for y, options in positions:
        won = [any(not other_wins[row[option]] for option in options) for row in table]
        if any(is_won and not wins[yz] for is_won, yz in zip(won, table[y], strict=True)):
            raise NotProved("a move wins a sum whose element is a loss")
        settled = bytes(is_won or not wins[yz] for is_won, yz in zip(won, table[y], strict=True))
        terms.append((y, bool(options), settled))

    def beside(y: int, settled: bytes) -> int:
        return int.from_bytes(bytes(map(settled.__getitem__, table[y])), "little")

    start = int.from_bytes(bytes(not each for each in wins), "little")
    least, waiting = {(0, False): {start}}, [(0, False, start)]
    for x, has_move, bits in waiting:
        if bits not in least[x, has_move]:
            continue
        tick()
        if has_move and not bits & 1:
            raise NotProved("no move wins a sum whose element is a win")
        if not has_move and not wins[x]:
            raise NotProved("a sum with no move has an element that is a loss")
        own = bits.to_bytes(size, "little")
        for y, moves, settled in terms:
            key, new = (table[x][y], has_move or moves), beside(y, own) | beside(x, settled)
            known = least.get(key, set())
            if not any(each & new == each for each in known):
                least[key] = {each for each in known if each & new != new} | {new}
                waiting.append((*key, new))
    return len({x for x, _ in least})
