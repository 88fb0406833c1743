"""A position, an answer or a ledger as a notebook shows it."""

from contextlib import suppress

from kb.core.budget import budget, now
from kb.core.errors import OverBudget
from kb.drawing import notebook
from kb.sylver.answer import Answer, Replies
from kb.sylver.knowledge import ledger_table
from kb.sylver.lookups import invariants
from kb.sylver.lookups.figures import drawing
from kb.sylver.lookups.subject import LABELS
from kb.sylver.position import Position

_SET = notebook.Typesetter(
    LABELS, {"frobenius": "Frobenius number", "is_ender": "ender", "nim_value": "nim-value"}
)
_INVARIANTS = "gcd", "frobenius", "genus", "is_ender", "length"
_MOST_REPLIES = 100


def markdown(shown: Position | Answer | Replies) -> str:
    """The display of an object. A bare position is not solved."""
    if isinstance(shown, Position):
        return _position(shown)
    name = _SET.value(shown.position or "The position", "position")
    sentence = f"{name} {notebook.verdict(shown.outcome)}"
    if isinstance(shown, Replies):
        families = [(each.description, each.status) for each in shown.families]
        facts = families + _SET.facts(shown, "first_open")
        return f"{notebook.markdown(sentence, facts, None, shown.basis)}\n\n{_ledger(shown)}"
    facts = [("winning moves", _SET.wins(shown.winning_moves, shown.winning_moves_complete))]
    facts += _SET.facts(shown, "first_open", "nim_value", *_INVARIANTS)
    return notebook.markdown(sentence, facts, lambda: drawing.figure(shown, {}), shown.basis)


def _position(position: Position) -> str:
    answer = invariants.unfinished(position.generators, "")
    with suppress(OverBudget), budget(notebook.SECONDS, now()):
        invariants.describe(position, answer)
    sentence = f"The position {_SET.value(position.label, 'position')} of Sylver Coinage"
    facts = _SET.facts(answer, *_INVARIANTS)
    return notebook.markdown(sentence, facts, lambda: drawing.figure(answer, {}))


def _ledger(ledger: Replies) -> str:
    lines = ["| move | status | answer | known by |", "|--:|---|--:|---|"]
    for each in ledger.replies[:_MOST_REPLIES]:
        how = notebook.plain(ledger_table.how(each.basis))
        lines.append(f"| {each.move} | {each.status} | {each.answer or ''} | {how} |")
    if len(ledger.replies) > _MOST_REPLIES:
        lines.append(f"\n… and {len(ledger.replies) - _MOST_REPLIES:,} more in `replies`.")
    return "\n".join(lines)
