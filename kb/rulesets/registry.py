"""The rulesets that this process knows: those that are built in, and those that the user named.

Code is run from a file that the caller names, and from nowhere else. A ruleset pickles whole, so
that a worker process, here or on a cluster, needs no file.
"""

from __future__ import annotations

import copyreg
import re
import sys
import traceback
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, lru_cache
from importlib import import_module
from os import PathLike
from pathlib import Path
from types import ModuleType
from typing import Any

from kb.core.errors import BadInput, quoted
from kb.rulesets.notation import Value
from kb.rulesets.ruleset import BadRules, Ruleset

BUILT_IN = (
    *("domineering", "cricket", "maze", "partizan_kayles", "toads", "clobber", "hackenbush"),
    *("octal", "kayles"),
)

# CGSuite's names, and the literature's.
_OTHER_NAMES = {"cricketpitch": "cricket", "toadsandfrogs": "toads", "takeandbreak": "octal"}
_RESERVED = "tiny", "miny", "where", "and"
_NAME = re.compile(r"[a-z]{2}[a-z0-9_]{1,38}", re.IGNORECASE | re.ASCII)
_Moves = Callable[[Any], Iterable[Any]]


class NoRuleset(BadInput):
    """No ruleset of that name is built in or loaded."""


@lru_cache(maxsize=256)
def _key(name: str) -> str:
    """Return a name without its case, its underscores and CGSuite's package."""
    key = re.sub(r"[\s_-]|^game\.[a-z]+\.|\.position\s*$", "", name.lower())
    return _OTHER_NAMES.get(key, key)


_STEMS = {_key(stem): stem for stem in BUILT_IN}
_own: dict[str, Ruleset] = {}


@cache
def _built_in(stem: str, *arguments: Value) -> Ruleset:
    module = import_module(f"kb.rulesets.built_in.{stem}")
    return Ruleset(stem, vars(module), is_built_in=True, arguments=arguments)


def own() -> tuple[Ruleset, ...]:
    """Return the rulesets that were loaded or defined."""
    return tuple(_own.values())


def every() -> tuple[Ruleset, ...]:
    """Return the built-in rulesets, and then the user's."""
    return (*map(_built_in, BUILT_IN), *own())


def named(name: str) -> Ruleset:
    """Return the ruleset with a name such as `kayles`, or the game of a family, as `octal(0.123)`.

    >>> named("Octal(.123)").name, named("kayles").octal_code
    ('octal(0.123)', '0.77')
    """
    stem, bracket, rest = name.strip().partition("(")
    key = _key(stem)
    if key not in _STEMS and key not in _own:
        raise NoRuleset(
            f"there is no ruleset {quoted(stem.strip())}; the rulesets are "
            f"{', '.join([*BUILT_IN, *(x.stem for x in own())])}; --rules FILE.py adds one"
        )
    found = _own.get(key) or _built_in(_STEMS[key])
    if not bracket:
        return found
    if key != "octal" or not rest.endswith(")"):
        raise BadInput(f"{quoted(name)} is not the name of a ruleset; write {found.stem}")
    return replace(found, arguments=(found.namespace["read_code"](rest[:-1]),))


def read(text: str) -> tuple[Ruleset, Value]:
    """Read a position such as `domineering(2,4)`. Only a built-in ruleset's code is run."""
    name, _, arguments = text.removesuffix(")").partition("(")
    ruleset = named(name)
    return ruleset, ruleset.read(arguments)


def load(path: str | PathLike[str]) -> Ruleset:
    """Run a Python file, and add its ruleset, whose name is the file's stem.

    Loading the same file again replaces the ruleset.
    """
    from kb.text import encoding

    file = Path(path).expanduser().resolve()
    source = encoding.read(Path(path).expanduser())
    stem = _free(re.sub(r"[ -]", "_", file.stem), str(file))
    return _run(stem, re.sub(r"\r\n?", "\n", source), str(file))


def define(
    name: str,
    *,
    left: _Moves | None = None,
    right: _Moves | None = None,
    moves: _Moves | None = None,
    positions: Callable[[int], Iterable[Any]] | None = None,
    normalize: Callable[[Any], Any] | None = None,
    parts: _Moves | None = None,
    rules: str | None = None,
    example: Value = None,
) -> Ruleset:
    """Add a ruleset from the functions that its file would have. Defining it again replaces it."""
    given = {"left": left, "right": right, "moves": moves, "positions": positions}
    given |= {"normalize": normalize, "parts": parts}
    namespace = {key: value for key, value in given.items() if value is not None}
    return _add(Ruleset(_free(name, None), {**namespace, "__doc__": rules, "EXAMPLE": example}))


def forget(name: str) -> None:
    """Remove a ruleset that was loaded or defined."""
    _own.pop(_key(name), None)


@contextmanager
def only(names: Collection[str]) -> Iterator[None]:
    """Forget the user's other rulesets for the length of a block, in every thread."""
    before = dict(_own)
    try:
        for ruleset in before.values():
            if ruleset.name not in names:
                forget(ruleset.name)
        yield
    finally:
        _own.clear()
        _own.update(before)


def _free(name: str, path: str | None) -> str:
    """Return a name that a ruleset from this file may take."""
    key, advice = _key(name), f"rename {Path(path).name}" if path else "choose another"
    if not _NAME.fullmatch(name) or key in _RESERVED:
        raise BadRules(
            f"{quoted(name)} cannot name a ruleset: a name has 3 to 40 letters, digits and "
            f"underscores, starts with two letters, and is none of {', '.join(_RESERVED)}; {advice}"
        )
    if key in _STEMS:
        raise BadRules(f"the name {name} is taken by the built-in {_STEMS[key]}; {advice}")
    if key in _own and _own[key].path != path:
        owner = _own[key].path or "a ruleset that was defined earlier"
        raise BadRules(f"the name {name} is taken by {owner}; {advice}")
    return name


def _add(ruleset: Ruleset) -> Ruleset:
    _own[_key(ruleset.stem)] = ruleset
    return ruleset


def _run(stem: str, source: str, path: str) -> Ruleset:
    module = ModuleType(f"cgtkb_rules_{stem}")
    module.__file__, sys.modules[module.__name__] = path, module
    try:
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [each.lineno for each in frames if each.filename == path]
        line = lines[-1] if lines else getattr(error, "lineno", 1)
        cause = f"{type(error).__name__}: {getattr(error, 'msg', error)}"
        raise BadRules(f"line {line} of {Path(path).name} raised {cause}") from None
    return _add(Ruleset(stem, vars(module), source, path))


def _pickled(ruleset: Ruleset) -> tuple[Any, ...]:
    """Return the call that gives another process this ruleset, and adds it there."""
    if ruleset.is_built_in:
        return named, (ruleset.name,)
    if ruleset.source is not None:
        return _from_source, (ruleset.stem, ruleset.source, ruleset.path)
    import cloudpickle

    return _from_functions, (ruleset.stem, cloudpickle.dumps(ruleset.namespace))


def _from_source(stem: str, source: str, path: str) -> Ruleset:
    known = _own.get(_key(stem))
    return (
        known
        if known and (known.stem, known.source) == (stem, source)
        else _run(stem, source, path)
    )


def _from_functions(stem: str, functions: bytes) -> Ruleset:
    import cloudpickle

    return _add(Ruleset(stem, cloudpickle.loads(functions)))


copyreg.pickle(Ruleset, _pickled)
