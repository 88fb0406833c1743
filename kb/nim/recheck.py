"""The rechecks for `verify`: rows of the Nim and Notakto tables, solved again by plain search."""

from kb.nim import grid
from kb.nim.plain import Search, Sum, add
from kb.nim.quotient import quotient
from kb.subject import Recheck, Row

_GREATEST_HEAP = 15


def _values(search: Search, position: Sum) -> dict[str, object]:
    return {
        "nim_value": search.nim_value(position),
        "normal_outcome": "P" if search.is_normal_p(position) else "N",
        "misere_outcome": "P" if search.is_misere_p(position) else "N",
    }


def rechecks() -> dict[str, Recheck]:
    """Return the recheck of each table. They share their searches."""
    heaps = Search([range(size) for size in range(_GREATEST_HEAP + 1)])
    number, moves = grid.numbered()
    boards = Search(moves)
    # A sum of boards for each element, found breadth first.
    example: dict[str, tuple[str, ...]] = {"1": ()}
    for known in (waiting := [example["1"]]):
        for more in ((*known, board) for board in grid.live_boards()):
            if example.setdefault(quotient().name(*more), more) is more:
                waiting.append(more)

    def numbered(*grids: str) -> Sum:
        return add(*(number[grid.canonical(each)] for each in grids))

    def heaps_row(row: Row) -> Row:
        position = add(*row["heaps"])
        options = sorted(set(heaps.options(position)))
        return _values(heaps, position) | {
            "heap_count": len(position),
            "normal_winning_moves": [list(each) for each in options if heaps.is_normal_p(each)],
            "misere_winning_moves": [list(each) for each in options if heaps.is_misere_p(each)],
        }

    def sum_row(row: Row) -> Row:
        grids = row["boards"].split()
        described = {"board_count": len(grids), "monoid_value": quotient().name(*grids)}
        return _values(boards, numbered(*grids)) | described

    def board_row(row: Row) -> Row:
        board = row["board"]
        after = {n: numbered(grid.mark(board, n)) for n in grid.legal_squares(board)}
        return {
            **sum_row({"boards": board}),
            "dead": grid.is_dead(board),
            "marks": board.count("X"),
            "options": list(grid.options(board)),
            "normal_winning_squares": [n for n in after if boards.is_normal_p(after[n])],
            "misere_winning_squares": [n for n in after if boards.is_misere_p(after[n])],
        }

    def element_row(row: Row) -> Row:
        played = sum_row({"boards": row["example"].replace("{}", "")})
        return {"element": played["monoid_value"], "misere_outcome": played["misere_outcome"]}

    def product_row(row: Row) -> Row:
        return {"product": quotient().name(*example[row["x"]], *example[row["y"]])}

    return {
        "nim_positions": Recheck(("heaps",), heaps_row),
        "notakto_boards": Recheck(("board",), board_row),
        "notakto_positions": Recheck(("boards",), sum_row),
        "notakto_monoid": Recheck(("element",), element_row),
        "notakto_products": Recheck(("x", "y"), product_row),
    }
