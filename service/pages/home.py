"""The home page, the search box, and the glossary."""

import re
import unicodedata
from dataclasses import dataclass

from flask import Response

from kb.query.browse import editor
from kb.query.overview import TableInfo, overview
from kb.query.saved import claims
from kb.query.saved.queries import saved_queries
from kb.registry import DATASETS, GAMES, LOOKUPS
from kb.text.lists import SeveralInputs
from service.backend import Backend
from service.http import arguments
from service.pages import glossary
from service.pages.addresses import Address, go_to, typed
from service.pages.rendering import render
from service.pages.search import Reading, readings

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
    """A glimpse of the answer, if that takes no work."""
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
