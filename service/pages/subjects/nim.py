"""The pages of Nim and of Notakto."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property, partial

from flask import Response

from kb.core import limits
from kb.core.errors import BadInput, quoted
from kb.nim import Boards, Heaps, NimAnswer, NotaktoAnswer, figures, grid
from kb.nim.notation import Play
from kb.nim.subject import NIM, NOTAKTO
from kb.query.browse import object_query
from kb.text.flags import whole_number
from service.backend import Backend
from service.http import arguments
from service.pages.addresses import Address, insist_on, page_of
from service.pages.rendering import download, render, wants_file
from service.pages.subjects import common
from service.pages.subjects.play import GameInPlay, play

_MOVE = re.compile(rf"([0-9]{{1,4}}):([0-9]{{1,{limits.DIGITS}}})")


def _two_numbers(move: str, meaning: str) -> tuple[int, int]:
    if not (found := _MOVE.fullmatch(move)):
        raise BadInput(f"a move is {meaning}, as in 1:2, not {quoted(move)}")
    return int(found[1]), int(found[2])


def _first_difference(before: tuple[object, ...] | str, after: tuple[object, ...] | str) -> int:
    """Return the first place at which two sequences differ, counted from 1."""
    return next(n for n, (a, b) in enumerate(zip(before, after, strict=True), 1) if a != b)


class _SolvedPosition(ABC):
    """A position on a page, whose outcome is read from its lookup's answer."""

    position: Heaps | Boards

    @property
    @abstractmethod
    def answer(self) -> NimAnswer | NotaktoAnswer: ...

    @abstractmethod
    def at(self, label: str) -> Address: ...

    @property
    def label(self) -> str:
        return self.position.label

    @property
    def address(self) -> Address:
        return self.at(self.label)

    @property
    def is_over(self) -> bool:
        return not self.answer.legal_move_count

    @property
    def outcome(self) -> str | None:
        return self.answer.outcome


@dataclass(frozen=True)
class _Nim(_SolvedPosition):
    """A Nim position that can be played on its page. A move is `heap:stones left`."""

    backend: Backend
    position: Heaps
    convention: Play

    @cached_property
    def answer(self) -> NimAnswer:
        return self.backend.answer(NIM, (self.position, self.convention), 0)

    @property
    def rule(self) -> str:
        result = "wins" if self.convention == "normal" else "loses"
        return f"Take any number of stones from one heap. Whoever takes the last stone {result}."

    def at(self, label: str) -> Address:
        convention = None if self.convention == "normal" else self.convention
        return page_of("nim", label).but(play=convention)

    def best(self) -> str:
        after = self.answer.best_move or ()
        heap = _first_difference(self.position.sizes, after)
        return f"{heap}:{after[heap - 1]}"

    def after(self, move: str) -> _Nim:
        return replace(self, position=self.position.play(*self._read(move)))

    def words(self, move: str) -> str:
        heap, leave = self._read(move)
        return f"left {leave} in heap {heap}" if leave else f"took all of heap {heap}"

    def _read(self, move: str) -> tuple[int, int]:
        return _two_numbers(move, "the number of a heap and the stones to leave in it")


@dataclass(frozen=True)
class _Notakto(_SolvedPosition):
    """A sum of boards that can be played on its page. A move is `board:square`."""

    backend: Backend
    position: Boards
    convention: Play
    seconds: float

    @cached_property
    def answer(self) -> NotaktoAnswer:
        return self.backend.answer(NOTAKTO, (self.position, self.convention), self.seconds)

    @property
    def rule(self) -> str:
        line = "Three in a row" if self.position.is_standard else "A full row, column or diagonal"
        return (
            f"Mark X on any live board. {line} kills a board, and whoever kills the last "
            f"{'wins' if self.convention == 'normal' else 'loses'}."
        )

    def at(self, label: str) -> Address:
        convention = None if self.convention == "misere" else self.convention
        return page_of("notakto", label).but(play=convention)

    def best(self) -> str:
        if self.answer.best_move is None:  # unknown, so any move is as good
            return "{}:{}".format(*next(self.position.legal_moves()))
        before, after = self.position.grids, self.answer.best_move
        board = _first_difference(before, after)
        return f"{board}:{_first_difference(before[board - 1], after[board - 1])}"

    def after(self, move: str) -> _Notakto:
        return replace(self, position=self.position.play(*self._read(move)))

    def words(self, move: str) -> str:
        board, square = self._read(move)
        return f"marked square {square} of board {board}"

    def _read(self, move: str) -> tuple[int, int]:
        return _two_numbers(move, "the number of a board and that of a square")


def _shown(given: dict[str, str], count: int, at_once: int) -> range:
    """Return the numbers of the heaps or boards that this page draws."""
    first = whole_number(given, "from", 1, max(count, 1))
    return range(first, min(first + max(1, min(at_once, figures.MOST_DRAWN)), count + 1))


def _move_address(in_play: GameInPlay, first: int, second: int) -> str:
    return in_play.move(f"{first}:{second}")


def nim(backend: Backend) -> Response:
    """Serve the page of a Nim position, or the introduction if no heaps are given."""
    given = arguments.read()
    if "heaps" not in given:
        return common.introduction(backend, "nim")
    if "heap" in given or "leave" in given:
        given["move"] = f"{given.pop('heap', '').strip()}:{given.pop('leave', '').strip()}"
    game = _Nim(backend, *NIM.question(given))
    insist_on(game.address, given)
    in_play, answer, stored = play(game, given), game.answer, game.position.canonical
    largest = min(max(answer.heaps, default=0), figures.MOST_STONES)
    shown = _shown(given, len(answer.heaps), in_play.room // max(largest, 1))
    picture = figures.picture(answer, shown, partial(_move_address, in_play)) if shown else None
    if wants_file(given):
        return download({"heaps": picture}, given)
    return render(
        "subjects/nim.html",
        answer=answer,
        name=game.position.label,
        stored=stored.label,
        game=in_play,
        shown=shown,
        picture=picture,
        most_stones=figures.MOST_STONES,
        finding=object_query.tried(backend.store, "nim_positions", heaps=list(stored.sizes)),
    )


def notakto(backend: Backend) -> Response:
    """Serve the page of a sum of boards, or the introduction if no boards are given."""
    given = arguments.read()
    if "boards" not in given:
        return common.introduction(backend, "notakto")
    game = _Notakto(backend, *NOTAKTO.question(given), common.seconds(backend, given))
    insist_on(game.address, given)
    in_play, answer, stored = play(game, given), game.answer, game.position.canonical
    shown = _shown(
        given, len(answer.boards), in_play.room // max(map(len, answer.boards), default=1)
    )
    pictures = [figures.board(answer, n, partial(_move_address, in_play, n)) for n in shown]
    if wants_file(given):
        return download({"boards": figures.tiled(answer, shown) if shown else None}, given)
    is_usual = all(len(board) == len(grid.EMPTY) for board in answer.boards)
    return render(
        "subjects/notakto.html",
        answer=answer,
        name=game.position.label,
        heading=game.position.label if is_usual else " ".join(map(grid.in_rows, answer.boards)),
        game=in_play,
        shown=shown,
        pictures=pictures,
        budgets=common.longer_budgets(backend, given),
        finding=is_usual
        and object_query.tried(
            backend.store, "notakto_positions", count=len(stored.grids), boards=stored.label
        ),
    )
