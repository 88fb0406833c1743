"""A universe of forms, which its ends determine, and the values that forms take modulo one."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from kb.misere.forms.arithmetic import Workspace
from kb.misere.forms.form import LEFT, RIGHT, Form, integer
from kb.misere.universes.modulo import Relation, UniverseRules
from kb.misere.universes.verdicts import Verdicts, equal_member
from kb.text.report import Displayed


@dataclass(frozen=True, repr=False)
class Universe(UniverseRules):
    """A universe: a set of forms closed under options, sums, conjugates and {G...|H...}.

    No member has a tombstone. A universe is defined by the fields of `UniverseRules`. Each method
    starts from empty memo tables. Unless `tests_complete` is true, a method returns None for what
    is neither proved nor refuted.

    >>> from kb.misere import B, E
    >>> g = Form.parse("{-1|*}")
    >>> g in E, E.simplest(g).label, B.is_invertible(g), B.compare(g, Form.parse("0"))
    (True, '{.|*}', False, '>')
    """

    def __repr__(self) -> str:
        return self.name

    def verdicts(self, work: Workspace) -> Verdicts:
        """Return the verdicts modulo this universe, with their memo tables in a workspace."""
        return Verdicts(self, work)

    @contextmanager
    def _verdicts(self) -> Iterator[Verdicts]:
        with Workspace() as work:
            yield self.verdicts(work)

    def __contains__(self, g: Form) -> bool:
        with self._verdicts() as verdicts:
            return verdicts.member(g)

    def is_left_strong(self, g: Form) -> bool | None:
        """Whether Left wins G + X moving first, for every Left end X of the universe."""
        with self._verdicts() as verdicts:
            return verdicts.strong(LEFT, g)

    def is_right_strong(self, g: Form) -> bool | None:
        """Whether Right wins G + X moving first, for every Right end X of the universe."""
        with self._verdicts() as verdicts:
            return verdicts.strong(RIGHT, g)

    def ge(self, g: Form, h: Form) -> bool | None:
        """Whether o(G + X) >= o(H + X) for every member X. G and H need not be members."""
        with self._verdicts() as verdicts:
            return verdicts.ge(g, h)

    def compare(self, g: Form, h: Form) -> Relation | None:
        """Return how G compares with H: "=", ">", "<" or "incomparable"."""
        with self._verdicts() as verdicts:
            return verdicts.relation(g, h)

    def witness(self, g: Form, h: Form) -> Form | None:
        """Return a member X, checked by play, with o(G + X) not >= o(H + X), if `ge` is False."""
        with self._verdicts() as verdicts:
            return verdicts.witness(g, h)

    def simplest(self, g: Form) -> Form | None:
        """Return Siegel's simplest form, which may have tombstones or lie outside the universe."""
        with self._verdicts() as verdicts:
            return verdicts.simplest(g)

    def is_invertible(self, g: Form) -> bool | None:
        """Whether G + Ḡ equals 0; None when G is not a member."""
        with self._verdicts() as verdicts:
            return verdicts.is_invertible(g)

    def is_p_free(self, g: Form) -> bool | None:
        """Whether G equals a strictly P-free member; None when that is not settled."""
        with self._verdicts() as verdicts:
            return verdicts.is_p_free(g)

    def p_free_form(self, g: Form) -> Form | None:
        """Return a strictly P-free member that equals G, if one is found."""
        with self._verdicts() as verdicts:
            return equal_member(verdicts.proved, g)

    def __rmod__(self, g: Form | int) -> Value:
        return Value(g if isinstance(g, Form) else integer(g), self)


@dataclass(frozen=True, repr=False)
class Value(Displayed):
    """The equivalence class of a form modulo a universe, written `g % U` and ordered as in play.

    Only members can be added, since equal forms outside the universe may have unequal sums.
    An operator cannot say "undecided", so in that case it raises ValueError.

    >>> from kb.misere import B, M
    >>> 1 % B - 1 % B == 0 % B, 1 % M - 1 % M == 0 % M, Form.parse("{-1|*}") % B > 0 % B
    (True, False, True)
    """

    form: Form = field(compare=False)
    universe: Universe
    simplest: Form = field(init=False)

    def __post_init__(self) -> None:
        if (simplest := self.universe.simplest(self.form)) is None:
            raise ValueError(
                f"the simplest form of {self.form!r} modulo {self.universe} is undecided; "
                "the universe's `ge` and `compare` say what is known"
            )
        object.__setattr__(self, "simplest", simplest)

    def __repr__(self) -> str:
        return f"{self.simplest!r} % {self.universe}"

    def __ge__(self, other: Value) -> bool:
        if not isinstance(other, Value) or other.universe != self.universe:
            return NotImplemented
        if (ge := self.universe.ge(self.simplest, other.simplest)) is None:
            raise ValueError(f"whether {self!r} >= {other!r} is undecided")
        return ge

    def __gt__(self, other: Value) -> bool:
        return self >= other and self != other

    def __neg__(self) -> Value:
        return Value(-self.form, self.universe)

    def __add__(self, other: Value) -> Value:
        if not isinstance(other, Value) or other.universe != self.universe:
            return NotImplemented
        for each in self, other:
            if each.form not in self.universe:
                raise ValueError(f"{each.form!r} is not in {self.universe}; add the forms instead")
        return Value(self.form + other.form, self.universe)

    def __sub__(self, other: Value) -> Value:
        return self + -other
