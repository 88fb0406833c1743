"""Results for a terminal, and errors with their exit status."""

import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager

from kb.core.errors import Busy, Error, NotBuilt, OverBudget
from kb.subject import Subject
from kb.text import jsontext
from kb.text.report import Facts, Sketch, Table


@contextmanager
def reporting_errors(as_json: bool = False) -> Iterator[None]:
    """Exit with 2 for bad input, and with 1 for a failure that is not the input's fault."""
    try:
        yield
    except Error as error:
        note(jsontext.error_body(error.code, str(error)) if as_json else f"error: {error}")
        raise SystemExit(1 if isinstance(error, (NotBuilt, OverBudget, Busy)) else 2) from None
    except BrokenPipeError:
        raise
    except OSError as error:
        note(f"error: {error}")
        raise SystemExit(1) from None


def note(message: str) -> None:
    """Print a message on standard error."""
    print("\n".join(map(printable, message.splitlines())), file=sys.stderr)


def note_coverage(coverage: Mapping[str, str]) -> None:
    """Print each table's coverage on standard error."""
    for table, statement in coverage.items():
        note(f"{table}: {statement}")


def printable(text: str) -> str:
    """Escape what a terminal would obey.

    >>> print(printable("red\\x1b[31m"))
    red\\x1b[31m
    """
    return (
        text
        if text.isprintable()
        else "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
    )


def print_columns(rows: Sequence[Sequence[str]]) -> None:
    """Align the cells. A very long one is printed whole, and does not widen its column."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [min(max(map(len, column)), 80) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(map(str.ljust, row, widths)).rstrip())


def print_report(subject: Subject, answer: object, flags: Collection[str] = ()) -> None:
    """Print an answer in its subject's words. `flags` ask for the tables that need one."""
    for part in subject.report(answer, lambda label, _: label).parts:
        match part:
            case str():
                print(*map(printable, part.split("\n")), sep="\n")
            case Facts(rows):
                print_columns([(name, "unknown" if x is None else str(x)) for name, x in rows])
            case Table(headings, rows, flag) if flag is None or flag in flags:
                print()
                print_columns([headings, *rows])
            case Sketch(rows):
                print()
                print_columns(rows)
