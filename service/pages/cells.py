"""Values as markup: labels that link to their pages, and the cells of a query's result."""

import json
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import pairwise
from typing import Any

from markupsafe import Markup, escape

from kb.query.export.formats import FORMATS, Format
from kb.query.query import Page
from kb.query.saved.claims import Claim
from kb.registry import GAME_OF_TABLE, GAMES, SUBJECT_OF_GAME, label_in
from kb.subject import Link
from kb.text.messages import short
from service.pages.addresses import LONGEST_LINK, SETTINGS, address_of, keeping, page_of

_LONGEST_CELL, _LONGEST_LINE = 2_000, 160
_MOST_ITEMS, _LONGEST_UNFOLDED = 200, 8
_DEEPEST = 4
_MOST_CELLS = 150_000
# The API writes an integer beyond 2^53 as a string.
_WIDE_INTEGER = re.compile("-?[0-9]{16,}")

_Settings = Mapping[str, str] | None


@dataclass(frozen=True)
class Result:
    """The rows of a query that a page shows. `truncated` says that the query has more.

    If there is a `claim`, the column `case` holds its cases. `hint` says why there may be no row.
    """

    columns: list[str]
    rows: list[list[Any]]
    numeric: list[bool]
    truncated: bool
    coverage: dict[str, str]
    claim: Claim | None = None
    hint: str | None = None

    @classmethod
    def of(cls, page: Page, claim: Claim | None = None) -> "Result":
        """Decode a page of JSON rows, up to the most cells that a page shows."""
        shown = page.rows[: max(1, _MOST_CELLS // len(page.columns))]
        rows = [_decoded(row, len(page.columns)) for row in shown]
        numeric = [
            any(map(is_number, values)) and all(x is None or is_number(x) for x in values)
            for values in zip(*rows, strict=True)
        ]
        truncated = page.truncated or len(shown) < len(page.rows)
        blank = [False] * len(page.columns)
        return cls(page.columns, rows, numeric or blank, truncated, page.coverage, claim, page.hint)

    @property
    def formats(self) -> list[Format]:
        """The formats that can hold these rows."""
        return [each for each in FORMATS.values() if each.name != "bfile" or self._is_sequence]

    @property
    def _is_sequence(self) -> bool:
        """Whether the rows are pairs of integers n and a(n), for consecutive n."""
        values = (value for row in self.rows for value in row)
        if len(self.columns) != 2 or not self.rows or not all(map(_is_integer, values)):
            return False
        indices = [Decimal(n) for n, _ in self.rows]
        return all(after - before == 1 for before, after in pairwise(indices))

    @cached_property
    def _routes(self) -> Collection[str]:
        """The pages that a cell may link to: those of the subjects that the query read, if any."""
        read = [GAME_OF_TABLE[table].route for table in self.coverage if table in GAME_OF_TABLE]
        return {each.route for route in read for each in SUBJECT_OF_GAME[route].lookups} or GAMES

    @cached_property
    def _settings(self) -> dict[str, int]:
        """The place of each column that says how its row's objects were judged."""
        return {name: place for place, name in enumerate(self.columns) if name in SETTINGS}

    def shown(self, row: list[Any], place: int) -> Markup:
        """A cell as markup. Its links keep the row's settings, such as its universe."""
        value, column = row[place], self.columns[place]
        if self.claim and column == "case" and isinstance(value, str):
            return case(value, self.claim)
        if self.claim and column == "case" and isinstance(value, list):
            # As DuckDB writes a list of integers, which is how a verdict names the case.
            return case(f"[{', '.join(map(str, value))}]", self.claim)
        settings = {name: row[at] for name, at in self._settings.items() if type(row[at]) is str}
        shown = cell(value, column, self._routes, settings)
        # A long text would make its row tall, even from a column that is out of view.
        if place and isinstance(value, str) and len(value) > _LONGEST_LINE and "\n" not in value:
            return _folded(f"{value[:40]}…", shown)
        return shown


def _decoded(row: str, width: int) -> list[Any]:
    try:
        return list(json.loads(row, parse_float=Decimal))
    except (RecursionError, ValueError):
        return ["(too deeply nested to show; download the result)"] * width


def _is_integer(value: object) -> bool:
    return is_number(value) and not isinstance(value, Decimal)


def is_number(value: object) -> bool:
    """Whether a decoded cell is a number."""
    if isinstance(value, str):
        return bool(_WIDE_INTEGER.fullmatch(value))
    return isinstance(value, (int, Decimal)) and not isinstance(value, bool)


def label(text: object, longest: int = 200) -> Markup:
    """A label as markup. If it is long, a line may break after a comma, bar or slash."""
    shown = short(text, longest)
    if len(shown) <= 24:
        return Markup('<span class="label whole">{}</span>').format(shown)
    pieces = re.split("(?<=[,|/])", shown)
    return Markup('<span class="label">{}</span>').format(Markup("<wbr>").join(pieces))


def powers(text: str) -> Markup:
    """A text as markup, in which `^2` or `^L` is a superscript.

    >>> print(powers("ac^2 + G^L"))
    ac<sup>2</sup> + G<sup>L</sup>
    """
    return Markup(re.sub(r"\^(-?[0-9]+|[A-Za-z]\b)", r"<sup>\1</sup>", str(escape(text))))


def link(route: str, text: str, longest: int = 200, settings: _Settings = None) -> Markup:
    """A label as a link to its page, under the reader's settings unless others are given.

    One that is abridged, or too long for a URL, stays text.
    """
    if len(text) > LONGEST_LINK or text.endswith("…"):
        return label(text, longest)
    address = keeping(page_of(route, text), settings)
    return Markup('<a href="{}">{}</a>').format(str(address), label(text, longest))


def case(text: str, claim: Claim) -> Markup:
    """A case of a claim, such as `G + H` or `G in B`, linked to its page or label by label."""
    if (game := claim.game) is None or len(text) > _LONGEST_CELL:
        return cell(text, "case")
    if target := game.link_case(text, claim.id):
        return Markup('<a href="{}">{}</a>').format(str(address_of(target)), label(text))
    pieces = re.split("([,:]? )", text)
    shown = []
    for before, word in zip(["", "", *pieces], pieces, strict=False):
        kind = label_in(word, game.case_column) if before != "clause" else None
        shown.append(link(kind.route, word) if kind and kind.route else escape(word))
    return Markup().join(shown)


def cell(
    value: Any,
    column: str,
    routes: Collection[str] = GAMES,
    settings: _Settings = None,
    depth: int = 0,
) -> Markup:
    """A cell of a result as markup, with its labels linked to the games at `routes`."""
    if value is None:
        return Markup('<span class="null">null</span>')
    if isinstance(value, bool):
        return Markup("true" if value else "false")
    if isinstance(value, str):
        return _text(value, column, routes, settings)
    if not isinstance(value, (list, dict)):
        return escape(value)
    if depth == _DEEPEST:
        return Markup("…")
    if isinstance(value, dict):
        fields = list(value.items())[:_MOST_ITEMS]
        items = [
            escape(f"{short(key)}: ") + cell(x, key, routes, settings, depth + 1)
            for key, x in fields
        ]
    else:
        items = [cell(each, column, routes, settings, depth + 1) for each in value[:_MOST_ITEMS]]
    if len(value) > _MOST_ITEMS:
        items.append(_omitted(len(value) - _MOST_ITEMS, "items"))
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    whole = opening + Markup(", ").join(items) + closing
    if target := _link_of_list(value, column, routes):
        return Markup('<a href="{}">{}</a>').format(
            str(keeping(address_of(target), settings)), whole
        )
    if not depth and len(items) > _LONGEST_UNFOLDED:
        start = f"{opening}{Markup(', ').join(items[:2]).striptags()}, …{closing}"
        summary = Markup('{} <span class="null">{:,} in all</span>').format(start, len(value))
        return _folded(summary, whole)
    return whole


def _folded(summary: str, whole: Markup) -> Markup:
    return Markup("<details><summary>{}</summary><div>{}</div></details>").format(summary, whole)


def _link_of_list(value: Any, column: str, routes: Collection[str]) -> Link | None:
    is_short_list = isinstance(value, list) and 0 < len(value) <= _MOST_ITEMS
    if not (is_short_list and all(type(item) is int for item in value)):
        return None
    links = (game.link_list(value, column) for game in GAMES.values() if game.route in routes)
    return next(filter(None, links), None)


def _text(text: str, column: str, routes: Collection[str], settings: _Settings) -> Markup:
    kind = label_in(text, column) if len(text) <= LONGEST_LINK else None
    if kind and kind.route and kind.route in routes:
        return link(kind.route, text, _LONGEST_CELL, settings)
    shown = escape(text[:_LONGEST_CELL])
    if len(text) > _LONGEST_CELL:
        shown += _omitted(len(text) - _LONGEST_CELL, "characters")
    return Markup('<span class="prose">{}</span>').format(shown) if len(text) > 60 else shown


def _omitted(count: int, what: str) -> Markup:
    return Markup('<span class="null">… and {:,} more {}</span>').format(count, what)
