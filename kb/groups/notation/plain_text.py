"""Turning LaTeX and Unicode into the plain text that the parsers of groups read."""

import re

from kb.core.errors import TooLarge, quoted
from kb.core.limits import DIGITS

_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_CHARACTERS = str.maketrans(
    "₀₁₂₃₄₅₆₇₈₉ℤ𝔖𝔄⟨⟩〈〉−–·⋅∗⊕✕⨯，∣", "0123456789ZSA<><>--***×××,|", "$\ufeff\u200b"
)
_COMMANDS = {
    "times": "×",
    "oplus": "×",
    "cdot": "*",
    "rtimes": "⋊",
    "ltimes": "⋉",
    "wr": "≀",
    "langle": "<",
    "rangle": ">",
    "mid": "|",
    "vert": "|",
    "colon": ":",
}
_FONT = re.compile(r"\\(?:math[a-z]+|text|operatorname|Bbb)\s*(?:\{\s*(\w+)\s*\}|(\w))")
_BARE = re.compile(r"[A-Za-z0-9.]*")
_SPACING = re.compile(r"\\(?:left|right|[,;! ])|~")


def plain_text(text: str) -> str:
    r"""LaTeX or typeset mathematics as the plain text that the parsers read.

    >>> plain_text(r"$\mathbb{Z}_{6} \times D₄²$")
    'Z6 × D4^2'
    """
    if _BARE.fullmatch(text):
        return text
    text = _SPACING.sub(" ", _FONT.sub(lambda match: match[1] or match[2], text))
    text = re.sub(r"\\([a-z]+)", lambda match: _COMMANDS.get(match[1], match[0]), text)
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", lambda match: "^" + match[0].translate(_RAISED), text)
    text = " ".join(text.translate(_CHARACTERS).replace("**", "^").split())
    text = re.sub(r"\^ ?[{(] ?(-?[0-9]+) ?[})]", r"^\1 ", text)
    text = re.sub(r"(?<=[A-Za-z])_(?:\{ ?([0-9]+) ?\}|([0-9]))", r"\1\2", text)
    return " ".join(text.replace("\\{", "{").replace("\\}", "}").split())


def integer(digits: str) -> int:
    """The integer with these digits. Raises TooLarge if there are too many."""
    if len(digits.lstrip("-")) > DIGITS:
        raise TooLarge(f"the number {quoted(digits, 20)} has more than {DIGITS:,} digits")
    return int(digits)
