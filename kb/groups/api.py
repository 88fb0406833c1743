"""The Python library for the games on groups: `Position`, `lookup` and `solve`."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from os import PathLike

from kb.core.budget import DEFAULT_SECONDS, checked_seconds
from kb.core.errors import BadInput, NotFound, TooLarge, quoted
from kb.groups.algebra.group import Group
from kb.groups.answers import GroupAnswer
from kb.groups.games.structure_classes import GAMES, Game
from kb.groups.limits import LARGEST_TABLE
from kb.groups.lookups.compute import answer_without_kernels, compute
from kb.groups.lookups.stored import Question
from kb.groups.notation.cayley_csv import read_table
from kb.groups.notation.elements import parse_elements
from kb.groups.notation.groups import parse_group
from kb.groups.notation.named import Convention, Unlisted, parse_convention
from kb.text.report import Displayed


@dataclass(frozen=True)
class Position(Displayed):
    """A position of either game: a group, and the elements chosen so far in its notation.

    >>> position = Position.parse("Z6").play("a^4")
    >>> position.chosen, position.generated, position.legal_moves("dng")
    (('4',), ('0', '2', '4'), ('0', '2'))
    """

    group: Group
    chosen: tuple[str, ...] = ()

    @classmethod
    def parse(
        cls, group: str, chosen: str = "", *, convention: Convention = "geometric"
    ) -> Position:
        """Read a group in any notation, and a list of its elements with commas between them.

        With `convention="gap"`, Dn has order n.
        """
        if isinstance(found := parse_group(group, parse_convention(convention)), Unlisted):
            raise NotFound(f"the catalogue lacks the order of {quoted(group)}; use `lookup`")
        return cls(found).play(chosen)

    @classmethod
    def from_table(cls, table: str, chosen: str = "") -> Position:
        """Read a Cayley table in CSV, and a list of its elements."""
        return cls(read_table(table)).play(chosen)

    def play(self, elements: str) -> Position:
        """The position after one more element is chosen, or several with commas between them."""
        added = map(self.group.write, parse_elements(self.group, elements))
        chosen = (*self.chosen, *added)
        parse_elements(self.group, ",".join(chosen))
        return replace(self, chosen=chosen)

    @property
    def generated(self) -> tuple[str, ...]:
        """The elements of the subgroup that the chosen ones generate."""
        return tuple(map(self.group.write, sorted(self.group.span(self._elements())[1])))

    def legal_moves(self, game: Game) -> tuple[str, ...]:
        """The elements that may be chosen in `"gen"` or `"dng"`.

        There are none once the group is generated.
        """
        if game not in GAMES:
            raise BadInput(f"the game is gen or dng, not {quoted(str(game))}")
        group, chosen = self.group, self._elements()

        def proper(*more: object) -> bool:
            return len(group.span([*chosen, *more], group.order // 2)[1]) <= group.order // 2

        fresh = [x for x in group.listed if x not in chosen] if proper() else []
        return tuple(group.write(x) for x in fresh if game == "gen" or proper(x))

    def options(self, game: Game) -> tuple[Position, ...]:
        """The positions that one legal move leads to."""
        return tuple(replace(self, chosen=(*self.chosen, x)) for x in self.legal_moves(game))

    def _elements(self) -> tuple[object, ...]:
        if self.group.order > LARGEST_TABLE:
            raise TooLarge(f"a group of order over {LARGEST_TABLE:,} is not listed; use `solve`")
        return parse_elements(self.group, ",".join(self.chosen))


def lookup(
    position: Position | str,
    chosen: str | Iterable[str] = "",
    *,
    diagram: bool = False,
    convention: Convention = "geometric",
    budget: float = DEFAULT_SECONDS,
    folder: str | PathLike[str] | None = None,
) -> GroupAnswer:
    """Answer as the command line and the service do: from a stored row, or else as `solve` does."""
    from kb.store.datasets import Store  # imports DuckDB, which `solve` does not need

    question, store = _question(position, chosen, diagram, convention), Store(folder)
    seconds = checked_seconds(budget)
    return answer_without_kernels(store, question) or compute(store, question, seconds)


def solve(
    position: Position | str,
    chosen: str | Iterable[str] = "",
    *,
    diagram: bool = False,
    convention: Convention = "geometric",
    budget: float = DEFAULT_SECONDS,
) -> GroupAnswer:
    """Compute an answer in `budget` seconds, with no stored table. What is not found is None.

    >>> answer = solve("Z6")
    >>> answer.gen.nim_value, answer.dng.nim_value
    (4, 3)
    """
    question, seconds = _question(position, chosen, diagram, convention), checked_seconds(budget)
    return answer_without_kernels(None, question) or compute(None, question, seconds)


def _question(
    position: Position | str, chosen: str | Iterable[str], diagram: bool, convention: Convention
) -> Question:
    text = chosen if isinstance(chosen, str) else ",".join(chosen)
    if isinstance(position, str):
        return replace(Question.parse(position, text, convention=convention), diagram=diagram)
    return Question(position.group, ",".join(position.play(text).chosen), diagram)
