"""A Sylver Coinage answer or ledger, printed as text."""

from kb.sylver import Answer, CampaignReplies, Replies
from kb.sylver.knowledge import ledger_table
from service.cli.output import print_columns

_MOST_OPEN = 20


def print_sylver(answer: Answer) -> None:
    """Print the outcome, its basis, the invariants and the open moves."""
    _print_verdict(answer)
    wins = _listed(answer.winning_moves)
    if not answer.winning_moves_complete:
        wins = f"{wins}, and perhaps others" if answer.winning_moves else "none known"
    rows: dict[str, object] = {
        "basis": f"{answer.basis.kind}: {answer.basis.detail}",
        "winning moves": wins,
    }
    if answer.basis.assumes:
        rows["assumes"] = "the cited results on " + " ".join(answer.basis.assumes)
    if answer.basis.book:
        rows["book"] = "the entries " + " ".join(answer.basis.book)
    if answer.first_open:
        rows["first open"] = answer.first_open
    if answer.probably:
        rows["probably"] = f"{answer.probably}, in the glossary's sense, which is no proof"
    rows["g"] = answer.gcd
    if answer.gcd == 1:
        kinds = {(True, True): "yes, quiet", (True, False): "yes, not quiet", (False, False): "no"}
        too_many = None if answer.genus is None else "too many to list"
        rows |= {
            "t": answer.frobenius,
            "genus": answer.genus,
            "legal moves": too_many if answer.legal_moves is None else _listed(answer.legal_moves),
            "nim-value": "none" if answer.genus == 0 else answer.nim_value,
            "ender": None
            if answer.is_ender is None
            else kinds[answer.is_ender, bool(answer.is_quiet_ender)],
            "enclosure": answer.enclosure,
            "pairs": None
            if answer.pairs is None
            else " ".join(f"({x},{y})" for x, y in answer.pairs) or "none",
        }
    elif answer.length:
        rows["length"] = answer.length
    print_columns(
        [(key, "unknown" if value is None else str(value)) for key, value in rows.items()]
    )
    _print_open_moves(answer)


def print_replies(ledger: Replies, *, as_latex: bool = False) -> None:
    """Print the first open move, the families, and a line for each move."""
    if as_latex:
        print(ledger_table.latex(ledger), end="")
        return
    _print_verdict(ledger)
    if ledger.position is None:
        print(f"No move is listed: {ledger.basis.detail}.")
    if ledger.first_open:
        print(f"Its first open move is {ledger.first_open:,}.")
    for family in ledger.families:
        print(f"{ledger_table.sentence(family)}: {family.basis.detail}.")
    if ledger.replies:
        print()
        lines = [
            (str(e.move), e.leaves, e.status, str(e.answer or ""), ledger_table.how(e.basis))
            for e in ledger.replies
        ]
        print_columns([("move", "leaves", "status", "answer", "known by"), *lines])


def print_campaign(ledger: CampaignReplies) -> None:
    """Print the ledger, and then what it would take to go on."""
    print_replies(ledger)
    if ledger.stopped:
        left = sum(each.status == "open" for each in ledger.replies)
        print(f"\nMoves left open: {left:,}. It ended because {ledger.stopped}.")
    if ledger.next_tries:
        print_columns([("move", "next try"), *((str(x.move), str(x)) for x in ledger.next_tries)])


def _print_verdict(answer: Answer | Replies) -> None:
    name = answer.position or "The position"
    verdicts = {
        "N": f"{name} is N: the player to move wins.",
        "P": f"{name} is P: the player to move loses.",
        None: f"{name} has an unknown outcome.",
    }
    print(verdicts[answer.outcome])


def _print_open_moves(answer: Answer) -> None:
    moves, above = answer.open_moves or (), answer.open_above
    if len(moves) > _MOST_OPEN:
        moves, above = moves[:_MOST_OPEN], moves[_MOST_OPEN].move - 1
    if moves:
        print("\nThese moves are still open:")
        print_columns([(f"  {each.move}", each.position, each.detail) for each in moves])
    if above is not None:
        print(f"Each move up to {above:,} that is not listed loses; greater ones may be open.")


def _listed(numbers: tuple[int, ...]) -> str:
    return ", ".join(map(str, numbers)) or "none"
