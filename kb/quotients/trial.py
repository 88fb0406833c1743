"""A guess at a misère quotient that the search cannot prove, from playing short sums.

Sums that play tells apart are distinct. A relation has only not been refuted.
"""

from collections.abc import Iterator
from itertools import combinations_with_replacement
from typing import NamedTuple

from kb.core.budget import tick
from kb.quotients.game import Game, Sum, add
from kb.quotients.quotient import Word, divisors, letter, spelled

MOST_TERMS = 6


class Trial(NamedTuple):
    """What held on the products of up to `terms` generators, beside some number of `contexts`.

    `values` has the element of each component.
    """

    terms: int
    contexts: int
    generators: tuple[str, ...]
    relations: tuple[str, ...]
    outcomes: dict[str, str]
    values: list[Word]


def trials(game: Game) -> Iterator[Trial]:
    """Yield trials on ever longer sums.

    A context is a sum of up to that many generators of the trial before, and of any one component.

    >>> game = Game(is_impartial=False)
    >>> game.component([()], []), game.component([], [()])
    ((0,), (1,))
    >>> [(len(each.outcomes), each.relations) for each in trials(game)][-1]
    (13, ('ab = 1',))
    """
    generators: list[int] = []
    singles = [(), *((k,) for k in range(len(game.options)))]
    for terms in range(1, MOST_TERMS + 1):
        sums = (x for n in range(terms + 1) for x in combinations_with_replacement(generators, n))
        contexts: set[Sum] = set()
        for each in sums:
            tick()
            contexts.update(add(each, single) for single in singles)
        trial, generators = _trial(game, terms, sorted(contexts))
        yield trial


def _trial(game: Game, terms: int, contexts: list[Sum]) -> tuple[Trial, list[int]]:
    def outcomes(position: Sum) -> str:
        tick()
        return "".join([game.outcome(add(position, each)) for each in contexts])

    elements: dict[str, Word] = {outcomes(()): ()}
    generators: list[int] = []
    relations, values = [], []
    for k in range(len(game.options)):
        if (own := outcomes((k,))) not in elements:
            generators.append(k)
            least = set(elements.values())
            for word in (waiting := list(elements.values())):
                longer = (*word, len(generators) - 1)
                if len(longer) <= terms and least.issuperset(divisors(longer)):
                    found = elements.setdefault(
                        outcomes(add(generators[g] for g in longer)), longer
                    )
                    if found == longer:
                        waiting.append(longer)
                        least.add(longer)
                    else:
                        relations.append(f"{spelled(longer)} = {spelled(found)}")
        values.append(elements[own])
    # The first context is the empty sum.
    named = {spelled(word): row[0] for row, word in elements.items()}
    letters = tuple(map(letter, range(len(generators))))
    return Trial(terms, len(contexts), letters, tuple(relations), named, values), generators
