"""The answers to a whole list of labels, by a join with the tables, a column at a time.

It must agree with `forms.stored`, which answers one form. Forms are many, but their sets of
options, their strips and their verdicts are few, so each of those is worked out once.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from kb.misere.answers import InUniverse, Option, Shifts
from kb.misere.forms import normal
from kb.misere.forms.form import LEFT, RIGHT, Form
from kb.misere.forms.normal import Normal
from kb.misere.forms.tipping import Tipping
from kb.misere.lookups import forms
from kb.misere.universes.standard import UNIVERSES
from kb.subject import Joined
from kb.text import jsontext
from kb.text.brackets import in_braces

if TYPE_CHECKING:
    from kb.store.datasets import Store

_LABEL = re.compile(r"[-{}|.,*0-9]{1,200}")
# An option in a label, or the bar between the sides.
_PART = re.compile(rf"{in_braces('-0-9,|.*', forms.MOST_STORED_EDGES)}|[-0-9*]+|\|")
_STAND_INS: dict[tuple[str, Normal], Form] = {}
_remembered = lru_cache(maxsize=1 << 16)


def stored(store: Store, texts: Sequence[str]) -> Joined:
    """The answers to those of the texts that are labels in both misere_forms and misere_modulo."""
    labels = "\n".join(filter(_LABEL.fullmatch, texts))
    given = {"labels": labels, "universes": list(UNIVERSES)}
    found = store.open("misere_modulo").rows("misere/joined_modulo.sql", **given)
    modulo = {row[0]: row for row in found}
    rows = store.open("misere").rows("misere/joined_forms.sql", labels=labels)
    if not (rows := [row for row in rows if row[0] in modulo]):
        return Joined([], {})
    form, outcome, birthday, edges, p_free, conjugate, strip, tips, units = zip(*rows, strict=True)
    lefts, rights = zip(*map(_sides, form), strict=True)
    fields: dict[str, Sequence[Any]] = {
        "form": form,
        "outcome": outcome,
        "birthday": birthday,
        "edges": edges,
        "p_free": p_free,
        "conjugate": conjugate,
        "left_end_like": [not each.stand_ins for each in lefts],
        "right_end_like": [not each.stand_ins for each in rights],
        "tipping": list(map(_tipping, tips)),
        "strip": list(map(_shifts, strip)),
        "left_options": jsontext.Written([each.written for each in lefts]),
        "right_options": jsontext.Written([each.written for each in rights]),
        "universes": jsontext.Written(map(_universes, map(modulo.__getitem__, form), units)),
        "normal": [
            _played(x.stand_ins, y.stand_ins)[1] for x, y in zip(lefts, rights, strict=True)
        ],
    }
    shared = {"left_tombstone": False, "right_tombstone": False, "basis": forms.STORED}
    fields |= {name: [value] * len(rows) for name, value in shared.items()}
    places = {text: place for place, text in enumerate(texts)}
    return Joined([places[label] for label in form], fields)


class _Side(NamedTuple):
    """A player's options: their field of the answer in JSON, and a stand-in for each.

    A stand-in is a form with the same misère outcome and the same value in normal play.
    """

    written: str
    stand_ins: frozenset[Form]


def _sides(label: str) -> tuple[_Side, _Side]:
    if label[0] == "{":
        parts = _PART.findall(label, 1)
        bar = parts.index("|")
        return _side(tuple(parts[:bar]), LEFT), _side(tuple(parts[bar + 1 :]), RIGHT)
    left, right = (tuple(x.label for x in side) for side in Form.parse(label).sides)
    return _side(left, LEFT), _side(right, RIGHT)


@_remembered
def _side(labels: tuple[str, ...], side: int) -> _Side:
    options = list(map(_stand_in, labels))
    pairs = zip(labels, options, strict=True)
    listed = ",".join([_option(x, side) % label for label, x in pairs])
    return _Side(f"[{listed}]", frozenset(options))


@_remembered
def _option(x: Form, side: int) -> str:
    """Return an option in JSON, with a %s for its label."""
    return jsontext.dumps(Option("%s", x.outcome, not x.wins_first[1 - side]))


@_remembered
def _stand_in(label: str) -> Form:
    left, right = _sides(label)
    return _played(left.stand_ins, right.stand_ins)[0]


@_remembered
def _played(left: frozenset[Form], right: frozenset[Form]) -> tuple[Form, Normal]:
    """Return the stand-in of the form with these options, and what it is in normal play."""
    found = normal.of_small(g := Form(left, right))
    return _STAND_INS.setdefault((g.outcome, found), g), found


@_remembered
def _tipping(points: str) -> Tipping:
    return Tipping(*map(int, points.split()))


@_remembered
def _shifts(strip: str) -> Shifts:
    return Shifts(-(len(strip) // 2), strip)


def _universes(row: tuple[str, int, str], invertible_in: str) -> str:
    _, verdicts, simplest = row
    return _template(verdicts, invertible_in) % tuple([x[1:] for x in sorted(simplest.split())])


@_remembered
def _template(verdicts: int, invertible_in: str) -> str:
    """Return the field `universes` in JSON, with a %s for each simplest form."""
    found = {}
    for place, name in enumerate(UNIVERSES):
        member, left, right, is_known, p_free = (
            bool(verdicts >> 5 * place + k & 1) for k in range(5)
        )
        invertible = name in invertible_in.split() if member else None
        found[name] = InUniverse(
            member, "%s", left, right, invertible, p_free if is_known else None
        )
    return jsontext.dumps(found)
