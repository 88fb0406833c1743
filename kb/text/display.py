"""The hook by which a notebook shows a position, a form or an answer.

Those classes lie below the code that draws them, so each subject's package registers that code.
"""

from collections.abc import Callable
from typing import Any

# By package: the function that gives one of its objects as Markdown.
MARKDOWN: dict[str, Callable[[Any], str]] = {}


class Displayed:
    """A base class of the objects that Jupyter shows with their mathematics and picture."""

    __slots__ = ()

    def _repr_markdown_(self) -> str:
        packages = (".".join(each.__module__.split(".")[:2]) for each in type(self).__mro__)
        return next(MARKDOWN[name] for name in packages if name in MARKDOWN)(self)
