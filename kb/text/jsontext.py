"""Writing JSON. An integer beyond 2^53 is a string, because many readers would round it."""

import json
from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from msgspec.json import Encoder

EXACT = 2**53

_encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False, default=vars).encode
_DIGITS_TO_ZEROS = bytes.maketrans(b"123456789", b"000000000")


class Written(list[str]):
    """Many values, each of which is already written as JSON."""


def dumps(value: object) -> str:
    """Write lists, tuples, dictionaries and dataclasses as compact JSON.

    >>> dumps([2**53, 2**53 + 1])
    '[9007199254740992,"9007199254740993"]'
    """
    # Walking the value in Python takes several times longer, and is seldom needed.
    text = _encode(value)
    return _encode(_plain(value)) if has_long_number(text.encode()) else text


def error_body(code: str, message: str) -> str:
    """The body of a failure, which the API returns and `--json` prints."""
    return dumps({"error": {"code": code, "message": message}})


def encoded(answer: object) -> bytes:
    """Return what `dumps` writes for an answer or a part of one, several times faster.

    It takes longer to start, and would write a float in another way.

    >>> encoded({"moves": (2, 3)}), encoded([2**60])
    (b'{"moves":[2,3]}', b'["1152921504606846976"]')
    """
    return _quickly(_quick_encoder().encode, answer) or dumps(answer).encode()


def each(parts: Sequence[object]) -> list[str]:
    """Encode each of many parts of answers, as `encoded` does.

    >>> each([(2, 3), None]), each([[2**60]])
    (['[2,3]', 'null'], ['["1152921504606846976"]'])
    """
    lines = _quickly(_quick_encoder().encode_lines, parts)
    return lines.decode().split("\n")[:-1] if lines else list(map(dumps, parts))


def _quickly(encode: Callable[[Any], bytes], value: object) -> bytes | None:
    """What msgspec writes, if `dumps` would write the same."""
    try:
        text = encode(value)
    except UnicodeEncodeError:  # A text may hold half of a surrogate pair.
        return None
    return text if text.isascii() and not has_long_number(text) else None


@cache
def _quick_encoder() -> "Encoder":
    from msgspec.json import Encoder

    return Encoder()


def has_long_number(text: bytes) -> bool:
    """Whether a text has enough digits running to hold an integer beyond 2^53."""
    return b"0000000000000000" in text.translate(_DIGITS_TO_ZEROS)


def _plain(value: Any) -> object:
    if isinstance(value, int):
        return value if -EXACT <= value <= EXACT else str(value)
    if isinstance(value, (list, tuple)):
        return [_plain(item) for item in value]
    if value is None or isinstance(value, (str, float)):
        return value
    fields = value if isinstance(value, dict) else vars(value)
    return {name: _plain(item) for name, item in fields.items()}
