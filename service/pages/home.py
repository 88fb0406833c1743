"""The home page, the search box, and the glossary."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass

from flask import Response

from kb.core import limits
from kb.core.errors import BadInput, Error, NotFound, TooLarge
from kb.query.browse import editor
from kb.query.overview import TableInfo, overview
from kb.query.saved import claims
from kb.query.saved.queries import saved_queries
from kb.registry import DATASETS, GAMES, LOOKUPS
from kb.subject import Game
from kb.text.lists import SeveralInputs
from service.backend import Backend
from service.http import arguments
from service.pages import glossary
from service.pages.addresses import Address, go_to, typed
from service.pages.rendering import render

_GAP = r"(?:\s*+[:,]\s*+|\s++)"


@dataclass(frozen=True)
class Reading:
    """A game that takes a text: it is a value for the first parameter of the lookup at `route`.

    `others` are the other arguments that the text's words set, as `misère` does before `Nim`.
    """

    route: str
    text: str
    others: Mapping[str, str]
    question: object


@dataclass(frozen=True)
class Refusal:
    """A game that rejects a search text. `is_likely` says that the text resembles its notation."""

    route: str
    error: Error
    is_likely: bool


def readings(
    typed: str, asked: Mapping[str, str] | None = None
) -> tuple[list[Reading], list[Refusal]]:
    """What each game's own parser says of a text. A game's name before it asks that one alone.

    Each game gets those of the arguments `asked` that its own phrases could set.

    >>> [each.route for each in readings("4 5 11")[0]], readings("nim 4 5 11")[0][0].text
    (['sylver', 'nim'], '4 5 11')
    """
    limits.check_text(typed, "the text")
    text, likely = typed, None
    others: dict[str, str] = {}
    if named := _named(typed.strip()):
        likely, text, others = named
        games = [likely]
    else:
        games, likely = _by_look(typed.strip())
    found, refused = [], []
    for game in games:
        spelling = game.search.respell(text.strip())
        # Spaces at the ends may be the empty squares of a board.
        if text != text.strip() and not game.lookup.takes(spelling) and game.lookup.takes(text):
            spelling = text
        settable = {name for each in game.search.own_phrases.values() for name in each}
        given = {name: value for name, value in (asked or {}).items() if name in settable} | others
        try:
            question = game.lookup.question({**given, game.parameter.name: spelling})
            found.append(Reading(game.route, spelling, given, question))
        except (BadInput, NotFound, TooLarge) as error:
            refused.append(Refusal(game.route, error, game is likely))
    return found, refused


def _named(text: str) -> tuple[Game, str, dict[str, str]] | None:
    """The game that a text names, the rest of the text, and the arguments that its phrases set.

    In `misère Nim 3 4 5` two games are named, and the one that leaves the least is meant.
    """
    found = []
    for game in GAMES.values():
        rest = text
        others: dict[str, str] = {}
        for phrase, implied in {**game.search.phrases, **game.search.own_phrases}.items():
            pattern = rf"(?i)^(?:{phrase}){_GAP}|(?<![\s,]){_GAP}(?:{phrase})$"
            if not others and (shorter := re.sub(pattern, "", rest, count=1)) != rest:
                rest, others = shorter, dict(implied)
        names = game.search.names or re.escape(game.route)
        if prefix := re.match(rf"(?i)(?:(?:{names}){_GAP}){{1,3}}(?=\S)", rest):
            found.append((game, rest[prefix.end() :], others))
        elif others in game.search.own_phrases.values():
            found.append((game, rest, others))
    return min(found, key=lambda each: len(each[1]), default=None)


def _by_look(text: str) -> tuple[list[Game], Game | None]:
    """Return the games to try on a text that names none, and the one that it most resembles."""
    games, likely = [], None
    for game in GAMES.values():
        hints = game.search
        if not (hints.unlike and re.fullmatch(hints.unlike, text)):
            games.append(game)
        # The first game has the look of any number, so a later one overrides it.
        if hints.like and re.match(hints.like, text):
            likely = game
    return games, likely


_MOST_MATCHES = 30
_WORDS = re.compile(r"[\w\s'’./,?-]{1,200}")
# The words that make a question of a name, as in "what is a quiet ender".
_ASKING = {"a", "an", "the", "what", "s", "is", "are", "of", "to", "do", "i", "you", "define"}
_ABOUT_A_GAME = ("how to play", "rules", "help")


@dataclass(frozen=True)
class _Match:
    kind: str
    title: str
    address: str
    text: str
    names: tuple[str, ...]


_LISTS = _Match(
    "Page",
    "Answer a list",
    "/batch",
    "Paste or upload many inputs, and download their answers.",
    ("batch", "list", "upload", "spreadsheet", "csv"),
)


def home(backend: Backend) -> Response:
    """The home page."""
    return render("home.html", overview=overview(backend.store, DATASETS))


def terms(backend: Backend) -> Response:
    """The page /glossary."""
    known = {claim.id for claim in claims.chosen()}
    return render("glossary.html", sections=glossary.sections(), claims=known)


def search(backend: Backend) -> Response:
    """The page /search. A text with one reading goes straight to that page."""
    given = arguments.read().get("q", "")
    if not (text := given.strip()):
        go_to("/")
    if editor.looks_like_a_query(text):
        go_to(Address("/sql", {"sql": text}))
    found, refused = readings(given, arguments.read())
    if len(found) == 1:
        go_to(typed(found[0].route, found[0].text).but(**found[0].others))
    matches = _matches(backend, text) if not found and _WORDS.fullmatch(text) else []
    several = next((e.error for e in refused if isinstance(e.error, SeveralInputs)), None)
    is_too_large = any(each.error.code == "too_large" for each in refused)
    is_misspelled = several or any(each.is_likely for each in refused)
    return render(
        "search.html",
        200 if found or matches else 413 if is_too_large else 400 if is_misspelled else 404,
        query=text,
        readings=[(each, _stored(backend, each)) for each in found],
        # Words that find something are no slip in an object's notation.
        refused=[] if found or (matches and not re.search("[0-9]", text)) else refused,
        matches=matches,
        several=several,
        lists=[each.route for each in refused if isinstance(each.error, SeveralInputs)],
    )


def _stored(backend: Backend, reading: Reading) -> object:
    """Return a short summary of the answer, if it is stored."""
    return LOOKUPS[reading.route].stored(backend.store, reading.question)


def _matches(backend: Backend, text: str) -> list[_Match]:
    """Games, terms, tables, queries and claims: by exact name, by name, then by description."""
    tables: list[TableInfo | editor.Outline] = [*overview(backend.store, DATASETS).tables]
    tables += editor.derived_tables()
    everything = [
        _Match("Game", g.title, f"/{g.route}", g.rules, (g.title, g.route, *_ABOUT_A_GAME))
        for g in GAMES.values()
    ]
    everything.append(_LISTS)
    everything += [
        _Match("Glossary", t.name, f"/glossary#{t.id}", t.plain, (t.name, t.id, *t.also))
        for t in glossary.terms().values()
    ]
    everything += [
        _Match("Table", t.table_name, f"/tables/{t.table_name}", t.statement, (t.table_name,))
        for t in tables
    ]
    everything += [
        _Match("Saved query", q.title, f"/sql/{q.name}", q.description, (q.name, q.title))
        for q in saved_queries(backend.store.folder).values()
    ]
    everything += [
        _Match("Claim", c.id, f"/claims/{c.id}", c.statement, (c.id, c.source))
        for c in claims.chosen(folder=backend.store.folder)
    ]
    wanted = _words(text)
    sought = set(wanted) - _ASKING or set(wanted)

    def rank(match: _Match) -> int:
        names = list(map(_words, match.names))
        if wanted in names or sought in map(set, names):
            return 0
        if len("".join(sought)) < 3:
            return 3
        words = [word for name in names for word in name]
        for place, pool in enumerate((words, words + _words(match.text)), 1):
            if all(any(word.startswith(each) for word in pool) for each in sought):
                return place
        return 3

    ranked = sorted(((rank(each), i) for i, each in enumerate(everything)))
    return [everything[i] for place, i in ranked if place < 3][:_MOST_MATCHES]


def _words(text: str) -> list[str]:
    """The words of a text, in lower case and without accents.

    >>> _words("Misère P-free")
    ['misere', 'p', 'free']
    """
    plain = (c for c in unicodedata.normalize("NFD", text.lower()) if not unicodedata.combining(c))
    return "".join(c if c.isalnum() else " " for c in plain).split()
