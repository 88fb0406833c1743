"""A ruleset: the functions of its file, and the checks on what they do."""

from __future__ import annotations

import hashlib
import inspect
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from kb.core.budget import Interrupted, interrupting, tick
from kb.core.errors import BadInput, Error, OutOfMemory, OverBudget, quoted
from kb.rulesets import notation
from kb.rulesets.notation import Value

# The positions whose sum an option is.
Terms = tuple[Value, ...]

FUNCTIONS = "left", "right", "moves", "positions", "normalize", "parts"
_POSITION = 'a position is an integer, a text of one line with no ", or a tuple of those'


class BadRules(BadInput):
    """A ruleset's own code failed, or gave something that is not a short game."""


class Endless(OverBudget):
    """A function of the user's was still running after the budget."""

    reason = "time"


@dataclass(frozen=True, eq=False)
class Ruleset:
    """A game, given by its moves.

    `namespace` has the names that its file defines, and `source` the text of a user's file.
    `arguments` pick one game of a family, as the code does in `octal(0.123)`.
    """

    stem: str
    namespace: Mapping[str, Any] = field(repr=False)
    source: str | None = field(default=None, repr=False)
    path: str | None = None
    is_built_in: bool = False
    arguments: tuple[Value, ...] = ()

    def __post_init__(self) -> None:
        given = [name for name in FUNCTIONS[:3] if name in self.namespace]
        if given not in (["left", "right"], ["moves"]):
            raise BadRules(
                f"the ruleset {self.stem} must define left and right, or else moves; it defines "
                + (" and ".join(given) or "none of them")
            )

    @property
    def name(self) -> str:
        """Its name, with its arguments if it has any."""
        return f"{self.stem}({','.join(map(str, self.arguments))})" if self.arguments else self.stem

    @cached_property
    def rules(self) -> str:
        """The statement of its rules, on one line."""
        return " ".join((self.namespace.get("__doc__") or "Its author states no rules.").split())

    @cached_property
    def digest(self) -> str:
        """The SHA-256 of a user's file, or "" for a ruleset that has none."""
        return hashlib.sha256(self.source.encode()).hexdigest() if self.source else ""

    @property
    def key(self) -> str:
        """Its name, and for a user's file the start of the digest, which tells versions apart."""
        return f"{self.name}@{self.digest[:16]}" if self.digest else self.name

    @property
    def is_impartial(self) -> bool:
        """Whether both players have the same moves."""
        return "moves" in self.namespace

    @property
    def octal_code(self) -> str | None:
        """Its code, such as 0.77, if it is a built-in octal game."""
        if self.is_built_in and self.arguments:
            return str(self.arguments[0])
        return self.namespace.get("CODE") if self.is_built_in else None

    @property
    def example(self) -> str | None:
        """A position to try, if its file gives one."""
        found = self.namespace.get("EXAMPLE")
        return self.label(found) if notation.is_position(found) else None

    def function(self, side: int) -> Callable[[Value], Iterable[Any]]:
        """Return the file's own function for Left (0) or Right (1), which nothing checks."""
        found: Callable[[Value], Iterable[Any]] = self.namespace[self.mover(side)]
        return found

    def options(self, position: Value, side: int) -> list[Terms]:
        """Return a player's options, each as the positions whose sum it is."""
        found = self.listed(name := self.mover(side), position)
        options = [tuple(each) if isinstance(each, list) else (each,) for each in found]
        if not self.is_built_in:
            for terms in options:
                self._check(terms, name, position)
        return options

    def listed(self, function: str, *arguments: Value) -> list[Any]:
        """Return what one of the file's functions returns or yields. No entry is checked."""
        try:
            if type(found := self.namespace[function](*arguments)) is list:
                return found
            if isinstance(found, Iterable) and not isinstance(found, str):
                return list(found)
        except (Exception, SystemExit, Interrupted) as error:
            raise self.fault(error, function, arguments[-1]) from None
        raise self._wrong(function, arguments[-1], found, "it must return a list, or yield")

    def parts(self, position: Value) -> Terms:
        """Return the normalised positions whose sum this one is. A part is not split again."""
        parts: Terms = (position,)
        if "parts" in self.namespace:
            parts = self._check(tuple(self.listed("parts", position)), "parts", position)
        if "normalize" in self.namespace:
            parts = tuple([self._call("normalize", part) for part in parts])
            self._check(parts, "normalize", position)
        return parts

    def positions(self, size: int) -> list[Value]:
        """Return the positions of one size, in the file's order and with no repeats."""
        if "positions" not in self.namespace:
            return [size]
        wanted = len(inspect.signature(self.namespace["positions"]).parameters) - 1
        if self.is_built_in and wanted > len(self.arguments):
            raise BadInput(f"{self.stem} is a family of games; name one, as in octal(0.123)")
        with self.running():
            found = tuple(self.listed("positions", *self.arguments, size))
        return list(dict.fromkeys(self._check(found, "positions", size)))

    def read(self, text: str) -> Value:
        """Read what stands between the brackets of a position's name."""
        if "read" in self.namespace and self.is_built_in:
            return self.namespace["read"](text)
        position = notation.read(text)
        # Where the positions are texts, so is one that is made of digits.
        is_text = isinstance(position, int) and isinstance(self.namespace.get("EXAMPLE"), str)
        return str(position) if is_text else position

    def label(self, position: Value) -> str:
        """Return the name of a position, which can be typed wherever a form is taken."""
        write = self.namespace.get("write") if self.is_built_in else None
        return f"{self.stem}({(write or notation.write)(position)})"

    def longest_play(self, position: Value) -> int:
        """Return a built-in game's bound on the birthday. Of a user's game nothing is known."""
        return int(self.namespace["longest_play"](position)) if self.is_built_in else 0

    @contextmanager
    def running(self) -> Iterator[None]:
        """Let the budget stop a function of the user's that does not return, within this block."""
        if self.is_built_in:
            yield
            return
        tick()
        try:
            with interrupting(self._files):
                yield
        except Interrupted as stop:
            raise self.fault(stop, None, None) from None

    def fault(self, error: BaseException, function: str | None, position: Value) -> Error:
        """Return the error to show for one that the file's code raised, with its line."""
        if isinstance(error, MemoryError):
            return OutOfMemory("the memory ran out")
        frames = traceback.extract_tb(error.__traceback__)
        lines = [each for each in frames if each.filename in self._files]
        where = self._where(function or (lines[0].name if lines else "a function"), position)
        if lines:
            where += f", at line {lines[-1].lineno} of {Path(lines[-1].filename).name}"
        if isinstance(error, Interrupted):
            return Endless(f"the budget ran out in {where}")
        return BadRules(f"{where}, raised {type(error).__name__}: {str(error)[:200]}")

    def cycle(self, path: list[Value]) -> BadRules:
        """Return the error for moves that lead from the first of these positions back to it."""
        names = [self.label(each) for each in (*path, path[0])]
        shown = names if len(names) <= 8 else [*names[:4], "…", *names[-2:]]
        return BadRules(f"play from {names[0]} need not end: it can go {' → '.join(shown)}")

    @cached_property
    def _files(self) -> frozenset[str]:
        functions = (inspect.unwrap(self.namespace.get(name, len)) for name in FUNCTIONS)
        codes = (getattr(each, "__code__", None) for each in functions)
        return frozenset(filter(None, [self.path, *(c.co_filename for c in codes if c)]))

    def mover(self, side: int) -> str:
        """Return the name of a player's function."""
        return "moves" if self.is_impartial else FUNCTIONS[side]

    def _where(self, function: str, position: Value) -> str:
        if position is None:
            return f"{function} of {self.stem}"
        if function == "positions":
            return f"positions({position}) of {self.stem}"
        return f"{function}, on {self.label(position)}"

    def _call(self, function: str, position: Value) -> Any:
        try:
            return self.namespace[function](position)
        except (Exception, SystemExit, Interrupted) as error:
            raise self.fault(error, function, position) from None

    def _check(self, terms: Terms, function: str, position: Value) -> Terms:
        for term in terms:
            if not notation.is_position(term):
                raise self._wrong(function, position, term, _POSITION)
        return terms

    def _wrong(self, function: str, position: Value, found: object, rule: str) -> BadRules:
        code = getattr(inspect.unwrap(self.namespace[function]), "__code__", None)
        line = f" (line {code.co_firstlineno} of {Path(code.co_filename).name})" if code else ""
        shown = quoted(found) if isinstance(found, str) else f"{found!r:.60}"
        return BadRules(f"{self._where(function, position)}{line}, gave {shown}; {rule}")
