"""How table cells that hold heaps, boards or monoid values are typeset and linked."""

import re

from kb.subject import Label, Link

_BOARDS = re.compile(r"[X.]{9}(?: [X.]{9})*")
_VALUE = re.compile(r"1|(?:[abcd](?:\^[0-9])?)+")
_VALUE_COLUMNS = ("monoid_value", "element", "x", "y", "product")

LABELS = (
    Label(
        lambda text, _: bool(_BOARDS.fullmatch(text)),
        lambda text: rf"\texttt{{{text}}}",
        "notakto",
    ),
    Label(
        lambda text, column: column in _VALUE_COLUMNS and bool(_VALUE.fullmatch(text)), str, None
    ),
)


def link_heaps(sizes: list[int], column: str) -> Link | None:
    """Link a list of heaps to its page, in the play convention of its column."""
    if column not in ("heaps", "normal_winning_moves", "misere_winning_moves") or min(sizes) < 0:
        return None
    play = {"play": "misere"} if column.startswith("misere") else {}
    return Link("nim", {"heaps": ",".join(map(str, sizes)), **play})


def link_heaps_case(case: str, claim: str) -> Link | None:
    """Link a case of a claim about Nim to its page, in the play convention of the claim."""
    play = {"play": "misere"} if claim == "nim/misere" else {}
    return Link("nim", {"heaps": case, **play}) if re.fullmatch(r"\[[0-9, ]*\]", case) else None


def link_boards_case(case: str, claim: str) -> Link | None:
    """Link a case of a claim about Notakto to its page."""
    return Link("notakto", {"boards": case}) if re.fullmatch("[X. ]+", case) else None
