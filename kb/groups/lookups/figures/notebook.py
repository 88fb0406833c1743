"""A position in a group, or an answer, as a notebook shows it."""

from kb.core.errors import TooLarge
from kb.drawing import notebook
from kb.drawing.picture import Picture
from kb.groups.answers import GameVerdict, GroupAnswer
from kb.groups.limits import SMALL
from kb.groups.lookups.api import Position, solve
from kb.groups.lookups.figures import drawing
from kb.groups.lookups.labels import LABELS

_SET = notebook.Typesetter(LABELS, {})


def markdown(shown: Position | GroupAnswer) -> str:
    """The display of an object. Elements are named as the object's own fields name them."""
    if isinstance(shown, Position):
        return _position(shown)
    known = dict.fromkeys(filter(None, (shown.group, shown.label, shown.name or shown.description)))
    first, *others = [_SET.value(each, "name") for each in known] or ["The table"]
    order = f"order {_SET.value(shown.group_order, '')}" if shown.group_order else "unknown order"
    facts = _SET.facts(shown, "presentation") + _chosen(shown.chosen)
    facts += (drawing.NAMES["gen"], _game(shown.gen)), (drawing.NAMES["dng"], _game(shown.dng))
    sentence = f"{first} is {', '.join([*others, f'a group of {order}'])}"
    return notebook.markdown(sentence, facts, lambda: drawing.structure(shown, "gen"), shown.basis)


def _position(position: Position) -> str:
    group = position.group

    def draw() -> Picture:
        if group.order > SMALL:
            raise TooLarge("the diagram of a large group is worked out only on request")
        return drawing.structure(solve(position, budget=notebook.SECONDS), "gen")

    name = _SET.value(group.text, "name") if group.text else "of a Cayley table"
    facts = _SET.facts(group, "order") if group.knows_order else []
    if group.presentation != group.text:
        facts += _SET.facts(group, "presentation")
    facts += _chosen(position.chosen)
    return notebook.markdown(f"The group {name}", facts, draw)


def _chosen(elements: tuple[str, ...] | None) -> list[tuple[str, str]]:
    return [("chosen", _SET.value(elements, "generators"))] if elements else []


def _game(verdict: GameVerdict | None) -> str:
    if verdict is None:
        return "not a position, since those chosen generate the group"
    words = f"the position {notebook.verdict(verdict.outcome)}"
    if verdict.nim_value is not None:
        words += f"; nim-value {verdict.nim_value}"
    if verdict.outcome == "N":
        wins = _SET.wins(verdict.winning_moves, verdict.winning_moves_complete)
        words += f"; winning moves: {wins}"
    return words
