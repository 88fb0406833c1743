"""The declaration of Nim and Notakto for the registry: their games, tables and SQL functions."""

from kb.nim.lookups.cells import LABELS, link_boards_case, link_heaps, link_heaps_case
from kb.nim.lookups.figures import BOARDS, HEAPS
from kb.nim.lookups.question import NIM, NOTAKTO
from kb.nim.lookups.recheck import rechecks
from kb.nim.lookups.sql_functions import SQL_FUNCTIONS
from kb.nim.quotient import element
from kb.subject import LETTERS, ColumnReader, Game, SearchHints, Subject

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
    prompt="Nine characters of X and . for each board, row by row",
    examples=(
        ("X../.X./...", "one board, row by row"),
        ("2*.........", "two empty boards"),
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
    glossary="data/glossary/nim.toml",
)
