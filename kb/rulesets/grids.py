"""Boards as texts, with / between the rows: their regions and mirror images."""

from collections.abc import Iterator


def stride(board: str) -> int:
    """Return the distance in the text from a square to the one below it."""
    return f"{board}/".index("/") + 1


def regions(board: str, blank: str) -> Iterator[str]:
    """Yield each connected set of squares that are not blank, on the least board that holds it.

    >>> sorted(regions(".#./.#.", "#"))
    ['./.', './.']
    """
    step, rest = stride(board), {i for i, mark in enumerate(board) if mark not in (blank, "/")}
    while rest:
        region = [rest.pop()]
        for i in region:
            region += (near := rest & {i - 1, i + 1, i - step, i + step})
            rest -= near
        rows = range(min(region) // step, max(region) // step + 1)
        columns = range(min(i % step for i in region), max(i % step for i in region) + 1)
        lines = ([row * step + column for column in columns] for row in rows)
        yield "/".join("".join(board[i] if i in region else blank for i in line) for line in lines)


def least_image(board: str) -> str:
    """Return the least of a board's four mirror images."""
    flipped = "/".join(reversed(board.split("/")))
    return min(board, flipped, board[::-1], flipped[::-1])
