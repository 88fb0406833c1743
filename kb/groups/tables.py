"""Groups in tables: the rows that a lookup reads, and how a cell is recognised and typeset."""

import re
from collections.abc import Callable
from functools import cache

from kb.store.indexes import KeyedRows
from kb.subject import Label

GROUPS = KeyedRows("groups", "groups/row.sql", ("group_order", "group_id"))
CLASSES = KeyedRows("groups", "groups/classes.sql", GROUPS.key)


_NUMBER = re.compile(r"[1-9][0-9]{0,3}\.[1-9][0-9]{0,8}")
_FACTOR = r"(?:(?:[ZSADQ]|Dic)[1-9][0-9]*|(?:P?SL|GL)\([0-9]+,[0-9]+\))"
_NAME = re.compile(rf"{_FACTOR}(?: x {_FACTOR})*")
_PRESENTATION = re.compile(r"<(?:g1[-0-9eg^*=,|()\[\] ]*| \| )>")
_ELEMENT = re.compile(r"e|(?:r(?:\^[0-9]+)?)?f?|(?:g[0-9]+(?:\^[0-9]+)?\*?)+|(?:\([0-9,]*\))+")
_GROUP_COLUMN = re.compile(r"(?<![a-z])(label|name|(sub)?group|quotient)s?(?![a-z])")
_ELEMENT_COLUMN = re.compile(r"barnes_witness|generators|reply|.*_moves?")

_TYPESET = (
    (r"(Dic|P?SL|GL)", r"\\mathrm{\1}"),
    (r"(?<=[A-Za-z}])([0-9]+)", r"_{\1}"),
    (r"\^([0-9]+)", r"^{\1}"),
    (r"\*", " "),
    (" x ", r" \\times "),
    (r"\|", r"\\mid"),
    ("<", r"\\langle "),
    (">", r" \\rangle"),
)


def _latex(text: str) -> str:
    r"""A name, presentation or element in LaTeX.

    >>> print(_latex("Z2 x Dic3"), _latex("g1*g2^10"))
    Z_{2} \times \mathrm{Dic}_{3} g_{1} g_{2}^{10}
    """
    for pattern, replacement in _TYPESET:
        text = re.sub(pattern, replacement, text)
    return text


def element_latex(text: str) -> str | None:
    """An element in LaTeX, unless it has a name that a user gave it."""
    return _latex(text) if text and _ELEMENT.fullmatch(text) else None


def _whole(pattern: re.Pattern[str]) -> Callable[[str, str], bool]:
    # D1 is also a universe of forms.
    return lambda text, column: column != "universe" and bool(pattern.fullmatch(text))


@cache
def _count(order: int) -> int | None:
    from kb.groups.catalogue.small_groups import count

    return count(order)


def _names_a_group(text: str, column: str) -> bool:
    """Whether a cell is a group. The column must say so, since 5.4 may be a lemma."""
    if not _GROUP_COLUMN.search(column):
        return False
    if not _NUMBER.fullmatch(text):
        return bool(_NAME.fullmatch(text))
    order, number = map(int, text.split("."))
    return number <= (_count(order) or number)


def _is_element(text: str, column: str) -> bool:
    return bool(text and _ELEMENT_COLUMN.fullmatch(column) and _ELEMENT.fullmatch(text))


LABELS = (
    Label(_names_a_group, _latex, "groups"),
    Label(_whole(_NUMBER), str, None),
    Label(_whole(_NAME), _latex, None),
    Label(_whole(_PRESENTATION), _latex, None),
    Label(_is_element, _latex, None),
)
