"""A knowledge base of combinatorial games.

`connect` opens the stored tables, and `figure` draws a position.
Each subject is a package, such as `kb.sylver`.
"""

from __future__ import annotations

from os import PathLike
from typing import TYPE_CHECKING, Any, overload

from kb.core.basis import Basis
from kb.core.budget import DEFAULT_SECONDS
from kb.core.errors import BadInput, Error, NotBuilt, NotFound, OverBudget, TooLarge
from kb.core.version import __version__

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

    from kb.drawing.figure import Figure

__all__ = [
    "BadInput",
    "Basis",
    "Error",
    "Figure",
    "NotBuilt",
    "NotFound",
    "OverBudget",
    "TooLarge",
    "__version__",
    "answer_list",
    "connect",
    "figure",
]


@overload
def connect(folder: PathLike[str] | None = None) -> DuckDBPyConnection: ...
@overload
def connect(folder: str) -> Any: ...
def connect(folder: str | PathLike[str] | None = None) -> Any:
    """A DuckDB connection with every built dataset attached read-only, and the SQL functions.

    The folder defaults to CGTKB_DIR, and then to the user's data folder. A dataset that cannot be
    read is left out with a warning; NotBuilt is raised when there is none to attach.

    Given a server's address, such as http://127.0.0.1:8000, it is a connection to that instead,
    whose `sql` and `execute` give the same rows and types.
    """
    if isinstance(folder, str) and folder.strip().lower().startswith(("http://", "https://")):
        from kb.query.remote import Remote

        return Remote(folder)
    from kb.query.session import connect_for_user

    return connect_for_user(folder)


def figure(
    subject: str,
    shown: object,
    kind: str | None = None,
    *,
    legend: bool = True,
    colour: bool | None = None,
    budget: float = DEFAULT_SECONDS,
    folder: str | PathLike[str] | None = None,
    **options: object,
) -> Figure:
    """A figure of a subject's object, which is given as a text, a position, a form or an answer.

    `kind` picks among the subject's figures. The `options` are the flags of `cgtkb figure`.

    >>> figure("group", "D4", game="dng")
    <Figure: The structure diagram of DO NOT GENERATE on D4>
    """
    from kb.drawing.figure import Figure
    from kb.figures import draw

    return Figure(draw(subject, shown, kind, options, budget, folder), legend, colour)


def __getattr__(name: str) -> object:
    """Import `Figure` on first use, since every command imports this package and few draw."""
    if name != "Figure":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from kb.drawing.figure import Figure

    return Figure


def answer_list(
    subject: str,
    file: str | PathLike[str],
    *,
    column: str = "",
    sheet: str | None = None,
    keep_columns: bool = False,
    budget: float = DEFAULT_SECONDS,
    folder: str | PathLike[str] | None = None,
    workers: int = 1,
    **parameters: object,
) -> str:
    """The CSV that `cgtkb batch` writes for a file of inputs. A bad line has its error in its row.

    `parameters` are the lookup's others, such as `play="misere"`. With more `workers`, lines are
    computed in that many new processes, so a script needs the usual `if __name__ == "__main__"`.
    """
    from pathlib import Path

    from kb.batch.local import prepare

    given = {name: str(value) for name, value in parameters.items() if value is not None}
    with prepare(
        subject,
        Path(file),
        given,
        columns=[column],
        sheet=sheet,
        keep_columns=keep_columns,
        budget=budget,
        folder=folder,
        workers=workers,
    ) as (found, table):
        return "".join(table.lines(found.inputs))
