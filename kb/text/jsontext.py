"""Writing JSON. An integer beyond 2^53 is a string, because many readers would round it."""

import json
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

EXACT = 2**53

_encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False, default=vars).encode
_DIGITS_TO_ZEROS = bytes.maketrans(b"123456789", b"000000000")


def dumps(value: object) -> str:
    """Write lists, tuples, dictionaries and dataclasses as compact JSON.

    >>> dumps([2**53, 2**53 + 1])
    '[9007199254740992,"9007199254740993"]'
    """
    # Walking the value in Python takes several times longer, and is seldom needed.
    text = _encode(value)
    return _encode(_plain(value)) if _has_long_number(text.encode()) else text


def encoded(answer: object) -> bytes:
    """What `dumps` writes for an answer or a part of one, several times faster.

    It takes longer to start, and would write a float in another way.

    >>> encoded({"moves": (2, 3)}), encoded([2**60])
    (b'{"moves":[2,3]}', b'["1152921504606846976"]')
    """
    with suppress(UnicodeEncodeError):  # A text may hold half of a surrogate pair.
        if (text := _quick_encoder()(answer)).isascii() and not _has_long_number(text):
            return text
    return dumps(answer).encode()


@cache
def _quick_encoder() -> Callable[[object], bytes]:
    import msgspec.json

    return msgspec.json.encode


def _has_long_number(text: bytes) -> bool:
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
