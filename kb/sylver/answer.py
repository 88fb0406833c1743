"""The answers about a Sylver Coinage position: to a lookup or a solve, and to `replies`."""

from dataclasses import dataclass
from typing import Literal

from kb.core.basis import Basis
from kb.text.report import Displayed


@dataclass(frozen=True)
class OpenMove:
    """A move that is known neither to win nor to lose, and the position that it leaves.

    Where that position has g = 2, every odd reply up to `searched_to` is known to lose.
    """

    move: int
    position: str
    searched_to: int | None
    detail: str


@dataclass(frozen=True)
class Proof:
    """The proof of a position in the book, or of a solve with a certificate.

    `checked` is `independent` if the certificate is recorded as verified with none of the solver's
    code. `certificate` says whether `cgtkb certificate` has one.
    """

    proved_by: str
    proved_at: str | None
    checked: Literal["independent"] | None
    published: str | None
    certificate: bool


@dataclass(kw_only=True)
class Answer(Displayed):
    """What is known of a position: its invariants, its outcome and its winning moves.

    A field is None where it is not defined, or was not found within the budget.

    `winning_moves` lists those known and never 1; `winning_moves_complete` says that there is no
    other. `legal_moves` includes 1, and is None when infinite or longer than 10,000.

    While the outcome is unknown, every legal move loses but for `open_moves` and, if `open_above`
    is set, perhaps some greater than that. Both are None when g is 1. `first_open` is the least
    move that is known neither to win nor to lose, whatever the outcome.

    `published` says who published the outcome, however it is known here. None means only that we
    know of no source.
    """

    position: str | None = None
    generators: tuple[int, ...] | None = None
    gcd: int
    frobenius: int | None = None
    genus: int | None = None
    legal_moves: tuple[int, ...] | None = None
    outcome: Literal["N", "P"] | None = None
    winning_moves: tuple[int, ...] = ()
    winning_moves_complete: bool = False
    nim_value: int | None = None
    is_ender: bool | None = None
    is_quiet_ender: bool | None = None
    enclosure: str | None = None
    pairs: tuple[tuple[int, int], ...] | None = None
    length: Literal["short", "long"] | None = None
    probably: Literal["N", "P"] | None = None
    open_moves: tuple[OpenMove, ...] | None = None
    open_above: int | None = None
    first_open: int | None = None
    published: str | None = None
    proof: Proof | None = None
    basis: Basis


@dataclass(frozen=True)
class Reply:
    """A legal move, and the position that it leaves. `answer` is a known winning reply."""

    move: int
    leaves: str
    status: Literal["wins", "loses", "open"]
    answer: int | None
    basis: Basis
    published: str | None = None


@dataclass(frozen=True)
class Family:
    """An infinite set of moves that one argument settles."""

    description: str
    status: Literal["wins", "loses"]
    basis: Basis


@dataclass(frozen=True, kw_only=True)
class Replies(Displayed):
    """The ledger of a position: each legal move from 2 to `up_to`, and the families of moves.

    `basis` is that of `outcome`. `first_open` may be greater than `up_to`.
    """

    position: str | None
    outcome: Literal["N", "P"] | None = None
    first_open: int | None = None
    up_to: int
    replies: tuple[Reply, ...] = ()
    families: tuple[Family, ...] = ()
    basis: Basis


@dataclass(frozen=True)
class NextTry:
    """The position that a campaign would try next for an open move, and its estimated CPU time.

    `seconds` is None if there is no estimate, as when the position is too large for every method.

    >>> print(NextTry(76, "{16,40,74,76}", 40))
    {16,40,74,76}, about 40 s
    """

    move: int
    position: str
    seconds: int | None

    def __str__(self) -> str:
        return f"{self.position}, " + (
            f"about {self.seconds:,} s" if self.seconds else "no estimate"
        )


@dataclass(frozen=True, kw_only=True)
class CampaignReplies(Replies):
    """The ledger after a campaign, with the next try for its least open moves, the cheapest first.

    `stopped` says why moves are left open, if any are.
    """

    next_tries: tuple[NextTry, ...]
    stopped: str | None
