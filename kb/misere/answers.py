"""The answers that the lookups return. None means unknown, unless a class says otherwise.

Where a question has a ruleset's position, `rules` states the rules, and `positions` has the
question's forms as they were given. Otherwise both are None.
"""

from dataclasses import dataclass
from typing import Literal

from kb.core.basis import Basis
from kb.misere.forms.form import Outcome
from kb.misere.forms.normal import Normal
from kb.misere.forms.tipping import Tipping
from kb.misere.lemmas import Prediction
from kb.misere.universes.modulo import Relation
from kb.text.report import Displayed


@dataclass(frozen=True)
class InUniverse:
    """The properties of a form modulo one universe.

    `invertible` is None for a form outside the universe. `p_free` is that of Definition 2.3.
    """

    member: bool | None = None
    simplest: str | None = None
    left_strong: bool | None = None
    right_strong: bool | None = None
    invertible: bool | None = None
    p_free: bool | None = None


@dataclass(frozen=True)
class Option:
    """An option of a form. `winning` says whether its owner wins by moving to it.

    If the form was given with a ruleset's position, `positions` has the moves that lead here.
    Where the form was not built, each move is an option of its own, with its name and no outcome.
    """

    form: str
    outcome: Outcome | None
    winning: bool
    positions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Shifts:
    """The outcomes of G + k for a range of integers k.

    `outcomes[i]` is o(G + k) for k = first + i. It is L before these, and R after.
    """

    first: int
    outcomes: str


@dataclass(frozen=True)
class Refutations:
    """Members X that show, in play, why a property of G is false modulo a universe.

    For strength, the player loses G + X moving first. For `invertible`, o(G + Ḡ + X) is not o(X).
    """

    left_strong: str | None = None
    right_strong: str | None = None
    invertible: str | None = None


@dataclass(frozen=True, kw_only=True)
class FormAnswer(Displayed):
    """The answer for one form: its outcome, its invariants and its value in each universe.

    `position` is the form as it was given, and is None unless that used a ruleset's position.
    `refuted_by` is for the universe that was asked for, when that is not one of the five.
    `searched` says how far the search went, when it ended and left a verdict there undecided.
    """

    form: str | None = None
    position: str | None = None
    outcome: Outcome | None = None
    birthday: int | None = None
    edges: int | None = None
    p_free: bool | None = None
    conjugate: str | None = None
    left_end_like: bool | None = None
    right_end_like: bool | None = None
    tipping: Tipping | None = None
    strip: Shifts | None = None
    left_options: tuple[Option, ...] | None = None
    right_options: tuple[Option, ...] | None = None
    universes: dict[str, InUniverse]
    refuted_by: Refutations | None = None
    searched: str | None = None
    left_tombstone: bool | None = None
    right_tombstone: bool | None = None
    normal: Normal | None = None
    rules: str | None = None
    basis: Basis


@dataclass(frozen=True)
class Summand:
    """One term of a sum, with the properties that the lemmas ask about."""

    form: str
    outcome: Outcome
    p_free: bool
    blocking: bool
    tipping: Tipping


@dataclass(frozen=True, kw_only=True)
class SumAnswer(Displayed):
    """The answer for a sum G + H: its outcome by play, and what the lemmas predict.

    `predicted` is None unless both forms are P-free and blocking.
    """

    g: Summand | None = None
    h: Summand | None = None
    sum: str | None = None
    outcome: Outcome | None = None
    p_free: bool | None = None
    predicted: Prediction | None = None
    positions: tuple[str, ...] | None = None
    rules: str | None = None
    basis: Basis


@dataclass(frozen=True)
class Outcomes:
    """The outcomes of G + X and H + X, for a form X that distinguishes G from H."""

    g: Outcome
    h: Outcome


@dataclass(frozen=True, kw_only=True)
class Comparison(Displayed):
    """The answer for a comparison of G and H modulo a universe.

    `not_ge` refutes G >= H, and is None unless `ge` is false. `not_le` is its mirror.
    `searched` says how far the search went, when it ended and left an inequality undecided.
    """

    g: str | None = None
    h: str | None = None
    universe: str
    relation: Relation | None = None
    ge: bool | None = None
    le: bool | None = None
    not_ge: str | None = None
    not_ge_outcomes: Outcomes | None = None
    not_le: str | None = None
    not_le_outcomes: Outcomes | None = None
    searched: str | None = None
    positions: tuple[str, ...] | None = None
    rules: str | None = None
    basis: Basis


@dataclass(frozen=True)
class Counterexample:
    """Two forms of the set with their outcomes, and the outcome of their sum."""

    g: str
    h: str
    g_outcome: Outcome
    h_outcome: Outcome
    sum_outcome: Outcome


@dataclass(frozen=True)
class PropertyCheck:
    """The result of testing one property on a finite set of forms.

    `cases` counts the cases that met the property's hypothesis and were played.
    """

    verdict: Literal["fails", "no counterexample"] | None
    cases: int
    detail: str
    counterexample: Counterexample | None = None


@dataclass(frozen=True, kw_only=True)
class SetComparison:
    """A comparison of G and H modulo the monoid that a set of forms generates.

    Unless `final` is true, `relation` is only what the forms that were tried allow.
    """

    g: str
    h: str
    relation: Relation | None
    final: bool
    cases: int
    detail: str
    not_ge: str | None = None
    not_ge_outcomes: Outcomes | None = None
    not_le: str | None = None
    not_le_outcomes: Outcomes | None = None


@dataclass(frozen=True, kw_only=True)
class SetAnswer(Displayed):
    """The answer for a set of forms: which of the paper's properties its short sums have.

    The counts and the checks are for sums of up to `terms_reached` generators.
    """

    terms: int
    terms_reached: int = 0
    generators: tuple[str, ...] | None = None
    size: int | None = None
    p_free_size: int | None = None
    outcome_stable: PropertyCheck | None = None
    integer_invertible: PropertyCheck | None = None
    property_x: PropertyCheck | None = None
    property_x_as_printed: PropertyCheck | None = None
    p_free_closed: PropertyCheck | None = None
    comparison: SetComparison | None = None
    positions: tuple[str, ...] | None = None
    rules: str | None = None
    basis: Basis


@dataclass(frozen=True)
class GeneratorOrder:
    """The order of a generator if it is finite, and whether it is infinite. Each is proved."""

    generator: str
    order: int | None
    infinite: bool | None


@dataclass(frozen=True)
class PFreeSubgroup:
    """Bounds on the subgroup that the P-free values born by day 2 generate.

    The whole group modulo this subgroup is a quotient of `quotient_upper_bound`.
    """

    upper_bound: str
    lower_bound: str | None
    quotient_upper_bound: str


@dataclass(frozen=True, kw_only=True)
class Presentation(Displayed):
    """The answer for the group that some invertible values generate (Open problem 5.3).

    `relations` generate every equality that was found, and `upper_bound` is the group that they
    present. The true group is a quotient of it, and has a subgroup isomorphic to `lower_bound`,
    with the basis `lower_bound_basis`. The fields from `group` on are None for the P-free values
    of D1, E or B with up to 3 terms, which is the stored question.
    """

    universe: str
    terms: int
    upper_bound: str | None = None
    free_rank: int | None = None
    torsion: tuple[int, ...] | None = None
    statement: str | None = None
    generators: tuple[str, ...] | None = None
    relations: tuple[str, ...] | None = None
    sums: int | None = None
    distinct_sums: int | None = None
    group: str | None = None
    terms_reached: int | None = None
    lower_bound: str | None = None
    lower_bound_basis: tuple[str, ...] | None = None
    orders: tuple[GeneratorOrder, ...] | None = None
    p_free_subgroup: PFreeSubgroup | None = None
    positions: tuple[str, ...] | None = None
    rules: str | None = None
    basis: Basis


@dataclass(frozen=True, kw_only=True)
class UniverseAnswer(Displayed):
    """The report on a universe: whether its invertible values are its P-free ones (problem 5.5).

    Every member with up to `edges_searched` edges was tried, and `undecided` of them got no
    verdict. `invertible_not_p_free` and `p_free_not_invertible` are the least members found of
    each kind. `y` is the least Left end of the generators for which {0|0,Y}, which has outcome P,
    is invertible; that form is tried whatever its edges.
    """

    universe: str
    exact: bool
    values_by_day_2: int | None = None
    invertible_by_day_2: int | None = None
    invertible_not_p_free: str | None = None
    p_free_not_invertible: str | None = None
    y: str | None = None
    edges_searched: int | None = None
    undecided: int | None = None
    basis: Basis
