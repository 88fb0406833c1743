"""The ledger of a position: whether each move wins, loses or is open, and how that is known."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import islice

from gmpy2 import remove

from kb.core.basis import Basis
from kb.core.budget import tick
from kb.sylver import theorems
from kb.sylver.answer import Family, Reply
from kb.sylver.cited import published
from kb.sylver.knowledge.deduction import Knowledge, Known
from kb.sylver.knowledge.facts import EVERY, Fact, Grounds, rank
from kb.sylver.position import Position

# The search for the first open move ends after this many moves: in {4}, 6 answers every even one.
MOST_TRIED = 300

_OPEN = Basis("unknown", "it is known neither to win nor to lose")
_QUIET_END = Basis("theorem", "it leaves a quiet ender, which is N, by the Quiet End Theorem")
_PRIME = Basis("theorem", "a prime from 5 up is P, by Hutchings's Theorem")
_FACTOR = Basis("theorem", "that prime then wins, by Hutchings's Theorem")


class Ledger:
    """What some knowledge, and the caller's `own` facts about a position, say of its moves.

    >>> ledger = Ledger(Knowledge(), Position.of(16, 40))
    >>> ledger.first_open, [family.description for family in ledger.families()]
    (4, ['every odd move'])
    """

    def __init__(self, knowledge: Knowledge, position: Position, *own: Fact) -> None:
        self._knowledge, self._position, self._own = knowledge, position, own
        self._direct = knowledge.of(position, *own)

    @cached_property
    def known(self) -> Known:
        """What is known of the position, which its moves may settle together."""
        if self._direct.outcome or self._horizon is None:
            return self._direct
        bases = [fact.basis for fact in self._direct.facts]
        for tried, move in enumerate(self._in_doubt()):
            after = self._knowledge.of(self._after(move))
            basis = after.basis or self._direct.loss(move)
            if basis is None or tried >= MOST_TRIED:
                return self._direct
            if after.outcome == "P":
                return self._with(Fact(self._position, "N", (move,), basis))
            bases.append(basis)
        why = "each move that a theorem leaves in doubt is known to leave an N-position"
        together = Grounds(Basis("stored", why), tuple(bases)).basis()
        why += ", if the cited results hold" * bool(together.assumes)
        why += ", by the book" * bool(together.book)
        return self._with(Fact(self._position, "P", (), replace(together, detail=why)))

    @property
    def first_open(self) -> int | None:
        """The least legal move above 1 that is known neither to win nor to lose."""
        if self.known.completeness:
            return None
        tried = islice(self._in_doubt(), MOST_TRIED)
        return next((move for move in tried if self.reply(move).status == "open"), None)

    def replies(self, up_to: int) -> tuple[Reply, ...]:
        """The entry for each legal move from 2 to this."""
        return tuple(map(self.reply, filter(self._position.is_legal, range(2, up_to + 1))))

    def unsettled(self, at_least_to: int) -> tuple[list[Reply], int | None]:
        """The entries that no fact about the position itself settles, and a bound on their moves.

        Every other move up to the bound loses. It is None if every other move does.
        """
        bound = max([at_least_to, *(fact.listed_to for fact in self._direct.facts)])
        listed: list[Reply] = []
        for move in self._in_doubt():
            if move > bound and bound != EVERY:
                return listed, max(bound, move - 1)
            listed.append(self.reply(move))
        return listed, None

    def reply(self, move: int) -> Reply:
        """Return the entry for a legal move.

        Among the replies with the fewest assumptions, the least is given.
        """
        option, known = self._after(move), self.known
        after = self._knowledge.of(option)
        if won := known.wins.get(move) or (after.basis if after.outcome == "P" else None):
            return Reply(move, option.label, "wins", None, won, published(option.label, "P"))
        if (basis := self.basis(move)) is _OPEN:
            return Reply(move, option.label, "open", None, basis)
        answer = min(after.wins, key=lambda each: len(after.wins[each].assumes), default=None)
        source = published(option.label, "N")
        if answer and not source:
            source = published(Position.of(*option.generators, answer).label, "P")
        if answer and not after.wins[answer].assumes:
            return Reply(move, option.label, "loses", answer, after.wins[answer], source)
        grounds = Grounds(basis, (after.wins[answer],) if answer else ())
        return Reply(move, option.label, "loses", answer, grounds.basis(), source)

    def option(self, move: int) -> "Ledger":
        """The ledger of the position that a legal move leaves."""
        return Ledger(self._knowledge, self._after(move))

    def basis(self, move: int) -> Basis:
        """How it is known whether a legal move wins, whatever its answer may be."""
        bases = self._knowledge.of(self._after(move)).basis, self._direct.loss(move)
        return min(filter(None, bases), key=rank, default=self.known.loss(move) or _OPEN)

    def families(self) -> tuple[Family, ...]:
        """The infinite sets of moves that one argument settles."""
        g, known = self._position.gcd, self.known
        if g == 1:
            return ()
        if g == 0:
            multiples = "every composite number with a prime factor from 5 up"
            return Family("every prime from 5 up", "wins", _PRIME), Family(
                multiples, "loses", _FACTOR
            )
        found = []
        if basis := known.completeness:
            found.append(Family(f"every move{_but(tuple(known.wins))}", "loses", basis))
        if self._is_quiet and self._position.generators not in ((2,), (3,)):
            coprime = "odd move" if g & (g - 1) == 0 else f"move coprime to {g}"
            above = f" above {last}" if (last := self._last_coprime_in_doubt()) else ""
            found.append(Family(f"every {coprime}{above}", "loses", _QUIET_END))
        elif not found and (odd := [fact for fact in known.facts if fact.odd_to == EVERY]):
            wins = tuple(move for move in odd[0].winning_moves if move % 2)
            found.append(Family(f"every odd move{_but(wins)}", "loses", odd[0].basis))
        if not known.completeness and _rough_part(g) > 1:
            sharing = "every move that a prime factor of g from 5 up divides, but that prime"
            found.append(Family(sharing, "loses", _FACTOR))
        return tuple(found)

    def _with(self, fact: Fact) -> Known:
        return self._knowledge.of(self._position, *self._own, fact)

    def _after(self, move: int) -> Position:
        return Position.of(*self._position.generators, move)

    @cached_property
    def _is_quiet(self) -> bool:
        """Whether H is a quiet ender. The Quiet End Theorem then applies, whatever g is."""
        return self._position.gcd > 1 and self._position.reduced.is_quiet_ender

    @cached_property
    def _f(self) -> int:
        return self._position.reduced.frobenius or 0

    def _last_coprime_in_doubt(self) -> int | None:
        """A bound on the moves coprime to g that leave no ender. All are gaps of H."""
        if self._f > MOST_TRIED:
            return self._f
        for move in range(self._f, 1, -1):
            if math.gcd(move, self._position.gcd) == 1:
                found = theorems.verdict(self._after(move))
                if found is None or found.outcome == "P":
                    return move
        return None

    @cached_property
    def _horizon(self) -> int | None:
        """A number above which every move is known to lose, or is among the known wins."""
        position, facts = self._position, self._direct.facts
        if position.gcd == 1:
            return position.frobenius
        if any(fact.listed_to == EVERY for fact in facts):
            return EVERY
        all_odd = position.gcd == 2 and any(fact.odd_to == EVERY for fact in facts)
        if all_odd or (position.gcd > 1 and position.is_short):
            return position.gcd * max(self._f, 1)
        return None

    def _in_doubt(self) -> Iterator[int]:
        """Yield the legal moves above 1 in order, omitting some that are known to lose."""
        position, facts = self._position, self._direct.facts
        move, odd_to = 1, max((fact.odd_to for fact in facts), default=1)
        if facts:
            longest = max(facts, key=lambda fact: fact.listed_to)
            yield from longest.open_moves
            move = longest.listed_to
        while move != EVERY and (self._horizon is None or move < self._horizon):
            tick()
            move += 1
            if move % 2 and move <= odd_to:
                # Beyond 2f no even move is legal.
                move = odd_to if position.gcd == 2 and move > 2 * self._f else move
            elif position.is_legal(move):
                yield move


def _rough_part(g: int) -> int:
    return int(remove(remove(g, 2)[0], 3)[0])


def _but(wins: tuple[int, ...]) -> str:
    return f" but {', '.join(map(str, wins))}" if wins else ""
