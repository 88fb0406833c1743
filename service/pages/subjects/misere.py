"""The pages of misère forms: one for each lookup, and the list of rulesets."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from flask import Response

from kb.core.errors import BadInput, OverBudget, TooLarge, quoted
from kb.drawing.picture import Picture
from kb.misere import figures, grids, reports
from kb.misere.answers import FormAnswer
from kb.misere.lookups.group import GROUP_UNIVERSES
from kb.misere.lookups.rulesets import listing
from kb.misere.problems.goldilocks import SEARCHED_EDGES
from kb.misere.subject import COMPARE, FORM, GROUP, SET, SUM, UNIVERSE
from kb.misere.universes.standard import UNIVERSES
from kb.query import jobs
from kb.query.browse import object_query
from kb.text.messages import short
from service.backend import Backend
from service.http import arguments
from service.pages.addresses import LONGEST_LINK, Address, insist_on, keeping, page_of
from service.pages.problems import problems
from service.pages.rendering import download, render, wants_file
from service.pages.subjects import common
from service.pages.subjects.play import play

_OTHER = {"left": "right", "right": "left"}
# The address of a game holds several labels.
_LONGEST_MOVE = 2_000


def turn_in(given: Mapping[str, str]) -> str:
    """The player to move, who is Left unless the address says otherwise."""
    if (turn := given.get("turn", "").strip().lower() or "left") not in _OTHER:
        raise BadInput(f"turn must be left or right, not {quoted(given['turn'])}")
    return turn


@dataclass(frozen=True)
class FormInPlay:
    """A form and the player to move. A move is the name of an option.

    `home` is the address of the form's page, with no turn.
    """

    backend: Backend
    home: Address
    answer: FormAnswer
    turn: str
    seconds: float

    @property
    def moves(self) -> dict[str, bool]:
        """Each move, and whether it wins. A player who is end-like has won, and has none."""
        options = self.answer.left_options if self.turn == "left" else self.answer.right_options
        listed = () if self.is_over else options or ()
        return {name: x.winning for x in listed for name in x.positions or [x.form]}

    @property
    def is_playable(self) -> bool:
        """Whether the options are known, and short enough to be named in a link."""
        fit = (len(name) <= _LONGEST_MOVE and not name.endswith("…") for name in self.moves)
        return self.answer.left_options is not None and all(fit)

    @property
    def label(self) -> str:
        return f"{self.turn}:{self.home.arguments['form']}"

    @property
    def address(self) -> Address:
        return self.at(self.label)

    @property
    def rule(self) -> str:
        if self.answer.rules:
            return "Left and Right move in turn. A player who cannot move wins."
        return (
            "Left and Right move in turn, each to one of their own options. A player who has none, "
            "or who has a tombstone, wins."
        )

    @property
    def is_over(self) -> bool:
        answer = self.answer
        if self.turn == "left":
            return bool(answer.left_end_like) or answer.left_options == ()
        return bool(answer.right_end_like) or answer.right_options == ()

    @property
    def outcome(self) -> str | None:
        return self.answer.outcome and ("N" if self.is_over or any(self.moves.values()) else "P")

    def at(self, label: str) -> Address:
        turn, _, form = label.partition(":")
        return self.home.but(form=form, turn="right" if turn == "right" else None)

    def best(self) -> str:
        return max(self._listed(), key=self.moves.__getitem__)

    def after(self, move: str) -> FormInPlay:
        if move not in self._listed():
            raise BadInput(f"{quoted(move)} is no option of {self.turn.title()}")
        answer = self.backend.answer(FORM, FORM.question({"form": move}), self.seconds)
        return replace(self, home=self.home.but(form=move), answer=answer, turn=_OTHER[self.turn])

    def words(self, move: str) -> str:
        return f"moved to {short(move)}"

    def _listed(self) -> list[str]:
        if not self.is_playable:
            raise OverBudget("the form is too large for its options to be played")
        return list(self.moves)


# A label may be far longer than the text that was typed. Past this, that text is the address.
_LONGEST_CANONICAL = 2_000
_TERMS = {"M": "full-universe", "B": "blocking", "E": "dead-ending", "D1": "d1", "D": "dicot"}


def _address(label: str) -> str | None:
    """Return the address of a form's page, unless its label is abridged or too long."""
    is_whole = len(label) <= LONGEST_LINK and not label.endswith("…")
    return str(keeping(page_of("misere", label))) if is_whole else None


def _spelling(label: str | None, typed: str) -> str:
    """Return the label if it can be the page's address, or else the text that was typed."""
    is_fit = label and len(label) <= _LONGEST_CANONICAL and not label.endswith("…")
    return label if label and is_fit else typed


def form(backend: Backend) -> Response:
    """Serve the page of a form, or the introduction if none is given."""
    given = arguments.read()
    if "form" not in given:
        return common.introduction(backend, "misere", problems=problems().values())
    question, seconds = FORM.question({**given, "only": ""}), common.seconds(backend, given)
    expression = question.form
    universe = {"universe": question.universe.name} if question.universe else {}
    tree = None
    with suppress(OverBudget):
        tree = jobs.run(backend.pool, partial(figures.lay_out_tree, expression), seconds)
    name = expression.name or _spelling(tree.label if tree else None, given["form"])
    insist_on(address := page_of("misere", name).but(**universe), given)
    answer = backend.answer(FORM, question, seconds)
    here = address.but(budget=common.own_budget(given))
    position = FormInPlay(backend, here, answer, turn_in(given), seconds)
    game = play(position, given, players=(position.turn.title(), _OTHER[position.turn].title()))
    board, on_board = None, set[str]()
    with suppress(BadInput):
        moves = position.moves if position.is_playable and not wants_file(given) else {}
        board, on_board = grids.board(expression.name or "0", moves, game.move)
    pictures = {
        "board": board,
        "tree": figures.tree(tree, name, _address) if tree else None,
        "strip": _strip(answer, name),
    }
    if wants_file(given):
        if tree:
            printed = partial(figures.printed_tree, given["form"], given)
            pictures["tree"] = jobs.run(backend.pool, printed, seconds)
        return download(pictures, given)
    tried, found = partial(object_query.tried, backend.store), []
    if tree and tree.label and answer.edges is not None:
        found.append(tried("misere_forms", edges=answer.edges, form=tree.label))
    if answer.position:
        found.append(tried("misere_rulesets", position=answer.position))
        found.append(tried("ruleset_positions", position=answer.position))
    return render(
        "subjects/misere.html",
        answer=answer,
        name=name,
        here=here,
        position=position,
        game=game,
        tree=tree,
        pictures=pictures,
        on_board=on_board,
        universes=UNIVERSES,
        terms=_TERMS,
        finding=object_query.first_held(*found) if found else None,
        budgets=common.longer_budgets(backend, given),
    )


def _strip(answer: FormAnswer, name: str) -> Picture | None:
    # Names of subpositions are defined after the form, so nothing can be added there.
    is_plain = len(name) <= _LONGEST_CANONICAL and "where" not in name
    with suppress(OverBudget, TooLarge):
        return figures.strip(
            answer, name, lambda k: _address(f"{name} + {k}") if is_plain else None
        )
    return None


def _page(backend: Backend, name: str, given: dict[str, str], **context: object) -> Response:
    return render(
        f"subjects/misere_{name}.html",
        200,
        given=given,
        here=Address(f"/misere/{name}", given),
        universes=UNIVERSES,
        terms=_TERMS,
        budgets=common.longer_budgets(backend, given),
        **context,
    )


def sum_(backend: Backend) -> Response:
    """Serve the page of a sum."""
    given = arguments.read() or SUM.example
    question = SUM.question(given)
    answer, found = backend.answer(SUM, question, common.seconds(backend, given)), None
    if answer.g and answer.h:
        g, h = _spelling(answer.g.form, given["g"]), _spelling(answer.h.form, given["h"])
        key = {"g": question[0].name or g, "h": question[1].name or h}
        insist_on(Address("/misere/sum", key), arguments.read())
        found = object_query.first_held(
            *(
                object_query.tried(backend.store, table, g=first, h=second)
                for table in ("misere_sums", "misere_day2_sums")
                for first, second in ((g, h), (h, g))
            )
        )
    return _page(backend, "sum", given, answer=answer, finding=found)


def compare(backend: Backend) -> Response:
    """Serve the page of a comparison modulo a universe."""
    given = arguments.read() or COMPARE.example
    question = COMPARE.question(given)
    answer = backend.answer(COMPARE, question, common.seconds(backend, given))
    g, h = _spelling(answer.g, given["g"]), _spelling(answer.h, given["h"])
    key = {"g": g, "h": h, "universe": answer.universe}
    named = key | {"g": question.g.name or g, "h": question.h.name or h}
    insist_on(Address("/misere/compare", named), arguments.read())
    found = object_query.tried(backend.store, "misere_order", **key)
    return _page(backend, "compare", given, answer=answer, finding=found)


def set_(backend: Backend) -> Response:
    """Serve the page of a set of forms."""
    given = arguments.read() or SET.example
    answer = backend.answer(SET, SET.question(given), common.seconds(backend, given))
    return _page(backend, "set", given, answer=answer)


def group(backend: Backend) -> Response:
    """Serve the page of the group that some invertible values generate."""
    given = arguments.read() or GROUP.example
    question, found = GROUP.question(given), None
    answer = backend.answer(GROUP, question, common.seconds(backend, given))
    if question.is_storable:
        key: dict[str, object_query.Key] = {"universe": answer.universe, "terms": answer.terms}
        found = object_query.tried(backend.store, "misere_presentations", **key)
    context = {"question": question, "choices": GROUP_UNIVERSES, "finding": found}
    return _page(backend, "group", given, answer=answer, **context)


def universe(backend: Backend) -> Response:
    """Serve the page of the report on a universe."""
    given = arguments.read() or UNIVERSE.example
    question = UNIVERSE.question(given)
    key = {"universe": question.universe.name}
    insist_on(Address("/misere/universe", key), arguments.read())
    answer = backend.answer(UNIVERSE, question, common.seconds(backend, given))
    found = object_query.tried(backend.store, "misere_universes", **key)
    context: dict[str, object] = {
        "description": question.universe.description,
        "searched_edges": SEARCHED_EDGES,
    }
    context["shown"] = reports.finding(answer)
    return _page(backend, "universe", given, answer=answer, finding=found, **context)


def rulesets(backend: Backend) -> Response:
    """Serve the list of rulesets."""
    return render("subjects/misere_rulesets.html", rulesets=listing(backend.store).rulesets)
