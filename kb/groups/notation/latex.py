"""What the parsers share: turning LaTeX and Unicode into plain text, and matching brackets."""

import re
from itertools import accumulate

from kb.core.errors import TooLarge, quoted
from kb.core.limits import DIGITS, NESTING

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


def check_nesting(text: str, what: str) -> None:
    """Refuse a text whose brackets are nested too deep, in one pass over it."""
    steps = (1 if bracket in "([{" else -1 for bracket in re.findall(r"[][(){}]", text))
    if max(accumulate(steps), default=0) > NESTING:
        raise TooLarge(f"the brackets of {what} are nested more than {NESTING} deep")


def split(text: str, separators: str) -> list[str]:
    """Split a text at the separators that are outside all brackets.

    >>> split("(1,2), [0,r]", ",")
    ['(1,2)', '[0,r]']
    """
    pieces, depth, start = [], 0, 0
    for at, character in enumerate(text):
        depth += (character in "([{") - (character in ")]}")
        if character in separators and depth <= 0:
            pieces.append(text[start:at].strip())
            start = at + 1
    return [*pieces, text[start:].strip()]


def closing(text: str, start: int) -> int | None:
    """The index of the bracket that closes the one at `start`, or None."""
    depth = 0
    for at in range(start, len(text)):
        depth += (text[at] in "([{<") - (text[at] in ")]}>")
        if not depth:
            return at if text[start] + text[at] in ("()", "[]", "{}", "<>") else None
    return None


def inside(text: str, openers: str) -> str | None:
    """What one pair of brackets encloses, if that is the whole text."""
    if text and text[0] in openers and closing(text, 0) == len(text) - 1:
        return text[1:-1].strip()
    return None
