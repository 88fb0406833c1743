"""The terms of the subjects, from data/glossary/.

In a definition, `[id]` or `[words](id)` refers to another term.
"""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from kb.core import resources
from kb.registry import SUBJECTS

_FILES = {
    "games": "data/glossary/games.toml",
    **{subject.name: subject.glossary for subject in SUBJECTS if subject.glossary},
    "answers": "data/glossary/answers.toml",
}
_REFERENCE = re.compile(r"\[([^\]]+)\]\(([a-z0-9-]+)\)|\[([a-z][a-z-]+)\]")


@dataclass(frozen=True)
class Term:
    """A term with its definition. `example` maps a lookup's route to a text to try there.

    `sets` has the arguments that the term gives to a page, when it is among the words of a search.
    """

    id: str
    name: str
    text: str
    also: list[str] = field(default_factory=list)
    example: dict[str, str] = field(default_factory=dict)
    claim: str | None = None
    sets: dict[str, str] = field(default_factory=dict)

    def pieces(self) -> Iterator[tuple[str, str | None]]:
        """The definition's words, each run with the term that it refers to, if any."""
        place = 0
        for found in _REFERENCE.finditer(self.text):
            yield self.text[place : found.start()], None
            yield found[1] or found[3].replace("-", " "), found[2] or found[3]
            place = found.end()
        yield self.text[place:], None

    @property
    def plain(self) -> str:
        """The definition without its links."""
        return "".join(words for words, _ in self.pieces())


@dataclass(frozen=True)
class Section:
    """The terms of one file, with their sources."""

    id: str
    title: str
    sources: str
    terms: list[Term]


@cache
def sections() -> list[Section]:
    """The sections of the glossary, in order."""
    listed = []
    for name, file in _FILES.items():
        entries = tomllib.loads(resources.read(file))
        title, sources = entries.pop("title"), entries.pop("sources", "")
        found = [Term(id=key, **each) for key, each in entries.items()]
        listed.append(Section(name, title, sources, sorted(found, key=lambda t: t.name.lower())))
    return listed


@cache
def terms() -> dict[str, Term]:
    """Every term, by id."""
    return {term.id: term for section in sections() for term in section.terms}
