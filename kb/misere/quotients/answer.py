"""The answer on a misère quotient, with its texts for people, LaTeX and GAP."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

from kb.core.basis import Basis
from kb.quotients.quotient import Quotient, presentation
from kb.text.messages import counted
from kb.text.report import Displayed, Facts, Report, Table, basis_row

LARGEST_TABLE = 24
_MOST_LISTED, _IN_A_ROW = 60, 10


@dataclass(frozen=True, kw_only=True)
class QuotientAnswer(Displayed):
    """The misère quotient of a ruleset's positions up to a size, or of some forms.

    `proved` says that it is finite, and is the one shown; `checked`, that the plain checker agreed.
    `at_least` elements are distinct in any case. The positions up to size `proved_up_to` have a
    quotient of order `proved_order`, and `growth` lists each size at which that order rose, with
    the order. The presentation is theirs, unless `is_guess`: it is then proved for no size, and
    `basis.detail` says on which sums it was tried.
    `outcomes` maps each element to its outcome, and `values` each position to its element.
    """

    of: str
    rules: str | None = None
    up_to: int | None = None
    proved: bool = False
    checked: bool = False
    is_guess: bool = False
    quotient_order: int | None = None
    at_least: int = 1
    proved_up_to: int | None = None
    proved_order: int | None = None
    growth: tuple[tuple[int, int], ...] | None = None
    generators: tuple[str, ...] | None = None
    relations: tuple[str, ...] | None = None
    p_portion: tuple[str, ...] | None = None
    outcomes: dict[str, str] | None = None
    values: dict[str, str] | None = None
    period: int | None = None
    preperiod: int | None = None
    basis: Basis

    @property
    def presentation(self) -> str:
        """The generators and the relations, as one text."""
        return presentation(self.generators or (), self.relations or ())

    @property
    def name(self) -> str:
        """What it is the quotient of, in words."""
        return self.of if self.up_to is None else f"{self.of} up to size {self.up_to:,}"

    def quotient(self) -> Quotient:
        """Return the monoid of a proved answer."""
        return Quotient.presented(
            len(self.generators or ()), self.relations or (), self.outcomes or {}
        )

    def products(self) -> list[list[str]]:
        """Return the multiplication table, if the quotient is proved and small."""
        if not self.quotient_order or self.quotient_order > LARGEST_TABLE:
            return []
        q = self.quotient()
        return [[q.names[q.product((x, y))] for y in q.elements] for x in q.elements]

    def gap(self) -> str:
        """Return GAP statements that make the presented monoid, as Q."""
        letters = self.generators or ()

        def word(text: str) -> str:
            return "*".join(re.findall(r"[a-z][0-9]*(?:\^[0-9]+)?", text)) or "One(F)"

        pairs = [f"[{a}*{b}, {b}*{a}]" for a, b in combinations(letters, 2)]
        pairs += (f"[{', '.join(map(word, x.split('=')))}]" for x in self.relations or ())
        names = ", ".join(f'"{each}"' for each in letters)
        lines = [f"F := FreeMonoid({names or 0});;"]
        lines += (f"{each} := F.{n};;" for n, each in enumerate(letters, 1))
        return "\n".join([*lines, f"Q := F / [{', '.join(pairs)}];", ""])

    def latex(self) -> dict[str, str]:
        """Return each part that it has as LaTeX, by its title."""
        if self.values is None:
            return {}
        relations = r",\allowbreak ".join(map(_math, self.relations or ()))
        letters = ", ".join(map(_math, self.generators or ()))
        p_portion = r",\allowbreak ".join(map(_math, self.p_portion or ()))
        sign = r"\stackrel{?}{\cong}" if self.is_guess else r"\cong"
        # The quotient of the positions up to size n is written with n as a subscript.
        name = r"\mathcal{Q}" + (
            "" if self.proved or self.is_guess else f"_{{{self.proved_up_to}}}"
        )
        values = [[_verbatim(name), f"${_math(x)}$"] for name, x in self.values.items()]
        headings = ["position", "element"]
        if heaps := self.heap_table():
            headings, *lines = heaps
            values = [[x and f"${_math(x)}$" for x in line] for line in lines]
        parts = {
            "Presentation": rf"${name} {sign} \langle {letters} \mid {relations} \rangle$",
            "P-portion": rf"$\mathcal{{P}} = \{{{p_portion}\}}$",
            "Values": _tabular(headings, values),
        }
        if rows := [[f"${_math(x)}$" for x in row] for row in self.products()]:
            parts["Multiplication table"] = _tabular(["", *rows[0]], ([x[0], *x] for x in rows))
        return parts

    def heap_values(self) -> list[str]:
        """Return the values of heaps 1, 2 and so on, if the positions are those of a heap game."""
        values = self.values or {}
        found = {re.sub(r".*[(,] ?([0-9]+)\)", r"\1", name): x for name, x in values.items()}
        is_heaps = len(found) == len(values) and self.growth is not None
        found.pop("0", None)
        sizes = list(map(str, range(1, len(found) + 1)))
        return [found[n] for n in sizes] if is_heaps and found.keys() == set(sizes) else []

    def heap_table(self) -> list[list[str]]:
        """Return the headings and the rows of `heap_values`, a period to a row if that fits."""
        if not (heaps := self.heap_values()):
            return []
        period = self.period or 0
        width = min(period if 4 <= period <= 20 else _IN_A_ROW, len(heaps))
        padded = heaps + [""] * width
        rows = ([f"{n}+", *padded[n : n + width]] for n in range(0, len(heaps), width))
        return [["heap", *map(str, range(1, width + 1))], *rows]


def _math(word: str) -> str:
    return re.sub(r"\^([0-9]+)", r"^{\1}", re.sub(r"([a-z])([0-9]+)", r"\1_{\2}", word))


def _verbatim(text: str) -> str:
    escaped = re.sub(r"[\\{}$&#^_%~]", lambda found: rf"\char{ord(found[0])}{{}}", text)
    return rf"\texttt{{{escaped}}}"


def _tabular(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    first, *rest = (" & ".join(row) + r" \\" for row in (headings, *rows))
    begin = rf"\begin{{tabular}}{{r|{'c' * (len(headings) - 1)}}}"
    return "\n".join([begin, first, r"\hline", *rest, r"\end{tabular}"])


def latex(answer: QuotientAnswer) -> str:
    """Return all the parts of an answer as LaTeX, after a comment that says how it is known."""
    parts = [f"% {answer.basis.kind}: {answer.basis.detail}", *answer.latex().values()]
    return "\n\n".join(parts) + "\n"


def _some(items: Sequence[str]) -> str:
    more = f", and {len(items) - _MOST_LISTED:,} more" if len(items) > _MOST_LISTED else ""
    return ", ".join(items[:_MOST_LISTED]) + more or "none"


def report(answer: QuotientAnswer) -> Report:
    """Return the report on a quotient."""
    size = f"has order {answer.at_least:,}"
    if not answer.proved:
        size = f"is not proved. It has at least {counted(answer.at_least, 'element')}"
    rows: list[tuple[str, object]] = [basis_row(answer.basis)]
    if answer.rules:
        rows.append(("rules", answer.rules))
    if answer.period:
        rows.append(("period", f"{answer.period}, from heap {answer.preperiod}"))
    tables = []
    if answer.values is not None:
        rows += [
            ("generators", _some(answer.generators or ())),
            ("relations tried" if answer.is_guess else "relations", _some(answer.relations or ())),
            ("P-portion", _some(answer.p_portion or ())),
        ]
        if heaps := answer.heap_table():
            tables.append(Table(heaps[0], heaps[1:]))
        else:
            rows.append(("values", _some([f"{name} = {x}" for name, x in answer.values.items()])))
    return Report([f"The misère quotient of {answer.name} {size}.", Facts(rows), *tables])
