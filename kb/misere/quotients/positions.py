"""A ruleset's positions, or some forms, as the move graphs that the search and the checker take."""

from __future__ import annotations

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from typing import TYPE_CHECKING

from kb.core.budget import tick
from kb.core.errors import BadInput
from kb.misere.forms import printing
from kb.misere.forms.form import Form, subpositions
from kb.quotients.game import Game, Sum, add

if TYPE_CHECKING:
    from kb.rulesets import Ruleset
    from kb.rulesets.notation import Value

# The labels of the positions whose sum something is.
Terms = tuple[str, ...]

_BYTES_PER_OPTION = 400


class Positions:
    """Positions by their labels, closed under options: some forms, or none yet of a ruleset.

    `moves` has each one's Left and Right options as the rules give them, and `parts` the terms of
    each that was asked for. `sums` has every one of either kind as a sum in `game`.
    """

    def __init__(self, source: Ruleset | Sequence[Form]) -> None:
        forms = subpositions(source) if isinstance(source, Sequence) else []
        is_impartial = all(g.left == g.right for g in forms)
        self.game = Game(is_impartial=getattr(source, "is_impartial", is_impartial))
        self.moves: dict[str, list[list[Terms]]] = {}
        self.parts: dict[str, Terms] = {}
        self.sums: dict[str, Sum] = {}
        self._terms: dict[Value, Terms] = {}
        self._positions: dict[str, Value] = {}
        self._options = 0
        ordered = sorted(forms, key=lambda g: (g.birthday, g.edges))
        labels = {g: printing.text(g) for g in ordered}
        for g in ordered:
            if g.has_tombstone:
                raise BadInput("a quotient is of ordinary forms, which have no tombstone")
            self._add(labels[g], [[(labels[x],) for x in side] for side in g.sides])

    def add_size(self, ruleset: Ruleset, size: int) -> list[str]:
        """Add a ruleset's positions of one size, and all that play reaches. Return their labels."""
        asked, found = {}, {}
        positions = ruleset.positions(size)
        with ruleset.running():
            for position in positions:
                asked[ruleset.label(position)] = self._split(ruleset, position)
            waiting = [label for terms in asked.values() for label in terms]
            while waiting:
                if (label := waiting.pop()) not in self.moves and label not in found:
                    found[label] = options = self._listed(ruleset, self._positions[label])
                    waiting += {x for side in options for terms in side for x in terms}
        earlier = {
            label: sorted({x for side in options for terms in side for x in terms} & found.keys())
            for label, options in sorted(found.items())
        }
        try:
            for label in TopologicalSorter(earlier).static_order():
                self._add(label, found[label])
        except CycleError as error:
            raise ruleset.cycle([self._positions[x] for x in error.args[1][:0:-1]]) from None
        self.parts |= asked
        for label, terms in asked.items():
            self.sums.setdefault(label, self._sum(terms))
        return list(asked)

    def _split(self, ruleset: Ruleset, position: Value) -> Terms:
        if position not in self._terms:
            parts = ruleset.parts(position)
            self._terms[position] = labels = tuple(map(ruleset.label, parts))
            self._positions.update(zip(labels, parts, strict=True))
        return self._terms[position]

    def _listed(self, ruleset: Ruleset, position: Value) -> list[list[Terms]]:
        tick()
        sides = [
            [
                tuple([x for term in option for x in self._split(ruleset, term)])
                for option in ruleset.options(position, side)
            ]
            for side in range(1 if ruleset.is_impartial else 2)
        ]
        self._options += 1 + sum(map(len, sides))
        self.game.memory.require(self._options * _BYTES_PER_OPTION)
        return [sides[0], sides[-1]]

    def _sum(self, terms: Terms) -> Sum:
        return add(*map(self.sums.__getitem__, terms))

    def _add(self, label: str, options: list[list[Terms]]) -> None:
        tick()
        left, right = options
        rights = None if right is left else map(self._sum, right)
        self.sums[label] = self.game.component(map(self._sum, left), rights)
        self.moves[label] = options
