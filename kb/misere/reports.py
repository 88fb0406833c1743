"""A form, a value or an answer in words: for a terminal and a notebook."""

from functools import partial
from typing import NamedTuple

from kb.misere.answers import (
    Comparison,
    FormAnswer,
    Option,
    Presentation,
    PropertyCheck,
    SetAnswer,
    SetComparison,
    SumAnswer,
    UniverseAnswer,
)
from kb.misere.forms import printing
from kb.misere.forms.form import Form
from kb.misere.forms.normal import Normal
from kb.misere.forms.tipping import Tipping
from kb.misere.quotients import answer as quotient
from kb.misere.universes.universe import Value
from kb.text.messages import counted
from kb.text.report import YES_NO, Facts, Math, Report, Table, basis_row, verdict

_LONGEST_SHOWN = 300
# As Davies, Miller and Milley report them, in their Section 5.
_INVERTIBLE_IF_P_FREE = {"E": "Milley and Renault", "B": "Davies and Milley"}

_Answer = FormAnswer | SumAnswer | Comparison | SetAnswer | Presentation | UniverseAnswer
_Rows = list[tuple[str, object]]


def report(shown: Form | Value | _Answer | quotient.QuotientAnswer, math: Math) -> Report:
    """The report on an object. One that is a single form has its game tree."""
    writer = _Writer(math)
    match shown:
        case Form():
            return writer.bare_form(shown)
        case Value(simplest=g, universe=universe):
            headline = f"{writer.form(printing.abridged(g))} modulo {universe.name}."
            return Report([headline], lambda: _tree(str(g)))
        case FormAnswer():
            return writer.form_answer(shown)
        case quotient.QuotientAnswer():
            return quotient.report(shown)
        case SumAnswer():
            return writer.sum(shown)
        case Comparison():
            return writer.comparison(shown)
        case SetAnswer():
            return writer.set(shown)
        case Presentation():
            return writer.group(shown)
    return writer.universe(shown)


def _tree(form: str | None) -> object:
    from kb.misere import figures

    return figures.printed_tree(form, {})


def _abridged(value: object) -> str:
    whole = "unknown" if value is None else str(value)
    if len(whole) <= _LONGEST_SHOWN:
        return whole
    return f"{whole[:60]}… ({len(whole):,} characters; --json has all)"


def _basis(answer: FormAnswer | SumAnswer | Comparison | SetAnswer | Presentation) -> _Rows:
    """The rows that say how an answer is known, and under what rules."""
    return [basis_row(answer.basis), *([("rules", answer.rules)] if answer.rules else [])]


def _tips(tipping: Tipping | None) -> str:
    return f"l = {tipping.l}, n = {tipping.n}, r = {tipping.r}" if tipping else "unknown"


def _relation(relation: str | None) -> str:
    words = {"incomparable": "G and H are incomparable", None: "How G and H compare is unknown"}
    return words.get(relation, f"G {relation} H")


class Finding(NamedTuple):
    """Whether a universe's invertible values are its P-free ones, also in words.

    `no_witness` says what it means that the report has no member of one kind.
    """

    agree: bool | None
    words: str
    no_witness: str


def finding(answer: UniverseAnswer) -> Finding:
    """What a report on a universe shows: by a theorem, by a witness, by a search, or not at all."""
    if source := _INVERTIBLE_IF_P_FREE.get(answer.universe):
        words = f"the invertible values are just the P-free ones, by a theorem of {source}"
        return Finding(True, words, "none, by that theorem")
    edges = answer.edges_searched
    none = "unknown" if edges is None else f"none found with up to {counted(edges, 'edge')}"
    if answer.invertible_not_p_free or answer.p_free_not_invertible:
        return Finding(False, "the invertible values are not just the P-free ones", none)
    if edges is None:
        return Finding(
            None, "no member was tried, so nothing is known of the invertible ones", none
        )
    return Finding(None, "no member was found that is only P-free or only invertible", none)


class _Writer:
    """Writes each kind of report, with its forms set by `math`."""

    def __init__(self, math: Math) -> None:
        self._math = math

    def form(self, label: str | None) -> str:
        return self._math(_abridged(label), "form")

    def bare_form(self, g: Form) -> Report:
        rows = [
            ("birthday", g.birthday),
            ("edges", _abridged(g.edges)),
            ("strictly P-free", YES_NO[g.is_p_free]),
        ]
        headline = f"{self.form(printing.abridged(g))} {verdict(g.outcome)}"
        return Report([headline, Facts(rows)], lambda: _tree(str(g)))

    def form_answer(self, answer: FormAnswer) -> Report:
        name, strip = answer.position or answer.form, answer.strip
        headline = f"{self.form(name or 'The form')} {verdict(answer.outcome)}"
        normal = [("normal play", self._normal(answer.normal))] if answer.normal else []
        if answer.form is None:
            sides = ("Left first", answer.left_options), ("Right first", answer.right_options)
            moves = [
                (words, self._first_move(options, wins and not any(x.winning for x in options)))
                for words, options in sides
                if options is not None
                for wins in [answer.outcome in ("N", words[0])]
            ]
            return Report([headline, Facts([*_basis(answer), *moves, *normal])])
        shifts = strip and f"{_abridged(strip.outcomes)} for k from {strip.first} to {-strip.first}"
        rows: _Rows = [
            *_basis(answer),
            *([("form", self.form(answer.form))] if answer.position else []),
            ("Left first", self._first_move(answer.left_options, answer.left_end_like)),
            ("Right first", self._first_move(answer.right_options, answer.right_end_like)),
            ("birthday", answer.birthday),
            ("edges", _abridged(answer.edges)),
            ("strictly P-free", YES_NO[answer.p_free]),
            ("conjugate", self.form(answer.conjugate)),
            ("tipping points", _tips(answer.tipping)),
            ("o(G + k)", shifts),
            *normal,
        ]
        parts: list[str | Facts | Table] = [headline, Facts(rows), self._universes(answer)]
        return Report([*parts, *self._refutations(answer)], partial(_tree, name))

    def _normal(self, normal: Normal) -> str:
        value = f", with the value {_abridged(normal.value)}" if normal.value else ""
        return f"{normal.outcome}{value}"

    def _first_move(self, options: tuple[Option, ...] | None, end_like: bool | None) -> str:
        if end_like:
            return "wins, being end-like"
        wins = [name for x in options or () if x.winning for name in x.positions or [x.form]]
        return f"wins by {self.form(wins[0])}" if wins else "loses"

    def _universes(self, answer: FormAnswer) -> Table:
        rows = []
        for name, each in answer.universes.items():
            flags = each.member, each.left_strong, each.right_strong, each.p_free
            invertible = "-" if each.member is False else YES_NO[each.invertible]
            rows.append([name, *(YES_NO[x] for x in flags), invertible, self.form(each.simplest)])
        strong = "Left strong", "Right strong"
        return Table(["universe", "member", *strong, "P-free", "invertible", "simplest"], rows)

    def _refutations(self, answer: FormAnswer) -> list[str | Facts]:
        if not (refuted := answer.refuted_by):
            return []
        reasons = (
            ("not Left strong", "Left loses G + X moving first", refuted.left_strong),
            ("not Right strong", "Right loses G + X moving first", refuted.right_strong),
            ("not invertible", "G + -G + X and X differ in outcome", refuted.invertible),
        )
        rows = [(name, f"{words}, for X = {self.form(x)}") for name, words, x in reasons if x]
        return [f"\nIn {[*answer.universes][-1]}:", Facts(rows)] if rows else []

    def sum(self, answer: SumAnswer) -> Report:
        rows = _basis(answer)
        given = answer.positions or (None, None)
        for name, part, position in zip("GH", (answer.g, answer.h), given, strict=True):
            if part:
                kinds = (
                    f"{'not ' * (not part.p_free)}P-free, {'not ' * (not part.blocking)}blocking"
                )
                said = f"{part.outcome}, {kinds}, {_tips(part.tipping)}"
                rows.append((name, f"{self.form(position or part.form)}: {said}"))
        total = " + ".join(answer.positions) if all(given) and answer.positions else answer.sum
        rows += [("G + H", self.form(total)), ("strictly P-free", YES_NO[answer.p_free])]
        if answer.predicted:
            rows.append(("predicted", " or ".join(answer.predicted.outcomes)))
            rows += [("", reason) for reason in answer.predicted.reasons]
        elif answer.g:
            rows.append(("predicted", "nothing: the lemmas need two P-free blocking forms"))
        return Report([f"G + H {verdict(answer.outcome)}", Facts(rows)], partial(_tree, total))

    def comparison(self, answer: Comparison) -> Report:
        halves = ("G ≥ H", answer.ge), ("G ≤ H", answer.le)
        known = [] if answer.relation else [(name, YES_NO[holds]) for name, holds in halves]
        facts = Facts([*_basis(answer), *known, *self._apart(answer)])
        return Report([f"{_relation(answer.relation)} modulo {answer.universe}.", facts])

    def _apart(self, answer: Comparison | SetComparison) -> _Rows:
        """The two forms, and each X that tells them apart."""
        g, h = (isinstance(answer, Comparison) and answer.positions) or (None, None)
        rows: _Rows = [("G", self.form(g or answer.g)), ("H", self.form(h or answer.h))]
        for name, x, played in (
            ("not G ≥ H", answer.not_ge, answer.not_ge_outcomes),
            ("not G ≤ H", answer.not_le, answer.not_le_outcomes),
        ):
            if played:
                outcomes = f"o(G + X) = {played.g} and o(H + X) = {played.h}"
                rows.append((name, f"X = {self.form(x)} has {outcomes}"))
        return rows

    def set(self, answer: SetAnswer) -> Report:
        generators = None if answer.generators is None else ", ".join(answer.generators) or "none"
        size = (
            answer.size and f"{answer.size:,}, of which {answer.p_free_size:,} are strictly P-free"
        )
        rows = [
            *_basis(answer),
            *([("given", _abridged(", ".join(answer.positions)))] if answer.positions else []),
            ("generators", _abridged(generators)),
            ("forms", size or None),
            ("outcome-stable", self._check(answer.outcome_stable)),
            ("integer-invertible", self._check(answer.integer_invertible)),
            ("Property X", self._check(answer.property_x)),
            ("Property X as printed", self._check(answer.property_x_as_printed)),
            ("P-free forms closed", self._check(answer.p_free_closed)),
        ]
        parts: list[str | Facts] = [Facts(rows)]
        if compared := answer.comparison:
            reach = "" if compared.final or not compared.relation else ", as far as was tried"
            parts.append(f"\n{_relation(compared.relation)} modulo the set{reach}.")
            parts.append(Facts([("search", compared.detail), *self._apart(compared)]))
        return Report(parts)

    def _check(self, check: PropertyCheck | None) -> str:
        if check is None or check.verdict is None:
            return f"unknown; so far {check.detail}" if check else "unknown"
        if not (case := check.counterexample):
            return f"FAILS: {check.detail}" if check.verdict == "fails" else check.detail
        return (
            f"FAILS: {check.detail}. G = {self.form(case.g)} is {case.g_outcome}, "
            f"H = {self.form(case.h)} is {case.h_outcome}, and G + H is {case.sum_outcome}"
        )

    def group(self, answer: Presentation) -> Report:
        rows = _basis(answer)
        if answer.lower_bound_basis:
            rows.append(("subgroup from", ", ".join(map(self.form, answer.lower_bound_basis))))
        if part := answer.p_free_subgroup:
            inside = f", and has a subgroup {part.lower_bound}" if part.lower_bound else ""
            rows += [
                ("P-free subgroup", f"is a quotient of {part.upper_bound}{inside}"),
                ("group modulo it", f"is a quotient of {part.quotient_upper_bound}"),
            ]
        if answer.generators and answer.relations is not None:
            values = f", which take {answer.distinct_sums:,} values" if answer.distinct_sums else ""
            rows += [
                *(self._orders(answer) or [("generators", ", ".join(answer.generators))]),
                ("sums", f"{answer.sums:,}{values}"),
                *(("" if i else "relations", each) for i, each in enumerate(answer.relations)),
            ]
        return Report([answer.statement or "The presentation is unknown.", Facts(rows)])

    def _orders(self, answer: Presentation) -> list[tuple[str, str]]:
        """A row for each order that the generators have."""
        having: dict[str, list[str]] = {}
        for each in answer.orders or ():
            order = "infinite" if each.infinite else each.order or "unknown"
            having.setdefault(f"order {order}", []).append(self.form(each.generator))
        return [(order, ", ".join(forms)) for order, forms in sorted(having.items())]

    def universe(self, answer: UniverseAnswer) -> Report:
        _, words, none = finding(answer)
        rows = [
            basis_row(answer.basis),
            ("complete test for strength", YES_NO[answer.exact]),
            ("values born by day 2", answer.values_by_day_2),
            ("of which invertible", answer.invertible_by_day_2),
            ("invertible, not P-free", self.form(answer.invertible_not_p_free or none)),
            ("P-free, not invertible", self.form(answer.p_free_not_invertible or none)),
            ("members undecided", answer.undecided),
        ]
        return Report([f"In {answer.universe}, {words}.", Facts(rows)])
