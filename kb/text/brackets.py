"""Brackets in typed text: how deep they are, what they enclose, and splitting outside them."""

import re
from itertools import accumulate

from kb.core.errors import TooLarge
from kb.core.limits import NESTING

# Each opening bracket is followed by its partner.
PLAIN = "()[]{}"
WITH_ANGLES = PLAIN + "⟨⟩<>"


def depth(text: str, brackets: str = WITH_ANGLES) -> int:
    """Count the brackets that a text opens, less those that it closes."""
    return sum(map(text.count, brackets[::2])) - sum(map(text.count, brackets[1::2]))


def _pieces(text: str, brackets: str, others: str = "") -> list[tuple[str, int]]:
    """Cut a text before each bracket and each of `others`, and give the depth within each piece."""
    pieces = re.split(f"(?=[{re.escape(brackets + others)}])", text)
    return list(zip(pieces, accumulate(depth(each[:1], brackets) for each in pieces), strict=True))


def check_nesting(text: str, what: str) -> None:
    """Refuse a text whose brackets are nested too deep."""
    if max(level for _, level in _pieces(text, PLAIN)) > NESTING:
        raise TooLarge(f"the brackets of {what} are nested more than {NESTING} deep")


def outside(text: str, brackets: str) -> str:
    """Return the part of a text that no bracket encloses."""
    return "".join(piece for piece, level in _pieces(text, brackets) if level <= 0)


def split(text: str, separators: str) -> list[str]:
    """Split a text at the separators that are outside all brackets.

    >>> split("(1,2), [0,r]", ",")
    ['(1,2)', '[0,r]']
    """
    parts: list[list[str]] = [[]]
    for piece, level in _pieces(text, PLAIN, separators):
        if piece and piece[0] in separators and level <= 0:
            parts.append([piece[1:]])
        else:
            parts[-1].append(piece)
    return ["".join(part).strip() for part in parts]


def closing(text: str, start: int) -> int | None:
    """Return the index of the bracket that closes the one at `start`, or None."""
    level = 0
    for found in re.compile(r"[][(){}<>]").finditer(text, start):
        if not (level := level + (1 if found[0] in "([{<" else -1)):
            return found.start() if text[start] + found[0] in ("()", "[]", "{}", "<>") else None
    return None


def inside(text: str, openers: str) -> str | None:
    """Return what one pair of brackets encloses, if that is the whole text."""
    if text and text[0] in openers and closing(text, 0) == len(text) - 1:
        return text[1:-1].strip()
    return None


def in_braces(plain: str, deepest: int) -> str:
    r"""Return a pattern for one pair of braces round the characters `plain`, and further pairs.

    >>> [bool(re.fullmatch(in_braces("0,", 2), text)) for text in ("{0,{0}}", "{0},{0}")]
    [True, False]
    """
    inner = f"|{in_braces(plain, deepest - 1)}" if deepest > 1 else ""
    return rf"\{{(?:[{plain}]++{inner})*+\}}"
