"""A position, an answer or a ledger in words: for a terminal and a notebook, and in LaTeX."""

from contextlib import suppress
from functools import partial

from kb.core.basis import Basis
from kb.core.errors import OverBudget
from kb.sylver.answer import Answer, CampaignReplies, Family, Replies
from kb.sylver.compute import computation
from kb.sylver.position import Position
from kb.text.report import Facts, Math, Report, Table, basis_row, verdict

_MOST_OPEN, _ROWS_A_PAGE = 20, 36
_KINDS = {"stored": "stored", "computed": "search", "theorem": "theorem", "unknown": ""}

_Rows = list[tuple[str, object]]


def report(shown: Position | Answer | Replies, math: Math) -> Report:
    """The report on an object. A bare position is described, and not solved."""
    if isinstance(shown, Position):
        answer = computation.unfinished(shown.generators, "")
        with suppress(OverBudget):
            computation.describe(shown, answer)
        headline = f"The position {math(shown.label, 'position')} of Sylver Coinage."
        known = [row for row in _invariants(answer, math) if row[1] is not None]
        return Report([headline, Facts(known)], partial(_draw, answer))
    headline = f"{math(shown.position or 'The position', 'position')} {verdict(shown.outcome)}"
    if isinstance(shown, Replies):
        return Report([headline, *_ledger(shown, math)])
    facts = Facts(_verdicts(shown) + _invariants(shown, math))
    return Report([headline, facts, *_open_moves(shown, math)], partial(_draw, shown))


def _draw(answer: Answer) -> object:
    from kb.sylver import figures

    return figures.figure(answer, {})


def _verdicts(answer: Answer) -> _Rows:
    wins, basis = _listed(answer.winning_moves), answer.basis
    if not answer.winning_moves_complete:
        wins = f"{wins}, and perhaps others" if answer.winning_moves else "none known"
    rows: _Rows = [basis_row(basis), ("winning moves", wins)]
    if basis.assumes:
        rows.append(("assumes", f"the cited results on {' '.join(basis.assumes)}"))
    if basis.book:
        rows.append(("book", f"the entries {' '.join(basis.book)}"))
    if answer.first_open:
        rows.append(("first open", answer.first_open))
    if answer.probably:
        rows.append(("probably", f"{answer.probably}, in the glossary's sense, which is no proof"))
    return rows


def _invariants(answer: Answer, math: Math) -> _Rows:
    if answer.gcd != 1:
        return [("g", answer.gcd), *([("length", answer.length)] if answer.length else [])]
    too_many = None if answer.genus is None else "too many to list"
    ender = "yes, quiet" if answer.is_quiet_ender else "yes, not quiet" if answer.is_ender else "no"
    pairs = " ".join(f"({x},{y})" for x, y in answer.pairs or ()) or "none"
    return [
        ("g", 1),
        ("t", answer.frobenius),
        ("genus", answer.genus),
        ("legal moves", too_many if answer.legal_moves is None else _listed(answer.legal_moves)),
        ("nim-value", "none" if answer.genus == 0 else answer.nim_value),
        ("ender", None if answer.is_ender is None else ender),
        ("enclosure", answer.enclosure and math(answer.enclosure, "enclosure")),
        ("pairs", None if answer.pairs is None else pairs),
    ]


def _open_moves(answer: Answer, math: Math) -> list[str | Table]:
    moves, above = answer.open_moves or (), answer.open_above
    if len(moves) > _MOST_OPEN:
        moves, above = moves[:_MOST_OPEN], moves[_MOST_OPEN].move - 1
    rows = [(str(each.move), math(each.position, "position"), each.detail) for each in moves]
    parts: list[str | Table] = [Table(("still open", "leaves", "so far"), rows)] if rows else []
    if above is not None:
        parts.append(
            f"Each move up to {above:,} that is not listed loses; greater ones may be open."
        )
    return parts


def _ledger(ledger: Replies, math: Math) -> list[str | Table]:
    parts: list[str | Table] = []
    if ledger.position is None:
        parts.append(f"No move is listed: {ledger.basis.detail}.")
    if ledger.first_open:
        parts.append(f"Its first open move is {ledger.first_open:,}.")
    parts += (f"{sentence(family)}: {family.basis.detail}." for family in ledger.families)
    if rows := [
        (str(e.move), math(e.leaves, "position"), e.status, str(e.answer or ""), how(e.basis))
        for e in ledger.replies
    ]:
        parts.append(Table(("move", "leaves", "status", "answer", "known by"), rows))
    if isinstance(ledger, CampaignReplies):
        if ledger.stopped:
            left = sum(each.status == "open" for each in ledger.replies)
            parts.append(f"\nMoves left open: {left:,}. It ended because {ledger.stopped}.")
        if tries := [(str(each.move), str(each)) for each in ledger.next_tries]:
            parts.append(Table(("move", "next try"), tries))
    return parts


def _listed(numbers: tuple[int, ...]) -> str:
    return ", ".join(map(str, numbers)) or "none"


def how(basis: Basis) -> str:
    """Describe a basis in a few words.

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
