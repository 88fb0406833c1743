"""What checking a certificate gives: an account of what it proves, or a rejection."""

from dataclasses import dataclass
from typing import Literal

from kb.core.errors import Error


class Rejected(Error):
    """The certificate does not prove what it claims. The message names the first fault."""

    code = "rejected"


@dataclass(frozen=True)
class Checked:
    """What a certificate was found to prove.

    `verified` says what was verified and how, a line for each part. `assumes` lists cited results.

    `winning_moves` are those proved to win, and `winning_moves_complete` says that every other
    move was proved to lose. `independent` says that no part was left to a solver: none ever is.
    """

    outcome: Literal["N", "P"]
    winning_moves: tuple[int, ...] = ()
    verified: tuple[str, ...] = ()
    assumes: tuple[str, ...] = ()
    winning_moves_complete: bool = False
    independent: bool = True
