"""The readers of a yes-or-no parameter, and of a whole number."""

import re
from collections.abc import Mapping

from kb.core.errors import BadInput, quoted

_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def truth(text: str | None, name: str, *, default: bool | None = None) -> bool:
    """Read true or false, yes or no, 1 or 0.

    A form sends its empty fields too, so a blank text takes the default, if there is one.
    """
    word = (text or "").strip().lower()
    if (found := _TRUTH.get(word) if word else default) is None:
        raise BadInput(f"{name} must be true or false, not {quoted(text or '')}")
    return found


def whole_number(
    given: Mapping[str, str], name: str, default: int, most: int, least: int = 1
) -> int:
    """An integer parameter, checked against its range."""
    if not (text := given.get(name, "").strip()):
        return default
    if not re.fullmatch("[0-9]{1,18}", text) or not least <= int(text) <= most:
        raise BadInput(
            f"{name} must be a whole number from {least} to {most:,}, not {quoted(text)}"
        )
    return int(text)
