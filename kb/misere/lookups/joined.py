"""The answers to a whole list of labels, by a join with the tables, a column at a time.

It must agree with `forms.stored`, which answers one form. Forms are many, but their sets of options,
their strips and their verdicts are few, so each of those is worked out once.
"""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from kb.misere.answers import InUniverse, Option, Shifts
from kb.misere.forms import normal
from kb.misere.forms.form import LEFT, RIGHT, Form
from kb.misere.forms.tipping import Tipping
from kb.misere.lookups import forms
from kb.misere.universes.standard import UNIVERSES
from kb.subject import Joined
from kb.text import jsontext

if TYPE_CHECKING:
    from kb.store.datasets import Store

_LABEL = re.compile(r"[-{}|.,*0-9]{1,200}")
_remembered = lru_cache(maxsize=1 << 16)


def stored(store: Store, texts: Sequence[str]) -> Joined:
    """The answers to those of the texts that are labels in both misere_forms and misere_modulo."""
    labels = "\n".join(filter(_LABEL.fullmatch, texts))
    given = {"labels": labels, "universes": list(UNIVERSES)}
    found = store.open("misere_modulo").rows("misere/joined_modulo.sql", **given)
    modulo = {form: rest for form, *rest in found}
    rows = store.open("misere").rows("misere/joined_forms.sql", labels=labels)
    if not (rows := [row for row in rows if row[0] in modulo]):
        return Joined([], {})
    form, outcome, birthday, edges, p_free, conjugate, strip, tips, *sides, units = zip(
        *rows, strict=True
    )
    lefts, rights = ([_side(text, side) for text in sides[side]] for side in (LEFT, RIGHT))
    values: dict[object, object] = {}
    for left, right in zip(lefts, rights, strict=True):
        if (key := (left.values, right.values)) not in values:
            values[key] = normal.of_small(Form(left.options, right.options))
    fields: dict[str, Sequence[Any]] = {
        "form": form,
        "outcome": outcome,
        "birthday": birthday,
        "edges": edges,
        "p_free": p_free,
        "conjugate": conjugate,
        "left_end_like": [not each.options for each in lefts],
        "right_end_like": [not each.options for each in rights],
        "tipping": list(map(_tipping, tips)),
        "strip": list(map(_shifts, strip)),
        "left_options": jsontext.Written([each.written for each in lefts]),
        "right_options": jsontext.Written([each.written for each in rights]),
        "universes": jsontext.Written(
            _universes(verdicts, invertible_in) % tuple(simplest.split())
            for (verdicts, simplest), invertible_in in zip(map(modulo.__getitem__, form), units, strict=True)
        ),
        "normal": [values[x.values, y.values] for x, y in zip(lefts, rights, strict=True)],
    }
    shared = {"left_tombstone": False, "right_tombstone": False, "basis": forms.STORED}
    fields |= {name: [value] * len(rows) for name, value in shared.items()}
    places = {text: place for place, text in enumerate(texts)}
    return Joined([places[label] for label in form], fields)


class _Side(NamedTuple):
    """A player's options, their field of the answer in JSON, and their values in normal play."""

    options: tuple[Form, ...]
    written: str
    values: frozenset[str | None]


@_remembered
def _side(labels: str, side: int) -> _Side:
    options = Form(map(_form, labels.split())).left
    listed = [Option(x.label, x.outcome, not x.wins_first[1 - side]) for x in options]
    return _Side(options, jsontext.encoded(listed).decode(), frozenset(map(_value, options)))


_form = _remembered(Form.parse)


@_remembered
def _value(g: Form) -> str | None:
    return normal.of_small(g).value


@_remembered
def _tipping(points: str) -> Tipping:
    return Tipping(*map(int, points.split()))


@_remembered
def _shifts(strip: str) -> Shifts:
    return Shifts(-(len(strip) // 2), strip)


@_remembered
def _universes(verdicts: str, invertible_in: str) -> str:
    """Return the field `universes` in JSON, with a %s for each simplest form."""
    flags, found = iter(json.loads(f"[{verdicts}]")), {}
    for name, member, left, right, p_free in zip(UNIVERSES, *[flags] * 4, strict=True):
        invertible = name in invertible_in.split() if member else None
        found[name] = InUniverse(member, "%s", left, right, invertible, p_free)
    return jsontext.dumps(found)
