"""The page of a Sylver Coinage position."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial

from flask import Response

from kb.core import limits
from kb.core.budget import budget, now
from kb.core.errors import BadInput, NotBuilt, NotFound, OverBudget, quoted
from kb.query import jobs
from kb.query.browse import object_query
from kb.store.datasets import Store
from kb.sylver import Answer, Position, Replies, cited, figures, moves, notation, reports
from kb.sylver.knowledge.deduction import Knowledge, is_small
from kb.sylver.knowledge.facts import Fact
from kb.sylver.knowledge.ledger import Ledger
from kb.sylver.stored import credit, replies, sources
from kb.sylver.subject import GAME, LOOKUP, REPLIES, Question
from kb.text.flags import whole_number
from kb.text.messages import short
from service.backend import Backend
from service.http import arguments
from service.pages.addresses import Address, insist_on, page_of
from service.pages.rendering import HEADERS, download, render, wants_file
from service.pages.subjects import common
from service.pages.subjects.play import play

_EXPLAINING_SECONDS = 0.5


@dataclass(frozen=True)
class _Game:
    backend: Backend
    position: Position
    citations: bool
    book: bool
    seconds: float
    budget: str | None

    @cached_property
    def answer(self) -> Answer:
        question = Question(self.position.generators, self.citations, self.book)
        return self.backend.answer(LOOKUP, question, self.seconds)

    @property
    def knowledge(self) -> Knowledge:
        return sources.knowledge(self.backend.store, citations=self.citations, book=self.book)

    @property
    def address(self) -> Address:
        return self.at(self.label)

    @property
    def label(self) -> str:
        return self.position.label

    @property
    def rule(self) -> str:
        return GAME.rules

    def at(self, label: str) -> Address:
        address = page_of("sylver", label)
        flags = {"citations": self.citations, "book": self.book}
        unused = {name: "false" for name, is_used in flags.items() if not is_used}
        return address.but(**unused, budget=self.budget)

    @property
    def is_over(self) -> bool:
        return self.position.generators == (1,)

    @property
    def outcome(self) -> str | None:
        return self.answer.outcome

    def best(self) -> str:
        return str(moves.best_move(replace(self.answer, generators=self.position.generators)))

    def after(self, move: str) -> _Game:
        number = _number(move)
        position = _canonical(self.backend, (*self.position.generators, number), self.seconds)
        if position == self.position:
            raise BadInput(f"{short(str(number))} is not a legal move: {self._why_illegal(number)}")
        return replace(self, position=position)

    def _why_illegal(self, number: int) -> str:
        named = self.position.generators
        if number in named:
            return "it has been named already"
        with suppress(OverBudget), budget(_EXPLAINING_SECONDS, now()):
            return short(f"{number} = {moves.as_sum(number, named)}", 200)
        return "it is a sum of numbers named"

    def words(self, move: str) -> str:
        return f"named {_number(move)}"


def _number(move: str) -> int:
    if not move or len(listed := notation.parse_numbers(move)) != 1:
        raise BadInput(f"a move is one positive integer, not {quoted(move)}")
    return listed[0]


def _canonical(backend: Backend, named: tuple[int, ...], seconds: float) -> Position:
    try:
        return jobs.run(backend.pool, partial(Position.of, *named), max(seconds, 1))
    except OverBudget as error:
        raise OverBudget(
            f"the numbers could not be reduced to their canonical representation: {error}"
        ) from None


def page(backend: Backend, text: str | None = None) -> Response:
    """The page of the position in `text` or in the query, or the introduction if there is none."""
    given = arguments.read()
    if (text := given.pop("position", None) if text is None else text) is None:
        return common.introduction(backend, "sylver")
    question, seconds = LOOKUP.question(given | {"position": text}), common.seconds(backend, given)
    position = _canonical(backend, question.numbers, seconds)
    game = _Game(
        backend, position, question.citations, question.book, seconds, common.own_budget(given)
    )
    insist_on(game.address, given)
    first = whole_number(given, "from", 1, figures.FURTHEST)
    table = play(game, given, is_proved=lambda each: not each.answer.basis.assumes)
    answer = replace(game.answer, position=position.label, generators=position.generators)
    ledger = _ledger(game, answer, replies.checked_up_to(given.get("up_to")))
    if "tex" in given:
        return _as_latex(ledger)
    if wants_file(given):
        printed = partial(figures.figure, answer, {"first": given.get("from", ""), **given})
        return download({"grid": jobs.run(backend.pool, printed, max(seconds, 1))}, given)
    shown = picture = None
    with suppress(OverBudget):
        grids = jobs.run(backend.pool, partial(figures.board, answer, first), max(seconds, 1))
        grids = [figures.with_ledger(each, _statuses(game, answer, each)) for each in grids]
        shown, room = grids[0], first + table.room
        linked = {n for each in grids[1:] for n in range(each.first, each.last + 1)}
        picture = figures.playable(
            answer, grids, lambda n: table.move(n) if n < room or n in linked else None
        )
    return render(
        "subjects/sylver.html",
        answer=answer,
        citations=question.citations,
        book=question.book,
        ledger=ledger,
        reports=reports,
        at=lambda label: game.at(label).but(up_to=given.get("up_to")),
        file_name=credit.file_name(position),
        further=min(2 * ledger.up_to, limits.LIST_LENGTH) if ledger else None,
        is_stored=answer.basis.kind != "unknown" and LOOKUP.stored(backend.store, question),
        game=table,
        grid=shown,
        picture=picture,
        options=moves.options(game.knowledge, answer),
        parents=moves.parents(answer),
        reduced=moves.reduced(answer),
        sources={name: _source(name) for name in answer.basis.assumes},
        finding=_query_for(backend.store, answer),
        budgets=common.longer_budgets(backend, given),
    )


def _ledger(game: _Game, answer: Answer, up_to: int) -> Replies | None:
    """The ledger of a position with infinitely many moves, with what the page's search found."""
    if game.position.gcd == 1:
        return None
    question = replies.RepliesQuestion(game.position.generators, up_to, game.citations, game.book)
    if not replies.is_quick(question):
        return game.backend.answer(REPLIES, question, 0)
    return replies.deduced(game.knowledge.plus([Fact.of(answer)]), question)


def _statuses(game: _Game, answer: Answer, grid: figures.Grid) -> dict[int, str]:
    """What the ledger says of each legal move on a board, where the position has a ledger."""
    position = game.position
    if position.gcd == 1 or not (is_small(position.generators) and is_small((grid.last,))):
        return {}
    ledger = Ledger(game.knowledge, position, Fact.of(answer))
    legal = filter(position.is_legal, range(max(grid.first, 2), grid.last + 1))
    return {move: ledger.reply(move).status for move in legal}


def _as_latex(ledger: Replies | None) -> Response:
    if ledger is None:
        raise NotFound("this page has no ledger, since the position has finitely many moves")
    headers = HEADERS | {"Content-Disposition": 'attachment; filename="replies.tex"'}
    return Response(reports.latex(ledger), 200, headers, mimetype="application/x-tex")


def _source(name: str) -> str:
    """Return the source of a cited result, if it is known.

    A solve from another release may assume a result that this one does not cite.
    """
    result = cited.results().get(name)
    return result.source if result else "a result that this release does not list"


def _query_for(store: Store, answer: Answer) -> object_query.ObjectQuery:
    """The query for the position in the first table that holds it, or in the one that would."""
    label, genus, t = answer.position or "", answer.genus, answer.frobenius
    tables = []
    if genus is not None and t is not None and genus < 2**31:
        held = False
        with suppress(NotBuilt):
            held = 1 <= genus <= store.open("sylver").bounds["genus"]
        tables.append(
            object_query.written("sylver_positions", held=held, genus=genus, position=label)
        )
        if answer.is_ender and not held:
            tables.append(object_query.tried(store, "sylver_enders", t=t, position=label))
    for table in "sylver_solved", "sylver_book":
        if not any(each.held for each in tables):
            tables.append(object_query.tried(store, table, position=label))
    is_kept = bool(sources.kept(store).solves(Position(answer.generators or ())))
    tables.append(object_query.written("sylver_solves", held=is_kept, position=label))
    return object_query.first_held(*tables)
