"""The Python functions `lookup`, `replies`, `are_paired` and `solve`."""

import warnings
from os import PathLike
from tempfile import TemporaryDirectory
from typing import overload

from kb.core.budget import DEFAULT_SECONDS, checked_seconds
from kb.sylver.answer import Answer, CampaignReplies, Replies
from kb.sylver.compute.computation import compute
from kb.sylver.knowledge import shipped
from kb.sylver.notation import parse_numbers
from kb.sylver.position import Position
from kb.sylver.stored.credit import credited
from kb.sylver.stored.replies import UP_TO, RepliesQuestion, checked_up_to
from kb.sylver.subject import LOOKUP, REPLIES, Question


def lookup(
    position: Position | str,
    *,
    budget: float = DEFAULT_SECONDS,
    citations: bool = True,
    book: bool = True,
    folder: str | PathLike[str] | None = None,
) -> Answer:
    """The answer that the command line and the service give: stored, or else as by `solve`."""
    from kb.store.datasets import Store

    question = Question(numbers_of(position), citations, book)
    return LOOKUP.answer(question, Store(folder), checked_seconds(budget))


def replies(
    position: Position | str,
    *,
    up_to: int = UP_TO,
    budget: float = 0,
    citations: bool = True,
    book: bool = True,
    folder: str | PathLike[str] | None = None,
) -> Replies:
    """The ledger of a position: whether each move up to `up_to` wins, loses or is open.

    It deduces from all that is known, and searches only if it is given a `budget`.

    >>> ledger = replies("16")
    >>> ledger.first_open, {each.move: each.answer for each in ledger.replies}[26]
    (40, 88)
    """
    from kb.store.datasets import Store

    question = RepliesQuestion(numbers_of(position), checked_up_to(up_to), citations, book)
    return REPLIES.answer(question, Store(folder), checked_seconds(budget))


def are_paired(
    position: Position, x: int, y: int, *, budget: float = DEFAULT_SECONDS
) -> bool | None:
    """Whether each move is legal after the other and wins against it; None when that is unknown.

    No cited result is used, since a bare truth value could not say so.

    >>> are_paired(Position.of(4, 5, 11), 6, 7)
    True
    """
    for first, second in (x, y), (y, x):
        if not position.is_legal(first) or not position.play(first).is_legal(second):
            return False
    both = position.play(x).play(y)
    seconds = checked_seconds(budget)
    outcome = compute(
        both.generators, seconds, shipped.knowledge(citations=False), outcome_only=True
    ).outcome
    return None if outcome is None else outcome == "P"


def numbers_of(position: Position | str) -> tuple[int, ...]:
    """The numbers named in a position that is given as an object or as text."""
    return position.generators if isinstance(position, Position) else parse_numbers(position)


@overload
def solve(
    position: Position | str,
    *,
    budget: float = ...,
    citations: bool = ...,
    book: bool = ...,
    keep_in: str | PathLike[str] | None = ...,
    up_to: None = ...,
) -> Answer: ...
@overload
def solve(
    position: Position | str,
    *,
    budget: float = ...,
    citations: bool = ...,
    book: bool = ...,
    keep_in: str | PathLike[str] | None = ...,
    up_to: int,
) -> CampaignReplies: ...
def solve(
    position: Position | str,
    *,
    budget: float = DEFAULT_SECONDS,
    citations: bool = True,
    book: bool = True,
    keep_in: str | PathLike[str] | None = None,
    up_to: int | None = None,
) -> Answer | CampaignReplies:
    """All that can be worked out in `budget` seconds, with no stored table. The rest is None.

    Published results fill in what is not proved, unless `citations` is false, and the answer lists
    them in `basis.assumes`. So does the book, unless `book` is false, in `basis.book`.

    With `keep_in`, the folder of a knowledge base, it works as `cgtkb solve --all-moves` does
    there: it uses what is stored, keeps each result as it comes, and goes on from its checkpoint.

    With `up_to`, it settles every move up to that which it can, and returns the ledger.

    >>> solve("4 5 7").winning_moves
    (6,)
    >>> [(each.move, each.answer) for each in solve("4 5 7", up_to=5, budget=60).replies]
    [(2, 3), (3, 2)]
    """
    numbers, seconds = numbers_of(position), checked_seconds(budget)
    if keep_in is None and up_to is not None:
        with TemporaryDirectory() as folder:
            return solve(
                position, budget=budget, citations=citations, book=book, keep_in=folder, up_to=up_to
            )
    if keep_in is None:
        knowledge = shipped.knowledge(citations=citations, book=book)
        return credited(compute(numbers, seconds, knowledge), book=book)

    from kb.sylver.solving.job import SolveJob  # it loads DuckDB

    job = SolveJob(
        seconds=seconds,
        notify=warnings.warn,
        folder=keep_in,
        citations=citations,
        book=book,
        all_moves=up_to is None,
        up_to=up_to,
    )
    report = job.run(numbers)
    if report.checkpoint.problem:
        warnings.warn(report.checkpoint.problem, stacklevel=2)
    if report.contradiction:
        raise report.contradiction
    if report.interrupted or report.answer is None:
        raise KeyboardInterrupt
    return report.ledger or report.answer
