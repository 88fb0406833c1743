"""A position, an answer or a ledger in words: for a terminal and a notebook, and in LaTeX."""

import re
from contextlib import suppress
from functools import partial

from kb.core.basis import Basis
from kb.core.errors import OverBudget
from kb.sylver import cited
from kb.sylver.answer import Answer, CampaignReplies, Family, Proof, Replies, Reply
from kb.sylver.compute import computation
from kb.sylver.knowledge import shipped
from kb.sylver.position import Position
from kb.text.latex import escaped
from kb.text.report import Facts, Math, Report, Table, basis_row, verdict

_MOST_OPEN, _MOST_CREDITED = 20, 6
# Three blocks of so many rows fill the width of an article, and leave room in a float for notes.
_BLOCKS_A_LINE, _ROWS_A_BLOCK = 3, 34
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
    if basis.solves:
        rows.append(("your results", " ".join(basis.solves)))
    rows += credits(answer)
    if answer.first_open:
        rows.append(("first open", answer.first_open))
    if answer.probably:
        rows.append(("probably", f"{answer.probably}, in the glossary's sense, which is no proof"))
    return rows


def credits(answer: Answer) -> _Rows:
    """Who proved and published the answer, and the entries of the book that it uses."""
    rows: _Rows = [("published by", answer.published)] if answer.published else []
    if proof := answer.proof:
        command = f"; cgtkb certificate {answer.position and answer.position[1:-1]} writes it"
        rows.append(("proved by", proved(proof) + command * proof.certificate))
    for label, entry in entries_used(answer)[:_MOST_CREDITED]:
        source = f"; published by {entry.published}" if entry.published else ""
        rows.append((label, f"proved by {proved(entry)}{source}"))
    return rows


def entries_used(answer: Answer) -> list[tuple[str, Proof]]:
    """The entries of the book that an answer uses, but for its position's own."""
    others = (label for label in answer.basis.book if label != answer.position)
    return [(label, proof) for label in others if (proof := shipped.proof(label))]


def proved(proof: Proof) -> str:
    """Who proved a result, and whether that was checked.

    >>> proved(Proof("cgtkb", None, "independent", None, True))
    'cgtkb, with a certificate that was checked independently of the solver'
    """
    when = f" on {proof.proved_at[:10]}" if proof.proved_at else ""
    if proof.checked:
        how = "a certificate that was checked independently of the solver"
    else:
        how = (
            "a certificate of which no check is recorded" if proof.certificate else "no certificate"
        )
    return f"{proof.proved_by}{when}, with {how}"


def sources(ledger: Replies) -> dict[str, int]:
    """Each publication that a ledger credits or assumes, with a number to refer to it by."""
    found = dict.fromkeys(source for each in ledger.replies for source in _sources_of(each))
    return {source: number for number, source in enumerate(found, 1)}


def _sources_of(reply: Reply) -> list[str]:
    assumed = (cited.results().get(name) for name in reply.basis.assumes)
    found = [reply.published, *(each.source for each in assumed if each)]
    return list(
        dict.fromkeys(each for source in filter(None, found) for each in source.split("; also "))
    )


def references(reply: Reply, numbers: dict[str, int]) -> str:
    """The numbers of a row's publications, as in ` [1,3]`."""
    listed = sorted(numbers[source] for source in _sources_of(reply))
    return f" [{','.join(map(str, listed))}]" if listed else ""


def book_note(ledger: Replies) -> str:
    """Who proved the entries of the book that a ledger uses, and whether they were checked."""
    proofs = {label: shipped.proof(label) for e in ledger.replies for label in e.basis.book}
    if not proofs:
        return ""
    unchecked = [label for label, proof in proofs.items() if not (proof and proof.checked)]
    but = f", except for {' '.join(unchecked)}" if unchecked else ""
    return f"cgtkb proved the results of its book, and checked a certificate of each{but}."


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
    numbers = sources(ledger)
    if rows := [
        (
            str(e.move),
            math(e.leaves, "position"),
            e.status,
            str(e.answer or ""),
            how(e.basis) + references(e, numbers),
        )
        for e in ledger.replies
    ]:
        parts.append(Table(("move", "leaves", "status", "answer", "known by"), rows))
    parts += filter(None, [book_note(ledger)])
    parts += (f"[{number}] Published by {source}" for source, number in numbers.items())
    if isinstance(ledger, CampaignReplies):
        if ledger.stopped:
            left = sum(each.status == "open" for each in ledger.replies)
            bare = sum(each.status == "loses" and not each.answer for each in ledger.replies)
            counts = f"Moves left open: {left:,}." + f" With no answer: {bare:,}." * bool(bare)
            parts.append(f"\n{counts} It ended because {ledger.stopped}.")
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
    """The ledger as LaTeX that needs no package. Up to the move 100 it fits in a float.

    A long table is set small, in blocks side by side. Raises OverBudget for a ledger that was not
    finished, since an empty table would say that there are no moves.
    """
    if ledger.position is None:
        raise OverBudget(f"the moves could not be listed: {ledger.basis.detail}")
    numbers = sources(ledger)
    rows = [
        rf"{e.move} & {e.status} & {e.answer or ''} & {_word(e.basis)}{references(e, numbers)} \\"
        for e in ledger.replies
    ]
    notes = [f"{sentence(each)} ({_word(each.basis)})." for each in ledger.families]
    if ledger.first_open:
        notes.append(f"The first open move is {ledger.first_open}.")
    lines = [f"Moves in {_braces(ledger.position)}.", *notes, ""]
    is_long = len(rows) > _ROWS_A_BLOCK
    lines.append(r"\begingroup\raggedright" + r"\scriptsize\setlength{\tabcolsep}{1.5pt}" * is_long)
    blocks = [_tabular(part) for part in _cut(rows, _ROWS_A_BLOCK)]
    for part in _cut(blocks, _BLOCKS_A_LINE):
        lines.append(r"\makebox[\linewidth]{" + "\\hspace{6pt}%\n".join(part) + r"\hfill}\par")
    credited = [_braces(book_note(ledger))]
    if any(each.basis.assumes for each in ledger.replies):
        credited.append("A row marked cited rests on its sources' word.")
    credited += ["Published by:"] * bool(numbers)
    for source, number in numbers.items():
        credited.append(
            f"[{number}]~{escaped(re.sub(r'(, as listed in)? https?://[^ ]+', '', source))}."
        )
    lines += ["", r"\smallskip\relax", *filter(None, credited), r"\par\endgroup"]
    return "\n".join(lines) + "\n"


def _cut(items: list[str], size: int) -> list[list[str]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def _tabular(rows: list[str]) -> str:
    head = [r"\begin{tabular}[t]{@{}rlrl@{}}", r"\hline", r"move & status & answer & by \\"]
    return "\n".join([*head, r"\hline", *rows, r"\hline", r"\end{tabular}"])


def _word(basis: Basis) -> str:
    return "cited" if basis.assumes else "book" if basis.book else _KINDS.get(basis.kind, "")


def _braces(text: str) -> str:
    return text.replace("{", r"$\{").replace("}", r"\}$")
