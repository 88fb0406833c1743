"""Augmented game forms, interned so that two forms are isomorphic exactly when they are one object.

The table of forms holds them weakly, so a form lives only while something else refers to it.

Augmented forms, which may have tombstones, are Siegel's. Davies, Miller and Milley recall them in
their Section 2.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from operator import attrgetter
from typing import TYPE_CHECKING, Literal
from weakref import WeakValueDictionary

from kb.text.report import Displayed

if TYPE_CHECKING:
    from kb.misere.forms.tipping import Tipping

Outcome = Literal["L", "N", "P", "R"]

# A side indexes every pair below, and its opponent is 1 - side.
LEFT, RIGHT = SIDES = 0, 1

# By whether Left, and then Right, wins moving first.
OUTCOMES: tuple[tuple[Outcome, Outcome], ...] = (("P", "R"), ("L", "N"))

# A label can be exponentially longer than its graph, so only this much of it is kept.
HEAD_LENGTH = 256

_forms: WeakValueDictionary[tuple[object, ...], Form] = WeakValueDictionary()
_lock = threading.Lock()
_serials = count()
_order = attrgetter("order")


class Form(Displayed):
    """An augmented game form: a set of options for each player, and perhaps a tombstone for each.

    A form is immutable.

    `==` is isomorphism. For equality in play, see `Universe`.

    >>> g = Form([ZERO], [STAR])
    >>> g, g.outcome, -g, g.birthday, g.is_p_free
    (Form.parse('{0|*}'), 'R', Form.parse('{*|0}'), 2, False)
    >>> (ONE + 1).label, (ONE - 1).label
    ('2', '{-1|1}')
    """

    __slots__ = (
        "__weakref__",
        "as_integer",
        "birthday",
        "edges",
        "end_like",
        "has_tombstone",
        "head",
        "is_p_free",
        "length",
        "options",
        "order",
        "sides",
        "tombstones",
        "wins_first",
    )

    sides: tuple[tuple[Form, ...], tuple[Form, ...]]
    options: tuple[Form, ...]  # of both players
    tombstones: tuple[bool, bool]
    end_like: tuple[bool, bool]
    wins_first: tuple[bool, bool]
    birthday: int  # formal: the height of the game tree
    edges: int  # of the game tree
    is_p_free: bool  # strictly: no subposition has outcome P
    has_tombstone: bool  # in any subposition
    as_integer: int | None
    length: int  # of the label
    head: str  # the label, cut at HEAD_LENGTH
    order: tuple[int, str, int]  # as options are printed; the last entry only breaks ties

    def __new__(
        cls,
        left: Iterable[Form] = (),
        right: Iterable[Form] = (),
        left_tombstone: bool = False,
        right_tombstone: bool = False,
    ) -> Form:
        key = _side(left), _side(right), left_tombstone, right_tombstone
        form = _forms.get(key)
        if form is None:
            form = object.__new__(cls)
            form._fill(*key)
            with _lock:
                form = _forms.setdefault(key, form)
        return form

    def _fill(
        self, left: tuple[Form, ...], right: tuple[Form, ...], left_stone: bool, right_stone: bool
    ) -> None:
        """Set the attributes of a new form from those of its options."""
        self.sides, self.tombstones = (left, right), (left_stone, right_stone)
        self.options = left + right
        left_wins, right_wins = self.end_like = left_stone or not left, right_stone or not right
        for option in left:
            left_wins = left_wins or not option.wins_first[RIGHT]
        for option in right:
            right_wins = right_wins or not option.wins_first[LEFT]
        self.wins_first = left_wins, right_wins
        p_free, stone = left_wins or right_wins, left_stone or right_stone
        birthday = edges = length = 0
        for option in self.options:
            if option.birthday >= birthday:
                birthday = option.birthday + 1
            edges += option.edges + 1
            length += option.length + 1
            p_free = p_free and option.is_p_free
            stone = stone or option.has_tombstone
        self.birthday, self.edges = birthday, edges
        self.is_p_free, self.has_tombstone = p_free, stone
        self.as_integer = None if stone or edges != birthday else _integer(left, right)
        if self.as_integer is not None or (edges == 2 and left == right and not stone):
            self.head = "*" if self.as_integer is None else str(self.as_integer)
            self.length = len(self.head)
        else:
            # An end-like side has a # or a dot; every entry is followed by one mark.
            self.length = 1 + length + 2 * (self.end_like[LEFT] + self.end_like[RIGHT])
            text = f"{{{_heads(left, left_stone)}|{_heads(right, right_stone)}}}"
            self.head = text[:HEAD_LENGTH]
        self.order = self.length, self.head, next(_serials)

    @staticmethod
    def parse(text: str) -> Form:
        """Read a form in any notation that the command line takes."""
        from kb.misere.forms.notation import parse

        return parse(text).form()

    @property
    def left(self) -> tuple[Form, ...]:
        """Left's options."""
        return self.sides[LEFT]

    @property
    def right(self) -> tuple[Form, ...]:
        """Right's options."""
        return self.sides[RIGHT]

    @property
    def is_left_end_like(self) -> bool:
        """Whether Left has a tombstone or has no option."""
        return self.end_like[LEFT]

    @property
    def is_right_end_like(self) -> bool:
        """Whether Right has a tombstone or has no option."""
        return self.end_like[RIGHT]

    @property
    def outcome(self) -> Outcome:
        """The misère outcome. A player wins moving first when end-like, or by a winning move."""
        return OUTCOMES[self.wins_first[LEFT]][self.wins_first[RIGHT]]

    @property
    def label(self) -> str:
        """The permanent label. Raises TooLarge when it would pass 64 KB; `str` never does."""
        if self.length <= HEAD_LENGTH:
            return self.head
        from kb.misere.forms import printing

        return printing.label(self)

    @property
    def latex(self) -> str:
        """The label for LaTeX's math mode. A tombstone is `\\blacksquare`, from amssymb."""
        from kb.misere.forms import printing

        return printing.latex(self.label)

    @property
    def tipping_points(self) -> Tipping:
        """The L-, N- and R-tipping points (Definition 3.1)."""
        from kb.misere.forms.arithmetic import Workspace

        with Workspace() as work:
            return work.strip(self).tipping

    def strip(self, reach: int | None = None) -> dict[int, Outcome]:
        """Return o(G + k) for k from -reach to reach; by default, to two past the birthday.

        >>> Form.parse("{0|*}").strip(3)
        {-3: 'L', -2: 'L', -1: 'N', 0: 'R', 1: 'P', 2: 'N', 3: 'R'}
        """
        from kb.misere.forms.arithmetic import Workspace

        reach = self.birthday + 2 if reach is None else reach
        with Workspace() as work:
            return {k: work.strip(self).outcome(k) for k in range(-reach, reach + 1)}

    def subpositions(self) -> list[Form]:
        """Return each subposition once, after all of its options. The form itself is last."""
        return subpositions([self])

    def __add__(self, other: Form | int) -> Form:
        from kb.misere.forms.arithmetic import Workspace

        if not isinstance(other, (Form, int)):
            return NotImplemented
        with Workspace() as work:
            return work.add(self, other if isinstance(other, Form) else integer(other))

    __radd__ = __add__

    def __neg__(self) -> Form:
        """Return the conjugate, which in misère play is seldom an inverse."""
        from kb.misere.forms.arithmetic import Workspace

        with Workspace() as work:
            return work.conjugates[self]

    def __sub__(self, other: Form | int) -> Form:
        return self + -other

    def __rsub__(self, other: int) -> Form:
        return -self + other

    def __str__(self) -> str:
        from kb.misere.forms import printing

        return printing.text(self)

    def __repr__(self) -> str:
        if self.length > HEAD_LENGTH:
            return f"<Form of birthday {self.birthday}: {self.head[:60]}…>"
        return f"Form.parse({self.head!r})"

    def __reduce__(self) -> tuple[Callable[..., Form], tuple[object, ...]]:
        """Pickle a flat list of subpositions, since pickle would recurse as deep as the form."""
        number = {form: i for i, form in enumerate(self.subpositions())}
        rows = [
            (*([number[option] for option in side] for side in form.sides), *form.tombstones)
            for form in number
        ]
        return _unflatten, (rows,)


def _unflatten(rows: Sequence[tuple[list[int], list[int], bool, bool]]) -> Form:
    """Rebuild a pickled form."""
    forms: list[Form] = []
    for left, right, *stones in rows:
        forms.append(Form([forms[i] for i in left], [forms[i] for i in right], *stones))
    return forms[-1]


def _side(options: Iterable[Form]) -> tuple[Form, ...]:
    given = tuple(options)
    return given if len(given) < 2 else tuple(sorted(set(given), key=_order))


def _integer(left: tuple[Form, ...], right: tuple[Form, ...]) -> int | None:
    """Return the integer that a form is, if any, given that its game tree is a path."""
    if not left and not right:
        return 0
    sign = 1 if left else -1
    below = (left or right)[0].as_integer
    return below + sign if below is not None and below * sign >= 0 else None


def _heads(options: tuple[Form, ...], tombstone: bool) -> str:
    """Return the beginning of the text of one player's side."""
    text = "#" if tombstone else ""
    for option in options:
        text = f"{text},{option.head}" if text else option.head
        if len(text) > HEAD_LENGTH:
            break
    return text or "."


def oriented(
    side: int,
    own: Iterable[Form],
    other: Iterable[Form],
    own_tombstone: bool = False,
    other_tombstone: bool = False,
) -> Form:
    """Return the form in which `side` has the options `own`, and the opponent has `other`.

    With it a rule is written once for both players.
    """
    if side == LEFT:
        return Form(own, other, own_tombstone, other_tombstone)
    return Form(other, own, other_tombstone, own_tombstone)


def subpositions(forms: Iterable[Form]) -> list[Form]:
    """Return the hereditary closure of some forms, in order of birthday."""
    found = list(dict.fromkeys(forms))
    seen = set(found)
    for form in found:
        for option in form.options:
            if option not in seen:
                seen.add(option)
                found.append(option)
    return sorted(found, key=attrgetter("birthday"))


def integer(n: int) -> Form:
    """Return the integer n: the form with n free moves for Left, or -n for Right.

    >>> integer(2).left, integer(2).outcome
    ((Form.parse('1'),), 'R')
    """
    form = ZERO
    for _ in range(abs(n)):
        form = oriented(LEFT if n > 0 else RIGHT, [form], [])
    return form


def nimber(n: int) -> Form:
    """Return the nimber *n: the form of a Nim heap of n stones.

    >>> nimber(2)
    Form.parse('{*,0|*,0}')
    """
    heaps = [ZERO]
    for _ in range(n):
        heaps.append(Form(heaps, heaps))
    return heaps[-1]


def at_least(first: Outcome, second: Outcome) -> bool:
    """Whether the first outcome is at least as good for Left. N and P are incomparable."""
    return first == second or first == "L" or second == "R"


ZERO = Form()
ONE, MINUS_ONE, STAR = integer(1), integer(-1), nimber(1)
