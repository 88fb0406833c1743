"""The best that is known of a position, from theorems and from every source of facts.

A position is N if a move leaves a P-position, or if a losing move leaves it. A proof outranks a
citation, and of two proofs the one that assumes less is taken. Nothing here reads a clock or
searches, so the same facts always give the same answer.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeVar, cast

from kb.core.basis import Basis
from kb.core.budget import budget, now
from kb.sylver import theorems
from kb.sylver.frobenius import is_sum
from kb.sylver.knowledge.facts import (
    EVERY,
    Contradiction,
    Disagreement,
    Fact,
    Grounds,
    Outcome,
    derived,
    rank,
)
from kb.sylver.knowledge.index import FactIndex
from kb.sylver.position import Position

_T = TypeVar("_T")

# A table that is too large to index says what it can of one position.
Table = Callable[[Position], Fact | None]

_MOST_REMEMBERED = 50_000
_SMALL_NUMBER, _FEW_NUMBERS, _SECONDS_IF_LARGE = 1 << 12, 64, 0.5


class Known(NamedTuple):
    """What is known of a position. Each part has the best basis that there is for it.

    `facts` are about the position itself. `overruled` holds the citations that a proof refutes.
    """

    outcome: Outcome | None
    basis: Basis | None
    wins: Mapping[int, Basis]
    facts: tuple[Fact, ...]
    overruled: tuple[Disagreement, ...]

    @property
    def completeness(self) -> Basis | None:
        """How it is known that no other move wins, if that is known."""
        return _best(fact.basis for fact in self.facts if fact.is_complete)

    def grounds(self) -> Grounds:
        """What the outcome and the list of winning moves rest on."""
        moves = (*self.wins.values(), *filter(None, [self.completeness]))
        return Grounds(self.basis or Basis("unknown", "nothing settles it"), moves, self.overruled)

    def loss(self, move: int) -> Basis | None:
        """Return the basis on which a legal move loses, by a fact about this position."""
        return _best(fact.basis for fact in self.facts if fact.loses(move))


class Knowledge:
    """Some sources of facts, and all that follows from them. Threads may share it.

    Without `citations` or `book`, a fact that rests on one of those is not used.

    >>> fact = Fact(Position.of(16, 20, 34), "P", (), Basis("computed", "a proof"))
    >>> known = Knowledge([FactIndex([fact])]).of(Position.of(16, 34))
    >>> known.outcome, list(known.wins), known.basis.detail
    ('N', [20], '20 leaves {16,20,34}, which is P (a proof)')
    """

    def __init__(
        self,
        indexes: Sequence[FactIndex] = (),
        tables: Sequence[Table] = (),
        *,
        citations: bool = True,
        book: bool = True,
    ) -> None:
        self.citations, self.book = citations, book
        self._indexes, self._tables = [each for each in indexes if each.facts], tables
        self._remembered: dict[Hashable, Any] = {}

    def __bool__(self) -> bool:
        return bool(self._indexes or self._tables)

    @cached_property
    def proved(self) -> "Knowledge":
        """The part that needs no citation."""
        if not self.citations:
            return self
        kept = [each for each in self._indexes if not all(f.basis.assumes for f in each.facts)]
        return Knowledge(kept, self._tables, citations=False, book=self.book)

    def plus(self, facts: Iterable[Fact]) -> "Knowledge":
        """This knowledge with more facts."""
        indexes = [FactIndex(facts), *self._indexes]
        return Knowledge(indexes, self._tables, citations=self.citations, book=self.book)

    def positions(self) -> list[Position]:
        """Each position that an indexed fact is about."""
        return list({each.position: None for index in self._indexes for each in index.facts})

    def following(self, position: Position) -> list[Fact]:
        """The indexed facts about this position, and about those that play from it can reach."""
        facts = filter(self._allows, (each for index in self._indexes for each in index.facts))
        numbers = position.generators
        return [f for f in facts if all(is_sum(n, f.position.generators) for n in numbers)]

    def of(self, position: Position, *own: Fact) -> Known:
        """What is known of a position, given the caller's `own` facts about it too.

        Raises Contradiction if two proofs disagree, or two citations that no proof decides between.
        """
        return self.remembered((position.generators, own), partial(self._deduce, position, own))

    def remembered(self, key: Hashable, make: Callable[[], _T]) -> _T:
        """Return `make()`, cached. It must depend only on this knowledge and the key."""
        try:
            return cast(_T, self._remembered[key])
        except KeyError:
            if len(self._remembered) >= _MOST_REMEMBERED:
                self._remembered.clear()
        value = self._remembered[key] = make()
        return value

    def _deduce(self, position: Position, own: tuple[Fact, ...]) -> Known:
        facts = [*own, *_by_theorem(position)]
        facts += [fact for table in self._tables if (fact := table(position))]
        facts += [fact for index in self._indexes for fact in index.about(position)]
        facts = [fact for fact in facts if self._allows(fact)]
        stated = [(move, fact.basis) for fact in facts for move in fact.winning_moves]
        wins = [each for each in stated if not each[1].assumes]
        claims = [(fact.outcome, fact.basis) for fact in facts if fact.outcome]
        for index in self._indexes:
            for move, fact in index.after(position):
                if self._stands(fact):
                    step = f"{move} leaves {fact.position}, which is P"
                    wins.append((move, derived(fact.basis, step)))
                    claims.append(("N", wins[-1][1]))
        for index in self._indexes:
            for move, fact in index.before(position):
                if self._stands(fact):
                    claims.append(("N", derived(fact.basis, f"{move} loses in {fact.position}")))
        # Of two citations, that of the P-position is named: it serves its other neighbours too.
        wins += [each for each in stated if each[1].assumes]
        return _reconciled(position, facts, wins, claims)

    def _allows(self, fact: Fact) -> bool:
        return fact.is_usable(citations=self.citations, book=self.book)

    def _stands(self, fact: Fact) -> bool:
        """Whether a fact may be used to settle a neighbour. It may not if a proof refutes it."""
        if not self._allows(fact):
            return False
        if not fact.basis.assumes:
            return True
        return self.proved.of(fact.position).outcome in (None, fact.outcome)


def is_small(numbers: tuple[int, ...]) -> bool:
    """Whether arithmetic on these ascending numbers is always quick."""
    return len(numbers) <= _FEW_NUMBERS and (not numbers or numbers[-1] <= _SMALL_NUMBER)


def deducing(numbers: tuple[int, ...]) -> AbstractContextManager[None]:
    """Set the time budget for deductions.

    Small numbers get no limit, so that their answers never depend on a clock.
    """
    return budget(math.inf if is_small(numbers) else _SECONDS_IF_LARGE, now())


def _best(bases: Iterable[Basis]) -> Basis | None:
    return min(bases, key=rank, default=None)


def _by_theorem(position: Position) -> list[Fact]:
    if (found := theorems.verdict(position)) is None:
        return []
    basis, listed_to = Basis("theorem", found.reason), EVERY if found.complete else 1
    return [Fact(position, found.outcome, found.winning_moves, basis, listed_to)]


def _reconciled(
    position: Position,
    facts: list[Fact],
    wins: list[tuple[int, Basis]],
    claims: list[tuple[Outcome, Basis]],
) -> Known:
    """Drop each citation that a proof refutes, and take the best of what is left."""
    p, n = ([basis for said, basis in claims if said == outcome] for outcome in "PN")
    conflicts = [Disagreement(position, one, other) for one in p for other in n]
    conflicts += [
        Disagreement(position.play(move), basis, fact.basis)
        for move, basis in wins
        for fact in facts
        if fact.outcome != "P" and fact.loses(move)
    ]
    overruled = [each for each in conflicts if bool(each.p.assumes) != bool(each.n.assumes)]
    refuted = {each.p if each.p.assumes else each.n for each in overruled}
    for each in conflicts:
        if each.p not in refuted and each.n not in refuted:
            raise Contradiction(f"two sources disagree: {each}; check both with certificates")
    if refuted:
        facts = [fact for fact in facts if fact.basis not in refuted]
        wins = [each for each in wins if each[1] not in refuted]
        claims = [each for each in claims if each[1] not in refuted]
    best: dict[int, Basis] = {}
    for move, basis in sorted(wins, key=lambda each: (each[0], rank(each[1]))):
        best.setdefault(move, basis)
    if not claims:
        return Known(None, None, best, tuple(facts), ())
    outcome, basis = min(claims, key=lambda each: rank(each[1]))
    # What a winning move assumes is assumed anyway, so the outcome need assume no more.
    if basis.assumes and (won := _best(best.values())) and rank(won) <= rank(basis):
        basis = won
    return Known(outcome, basis, best, tuple(facts), tuple(overruled[:1]))
