"""A sum of large heaps of one octal game, answered from the game's misère quotient."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, reduce
from itertools import count
from operator import xor
from typing import TYPE_CHECKING, NamedTuple

from kb.core.basis import Basis
from kb.core.budget import tick
from kb.misere.answers import FormAnswer, InUniverse, Option
from kb.misere.forms.expression import Expression, Played, Sum, nimber_name
from kb.misere.forms.normal import Normal
from kb.misere.quotients import solving, tables
from kb.misere.universes.standard import UNIVERSES
from kb.rulesets.built_in.octal import heaps_after

if TYPE_CHECKING:
    from kb.misere.quotients.answer import QuotientAnswer
    from kb.rulesets import Ruleset
    from kb.store.datasets import Store

# A sum with fewer stones may be small enough to build, and so to describe in full.
_FEW_STONES = 24
_LONGEST_LISTING = 2_000_000


class _Values:
    """The elements of the heaps of an octal game, in a proved quotient."""

    def __init__(self, found: QuotientAnswer) -> None:
        self.quotient, self.last = found.quotient(), found.proved_up_to or 0
        self._period = found.period
        self._elements = list(map(self.quotient.names.index, found.heap_values()))

    def reaches(self, heap: int) -> bool:
        return bool(self._period) or heap <= self.last

    def of(self, heap: int) -> int:
        return self._elements[_within(heap, self.last, self._period or 1) - 1]


@lru_cache(maxsize=256)
def _followed(code: str) -> _Values:
    found = tables.followed(tables.game(code))
    tick()  # so that a search that the budget cut short is not remembered
    return _Values(found)


class Heaps(NamedTuple):
    """Some heaps of an octal game, in the order given."""

    ruleset: Ruleset
    code: str
    sizes: tuple[int, ...]

    @classmethod
    def of(cls, *terms: Expression) -> Heaps | None:
        """Return the heaps of a sum, if it has nothing else and more than a few stones."""
        games: dict[str | None, Ruleset] = {}
        heaps: tuple[int, ...] = ()
        for expression in terms:
            sizes: list[tuple[int, ...]] = []
            for step in expression.steps:
                if isinstance(step, Sum):
                    sizes.append(sizes[step.g] + sizes[step.h])
                elif isinstance(step, Played) and (ruleset := step.position.ruleset).is_built_in:
                    (heap,) = step.position.terms
                    if ruleset.stem == "octal":
                        ruleset, heap = tables.game(heap[0]), heap[1]
                    games[ruleset.octal_code] = ruleset
                    sizes.append((heap,) if heap else ())
                else:
                    return None
            heaps += sizes[expression.results[0]]
        (code, ruleset), *others = games.items()
        if not code or others or sum(heaps) <= _FEW_STONES:
            return None
        return cls(ruleset, code, heaps)

    def stored(self, store: Store, position: str | None) -> FormAnswer | None:
        """Return the answer from the table quotients, if its quotient reaches the largest heap."""
        found = tables.find(store, self.ruleset)
        return self._answer(found, position) if found else None

    def computed(self, position: str | None) -> FormAnswer | None:
        """Return the answer from a quotient that is found within the current budget, if one is."""
        solver = solving.Solver(self.ruleset, self.ruleset.name, max(self.sizes))
        return self._answer(solver.of_ruleset(self.ruleset), position)

    def outcome(self) -> str | None:
        """Return the outcome, if the quotient that the table would hold reaches that far."""
        values = _followed(self.code)
        if not values.reaches(max(self.sizes)):
            return None
        return values.quotient.outcomes[values.quotient.product(map(values.of, self.sizes))]

    def _answer(self, found: QuotientAnswer, position: str | None) -> FormAnswer | None:
        values, sizes = _Values(found), self.sizes
        if not values.reaches(max(sizes)):
            return None
        quotient, value, last, period = values.quotient, values.of, values.last, found.period

        def is_p(*factors: int) -> bool:
            return quotient.outcomes[quotient.product(factors)] == "P"

        options: list[Option] = []
        length, has_win = 0, False
        for heap in dict.fromkeys(sizes):
            before, after = sizes[: sizes.index(heap)], sizes[sizes.index(heap) + 1 :]
            others = quotient.product(map(value, before + after))
            for left in heaps_after(self.code, heap):
                wins = is_p(others, *map(value, left))
                if length < _LONGEST_LISTING or (wins and not has_win):
                    name = self._name((*before, *left, *after))
                    options.append(Option(name, "P" if wins else "N", wins, (name,)))
                    length, has_win = length + len(name), has_win or wins
        reach = f"every heap, by its period {period}" if period else f"heaps up to {last}"
        detail = (
            f"from the misère quotient of {self.ruleset.name}, of order {found.proved_order}, "
            f"which is proved for {reach}; the form is not built"
        )
        if length >= _LONGEST_LISTING:
            detail += "; the moves are too many to list, but a winning one is there if any is"
        nim_value = _nim_values(self.code, last, max(sizes))
        total = nim_value and reduce(xor, map(nim_value, sizes))
        return FormAnswer(
            position=position,
            outcome="P" if is_p(*map(value, sizes)) else "N",
            left_options=tuple(options),
            right_options=tuple(options),
            universes=dict.fromkeys(UNIVERSES, InUniverse()),
            normal=None if total is None else Normal("N" if total else "P", nimber_name(total)),
            basis=Basis("stored" if found.basis.kind == "stored" else "computed", detail),
        )

    def _name(self, sizes: tuple[int, ...]) -> str:
        stem = "kayles(" if self.ruleset.stem == "kayles" else f"octal({self.code},"
        return " + ".join(f"{stem}{heap})" for heap in sizes) or "0"


def _within(heap: int, last: int, period: int) -> int:
    """Return the largest heap up to `last` that is a whole number of periods from this one."""
    return heap if heap <= last else last - (last - heap) % period


def _nim_values(code: str, last: int, largest: int) -> Callable[[int], int] | None:
    """Return the normal-play value of a heap, unless Guy and Smith's theorem finds no period."""
    values = [0]
    for heap in range(1, min(last, largest) + 1):
        reached = {reduce(xor, (values[n] for n in x), 0) for x in heaps_after(code, heap)}
        values.append(next(n for n in count() if n not in reached))
    if largest <= last:
        return values.__getitem__
    found = solving.periodicity(values[1:], code)
    return (lambda heap: values[_within(heap, last, found[0])]) if found else None
