"""Domineering: Left covers two free squares in a column, and Right two in a row.

A covered square is written #. The positions of size n are the empty boards of n squares.
"""

from collections.abc import Iterator

from kb.rulesets.grids import least_image, regions, stride
from kb.rulesets.notation import read_board, write_board

EXAMPLE = "..../..../...."
DEAD_ENDING = True  # A move only covers squares, so a player who has no move never gets one.


def left(board: str) -> Iterator[str]:
    return _covered(board, stride(board))


def right(board: str) -> Iterator[str]:
    return _covered(board, 1)


def positions(squares: int) -> list[str]:
    heights = [rows for rows in range(1, squares + 1) if squares % rows == 0]
    return ["/".join(["." * (squares // rows)] * rows) for rows in heights]


def parts(board: str) -> list[str]:
    return [region for region in regions(board, "#") if region != "."]


normalize = least_image


def _covered(board: str, step: int) -> Iterator[str]:
    for i in range(len(board) - step):
        if board[i] == board[i + step] == ".":
            yield f"{board[:i]}#{board[i + 1 : i + step]}#{board[i + step + 1 :]}"


def read(text: str) -> str:
    return read_board(text, ".#", "domineering")


write = write_board


def longest_play(board: str) -> int:
    return board.count(".") // 2
