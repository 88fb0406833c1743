"""A ledger as a table for people: short words for each basis, and LaTeX."""

from kb.core.basis import Basis
from kb.core.errors import OverBudget
from kb.sylver.answer import Family, Replies

_KINDS = {"stored": "stored", "computed": "search", "theorem": "theorem", "unknown": ""}
_ROWS_A_PAGE = 36


def how(basis: Basis) -> str:
    """How something is known, in a few words.

    >>> how(Basis("theorem", "", ("{16,33,86}",))), how(Basis("stored", "", book=("{16,20,34}",)))
    ('theorem, citing {16,33,86}', 'book {16,20,34}')
    """
    parts = [f"book {' '.join(basis.book)}" if basis.book else _KINDS.get(basis.kind, "")]
    parts += [f"citing {' '.join(basis.assumes)}"] * bool(basis.assumes)
    return ", ".join(filter(None, parts))


def sentence(family: Family) -> str:
    """What a family says, with no full stop."""
    return f"{family.description.capitalize()} {family.status}"


def latex(ledger: Replies) -> str:
    """The ledger as a LaTeX table. A move that loses by a theorem and has no answer is left out.

    A long table is set in parts, one under another, so that it needs no package. Raises OverBudget
    for a ledger that was not finished, since an empty table would say that there are no moves.
    """
    if ledger.position is None:
        raise OverBudget(f"the moves could not be listed: {ledger.basis.detail}")
    rows = [
        rf"{each.move} & {each.status} & {each.answer or ''} & {_braces(how(each.basis))} \\"
        for each in ledger.replies
        if each.answer or each.status != "loses" or each.basis.kind != "theorem"
    ]
    notes = [f"{sentence(each)} ({_braces(how(each.basis))})." for each in ledger.families]
    if len(rows) < len(ledger.replies):
        notes.append(f"Each legal move up to {ledger.up_to} that is not listed loses by a theorem.")
    if ledger.first_open:
        notes.append(f"The first open move is {ledger.first_open}.")
    lines = [f"Moves in {_braces(ledger.position or 'the position')}.", *notes]
    for start in range(0, len(rows), _ROWS_A_PAGE):
        lines += ["", r"\begin{tabular}{rlrl}", r"\hline", r"move & status & answer & known by \\"]
        lines += [r"\hline", *rows[start : start + _ROWS_A_PAGE], r"\hline", r"\end{tabular}"]
    return "\n".join(lines) + "\n"


def _braces(text: str) -> str:
    return text.replace("{", r"$\{").replace("}", r"\}$")
