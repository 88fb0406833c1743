"""Rendering templates, with autoescaping and a content security policy."""

import hashlib
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, cast
from urllib.parse import quote

from flask import Response, request
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from kb.batch.rows import PICK_COLUMNS
from kb.citation import bibtex
from kb.core.errors import NotFound, quoted
from kb.core.version import __version__
from kb.drawing.figure import Figure
from kb.drawing.picture import Picture
from kb.query.saved import claims
from kb.registry import GAME_OF_TABLE, GAMES, SUBJECTS
from kb.text.flags import truth
from kb.text.messages import counted, number, short
from service.pages import addresses, cells, glossary

FOLDER = Path(__file__).parent

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}
# The formats of a picture, each with its extension and its media type.
PICTURE_FILES = {
    "svg": ("svg", "image/svg+xml"),
    "tikz": ("tex", "application/x-tex"),
    "dot": ("dot", "text/vnd.graphviz"),
}

_LONGEST_CITED = 2_000
# A message may start with a name or a symbol, such as t, whose case has a meaning.
_ORDINARY_WORD = re.compile(
    r"(a|an|the|there|this|that|no|not|only|every|each|it|its|in|by|of|to|too|read|files|board"
    r"|adding|column|heap|square|outcomes|what|how|which|one|for|with|found|from|give"
    r"|parameters|seconds)\b[ ,]"
)

# The remedies that messages give for the command line, each with what to do on a page.
_REMEDIES = {
    PICK_COLUMNS: "pick the columns that hold the input",
    "with cgtkb batch": "on the page Lists",
    "with --sheet, or with sheet= in Python and over HTTP": "on the page Lists",
    "give convention=gap": "search for it with “in GAP” after it",
    "load the order with cgtkb build groups --catalogue FILE, or ": "",
}


def render(template: str | list[str], status: int = 200, **context: object) -> Response:
    """A page from a template, or from the first of several that exists."""
    text = (
        _environment()
        .get_or_select_template(cast(Any, template))
        .render(path=request.path, **context)
    )
    return Response(text.encode(errors="replace"), status, HEADERS, mimetype="text/html")


def _citation(title: str) -> str:
    """The BibTeX entry for the page that is being served."""
    query = quote(request.query_string, safe="%&=+,")
    address = quote(request.path, safe="/,") + (query and f"?{query}")
    is_short = len(address) <= _LONGEST_CITED
    note = f"The page on {short(title, 200)}" if title and request.path != "/" else ""
    return bibtex(note=note, path=address if is_short else "/")


def wants_file(given: Mapping[str, str]) -> bool:
    """Whether a page is asked for one of its pictures as a file, as by `svg=NAME`."""
    return any(each in given for each in PICTURE_FILES)


def download(pictures: Mapping[str, Picture | None], given: Mapping[str, str]) -> Response:
    """The picture of a page that is asked for, as a file."""
    form = next(each for each in PICTURE_FILES if each in given)
    if (picture := pictures.get(given[form])) is None:
        known = ", ".join(key for key in pictures if pictures[key]) or "none"
        raise NotFound(f"there is no picture {quoted(given[form])} on this page; it has {known}")
    legend = truth(given.get("legend"), "legend", default=True)
    text = Figure(
        picture, legend, truth(given.get("colour"), "colour", default=form == "svg")
    ).text(form)
    extension, mimetype = PICTURE_FILES[form]
    stem = re.sub("[^A-Za-z0-9.]+", "-", picture.stem).strip("-")[:80]
    headers = HEADERS | {"Content-Disposition": f'attachment; filename="{stem}.{extension}"'}
    return Response(text.encode(errors="replace"), 200, headers, mimetype=mimetype)


def for_pages(message: object) -> str:
    """A message with its remedy as it is on the pages, which have no flags.

    >>> for_pages("give one at a time, or answer them all with cgtkb batch")
    'give one at a time, or answer them all on the page Lists'
    """
    text = str(message)
    for elsewhere, here in _REMEDIES.items():
        text = text.replace(elsewhere, here)
    return text


def sentence(message: object) -> str:
    """A message as a sentence, with a capital and a full stop.

    >>> sentence("the query is empty"), sentence("t was not found")
    ('The query is empty.', 't was not found.')
    """
    text = for_pages(message)
    if _ORDINARY_WORD.match(text):
        text = text[0].upper() + text[1:]
    return text if text.endswith((".", "?", "!")) or "\n" in text else f"{text}."


def _term(name: str, words: str | None = None) -> Markup:
    term = glossary.terms()[name]
    link = Markup('<a class="term" href="/glossary#{}" title="{}">{}</a>')
    return link.format(name, term.plain, words or term.name)


@cache
def _static(name: str) -> str:
    """The address of a static file. It changes with the content, so a browser may keep the file."""
    digest = hashlib.sha256((FOLDER / "static" / name).read_bytes()).hexdigest()
    return f"/static/{name}?v={digest[:10]}"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(FOLDER / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(
        Address=addresses.Address,
        api=addresses.api,
        cell=cells.cell,
        claimed=claims.subjects,
        games=GAMES,
        game_of_table=GAME_OF_TABLE,
        subjects=SUBJECTS,
        keeping=addresses.keeping,
        link=cells.link,
        page_of=addresses.page_of,
        static=_static,
        term=_term,
        typed=addresses.typed,
        version=__version__,
        citation=_citation,
    )
    environment.filters.update(
        counted=counted,
        for_pages=for_pages,
        grouped="{:,}".format,
        label=cells.label,
        number=number,
        powers=cells.powers,
        sentence=sentence,
        short=short,
    )
    return environment
