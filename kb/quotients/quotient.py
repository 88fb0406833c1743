"""A finite misère quotient, and its presentation by words in its generators."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_lowercase

# The numbers of some generators, ascending, with repeats for a power.
Word = tuple[int, ...]

IDENTITY = 0


def letter(generator: int) -> str:
    """Return the name of a generator: a to z, then a1 to z1, and so on."""
    lap, place = divmod(generator, len(ascii_lowercase))
    return f"{ascii_lowercase[place]}{lap or ''}"


def spelled(word: Word) -> str:
    """Write a word.

    >>> spelled((0, 2, 2)), spelled(()), read("ac^2")
    ('ac^2', '1', (0, 2, 2))
    """
    powers = Counter(word).items()
    return "".join(letter(g) + (f"^{n}" if n > 1 else "") for g, n in powers) or "1"


def read(text: str) -> Word:
    """Read a word as `spelled` writes it."""
    return tuple(
        ascii_lowercase.index(name) + len(ascii_lowercase) * int(lap or 0)
        for name, lap, power in re.findall(r"([a-z])([0-9]*)(?:\^([0-9]+))?", text)
        for _ in range(int(power or 1))
    )


def divisors(word: Word) -> list[Word]:
    """Return the words that have one letter fewer."""
    return [word[:place] + word[place + 1 :] for place in map(word.index, set(word))]


def presentation(generators: Iterable[str], relations: Iterable[str]) -> str:
    """Write a presentation of a commutative monoid."""
    return f"<{', '.join(generators)} | {', '.join(relations)}>"


@dataclass(frozen=True)
class Quotient:
    """A finite commutative monoid with an outcome for each element.

    The elements are numbered from IDENTITY, and `steps[g][x]` is x times generator g.
    """

    steps: tuple[tuple[int, ...], ...]
    outcomes: str

    @classmethod
    def presented(
        cls, generators: int, relations: Sequence[str], outcomes: Mapping[str, str]
    ) -> Quotient:
        """Rebuild a quotient from its `relations`, and its outcomes in the order of its `names`."""
        rules = [[Counter(read(side)) for side in each.split("=")] for each in relations]
        numbers = {read(name): x for x, name in enumerate(outcomes)}

        def number(word: Word) -> int:
            while (word := tuple(sorted(word))) not in numbers:
                has = Counter(word)
                word = next(tuple((has - a + b).elements()) for a, b in rules if a <= has)
            return numbers[word]

        steps = (tuple(number((*word, g)) for word in numbers) for g in range(generators))
        return cls(tuple(steps), "".join(outcomes.values()))

    @property
    def elements(self) -> range:
        """The numbers of the elements."""
        return range(len(self.outcomes))

    @cached_property
    def words(self) -> tuple[Word, ...]:
        """Each element's least word, in the lexicographic order where later letters count more."""
        found: dict[int, Word] = {IDENTITY: ()}
        for g, step in enumerate(self.steps):
            for x in (waiting := list(found)):
                if step[x] not in found:
                    found[step[x]] = (*found[x], g)
                    waiting.append(step[x])
        return tuple(found[x] for x in self.elements)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Each element's word, written out."""
        return tuple(map(spelled, self.words))

    @property
    def generators(self) -> tuple[str, ...]:
        """The names of the generators."""
        return tuple(map(letter, range(len(self.steps))))

    @cached_property
    def relations(self) -> tuple[str, ...]:
        """The reduced rewriting system: from left to right, it takes any word to its element's."""
        least = set(self.words)
        found = [
            (longer, self.steps[g][x])
            for x, word in enumerate(self.words)
            for g in range(max(word, default=0), len(self.steps))
            if (longer := (*word, g)) not in least and least.issuperset(divisors(longer))
        ]
        found.sort(key=lambda relation: relation[0][::-1])
        return tuple(f"{spelled(word)} = {self.names[x]}" for word, x in found)

    @property
    def presentation(self) -> str:
        """The generators and the relations."""
        return presentation(self.generators, self.relations)

    @property
    def p_portion(self) -> tuple[str, ...]:
        """The names of the elements whose outcome is P."""
        return tuple(self.names[x] for x in self.elements if self.outcomes[x] == "P")

    def product(self, factors: Iterable[int]) -> int:
        """Return the product of some elements."""
        result = IDENTITY
        for factor in factors:
            for g in self.words[factor]:
                result = self.steps[g][result]
        return result
