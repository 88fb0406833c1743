"""What checking a certificate gives: an account of what it proves, or a rejection."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from kb.core.errors import Error, OverBudget


class Rejected(Error):
    """The certificate does not prove what it claims. The message names the first fault."""

    code = "rejected"


class Unresolved(OverBudget):
    """The proof rests on a certificate that was not found, so it is not known to hold."""


@dataclass(frozen=True)
class Checked:
    """What a certificate was found to prove.

    `verified` says what was verified and how, a line for each part. `assumes` lists cited results.
    `rests_on` lists the positions that were taken from their own certificates.

    `winning_moves` are those proved to win, and `winning_moves_complete` says that every other
    move was proved to lose.
    """

    outcome: Literal["N", "P"]
    winning_moves: tuple[int, ...] = ()
    verified: tuple[str, ...] = ()
    assumes: tuple[str, ...] = ()
    winning_moves_complete: bool = False
    rests_on: tuple[str, ...] = ()


# What the certificate of the position with this label was found to prove; None if there is none.
Resolve = Callable[[str], Checked | None]
