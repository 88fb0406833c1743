"""The public function `solve`."""

import warnings
from os import PathLike
from tempfile import TemporaryDirectory
from typing import overload

from kb.core.budget import DEFAULT_SECONDS, checked_seconds
from kb.sylver.answer import Answer, CampaignReplies
from kb.sylver.knowledge import shipped
from kb.sylver.lookups.api import numbers_of
from kb.sylver.lookups.compute import compute
from kb.sylver.position import Position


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
        return compute(numbers, seconds, shipped.knowledge(citations=citations, book=book))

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
