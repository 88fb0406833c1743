"""Heaps, boards or an answer as a notebook shows it."""

from dataclasses import replace
from functools import partial

from kb.drawing import notebook
from kb.nim.answers import NimAnswer, NotaktoAnswer
from kb.nim.boards import Boards
from kb.nim.heaps import Heaps
from kb.nim.lookups.cells import LABELS
from kb.nim.lookups.figures import boards, heaps
from kb.nim.solve import solve_nim, solve_notakto

# A notebook's formulas have this typewriter font, and may lack LaTeX's other one.
_BOARD = replace(LABELS[0], latex=lambda board: rf"\mathtt{{{board}}}")
_SET = notebook.Typesetter([_BOARD, *LABELS[1:]], {"nim_value": "nim-value"})


def markdown(shown: Heaps | Boards | NimAnswer | NotaktoAnswer) -> str:
    """The display of an answer. A theorem gives it at once for a position, in the usual play."""
    if isinstance(shown, (Heaps, Boards)):
        shown = solve_nim(shown) if isinstance(shown, Heaps) else solve_notakto(shown)
    facts = [("winning moves", _SET.wins(shown.winning_moves, shown.winning_moves_complete))]
    if isinstance(shown, NimAnswer):
        name, draw = (
            f"Nim on the heaps ({_SET.value(shown.heaps, '')})",
            partial(heaps.figure, shown),
        )
        facts += _SET.facts(shown, "nim_value")
    else:
        name, draw = f"Notakto on {_SET.value(shown.boards, '')}", partial(boards.figure, shown)
        facts += _SET.facts(shown, "nim_value", "monoid_value")
    sentence = f"In {heaps.PLAYS[shown.play]}, {name} {notebook.verdict(shown.outcome)}"
    return notebook.markdown(sentence, facts, draw, shown.basis)
