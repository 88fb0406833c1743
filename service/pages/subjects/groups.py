"""The page of a group, and of a position in its two games.

The path is the SmallGroup label where there is one. `as` names another notation for the elements,
so D4 is /groups/8.3?as=D4. Elements are shown by their familiar names, where they have any.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from flask import Response

from kb.core.errors import BadInput, Busy, OverBudget, TooLarge, quoted
from kb.drawing.picture import Picture
from kb.groups import figures
from kb.groups.algebra.families import Cyclic, Dihedral
from kb.groups.algebra.group import Group
from kb.groups.algebra.permutations import Generated
from kb.groups.algebra.presented import Presented
from kb.groups.answers import GameVerdict, GroupAnswer
from kb.groups.games.families import moduli
from kb.groups.games.structure_classes import Game
from kb.groups.limits import LARGEST_LISTED, LARGEST_TABLE, SMALL
from kb.groups.lookups import facts
from kb.groups.lookups.stored import Question
from kb.groups.notation.elements import element_names
from kb.groups.notation.groups import parse_group
from kb.groups.notation.named import parse_convention
from kb.groups.subject import LOOKUP
from kb.query import jobs
from kb.query.browse import object_query
from kb.text.flags import whole_number
from kb.text.messages import short
from service.backend import Backend
from service.http import arguments
from service.pages.addresses import Address, api, insist_on, page_of
from service.pages.rendering import download, render, wants_file
from service.pages.subjects import common
from service.pages.subjects.play import play

_RULES: dict[Game, str] = {
    "gen": "Choose a new element in turn. Whoever makes those chosen generate the group wins.",
    "dng": "Choose a new element in turn. Those chosen may never generate the group, and whoever "
    "cannot move loses.",
}
_UNPLAYABLE = (
    f"the group has over {LARGEST_TABLE:,} elements, and no theorem here covers all the positions "
    "that may follow, so the service cannot play this game"
)
_ON_A_PAGE = 128
_LONGEST_TITLE = 40
_LARGEST_SHOWN_TABLE = 32


@dataclass(frozen=True)
class _Game:
    """A position being played on the page. `home` is the group's address, with nothing chosen.

    `names` has the familiar name of each element, if the page shows those.
    """

    backend: Backend
    question: Question
    answer: GroupAnswer
    game: Game
    seconds: float
    home: Address
    names: dict[str, str] | None

    @property
    def label(self) -> str:
        """The elements chosen."""
        listed = self.answer.chosen
        return self.question.chosen if listed is None else ",".join(listed)

    @property
    def verdict(self) -> GameVerdict | None:
        return self.answer.gen if self.game == "gen" else self.answer.dng

    @property
    def address(self) -> Address:
        return self.at(self.label)

    @property
    def rule(self) -> str:
        return _RULES[self.game]

    def at(self, label: str) -> Address:
        return self.home.but(chosen=label or None, game=None if self.game == "gen" else self.game)

    @property
    def is_over(self) -> bool:
        return self.verdict is None or self.verdict.legal_moves == ()

    @property
    def outcome(self) -> str | None:
        if self.verdict is None:  # The group is generated, which loses DO NOT GENERATE.
            return "N" if self.answer.chosen else None
        return self.verdict.outcome

    @property
    def is_playable(self) -> bool:
        """Whether some method covers every position that can follow, whatever is chosen."""
        group, order = self.question.group, self.answer.group_order
        if not (order and isinstance(group, Group)):
            return order is not None and self.answer.gen.outcome is not None
        # DO NOT GENERATE is settled for good once the parity of its last subgroup is.
        by_parity = order % 2 == 1 or (self.answer.generated_order or 1) % 2 == 0
        by_theorem = isinstance(group, (Cyclic, Dihedral)) or moduli(group) is not None
        return order <= LARGEST_TABLE or by_theorem or (self.game == "dng" and by_parity)

    def best(self) -> str:
        if self.verdict is None or self.verdict.best_move is None:
            raise OverBudget("the service found no move to make in this position")
        return self.verdict.best_move

    def after(self, move: str) -> _Game:
        if move in (*(self.answer.chosen or ()), *self._chosen):
            raise BadInput(f"{quoted(move)} is chosen already, and a move is a new element")
        chosen = f"{self.label},{move}" if self.label else move
        question = replace(self.question, chosen=chosen, diagram=False)
        answer = self.backend.answer(LOOKUP, question, self.seconds)
        after = replace(self, question=question, answer=answer)
        if after.answer.chosen is None or self.answer.chosen is None:
            raise OverBudget(f"the move could not be read in time: {after.answer.basis.detail}")
        if len(after.answer.chosen) != len(self.answer.chosen) + 1:
            raise BadInput(f"a move is one element, not {quoted(move)}")
        if after.verdict is None:
            raise BadInput(
                f"{quoted(move)} would generate the group, which this game forbids: "
                f"⟨{short(', '.join(after._chosen))}⟩ is all of it"
            )
        return after

    def words(self, move: str) -> str:
        move = (self.names or {}).get(move, move)
        return f"chose {move if move in self._chosen else quoted(move)}"

    @property
    def _chosen(self) -> tuple[str, ...]:
        """The elements chosen, as the page names them."""
        return facts.renamed(self.answer, self.names).chosen or ()


def page(backend: Backend, text: str | None = None) -> Response:
    """Serve a group's page or one of its pictures, or the introduction if no group is named."""
    given = arguments.read()
    text = given.pop("group", None) if text is None else text
    if text is None and "table" not in given:
        return common.introduction(backend, "groups")
    spelled = given.get("as") or text
    question = LOOKUP.question(given | ({} if spelled is None else {"group": spelled}))
    rules, seconds = figures.game_of(given), common.seconds(backend, given)
    answer = backend.answer(LOOKUP, question, seconds)
    home = _home(question, answer, text, given).but(budget=common.own_budget(given))
    game = _Game(backend, question, answer, rules, seconds, home, _names(backend, question, answer))
    # The address is in the geometric convention, whichever was asked for.
    insist_on(game.address.but(convention=None), given)
    if "move" in given and answer.group_order and not game.is_playable:
        raise TooLarge(_UNPLAYABLE)
    table = play(game, given)
    answer = facts.renamed(answer, game.names)
    if wants_file(given):
        return download(_pictures(answer, rules, LARGEST_TABLE), given)
    elements, pictures = _elements(answer), _pictures(answer, rules, _LARGEST_SHOWN_TABLE)
    first = whole_number(given, "from", 1, max(len(elements), 1))
    at_once = max(1, min(_ON_A_PAGE, table.room))
    found = None
    if answer.group_order and answer.group_id:
        found = object_query.tried(
            backend.store, "groups", order=answer.group_order, number=answer.group_id
        )
    return render(
        "subjects/groups.html",
        answer=answer,
        game=table,
        home=home,
        rules=game.game,
        playable={key: replace(game, game=key).is_playable for key in figures.NAMES},
        unplayable=_UNPLAYABLE,
        names=figures.NAMES,
        verdict=answer.gen if rules == "gen" else answer.dng,
        typed=_typed(answer),
        generators=facts.generator_names(game.names),
        elements=elements,
        shown=range(first, min(first + at_once, len(elements) + 1)),
        pictures=pictures,
        is_merged=answer.structure and figures.is_merged(answer.structure),
        other_notation=facts.has_other_notation(answer),
        is_named=answer.cayley_table and figures.is_named(answer.cayley_table),
        wants_diagram=question.diagram,
        may_draw=(answer.group_order or 0) <= LARGEST_TABLE,
        orders=None if pictures["cayley"] else _orders(game),
        neighbours=facts.neighbours(answer),
        twin=api("groups", group=answer.group, table=given.get("table"), chosen=game.label or None),
        finding=found,
        budgets=common.longer_budgets(backend, given),
    )


def _home(
    question: Question, answer: GroupAnswer, text: str | None, given: dict[str, str]
) -> Address:
    """The canonical address of the group, in the notation that was asked for."""
    if answer.group is None or text is None:
        return Address("/groups", {"table": given["table"]})
    label = answer.label
    if given.get("as"):
        # Running out of time to identify the group must not move its page.
        label = label or text
        convention = parse_convention(given.get("convention"))
        if parse_group(text, convention).text not in (label, answer.group):
            raise BadInput(
                f"as={quoted(answer.group)} is the group {label}, and not {quoted(text)}"
            )
    # A text that looks like GAP's stays as it is, so that the page can say what GAP would mean.
    spelled = (given.get("as") or text).strip() if answer.gap_reading else answer.group
    is_own_notation = question.group.number is not None and spelled == answer.name
    notation = None if is_own_notation or label in (None, spelled) else spelled
    return page_of("groups", label or spelled).but(**{"as": notation})


def _typed(answer: GroupAnswer) -> str | None:
    """The group as it was asked for, unless that was by its label or is too long for a title."""
    text = answer.group
    is_long = text and answer.label and len(text) > _LONGEST_TITLE
    return None if text == answer.label or is_long else text


def _names(backend: Backend, question: Question, answer: GroupAnswer) -> dict[str, str] | None:
    """The elements' familiar names. An answer has them only for a small group."""
    group, order = question.group, answer.group_order
    if isinstance(group, Group) and group.knows_order and order and SMALL < order <= LARGEST_LISTED:
        with suppress(OverBudget, Busy):
            return jobs.run(backend.pool, partial(element_names, group), 1)
    return answer.element_names


def _elements(answer: GroupAnswer) -> tuple[str, ...]:
    """The elements to show as moves: all of them, or the winning ones if there are too many."""
    if answer.cayley_table:
        return answer.cayley_table.elements
    moves = answer.gen.legal_moves
    if moves is None:
        moves = (*answer.gen.winning_moves, *(answer.dng.winning_moves if answer.dng else ()))
    return tuple(dict.fromkeys((*(answer.chosen or ()), *moves)))


def _pictures(answer: GroupAnswer, game: Game, largest_table: int) -> dict[str, Picture | None]:
    pictures = dict[str, Picture | None](structure=None, cayley=None)
    if answer.structure and answer.structure.classes:
        pictures["structure"] = figures.structure(answer, game)
    if answer.cayley_table and len(answer.cayley_table.elements) <= largest_table:
        pictures["cayley"] = figures.cayley(answer)
    return pictures


def _orders(game: _Game) -> list[tuple[int, int]] | None:
    """The number of elements of each order, shown in place of a Cayley table that is too large."""
    group, order = game.question.group, game.answer.group_order
    if isinstance(group, Group) and order and order <= LARGEST_TABLE:
        run = jobs.in_worker if isinstance(group, (Generated, Presented)) else jobs.run
        with suppress(OverBudget, Busy):
            return run(game.backend.pool, partial(facts.orders_of_elements, group), 1)
    return None
