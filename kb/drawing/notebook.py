"""An object as Markdown for a notebook: a sentence, some facts, a picture and the basis.

Markdown is the one kind of output in which the usual notebooks set both formulas and an image.
"""

import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, is_dataclass
from html import escape
from typing import Protocol

from kb.core.basis import Basis
from kb.core.budget import budget, now
from kb.core.errors import Error
from kb.drawing.figure import Figure
from kb.drawing.picture import Picture
from kb.text.messages import number, short

# Showing an object is no request to work on it.
SECONDS = 1

_LONGEST_FORMULA, _MOST_ITEMS = 300, 24
_MARKUP = re.compile(r"[\\`*_\[\]<>&#|$~\x00-\x1f]")
_OUTCOMES = {"N": "is N: the player to move wins", "P": "is P: the player to move loses"}


class _Label(Protocol):
    """A subject's kind of label, as `kb.subject.Label` declares it."""

    @property
    def fits(self) -> Callable[[str, str], bool]: ...

    @property
    def latex(self) -> Callable[[str], str]: ...


@dataclass(frozen=True)
class Typesetter:
    """Writes the fields of one subject's objects as Markdown, with its labels as formulas.

    `words` has what to call a field, where its name will not do.
    """

    labels: Sequence[_Label]
    words: Mapping[str, str]

    def value(self, value: object, name: str) -> str:
        """The value of a field of this name. A long text or list is abridged."""
        if value is None or isinstance(value, bool):
            return {None: "unknown", True: "yes", False: "no"}[value]
        if isinstance(value, int):
            return number(value)
        if isinstance(value, str):
            fitting = (each for each in self.labels if each.fits(value, name))
            label = next(fitting, None) if len(value) <= _LONGEST_FORMULA else None
            return f"${label.latex(value)}$" if label else plain(short(value, _LONGEST_FORMULA))
        if is_dataclass(value) or hasattr(value, "_asdict"):
            fields = value._asdict() if hasattr(value, "_asdict") else vars(value)
            return "; ".join(f"{key} {text}" for key, text in self._known(fields))
        assert isinstance(value, (tuple, list))
        items = [self.value(each, name) for each in value[:_MOST_ITEMS]]
        if value and not isinstance(value[0], (int, str)):
            items = [f"({each})" for each in items]
        more = [f"… and {len(value) - len(items):,} more"] * (len(value) > len(items))
        return ", ".join(items + more) or "none"

    def facts(self, shown: object, *names: str) -> list[tuple[str, str]]:
        """These attributes of an object, or else all its fields, but for those that are None."""
        fields = {name: getattr(shown, name) for name in names or vars(shown) if name != "basis"}
        return self._known(fields)

    def _known(self, fields: Mapping[str, object]) -> list[tuple[str, str]]:
        return [
            (self.words.get(name, name.replace("_", " ")), self.value(value, name))
            for name, value in fields.items()
            if value is not None
        ]

    def wins(self, moves: Sequence[object], is_complete: bool) -> str:
        """A list of winning moves, which says if there may be others."""
        listed = self.value(moves, "winning_moves")
        if is_complete:
            return listed
        return f"{listed}, and perhaps others" if moves else "none is known"


def plain(text: str) -> str:
    """A text that Markdown shows as it is.

    >>> print(plain("<b>*2"))
    &#60;b&#62;&#42;2
    """
    return _MARKUP.sub(lambda found: f"&#{ord(found[0])};", text)


def verdict(outcome: str | None) -> str:
    """The words that follow the name of an impartial position."""
    return _OUTCOMES.get(outcome or "", "has an unknown outcome")


def markdown(
    sentence: str,
    facts: Iterable[tuple[str, str]],
    draw: Callable[[], Picture] | None = None,
    basis: Basis | None = None,
) -> str:
    """The whole display. The picture is left out if there is none, or it would take too long."""
    blocks = [f"{sentence}.", "\n".join(f"- **{name}:** {text}" for name, text in facts)]
    if draw:
        with suppress(Error), budget(SECONDS, now()):
            figure = Figure(draw())
            source = b64encode(figure.text("svg").encode()).decode()
            alt = escape(figure.title).replace("$", "")
            blocks.append(f'<img alt="{alt}" src="data:image/svg+xml;base64,{source}">')
    if basis:
        assumed = f" It assumes {plain(short(', '.join(basis.assumes), 500))}." * bool(
            basis.assumes
        )
        blocks.append(f"*{basis.kind}:* {plain(basis.detail.rstrip('.'))}.{assumed}")
    return "\n\n".join(filter(None, blocks))
