"""The quotient of a ruleset, a size at a time, or of some forms; and its check by plain code."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING

from kb.core.basis import Basis
from kb.core.budget import CLOCK, budget, now, remaining, tick
from kb.core.errors import OverBudget
from kb.misere.quotients.answer import QuotientAnswer
from kb.misere.quotients.positions import Positions
from kb.quotients import plain
from kb.quotients.quotient import spelled
from kb.quotients.trial import trials
from kb.text.messages import counted

if TYPE_CHECKING:
    from kb.misere.forms.form import Form
    from kb.rulesets import Ruleset

# With no size given, a trial takes further sizes until it has this many components, or sizes.
_ENOUGH_TO_TRY = 8
_PROVED = "found by search, and proved for every sum by induction"
_PROVED_SO_FAR = "The presentation is that of the positions up to it, and holds on all their sums"


def periodicity(values: Sequence[object], code: str) -> tuple[int, int] | None:
    """Return the period and the preperiod that the values of heaps 1, 2, ... prove, if any.

    Let a move take at most k stones. If heaps n and n + p are equal for n0 <= n < 2n0 + p + k, in
    the quotient of the heaps up to 2n0 + 2p + k, they are for all n >= n0, and it is the whole
    game's. That is the periodicity theorem of Plambeck and Siegel (arXiv:math/0609825).

    >>> periodicity("abababab", "0.33"), periodicity("abababa", "0.33")
    ((2, 1), None)
    """
    last, most_taken = len(values), len(code) - 2
    for period in range(1, last // 2):
        start = last - period + 1
        while start > 1 and values[start - 2] == values[start - 2 + period]:
            start -= 1
        if 2 * start + 2 * period + most_taken <= last:
            return period, start
    return None


class Solver:
    """The search for one quotient. What it has proved survives the end of its budget."""

    def __init__(self, source: Ruleset | Sequence[Form], of: str, up_to: int | None = None) -> None:
        with CLOCK.paused():
            from kb.quotients.search import Search

        self.positions = Positions(source)
        self.search = Search(self.positions.game)
        self._proved = copy(self.search)
        self._labels: list[str] = []
        self._why = ""
        rules = None if isinstance(source, Sequence) else source.rules
        self._answer = QuotientAnswer(
            of=of, rules=rules, up_to=up_to, basis=Basis("computed", _PROVED)
        )

    def sizes(self, ruleset: Ruleset, most_candidates: int | None = None) -> Iterator[int]:
        """Prove the quotient of each size in turn, and yield the size, until a period is proved."""
        heaps: list[str] = []
        growth: tuple[tuple[int, int], ...] = ()
        for size in count(1):
            tick()
            heaps += self.positions.add_size(ruleset, size)
            self.search.prove(most_candidates)
            if self.search.order > self._proved.order:
                growth += ((size, self.search.order),)
            self._keep()
            self._answer = replace(self._answer, proved_up_to=size, growth=growth)
            if code := ruleset.octal_code:
                values = [self.search.product(self.positions.sums[each]) for each in heaps]
                if found := periodicity(values, code):
                    self._answer = replace(self._answer, period=found[0], preperiod=found[1])
            yield size
            if self._answer.period:
                return

    def of_ruleset(self, ruleset: Ruleset) -> QuotientAnswer:
        """Return the quotient up to the size asked for, or as much as the budget allows."""
        up_to = self._answer.up_to
        try:
            with budget(remaining() * (0.9 if ruleset.is_impartial else 0.4), now()):
                for size in self.sizes(ruleset):
                    if size == up_to:
                        break
            return continued(self.answer(), ruleset)
        except OverBudget as error:
            answer = self._cut_short(error)
        if ruleset.is_impartial:
            return answer
        size = answer.proved_up_to or 0
        with suppress(OverBudget):
            while size < (up_to or _ENOUGH_TO_TRY):
                self.positions.add_size(ruleset, size := size + 1)
                if not up_to and len(self.positions.game.options) >= _ENOUGH_TO_TRY:
                    break
            return self._tried(answer, f"the positions up to size {size}")
        return answer

    def of_forms(self) -> QuotientAnswer:
        """Return the quotient of some forms, or a guess at it."""
        try:
            with budget(remaining() * 0.4, now()):
                self.search.prove()
        except OverBudget as error:
            return self._tried(self._cut_short(error), "the forms and their subpositions")
        self._keep()
        return self.answer()

    def _keep(self) -> None:
        self._proved, self._labels = copy(self.search), list(self.positions.sums)

    def answer(self) -> QuotientAnswer:
        """Return the quotient of the last size that was proved."""
        quotient, sums, order = self._proved.quotient(), self.positions.sums, self._proved.order
        return replace(
            self._answer,
            proved=True,
            quotient_order=order,
            at_least=order,
            proved_order=order,
            generators=quotient.generators,
            relations=quotient.relations,
            p_portion=quotient.p_portion,
            outcomes=dict(zip(quotient.names, quotient.outcomes, strict=True)),
            values={x: quotient.names[self._proved.product(sums[x])] for x in self._labels},
        )

    def _cut_short(self, error: OverBudget) -> QuotientAnswer:
        self._why = why = "the budget ran out" if error.reason == "time" else str(error)
        with budget(remaining() / 4, now()):
            at_least = self.search.at_least()
        if self._answer.proved_up_to:
            return partial(self.answer(), why, at_least)
        return replace(self._answer, at_least=at_least, basis=Basis("unknown", why))

    def _tried(self, answer: QuotientAnswer, what: str) -> QuotientAnswer:
        """Return an answer with the presentation that held on the longest sums that were played."""
        why = self._why + (f"; {_last(answer)}" if answer.proved_up_to else "")
        with suppress(OverBudget):
            for trial in trials(self.positions.game):
                detail = (
                    f"{why}. The presentation is not proved: it held for {what}, on products of up "
                    f"to {counted(trial.terms, 'generator')}, each played beside "
                    f"{counted(trial.contexts, 'short sum')}"
                )
                words = {
                    label: sorted(g for k in terms for g in trial.values[k])
                    for label, terms in self.positions.sums.items()
                }
                answer = replace(
                    answer,
                    is_guess=True,
                    at_least=max(answer.at_least, len(trial.outcomes)),
                    generators=trial.generators,
                    relations=trial.relations,
                    p_portion=tuple(x for x, outcome in trial.outcomes.items() if outcome == "P"),
                    outcomes=trial.outcomes,
                    values={label: spelled(tuple(word)) for label, word in words.items()},
                    basis=Basis("unknown", detail),
                )
        return answer


def _last(proved: QuotientAnswer) -> str:
    return f"the last size proved is {proved.proved_up_to:,}, with order {proved.proved_order:,}"


def partial(proved: QuotientAnswer, why: str, at_least: int) -> QuotientAnswer:
    """Return the answer to a question of which only a smaller size is proved."""
    return replace(
        proved,
        proved=False,
        quotient_order=None,
        at_least=max(at_least, proved.at_least),
        basis=Basis("unknown", f"{why}; {_last(proved)}. {_PROVED_SO_FAR}"),
    )


def heap_label(ruleset: Ruleset, heap: int) -> str:
    """Return the label of a heap of an octal game."""
    return ruleset.label(ruleset.positions(heap)[0])


def continued(answer: QuotientAnswer, ruleset: Ruleset) -> QuotientAnswer:
    """Return an answer with the values that its period gives, as far as the size asked for."""
    if not answer.period:
        return answer
    values = dict(answer.values or {})
    for heap in range((answer.proved_up_to or 0) + 1, (answer.up_to or 0) + 1):
        values[heap_label(ruleset, heap)] = values[heap_label(ruleset, heap - answer.period)]
    detail = f"{answer.basis.detail}; by the periodicity theorem it is the whole game's"
    return replace(answer, values=values, basis=replace(answer.basis, detail=detail))


def check(answer: QuotientAnswer, source: Ruleset | Sequence[Form]) -> None:
    """Raise NotProved unless the plain checker accepts a proved answer, from the rules afresh."""
    positions, values, code = Positions(source), answer.values or {}, None
    if not isinstance(source, Sequence):
        code = source.octal_code
        for size in range(1, (answer.proved_up_to or 0) + 1):
            positions.add_size(source, size)
    outcomes = answer.outcomes or {}
    monoid = plain.check(positions.moves, values, answer.relations or (), outcomes)
    for label, terms in positions.parts.items():
        if monoid.product([values[label]]) != monoid.product(values[x] for x in terms):
            raise plain.NotProved(f"{label} does not have the value of its parts")
    p_portion = tuple(x for x in outcomes if outcomes[x] == "P")
    if (answer.quotient_order, answer.p_portion) != (len(outcomes), p_portion):
        raise plain.NotProved("the order or the P-portion is not that of the elements")
    if period := answer.period:
        heaps, start = answer.heap_values(), answer.preperiod or 0
        needed = 2 * start + 2 * period + len(code or "") - 2
        repeats = start > 0 and heaps[start - 1 : -period] == heaps[start - 1 + period :]
        if not code or not repeats or needed > (answer.proved_up_to or 0):
            raise plain.NotProved("the periodicity theorem does not apply")
