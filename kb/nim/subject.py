"""The declaration of Nim and Notakto: their lookups, figures, labels, tables and SQL functions."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from kb.core.basis import Basis
from kb.core.errors import BadInput, TooLarge, quoted
from kb.nim import grid
from kb.nim.boards import Boards
from kb.nim.heaps import Heaps
from kb.nim.notation import Play, parse_play
from kb.nim.quotient import element
from kb.nim.recheck import rechecks
from kb.nim.solve import NimAnswer, NotaktoAnswer, solve_nim, solve_notakto
from kb.subject import (
    LETTERS,
    Answer,
    ColumnReader,
    FigureKind,
    Game,
    Label,
    Link,
    Lookup,
    Parameter,
    SearchHints,
    SqlFunction,
    Subject,
)

if TYPE_CHECKING:
    from kb.drawing.picture import Picture


_Position = TypeVar("_Position")


def _question(
    parse: Callable[[str], _Position], default: Play, text: str, play: str | None
) -> tuple[_Position, Play]:
    return parse(text), parse_play(play, default)


def _answer(solve: Callable[..., Answer], question: tuple[object, Play], *_: object) -> Answer:
    position, play = question
    return solve(position, play=play)


def _without_store(
    solve: Callable[..., Answer], store: object, question: tuple[object, Play], *_: object
) -> Answer:
    return _answer(solve, question)


def _lookup(
    route: str,
    summary: str,
    position: Parameter,
    default: Play,
    parse: Callable[[str], _Position],
    solve: Callable[..., Answer],
    answer_type: type[Answer],
) -> Lookup[tuple[_Position, Play], Answer]:
    """Declare a lookup that a theorem answers at once, whatever the store and the budget."""
    play = Parameter("play", f"normal or misere; {default} if not given", default, required=False)
    return Lookup(
        route=route,
        summary=summary,
        parameters=(position, play),
        answer_type=answer_type,
        parse=partial(_question, parse, default),
        stored=partial(_without_store, solve),
        compute=partial(_without_store, solve),
        unfinished=partial(_answer, solve),
        reads_lines=True,
    )


NIM = _lookup(
    "nim",
    "Heaps of Nim, in normal or misère play: the outcome and the winning moves.",
    Parameter("heaps", "the sizes of the heaps", "3,4,5"),
    "normal",
    Heaps.parse,
    solve_nim,
    NimAnswer,
)
_STANDARD_NOTAKTO = _lookup(
    "notakto",
    "Boards of Notakto or X-only tic-tac-toe: the outcome, values and winning moves.",
    Parameter("boards", "the boards, each in X and . row by row", "X...X....,........."),
    "misere",
    Boards.parse,
    solve_notakto,
    NotaktoAnswer,
)


def _by_theorem(store: object, question: tuple[Boards, Play]) -> NotaktoAnswer | None:
    return _played(store, question, 0) if question[0].is_standard else None


def _played(store: object, question: tuple[Boards, Play], seconds: float) -> NotaktoAnswer:
    return solve_notakto(question[0], play=question[1], budget=seconds)


def _unfinished(question: tuple[Boards, Play], why: str) -> NotaktoAnswer:
    answer = _played(None, question, 0)
    return answer if answer.outcome else replace(answer, basis=Basis("unknown", why))


NOTAKTO: Lookup[tuple[Boards, Play], NotaktoAnswer] = replace(
    _STANDARD_NOTAKTO, stored=_by_theorem, compute=_played, unfinished=_unfinished
)


_GREATEST_INTEGER = 2**31 - 1


def _stored_heaps(text: str) -> list[int]:
    sizes = Heaps.parse(text).canonical.sizes
    if sizes and sizes[-1] > _GREATEST_INTEGER:
        raise TooLarge(f"in SQL a heap is an INTEGER, so at most {_GREATEST_INTEGER:,}")
    return list(sizes)


def _stored_boards(text: str) -> str:
    return Boards.parse(text).canonical.label


def _stored_board(text: str) -> str:
    grids = Boards.parse(text).grids
    if len(grids) != 1:
        raise BadInput(f"notakto_board takes one board, and {quoted(text)} has {len(grids)}")
    return grid.canonical(grids[0])


SQL_FUNCTIONS = (
    SqlFunction("nim", ("text",), "INTEGER[]", _stored_heaps),
    SqlFunction("notakto", ("text",), "VARCHAR", _stored_boards),
    SqlFunction("notakto_board", ("text",), "VARCHAR", _stored_board),
)


_BOARDS = re.compile(r"(?:[X.]{9}|[X.]{16})(?: [X.]{9}| [X.]{16})*|[X.]{25}")
_VALUE = re.compile(r"1|(?:[abcd](?:\^[0-9])?)+")
_VALUE_COLUMNS = ("monoid_value", "element", "x", "y", "product")

LABELS = (
    Label(
        lambda text, _: bool(_BOARDS.fullmatch(text)),
        lambda text: rf"\texttt{{{text}}}",
        "notakto",
        notebook_latex=lambda text: rf"\mathtt{{{text}}}",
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


def _heaps(answer: NimAnswer, given: Mapping[str, str]) -> Picture:
    from kb.nim import figures

    return figures.heaps_figure(answer)


def _boards(answer: NotaktoAnswer, given: Mapping[str, str]) -> Picture:
    from kb.nim import figures

    return figures.boards_figure(answer)


_OPTIONS = (Parameter("play", "normal or misere", "misere"),)
HEAPS = (FigureKind("heaps", _heaps, _OPTIONS),)
BOARDS = (FigureKind("boards", _boards, _OPTIONS),)


# Nobody writes heaps or boards as a set.
_SET_OF_NUMBERS = r"\$?(\\?\{|[<⟨〈∅]|\\langle|\\emptyset|\\varnothing)[^|*]*"
_PLAYS = {
    "(?:in )?mis[eè]re(?:[- ]play)?": {"play": "misere"},
    "(?:in )?normal(?:[- ]play)?": {"play": "normal"},
}

NIM_GAME = Game(
    lookup=NIM,
    title="Nim",
    noun="heaps of Nim",
    rules="Take any number of stones from one heap, in normal or in misère play.",
    prompt="The sizes of the heaps",
    examples=(("3 4 5", "three heaps"), ("1 3 5 7", "the game of Marienbad")),
    first_game="3 4 5",
    column_readers={"heaps": "nim", "*_winning_moves": "nim", "*outcome": LETTERS},
    chief_columns=("heaps", "play", "*outcome", "nim_value", "*winning_moves"),
    search=SearchHints(
        names="nim(?:[- ](?:value|sum)(?: of)?)?|heaps", unlike=_SET_OF_NUMBERS, phrases=_PLAYS
    ),
    figures=HEAPS,
    link_list=link_heaps,
    link_case=link_heaps_case,
)
NOTAKTO_GAME = Game(
    lookup=NOTAKTO,
    title="Notakto",
    noun="boards of Notakto",
    rules="Both players mark X on any live board. Three in a row kills a board, "
    "and whoever kills the last loses.",
    prompt="X and . for each board, row by row",
    examples=(
        ("X../.X./...", "one board, row by row"),
        ("2*.........", "two empty boards"),
        ("..../.X../..../....", "a 4×4 board, with four in a row"),
    ),
    first_game="3*.........",
    tables=("notakto_boards", "notakto_positions", "notakto_monoid", "notakto_products"),
    column_readers=dict.fromkeys(("boards", "example"), "notakto")
    | dict.fromkeys(("board", "options"), "notakto_board")
    | dict.fromkeys(("monoid_value", "element", "x", "y", "product"), ColumnReader(spell=element))
    | {"*outcome": LETTERS},
    chief_columns=("board", "boards", "element", "play", "*outcome", "monoid_value", "nim_value"),
    search=SearchHints(
        names="notakto|boards?", unlike=_SET_OF_NUMBERS, like=r"[Xx./ ,-]{3,}$", phrases=_PLAYS
    ),
    figures=BOARDS,
    link_case=link_boards_case,
)

SUBJECT = Subject(
    name="nim",
    games=(NIM_GAME, NOTAKTO_GAME),
    datasets={
        "nim": (
            "nim_positions",
            "notakto_boards",
            "notakto_positions",
            "notakto_monoid",
            "notakto_products",
        )
    },
    functions=SQL_FUNCTIONS,
    rechecks=rechecks,
    labels=LABELS,
    has_reports=True,
    glossary="data/glossary/nim.toml",
)
