"""A fact, which is what one source says of one position, and what an answer rests on."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from kb.core.basis import Basis
from kb.core.budget import Stop
from kb.core.errors import Error
from kb.sylver.answer import Answer
from kb.sylver.position import Position

Outcome = Literal["N", "P"]

# As a bound on moves, it stands for no bound.
EVERY = 2**53


class Contradiction(Error):
    """Two sources disagree, and neither outranks the other. The message names both."""

    code = "contradiction"


@dataclass(frozen=True)
class Fact:
    """What one source says of a position: its outcome, some winning moves, and which moves lose.

    A move that is not in `winning_moves` loses if it is at most `listed_to` and not in
    `open_moves`, or if it is odd and at most `odd_to`.

    >>> fact = Fact(Position.of(16), None, (), Basis("computed", ""), 14, (12,))
    >>> fact.loses(10), fact.loses(12), fact.loses(18)
    (True, False, False)
    """

    position: Position
    outcome: Outcome | None
    winning_moves: tuple[int, ...]
    basis: Basis
    listed_to: int = 1
    open_moves: tuple[int, ...] = ()
    odd_to: int = 1

    @classmethod
    def of(cls, answer: Answer) -> "Fact":
        """What an answer says. It must have its generators."""
        assert answer.generators is not None
        listed_to = EVERY if answer.winning_moves_complete else 1
        if answer.open_moves is not None:
            listed_to = answer.open_above or EVERY
        doubtful = tuple(each.move for each in answer.open_moves or ())
        position, basis = Position(answer.generators), answer.basis
        if answer.outcome is None:
            basis = replace(basis, kind="computed", detail="a search showed that the move loses")
        return cls(position, answer.outcome, answer.winning_moves, basis, listed_to, doubtful)

    @property
    def is_complete(self) -> bool:
        """Whether every move that is not said to win loses."""
        return self.outcome == "P" or (self.listed_to == EVERY and not self.open_moves)

    def loses(self, move: int) -> bool:
        """Whether it says that this legal move loses."""
        if move in self.winning_moves:
            return False
        if self.outcome == "P" or (move % 2 and min(move, EVERY) <= self.odd_to):
            return True
        return min(move, EVERY) <= self.listed_to and move not in self.open_moves

    def implies(self, other: "Fact") -> bool:
        """Whether it says all that another fact about its position does."""
        if other.outcome not in (None, self.outcome):
            return False
        if not set(other.winning_moves) <= set(self.winning_moves):
            return False
        return self.is_complete or (
            self.listed_to >= other.listed_to
            and self.odd_to >= other.odd_to
            and not any(map(other.loses, self.open_moves))
        )

    def is_usable(self, *, citations: bool, book: bool) -> bool:
        """Whether it needs no source but those allowed."""
        return (citations or not self.basis.assumes) and (book or not self.basis.book)

    def written_into(self, answer: Answer) -> Answer:
        """A copy of the answer with this outcome, which must be known, and these winning moves."""
        return replace(
            answer,
            outcome=self.outcome,
            winning_moves=self.winning_moves,
            winning_moves_complete=self.is_complete,
            basis=self.basis,
        )

    def p_positions(self) -> list["Fact"]:
        """The P-position that each winning move leaves."""
        return [
            Fact(Position.of(*self.position.generators, move), "P", (), self._won_by(move))
            for move in self.winning_moves
        ]

    def _won_by(self, move: int) -> Basis:
        # A theorem may have given only the outcome, and a search the move.
        kind = "stored" if self.basis.kind == "theorem" else self.basis.kind
        return derived(replace(self.basis, kind=kind), f"{move} wins in {self.position}")


def merged(old: Fact, new: Fact) -> Fact:
    """All that either of two facts about one position says. Raises Contradiction.

    If one says all, the result rests on that alone, and of two such on the more trustworthy.
    """
    for one, other in (old, new), (new, old):
        if (one.outcome, other.outcome) == ("N", "P") or any(map(other.loses, one.winning_moves)):
            raise Contradiction(
                f"two results for {old.position} disagree: {_summary(old)}, and {_summary(new)}; "
                "cgtkb verify tests each"
            )
    if whole := [one for one, other in ((old, new), (new, old)) if one.implies(other)]:
        return min(whole, key=lambda each: rank(each.basis))
    longer, other = (new, old) if new.listed_to > old.listed_to else (old, new)
    wins = tuple(sorted({*old.winning_moves, *new.winning_moves}))
    basis = longer.basis if longer.outcome or not other.outcome else other.basis
    return replace(
        longer,
        basis=basis.using(old.basis.uses | new.basis.uses),
        outcome=old.outcome or new.outcome,
        winning_moves=wins,
        open_moves=tuple(x for x in longer.open_moves if not other.loses(x) and x not in wins),
        odd_to=max(old.odd_to, new.odd_to),
    )


def combined(old: Answer, new: Answer) -> Answer:
    """Two answers with an outcome as one: their facts merged, with the invariants of both."""
    found = {name: value for name, value in vars(new).items() if getattr(old, name) is None}
    return merged(Fact.of(old), Fact.of(new)).written_into(replace(old, **found))


def _summary(fact: Fact) -> str:
    said = f"{fact.outcome or 'open'} with the winning moves {list(fact.winning_moves)}"
    return f"{said} ({fact.basis.detail})"


def rank(basis: Basis) -> tuple[int, bool, bool]:
    """Return the sort key of a basis. The most trustworthy comes first."""
    return len(basis.assumes), basis.kind == "cited", bool(basis.book)


def derived(basis: Basis, step: str) -> Basis:
    """Return the basis of a deduction in one step from this fact.

    A citation's basis already names its position.
    """
    return basis if basis.kind == "cited" else replace(basis, detail=f"{step} ({basis.detail})")


class Disagreement(NamedTuple):
    """Two sources on a position, of which the first says that it is P and the second N."""

    position: Position
    p: Basis
    n: Basis

    def __str__(self) -> str:
        return f"{self.position} is P ({self.p.detail}), and also N ({self.n.detail})"


@dataclass(frozen=True)
class Grounds:
    """The sources of an answer: the basis of its outcome, those of its `moves`, and remarks.

    `left_on_cluster` counts the moves that a cluster did not settle.

    >>> Grounds(Basis("theorem", "it is an ender"), stop=Stop.after(2)).basis().detail
    'it is an ender; then the budget of 2 s ran out'
    """

    outcome: Basis
    moves: tuple[Basis, ...] = ()
    overruled: tuple[Disagreement, ...] = ()
    stop: Stop | None = None
    left_on_cluster: int = 0

    def basis(self) -> Basis:
        """Merge the sources into one basis."""
        own, every = self.outcome, (self.outcome, *self.moves)
        assumes = tuple(sorted({name for each in every for name in each.assumes}))
        book = tuple(sorted({name for each in every for name in each.book}))
        solves = tuple(sorted({name for each in every for name in each.solves}))
        is_settled = own.kind != "unknown"
        clauses = [own.detail] if own.detail else []
        if book and not own.book:
            clauses.append("what is said of its moves uses the book")
        if assumes and not own.assumes and is_settled:
            clauses.append("the outcome needs no citation, but the list of winning moves does")
        clauses += [f"a proof outweighs a citation: {each}" for each in self.overruled]
        if self.stop:
            clauses.append("then " * bool(clauses) + self.stop.message)
        if self.left_on_cluster:
            clauses.append(f"the cluster left {self.left_on_cluster:,} of its moves open")
        kind = "stored" if book and is_settled and own.kind != "cited" else own.kind
        return Basis(kind, "; ".join(clauses), assumes, book, solves)
