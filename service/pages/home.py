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
from service.pages.problems import problems
from service.pages.readings import Reading, has_words_only, readings
from service.pages.rendering import render

_MOST_MATCHES = 30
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
_PROBLEM = "The evidence on a question of Davies, Miller and Milley about misère play."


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
    has_a_word = has_words_only(text) and re.search(r"[^\W\d]{3}", text)
    ranked = _matches(backend, text) if has_a_word else None
    # Words that are the very name of something, as in "blocking universe", stand around no object.
    is_a_name = bool(ranked and ranked[0][0] == 0)
    found, refused = readings(given, arguments.read(), has_words=not is_a_name)
    if len(found) == 1:
        go_to(typed(found[0].route, found[0].text).but(**found[0].others))
    if ranked is None and not found and has_words_only(text):
        ranked = _matches(backend, text)
    matches = [] if found else [match for _, match in ranked or ()]
    # A number singles out a problem or a lemma.
    best = [place for place, _ in ranked or () if place < 2][:2]
    if matches and best and best.count(best[0]) == 1 and re.search("[0-9]", text):
        go_to(matches[0].address)
    several = next((e.error for e in refused if isinstance(e.error, SeveralInputs)), None)
    is_too_large = any(each.error.code == "too_large" for each in refused)
    is_misspelled = several or any(each.is_likely for each in refused)
    return render(
        "search.html",
        200 if found or matches else 413 if is_too_large else 400 if is_misspelled else 404,
        query=text,
        readings=[(each, _stored(backend, each)) for each in found],
        # Words that find something are no slip in an object's notation.
        refused=[] if found or is_a_name or (matches and not re.search("[0-9]", text)) else refused,
        matches=matches,
        several=several,
        lists=[each.route for each in refused if isinstance(each.error, SeveralInputs)],
    )


def _stored(backend: Backend, reading: Reading) -> object:
    """Return a short summary of the answer, if it is stored."""
    return LOOKUPS[reading.route].stored(backend.store, reading.question)


def _matches(backend: Backend, text: str) -> list[tuple[int, _Match]]:
    """Pages and terms, each with its rank: by exact name, by name, then by description."""
    tables: list[TableInfo | editor.Outline] = [*overview(backend.store, DATASETS).tables]
    tables += editor.derived_tables()
    everything = [
        _Match("Game", g.title, f"/{g.route}", g.rules, (g.title, g.route, *_ABOUT_A_GAME))
        for g in GAMES.values()
    ]
    everything.append(_LISTS)
    everything += [
        _Match("Page", each.title, each.address, _PROBLEM, (f"open problem {n}", "open problems"))
        for n, each in problems().items()
    ]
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
    return [(place, everything[i]) for place, i in ranked if place < 3][:_MOST_MATCHES]


def _words(text: str) -> list[str]:
    """The words of a text, in lower case and without accents.

    >>> _words("Misère P-free 3.9")
    ['misere', 'p', 'free', '3.9']
    """
    plain = (c for c in unicodedata.normalize("NFD", text.lower()) if not unicodedata.combining(c))
    return re.findall(r"[0-9]+(?:\.[0-9]+)+|[^\W_]+", "".join(plain))
