"""GENERATE and DO NOT GENERATE: players choose elements of a group until they generate it.

>>> from kb.groups import Position, solve
>>> answer = solve("D4")
>>> answer.label, answer.gen.outcome, answer.dng.outcome
('8.3', 'P', 'P')
>>> solve(Position.parse("D4").play("r^2")).gen.winning_moves
('e',)

Inside, from the ground up: `limits` has the limits on a group's order, and `algebra` the finite
groups themselves. `answers` has what a lookup returns. `games` finds nim-values by structure
classes and by theorem, and `plain` states the definitions in plain Python. `kernels` is the
compiled code for Cayley tables. `catalogue` has the small groups, `notation` reads groups and
elements, and `lookups` puts all of it together to answer a question.
"""

from typing import TYPE_CHECKING, Any

from kb.groups.answers import GroupAnswer
from kb.text.display import MARKDOWN

if TYPE_CHECKING:
    from kb.groups.lookups.api import Position, lookup, solve

__all__ = ["GroupAnswer", "Position", "lookup", "solve"]


def __getattr__(name: str) -> object:
    """Import the library on first use, since every command imports this package and few need it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from kb.groups.lookups import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__


def _markdown(shown: Any) -> str:
    from kb.groups.lookups.figures.notebook import markdown

    return markdown(shown)


MARKDOWN[__name__] = _markdown
