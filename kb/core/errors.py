"""The ways a request can fail. Each class is one error code of the HTTP API."""

import re
from typing import ClassVar, Literal

StopReason = Literal["time", "memory", "limit"]


class Error(Exception):
    """A failure whose message names its cause and is fit to show to whoever asked."""

    code: ClassVar[str]


class BadInput(Error, ValueError):
    """The text or the number given is not what was asked for."""

    code = "bad_input"


class TooLarge(Error, ValueError):
    """The input is past one of the fixed limits."""

    code = "too_large"


class NotFound(Error):
    """Nothing has that name."""

    code = "not_found"


class SqlRefused(Error):
    """The SQL is not one query that only reads the public tables."""

    code = "sql_refused"


class SqlError(Error):
    """DuckDB could not parse, bind or run the query."""

    code = "sql_error"


class OverBudget(Error):
    """The work ran out of time, memory or disk.

    `reason` is `time` at the end of a budget, `memory` for OutOfMemory, and otherwise `limit`.
    """

    code = "over_budget"
    reason: StopReason = "limit"


class OutOfMemory(OverBudget):
    """The memory cap was reached."""

    reason = "memory"


class DiskFull(OverBudget):
    """The disk is full."""

    def __init__(self, message: str = "the disk that holds the temporary folder is full") -> None:
        super().__init__(message)


class Busy(Error):
    """Every worker is taken; the same request may succeed later."""

    code = "busy"


class NotBuilt(Error):
    """A dataset that is needed is missing or cannot be read."""

    code = "not_built"


def is_disk_full(error: Exception) -> bool:
    """Whether an error is that of a full disk or quota. DuckDB gives only the system's message."""
    return bool(re.search("No space left|quota exceeded|not enough space on the disk", str(error)))


def quoted(text: str, longest: int = 40) -> str:
    """A piece of a user's input, shortened and with control characters escaped, for a message."""
    return repr(text if len(text) <= longest else text[:longest] + "...")
