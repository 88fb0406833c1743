"""Answering a question: from a stored row, by theorem, or from the structure classes."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Literal

from kb.core.basis import Basis
from kb.core.budget import Stop, budget, now, tick
from kb.core.errors import Error, OverBudget, TooLarge
from kb.groups import plain
from kb.groups.algebra.families import Cyclic, Dihedral
from kb.groups.algebra.group import Element, Group, Number
from kb.groups.algebra.presented import Presented
from kb.groups.answers import CayleyTable, Diagram, GroupAnswer, StructureClass
from kb.groups.catalogue import names, small_groups
from kb.groups.catalogue.isomorphism import identify
from kb.groups.games import families, invariants, large
from kb.groups.games.structure_classes import (
    Opening,
    OptionTypes,
    StructureDigraph,
    verdict,
    written,
)
from kb.groups.limits import LARGEST_TABLE, SMALL, is_listed
from kb.groups.lookups import stored
from kb.groups.lookups.stored import Question
from kb.groups.notation import elements
from kb.groups.notation.elements import parse_elements
from kb.groups.notation.named import Unlisted

if TYPE_CHECKING:
    from kb.groups.kernels.pipeline import Pipeline
    from kb.store.datasets import Store

MOST_DRAWN_CLASSES = 2_000

_COMPUTED = Basis("computed", "from the maximal subgroups and the structure classes")
_TOO_LARGE = f"a group of order over {LARGEST_TABLE:,} is too large for a Cayley table"
_NO_METHOD = Basis("unknown", f"no theorem here covers the position, and {_TOO_LARGE}")
_BY_PARITY = Basis(
    "unknown",
    "DNG is settled, since the maximal subgroups in which it can end have orders of one parity; "
    f"no theorem here covers GEN, and {_TOO_LARGE}",
)
_UNLISTED = (
    "the catalogue lacks this order, so the number cannot be looked up; load the order with "
    "cgtkb build groups --catalogue FILE, or give the group by generators"
)
# How long a thread of the server may work before it leaves the question to a worker.
_QUICK_SECONDS = 1
# How long reading the group and the chosen elements may take, however short the budget.
_READING_SECONDS = 0.25

_Extra = Literal["number", "diagram", "gen", "invariants"]
_LEFT_OUT: dict[_Extra, str] = {
    "gen": "the search for generating pairs stopped",
    "number": "the group was not identified",
    "invariants": "invariants are left out",
    "diagram": "the diagram is left out",
}


def answer_without_kernels(store: Store | None, question: Question) -> GroupAnswer | None:
    """The answer if it is stored, or the group is small, or a theorem gives it; else None."""
    if not (group := _resolved(store, question.group)):
        return unfinished(question, _UNLISTED)
    if not group.knows_order:
        return None
    by_gcd = isinstance(group, (Cyclic, Dihedral))
    if question.chosen and group.order > LARGEST_TABLE and not by_gcd:
        return None  # what they generate can fill a worker's memory
    work = _PartialAnswer(store, group, question)
    with suppress(OverBudget), budget(math.inf if by_gcd else _QUICK_SECONDS, now()):
        work.read()
        if question.diagram and SMALL < group.order <= LARGEST_TABLE:
            return None
        if work.without_kernels():
            if group.order <= SMALL and not work.number:
                work.set_number(identify(group))
            if (work.number or not is_listed(group.order)) and work.describe_without_kernels():
                return work.answer
    return None


def compute(store: Store | None, question: Question, seconds: float) -> GroupAnswer:
    """As much of the answer as `seconds` allow: the games first, and then the SmallGroup number."""
    if not (group := _resolved(store, question.group)):
        return unfinished(question, _UNLISTED)
    work = _PartialAnswer(store, group, question)
    work.run(seconds)
    return work.result()


def unfinished(question: Question, why: str) -> GroupAnswer:
    """Return an unknown answer with the facts that need no work, and `why` the rest is unknown."""
    if isinstance(question.group, Unlisted):
        answer = GroupAnswer(group=question.group.text, basis=Basis("unknown", why))
        _set_number(answer, question.group.number)
        return answer
    work = _PartialAnswer(None, question.group, question)
    if not isinstance(question.group, Presented):
        with suppress(Error), budget(_READING_SECONDS, now()):
            work.read()
    return replace(work.answer, basis=Basis("unknown", why))


def prepare_small_groups(greatest: int) -> None:
    """Cache the tables and element names of the small groups. Each takes milliseconds to find."""
    for order in range(1, min(greatest, SMALL) + 1):
        for line in small_groups.lines(order):
            group = small_groups.read(order, line)
            plain.cayley_table(group)
            elements.element_names(group)


def _resolved(store: Store | None, group: Group | Unlisted) -> Group | None:
    return stored.loaded(store, group.number) if isinstance(group, Unlisted) else group


def _set_number(answer: GroupAnswer, number: Number) -> None:
    answer.group_order, answer.group_id = number
    answer.label, answer.name = "{}.{}".format(*number), names.name_of(number)
    answer.description = names.description_of(number)


@lru_cache(maxsize=64)
def _small_diagram(group: Group) -> dict[int, StructureClass]:
    return plain.structure(group).diagram()


class _PartialAnswer:
    """An answer that is filled in step by step, so that it is sound wherever the budget ends."""

    def __init__(self, store: Store | None, group: Group, question: Question) -> None:
        self._store, self._group, self._question = store, group, question
        self._chosen: Sequence[Element] = ()
        self._pipeline: Pipeline | None = None
        self._row: stored.StoredGroup | None = None
        self._left_out: dict[_Extra, Stop] = {}
        self.answer = answer = GroupAnswer(
            group=group.text,
            basis=Basis("unknown", "nothing was computed"),
            gap_reading=question.gap_reading,
        )
        if group.knows_order:
            answer.group_order, answer.presentation = group.order, group.presentation
            number, answer.name = names.recognise(group)
            self.set_number(number)

    @property
    def number(self) -> Number | None:
        order, group_id = self.answer.group_order, self.answer.group_id
        return (order, group_id) if order and group_id else None

    def set_number(self, number: Number | None) -> None:
        if number:
            _set_number(self.answer, number)

    def run(self, seconds: float) -> None:
        """Take the steps in one fixed order, so that a longer budget never gives less."""
        began = now()
        try:
            with budget(max(seconds, _READING_SECONDS), began):
                self.read()
            with budget(seconds, began):
                if not self.without_kernels():
                    (self._with_kernels if self._has_table else self._by_even_cover)()
        except (OverBudget, MemoryError) as error:
            self.answer.basis = Basis("unknown", Stop.of(error).message)
        if self.answer.group_order:
            with budget(seconds, began):
                self._finish()

    def result(self) -> GroupAnswer:
        """The answer, whose basis says what is left out of it and why."""
        basis, verdict = self.answer.basis, self.answer.dng
        if basis.kind == "unknown" and not (verdict and verdict.outcome):
            return self.answer
        remarks = (f"{_LEFT_OUT[what]}, as {stop.message}" for what, stop in self._left_out.items())
        detail = "; ".join([basis.detail, *remarks])
        return replace(self.answer, basis=replace(basis, detail=detail))

    def read(self) -> None:
        """Find the group's order, and read the chosen elements and the subgroup they generate."""
        group, answer = self._group, self.answer
        answer.group_order, answer.presentation = group.order, group.presentation
        if (whole := large.recognise(group)) and not self.number:
            number, answer.name = names.recognise(whole)
            self.set_number(number)
        if not self._question.chosen:
            answer.chosen, answer.generated_order = (), 1
            answer.generated = (group.write(group.identity),)
            return
        self._chosen = parse_elements(group, self._question.chosen)
        answer.chosen = tuple(map(group.write, self._chosen))
        members, answer.generated_order = group.generated(self._chosen)
        answer.generated, _ = written(group, members)

    def without_kernels(self) -> bool:
        """Fill in the games if that needs no kernel or search, and return whether that is all."""
        group, answer = self._group, self.answer
        row = self._row = None if self._chosen else stored.row(self._store, self.number)
        if group.order <= SMALL:
            if row and self._store and group.number:
                answer.structure = stored.diagram(self._store, group.number)
            if not answer.structure:
                self._draw(plain.structure(group), _small_diagram(group))
            products = plain.cayley_table(group)
            answer.cayley_table = CayleyTable(elements=group.texts, products=products)
            names_of = elements.element_names(group)
            answer.element_names = names_of and dict(names_of)
        # In another notation a theorem or plain play is quicker than translating the row.
        if group.number and self._read_games(row):
            return True
        if types := self._option_types():
            self._judge(types)
            values = answer.gen.nim_value, answer.dng and answer.dng.nim_value
            if row and (row.gen_nim, row.dng_nim) == values:
                answer.basis = stored.BASIS
            return True
        if self._read_games(row):
            return True
        return not self._has_table and self._without_table()

    def describe_without_kernels(self) -> bool:
        """Fill in the invariants if that needs no kernel, and return whether that is all."""
        if not self._has_table:
            return True
        row = self._row or stored.row(self._store, self.number)
        found = (row and row.invariants) or invariants.by_formula(self._group)
        if not found and self._group.order <= SMALL:
            found = plain.invariants(self._group)
        self.answer.invariants = found
        return found is not None

    def _describe(self) -> None:
        if not self.describe_without_kernels():
            from kb.groups.kernels.cayley import stopping

            found = self._run_pipeline()
            self.answer.invariants = found.invariants
            with stopping() as stop:
                whole = found.all_invariants(stop)
            self.answer.invariants = whole

    def _read_games(self, row: stored.StoredGroup | None) -> bool:
        """Fill in the games from a stored row, and return whether that could be done."""
        if not (row and self.number and (found := stored.verdicts(self._group, self.number, row))):
            return False
        self._open(Opening(*found, stored.BASIS))
        return True

    @property
    def _has_table(self) -> bool:
        return self._group.order <= LARGEST_TABLE

    def _with_kernels(self) -> None:
        """Fill in the games from the group's Cayley table."""
        from kb.groups.kernels.cayley import stopping

        group, found = self._group, self._run_pipeline()
        with stopping() as stop:
            types = found.after([group.numbers[x] for x in self._chosen], stop)
        witness = None if found.witness is None else group.listed[found.witness]
        # The hard part is done, and listing the moves is not worth losing it for.
        with budget(math.inf, now()):
            self._judge(OptionTypes(lambda x: types[group.numbers[x]], witness, _COMPUTED))

    def _by_even_cover(self) -> None:
        """Fill in the empty position of a large group, as far as a search of it gets."""
        try:
            openings = large.openings(self._group)
            self._open(next(openings))
        except TooLarge:
            self.answer.basis = _NO_METHOD
            return
        with self._optional("gen"):
            for opening in openings:
                self._open(opening)

    def _finish(self) -> None:
        """Add the SmallGroup number, the invariants and the diagram."""
        group = self._group
        with self._optional("number"):
            self.set_number(self.number or identify(group))
        with self._optional("invariants"):
            self._describe()
        if self._question.diagram and SMALL < group.order <= LARGEST_TABLE:
            with self._optional("diagram"):
                structure = StructureDigraph(group, self._run_pipeline().element_masks())
                self._draw(structure, structure.diagram(MOST_DRAWN_CLASSES))

    @contextmanager
    def _optional(self, what: _Extra) -> Iterator[None]:
        """Run an optional step. If it fails, the rest of the answer stands."""
        try:
            yield
        except (OverBudget, MemoryError) as error:
            self._left_out[what] = Stop.of(error)

    def _run_pipeline(self) -> Pipeline:
        from kb.groups.kernels import pipeline
        from kb.groups.kernels.cayley import stopping

        if not self._pipeline:
            tick()
            with stopping() as stop:
                found = pipeline.of_group(self._group, stop)
            self._pipeline = found
        return self._pipeline

    def _option_types(self) -> OptionTypes | None:
        group, chosen = self._group, self._chosen
        if isinstance(group, Cyclic):
            return families.cyclic(group.n, chosen)
        if isinstance(group, Dihedral):
            return families.dihedral(group, chosen)
        if orders := families.moduli(group):
            return families.option_types(group, orders, chosen)
        if group.order > SMALL:
            return None
        structure = plain.structure(group)
        here = structure.class_of(chosen)
        return OptionTypes(
            lambda x: structure.type_of(here & structure.class_of([x])),
            plain.barnes_witness(group),
            _COMPUTED,
        )

    def _judge(self, types: OptionTypes) -> None:
        group, answer = self._group, self.answer
        gen, dng = (verdict(group, self._chosen, types, game) for game in ("gen", "dng"))
        assert gen
        answer.gen, answer.dng, answer.basis = gen, dng, types.basis
        answer.barnes_witness = None if types.witness is None else group.write(types.witness)
        if dng is None:
            answer.generated_order = group.order

    def _without_table(self) -> bool:
        """Apply the theorems on large groups, and return whether no search could add to them."""
        group, answer, size = self._group, self.answer, self.answer.generated_order
        if size == group.order:
            basis = Basis("computed", "the chosen elements generate the group, so play is over")
            self._judge(OptionTypes(lambda x: None, None, basis))
        elif not self._chosen and (opening := large.opening(group)):
            self._open(opening)
        elif size and (dng := large.by_parity(group, self._chosen, size)):
            answer.dng, answer.basis = dng, _BY_PARITY
            answer.barnes_witness = group.write(group.identity) if group.order % 2 else None
        elif self._chosen:
            answer.basis = _NO_METHOD
        else:
            return False
        return True

    def _open(self, opening: Opening) -> None:
        answer = self.answer
        answer.gen, answer.dng, answer.barnes_witness, answer.basis = opening

    def _draw(self, structure: StructureDigraph, classes: dict[int, StructureClass]) -> None:
        current = classes.get(structure.class_of(self._chosen))
        self.answer.structure = Diagram(
            classes=tuple(classes.values()), current=current.class_id if current else None
        )
