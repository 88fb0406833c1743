"""Forms as text: the label, a shorter text that names shared subpositions, and LaTeX."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import accumulate

from kb.core.errors import TooLarge
from kb.core.limits import NESTING, TEXT_BYTES
from kb.misere.forms.form import HEAD_LENGTH, Form

_SHORTEST_NAMED = 12
_DEEPEST_UNNAMED = 100

_LATEX = {
    "{": r"\{",
    "}": r"\}",
    "|": r" \mid ",
    ".": r"\cdot",
    "#": r"\blacksquare",
    "*": r"\ast",
}
_LATEX_TOKEN = re.compile(r"-([0-9]+)|[{}|.#*]")


def label(g: Form) -> str:
    """Return the permanent label of a form. Raises TooLarge when it passes the limit on input."""
    if g.length > TEXT_BYTES:
        raise TooLarge(f"the form's label would have more than {TEXT_BYTES:,} characters")
    texts: dict[Form, str] = {}
    stack = [g]
    while stack:
        top = stack[-1]
        if long := [o for o in top.options if o.length > HEAD_LENGTH and o not in texts]:
            stack += long
        else:
            texts[stack.pop()] = _braces(top, lambda option: texts.get(option, option.head))
    return texts[g] if g.length > HEAD_LENGTH else g.head


def _braces(g: Form, text_of: Callable[[Form], str]) -> str:
    left, right = (
        ",".join(["#"] * stone + sorted(sorted(map(text_of, side)), key=len)) or "."
        for side, stone in zip(g.sides, g.tombstones, strict=True)
    )
    return f"{{{left}|{right}}}"


def shared(g: Form) -> str | None:
    """Return a text that names the shared subpositions, and that the parser reads back.

    It is None when even that text passes the limit on input.

    >>> shared(Form.parse("*3"))
    '{*,0,{*,0|*,0}|*,0,{*,0|*,0}}'
    >>> shared(Form.parse("*4"))
    '{*,0,g1,{*,0|*,0}|*,0,g1,{*,0|*,0}} where g1={*,0,{*,0|*,0}|*,0,{*,0|*,0}}'
    """
    forms = g.subpositions()
    uses = Counter(option for form in forms for option in form.options)
    texts: dict[Form, str] = {}
    depths: dict[Form, int] = {}
    definitions: list[str] = []
    size = 0
    for form in forms:
        short = form.length < _SHORTEST_NAMED
        texts[form] = form.head if short else _braces(form, texts.__getitem__)
        depths[form] = 0 if short else 1 + max(map(depths.__getitem__, form.options))
        if not short and uses[form] and (uses[form] > 1 or depths[form] > _DEEPEST_UNNAMED):
            name = f"g{len(definitions) + 1}"
            definitions.append(f"{name}={texts[form]}")
            size += len(definitions[-1]) + len(", ")
            texts[form], depths[form] = name, 0
        if size + len(texts[form]) + len(" where") > TEXT_BYTES:
            return None
    return f"{texts[g]} where {', '.join(definitions)}" if definitions else texts[g]


def typable(g: Form, longest: int = TEXT_BYTES) -> str | None:
    """Return the label, unless it is longer than this, or nested too deeply for the parser."""
    if g.length > longest:
        return None
    found = g.label
    if g.birthday <= NESTING:
        return found
    depths = accumulate((mark == "{") - (mark == "}") for mark in found)
    return found if max(depths) <= NESTING else None


def abridged(g: Form, longest: int = HEAD_LENGTH) -> str:
    """Return the label if it is `typable` in `longest` characters, or else its start and "…"."""
    return typable(g, longest) or f"{g.head}…"


def text(g: Form) -> str:
    """Return the best text within the limit: the label, or else `shared`, or else `abridged`."""
    return _in_full(g) or abridged(g)


def exact(g: Form) -> str:
    """Return a text that the parser reads back. Raises TooLarge where `text` would abridge."""
    if (found := _in_full(g)) is None:
        raise TooLarge(f"the form cannot be written in {TEXT_BYTES:,} characters")
    return found


def _in_full(g: Form) -> str | None:
    return typable(g) or shared(g)


def latex(label: str) -> str:
    r"""Return a label in LaTeX for math mode, as the paper writes it.

    >>> print(latex("{#,*,-1|.}"))
    \{\blacksquare,\ast,\overline{1} \mid \cdot\}
    """
    return _LATEX_TOKEN.sub(
        lambda found: rf"\overline{{{found[1]}}}" if found[1] else _LATEX[found[0]], label
    )
