"""Pieces of messages: a count with its noun, the name that was probably meant, and abridgements."""

from collections.abc import Iterable
from decimal import Decimal


def nearest(given: str, names: Iterable[str], likeness: float = 0.0) -> str | None:
    """Return the name most like the given one, or None if none has that `likeness` (0 to 1).

    >>> nearest("Frobenious", ["genus", "frobenius"])
    'frobenius'
    """
    from difflib import get_close_matches

    found = get_close_matches(given[:100].lower(), sorted(names), n=1, cutoff=likeness)
    return found[0] if found else None


def did_you_mean(given: str, names: Iterable[str]) -> str:
    """Return a clause that suggests the nearest name, or nothing when there are no names."""
    name = nearest(given, names)
    return f"; did you mean {name}?" if name else ""


def counted(count: int, noun: str, plural: str = "") -> str:
    """Write a count with its noun, in the singular or the plural.

    >>> counted(1, "row"), counted(2000, "class", "classes")
    ('1 row', '2,000 classes')
    """
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def short(text: object, longest: int = 80) -> str:
    """A text with its middle left out, if it is long.

    >>> short("{" + "1," * 50 + "2}", 12)
    '{1,1,1,1…,2}'
    """
    text = str(text)
    tail = longest // 4
    return text if len(text) <= longest else f"{text[: longest - tail - 1]}…{text[-tail:]}"


def number(value: int, longest: int = 60) -> str:
    """An integer of any size, with its middle left out if it is long.

    Python refuses to print an int of more than 4,300 digits, and Decimal does not.
    """
    digits = f"{Decimal(value):f}".replace("-", "−")
    return digits if len(digits) <= longest else f"{short(digits, 24)} ({len(digits):,} digits)"
