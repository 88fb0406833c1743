"""Answers on Nim and Notakto, as text for a terminal."""

from kb.nim import NimAnswer, NotaktoAnswer
from service.cli.output import print_columns

_BOARDS_IN_A_ROW = 6


def print_nim(answer: NimAnswer) -> None:
    pairs = enumerate(zip(answer.heaps, answer.winning_sizes, strict=True), 1)
    wins = [f"heap {n}: from {size} to {leave}" for n, (size, leave) in pairs if leave is not None]
    _print_verdict(f"({','.join(map(str, answer.heaps))})", answer, wins)


def print_notakto(answer: NotaktoAnswer) -> None:
    wins = [
        f"board {n}: square {' or '.join(map(str, each.winning_squares))}"
        for n, each in enumerate(answer.components, 1)
        if each.winning_squares
    ]
    count = len(answer.boards)
    name = " ".join(answer.boards) if 1 <= count <= 3 else f"The sum of {count:,} boards"
    _print_verdict(name, answer, wins, ("monoid value", answer.monoid_value))
    for first in range(0, count, _BOARDS_IN_A_ROW):
        shown = enumerate(answer.components[first : first + _BOARDS_IN_A_ROW], first + 1)
        pictures = [
            [f"board {n}", *_rows(each.board, each.winning_squares), caption]
            for n, each in shown
            for caption in ["dead" if each.dead else each.monoid_value]
        ]
        print()
        print_columns([[cell.ljust(10) for cell in line] for line in zip(*pictures, strict=True)])


def _rows(board: str, winning: tuple[int, ...]) -> list[str]:
    """Draw a board as three lines, with each winning square shown by its number."""
    cells = [str(n) if n in winning else mark for n, mark in enumerate(board, 1)]
    return [" ".join(cells[first : first + 3]) for first in (0, 3, 6)]


def _print_verdict(
    name: str, answer: NimAnswer | NotaktoAnswer, wins: list[str], *more: tuple[str, str]
) -> None:
    play = "misère" if answer.play == "misere" else "normal"
    fate = "wins" if answer.outcome == "N" else "loses"
    print(f"{name} is {answer.outcome} in {play} play: the player to move {fate}.")
    first, *rest = wins or ["none" if answer.legal_move_count else "none: the game is over"]
    print_columns(
        [
            ("basis", f"{answer.basis.kind}: {answer.basis.detail}"),
            ("winning moves", first),
            *(("", move) for move in rest),
            ("nim-value", str(answer.nim_value)),
            *more,
        ]
    )
