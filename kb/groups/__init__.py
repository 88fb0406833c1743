"""GENERATE and DO NOT GENERATE: players choose elements of a group until they generate it.

>>> from kb.groups import Position, solve
>>> answer = solve("D4")
>>> answer.label, answer.gen.outcome, answer.dng.outcome
('8.3', 'P', 'P')
>>> solve(Position.parse("D4").play("r^2")).gen.winning_moves
('e',)

docs/architecture.md lists the modules.
"""

from typing import TYPE_CHECKING

from kb.groups.answers import GroupAnswer

if TYPE_CHECKING:
    from kb.groups.api import Position, lookup, solve

__all__ = ["GroupAnswer", "Position", "lookup", "solve"]


def __getattr__(name: str) -> object:
    """Import the library on first use, since every command imports this package and few need it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from kb.groups import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
