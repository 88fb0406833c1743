"""What a subject declares of the user's own results, so that a bundle can hold and prove them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple


class OwnResult(NamedTuple):
    """One of the user's results: its label, and the paths of its file and of its certificate."""

    about: str
    file: str
    certificate: str | None


class Step(NamedTuple):
    """One part of reproducing a bundle. `inconclusive` is neither confirmed nor refuted.

    Of the user's own results in that part, so many were `proved` again, and so many are `left`.
    """

    part: str
    status: Literal["ok", "note", "failed", "inconclusive"]
    detail: str
    proved: int = 0
    left: int = 0


@dataclass(frozen=True)
class OwnResults:
    """The user's own results in a subject, which a bundle holds when its query depends on them.

    The tables in `listed_by` only show them. The tables and SQL functions in `deduced_by` deduce
    from them and from all the subject's datasets. `gather` takes a knowledge base's folder, and
    whether the query deduces. Each path that it gives matches `paths`. `copy` writes just some of
    those results, from one folder into another. `prove` takes a folder that holds such files and a
    memory cap, and trusts none of them. It keeps to the current budget.
    """

    listed_by: tuple[str, ...]
    deduced_by: tuple[str, ...]
    paths: str
    gather: Callable[[Path, bool], list[OwnResult]]
    copy: Callable[[Sequence[OwnResult], Path, Path], None]
    prove: Callable[[Path, int], Iterator[Step]]
    # What the user can do about a result with no certificate.
    advice: str
