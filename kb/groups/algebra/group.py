"""The base class of every kind of finite group."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from math import gcd
from typing import Any

from kb.core.budget import tick
from kb.core.limits import LIST_LENGTH

# A number or a tuple. Elements sort as `elements` yields them, with the identity first.
Element = Any
# A group's order and its SmallGroup number.
Number = tuple[int, int]


class Group(ABC):
    """A finite group, together with a notation for its elements.

    Subclasses are frozen dataclasses, so that equal groups share cached results.
    """

    @property
    @abstractmethod
    def text(self) -> str | None:
        """A text that reads as this group in this notation, or None for a Cayley table."""

    @property
    @abstractmethod
    def order(self) -> int:
        """The number of elements."""

    @property
    @abstractmethod
    def identity(self) -> Element:
        """The identity element."""

    @property
    @abstractmethod
    def generators(self) -> tuple[Element, ...]:
        """Elements that generate the group. There may be more of them than it needs."""

    @abstractmethod
    def multiply(self, x: Element, y: Element) -> Element:
        """The product xy."""

    @abstractmethod
    def elements(self) -> Iterator[Element]:
        """Every element, in ascending order from the identity."""

    @abstractmethod
    def write(self, x: Element) -> str:
        """An element in the group's notation."""

    @property
    def number(self) -> Number | None:
        """The order and SmallGroup number, for a group that was taken from a catalogue."""
        return None

    @property
    def knows_order(self) -> bool:
        """Whether `order` is at hand. Otherwise it takes a search, which needs a budget."""
        return True

    @property
    def presentation(self) -> str | None:
        """What g1, g2, ... stand for, where the notation has them."""
        return None

    @property
    def symbols(self) -> Mapping[str, Element]:
        """The elements that a word may use, by name."""
        return {"e": self.identity} | {f"g{i}": g for i, g in enumerate(self.generators, 1)}

    @cached_property
    def listed(self) -> tuple[Element, ...]:
        """All the elements. An element's place here is its number in a Cayley table."""
        return tuple(self.elements())

    @cached_property
    def numbers(self) -> dict[Element, int]:
        """Each element's place in `listed`."""
        return {x: i for i, x in enumerate(self.listed)}

    @property
    def texts(self) -> tuple[str, ...]:
        """Each element of `listed` in the group's notation."""
        return tuple(map(self.write, self.listed))

    def power(self, x: Element, exponent: int) -> Element:
        """x to any integer power, by repeated squaring."""
        result = self.identity
        for digit in f"{exponent % self.order:b}":
            result = self.multiply(result, result)
            if digit == "1":
                result = self.multiply(result, x)
        return result

    def element_orders(self) -> dict[Element, int]:
        """The order of each element."""
        orders: dict[Element, int] = {}
        for x in reversed(self.listed):
            if x not in orders:
                tick()
                powers = [x]
                while powers[-1] != self.identity:
                    powers.append(self.multiply(powers[-1], x))
                n = len(powers)
                orders |= {power: n // gcd(n, k) for k, power in enumerate(powers, 1)}
        return orders

    def span(
        self, given: Iterable[Element], most: int = LIST_LENGTH
    ) -> tuple[list[Element], set[Element]]:
        """The given elements that earlier ones do not generate, and the subgroup of them all.

        This is Dimino's algorithm, which adds whole cosets of the subgroup so far. It stops as soon
        as it has more than `most` elements.
        """
        needed: list[Element] = []
        members = {self.identity}
        for g in given:
            if g in members:
                continue
            needed.append(g)
            old, cosets = list(members), [self.identity]
            for coset in cosets:
                tick()
                for new in [self.multiply(each, coset) for each in needed]:
                    if new not in members:
                        cosets.append(new)
                        members.update(self.multiply(new, h) for h in old)
                        if len(members) > most:
                            return needed, members
        return needed, members

    def generated(self, given: Iterable[Element]) -> tuple[Iterable[Element], int | None]:
        """The subgroup that some elements generate, and its order if that is known.

        Of a large subgroup there may be only enough elements to fill a list.
        """
        _, members = self.span(given)
        return sorted(members), len(members) if len(members) <= LIST_LENGTH else None


def power_text(symbol: str, exponent: int) -> str:
    """A power as it is written in a word, such as `r^2`. It is empty for the exponent 0."""
    return "" if exponent == 0 else symbol if exponent == 1 else f"{symbol}^{exponent}"
