"""The pages of the open problems. Each shows a file of docs/problems/, with its queries run."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from flask import Response
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape

from kb.core import resources
from kb.core.errors import NotBuilt, NotFound, quoted
from kb.query.saved import queries
from service.backend import Backend
from service.pages import cells
from service.pages.rendering import render

_ROWS_SHOWN = 15
_REGION = '<div class="scroll" tabindex="0" role="region" aria-label="Table">'
_QUERY = re.compile(r"^\$ cgtkb query ([\w-]+)$", re.MULTILINE)
# A link to another problem's file, and one to a page of the manual, which the site does not have.
_SIBLING = re.compile(r"\]\(([\w.-]+)\.md(?:#[\w-]+)?\)")
_MANUAL = re.compile(r"\[([^\]]+)\]\(\.\./[^)]+\)")


@dataclass(frozen=True)
class Problem:
    """An open problem: its name, such as 5.1, its title, and the rest of its text in Markdown."""

    name: str
    title: str
    text: str

    @property
    def address(self) -> str:
        """The path of its page."""
        return f"/misere/problems/{self.name}"


@cache
def problems() -> dict[str, Problem]:
    """Every open problem, by name."""
    found = {}
    paths = resources.path("docs/problems").glob("*.md")
    for path in sorted(paths, key=lambda path: [part.zfill(4) for part in path.stem.split(".")]):
        title, _, text = path.read_text(encoding="utf-8").partition("\n")
        found[path.stem] = Problem(path.stem, title.removeprefix("# "), text)
    return found


@cache
def _markup(problem: Problem) -> Markup:
    markdown = MarkdownIt("js-default")
    markdown.add_render_rule("fence", _code)
    markdown.add_render_rule("table_open", lambda *_: f'{_REGION}<table class="rows">')
    markdown.add_render_rule("table_close", lambda *_: "</table></div>")
    text = _MANUAL.sub(r"\1", _SIBLING.sub(r"](/misere/problems/\1)", problem.text))
    return Markup(markdown.render(text))


def _code(_renderer: object, tokens: Sequence[Token], place: int, *_: object) -> str:
    return f'<pre class="code"><code>{escape(tokens[place].content.rstrip())}</code></pre>'


def page(backend: Backend, name: str) -> Response:
    """Serve the page of an open problem, with the first rows of each saved query that it names."""
    if not (problem := problems().get(name)):
        raise NotFound(f"there is no open problem {quoted(name)}; they are {', '.join(problems())}")
    shown: list[tuple[queries.SavedQuery, cells.Result | None, NotBuilt | None]] = []
    for saved in map(queries.named, _QUERY.findall(problem.text)):
        try:
            shown.append((saved, cells.Result.of(backend.page(saved.query(()), _ROWS_SHOWN)), None))
        except NotBuilt as error:
            shown.append((saved, None, error))
    others = [each for each in problems().values() if each is not problem]
    return render(
        "problem.html", problem=problem, text=_markup(problem), shown=shown, others=others
    )
