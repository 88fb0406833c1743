"""The files that ship with the package."""

from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]


def path(name: str) -> Path:
    """The path of a file that ships: inside `kb` in a wheel, and beside it in a checkout."""
    return (_PACKAGE if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent) / name


@cache
def read(name: str) -> str:
    """The text of a file that ships."""
    return path(name).read_text(encoding="utf-8")
