"""A Sylver Coinage position, and all that can be said of it without playing the game."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice
from typing import Literal, SupportsIndex

from kb.core.arithmetic import is_prime
from kb.core.errors import BadInput, OverBudget, quoted
from kb.sylver import gaps, notation
from kb.sylver.frobenius import AperySet, Sieve, Sums, apery_set, canonical, is_sum, sums_of
from kb.text.report import Displayed

_WIDEST_LISTED = 1 << 26
_WIDEST_ENCLOSED = 1 << 20


@dataclass(frozen=True)
class Position(Displayed):
    """A Sylver Coinage position, held as its canonical representation.

    That is the minimal generating set of its sums, which form a numerical semigroup when g = 1.
    Make one with `of` or `parse`.

    >>> Position.of(11, 9, 5, 4)
    Position(generators=(4, 5, 11))
    >>> print(Position.parse("<4, 5, 7>").play(6))
    {4,5,6,7}
    """

    generators: tuple[int, ...]

    @classmethod
    def of(cls, *numbers: SupportsIndex) -> "Position":
        """The position in which these numbers have been named, in any order."""
        return cls(canonical(sorted({_positive(number) for number in numbers})))

    @classmethod
    def parse(cls, text: str) -> "Position":
        """The position that a text such as `4 5 11` or `{4, 5, 11}` names."""
        return cls(canonical(notation.parse_numbers(text)))

    @property
    def label(self) -> str:
        """The permanent name of the position, as stored in the tables."""
        return notation.label(self.generators)

    def __str__(self) -> str:
        return self.label

    @cached_property
    def gcd(self) -> int:
        """g, the greatest common divisor of the numbers named; 0 for the empty position."""
        return math.gcd(*self.generators)

    @property
    def multiplicity(self) -> int | None:
        """The least number named."""
        return self.generators[0] if self.generators else None

    @property
    def reduced(self) -> "Position":
        """S ÷ g: the position with every number divided by g."""
        return Position(tuple(number // self.gcd for number in self.generators))

    @property
    def frobenius(self) -> int | None:
        """t, the Frobenius number: the greatest legal move.

        It is -1 once 1 is named, and None unless g = 1.
        """
        return self._sums.frobenius if self.gcd == 1 else None

    @property
    def genus(self) -> int | None:
        """The number of legal moves, 1 among them; None unless g = 1."""
        return self._sums.genus if self.gcd == 1 else None

    def is_legal(self, move: SupportsIndex) -> bool:
        """Whether the move is no sum of numbers named. 1 is legal, though it loses."""
        return not is_sum(_positive(move), self.generators)

    def play(self, move: SupportsIndex) -> "Position":
        """The position after a legal move."""
        if not self.is_legal(move):
            raise BadInput(f"{move} is not a legal move in {self}: it is a sum of numbers named")
        return Position.of(*self.generators, move)

    def moves(self) -> Iterator[int]:
        """The legal moves, ascending. They never end unless g = 1.

        >>> from itertools import islice
        >>> list(islice(Position.of(4, 6).moves(), 5))
        [1, 2, 3, 5, 7]
        """
        if self.gcd != 1:
            return filter(self.is_legal, count(1))
        sums = self._sums
        if isinstance(sums, Sieve):
            return gaps.bits(sums.legal)
        return islice((x for x in count(1) if x not in sums), min(sums.genus, 1 << 62))

    @property
    def legal_moves(self) -> tuple[int, ...] | None:
        """Every legal move, 1 among them: the gaps of the semigroup. None unless g = 1.

        >>> Position.of(4, 5, 11).legal_moves
        (1, 2, 3, 6, 7)
        """
        if self.gcd != 1:
            return None
        legal = gaps.sieve(self.generators, min(self._sums.frobenius + 2, _WIDEST_LISTED))
        if legal is None:
            raise OverBudget("the legal moves are too many to list; moves() yields them in turn")
        return tuple(gaps.bits(legal))

    @property
    def is_ender(self) -> bool:
        """Whether g = 1 and every legal move below t eliminates t.

        A legal x for which t - x is also legal, and is not x, gives a move that spares t. So an
        ender has one legal move in each pair x, t - x, which fixes its genus.

        The enders are the irreducible numerical semigroups.
        """
        return self.gcd == 1 and self._sums.genus == self._sums.frobenius // 2 + 1

    @property
    def is_quiet_ender(self) -> bool:
        """Whether it is an ender in which no move is needed twice to eliminate t, so t is odd.

        The quiet enders are the symmetric numerical semigroups.
        """
        return self.is_ender and self._sums.frobenius % 2 == 1

    @property
    def enclosure(self) -> "Position | None":
        """The ender made by naming each legal y > t/2 with t - y legal; None unless g = 1.

        >>> print(Position.of(4, 5, 6, 7).enclosure)
        {2,5}
        """
        if self.gcd != 1:
            return None
        if self.is_ender:
            return self
        sums = self._sums
        if (
            legal := gaps.sieve(self.generators, min(sums.frobenius + 1, _WIDEST_ENCLOSED))
        ) is not None:
            return Position(gaps.generators(gaps.enclosure(legal)))
        apery = sums if isinstance(sums, AperySet) else apery_set(self.generators)
        return Position(canonical(apery.enclosing_numbers()))

    @property
    def length(self) -> Literal["short", "long"] | None:
        """For a prime g: short when S ÷ g is a quiet ender, and long when it is not.

        >>> Position.of(4, 6).length, Position.of(6, 8, 10).length, Position.of(8, 12).length
        ('short', 'long', None)
        """
        if not is_prime(self.gcd):
            return None
        return "short" if self.reduced.is_quiet_ender else "long"

    @property
    def is_short(self) -> bool:
        """Whether g is prime and S ÷ g is a quiet ender."""
        return self.length == "short"

    @property
    def is_long(self) -> bool:
        """Whether g is prime and S ÷ g is not a quiet ender."""
        return self.length == "long"

    @cached_property
    def _sums(self) -> Sums:
        return sums_of(self.generators)


def _positive(number: SupportsIndex) -> int:
    if not hasattr(number, "__index__") or (value := int(number)) < 1:
        raise BadInput(f"{quoted(str(number))} is not a positive integer")
    return value
