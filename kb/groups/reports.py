"""A position in a group, or an answer, in words: for a terminal and a notebook."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from kb.core.budget import remaining
from kb.core.errors import TooLarge
from kb.groups.answers import Diagram, GameVerdict, GroupAnswer, Invariants
from kb.groups.limits import SMALL
from kb.groups.lookups.facts import generator_names, renamed
from kb.text.report import Facts, Math, Report, Table, basis_row

if TYPE_CHECKING:
    from kb.groups.api import Position

_SHOWN = 24


def report(shown: Position | GroupAnswer, math: Math) -> Report:
    """The report on an object. An answer's elements go by their familiar names."""
    return _answer(shown, math) if isinstance(shown, GroupAnswer) else _position(shown, math)


def _answer(given: GroupAnswer, math: Math) -> Report:
    answer, subject = renamed(given, given.element_names), given.group or "The table"
    names = (answer.label, answer.name or answer.description)
    known = [math(each, "name") for each in names if each and each != subject]
    order = f"order {answer.group_order:,}" if answer.group_order else "unknown order"
    parts: list[str | Facts | Table] = [
        f"{math(subject, 'name')} is {', '.join([*known, f'a group of {order}'])}."
    ]
    if answer.gap_reading:
        parts.append(
            f"Here Dn has order 2n. GAP would mean {answer.gap_reading}: add --convention gap."
        )
    rows = [basis_row(answer.basis), *(("assumes", each) for each in answer.basis.assumes)]
    if given.presentation:
        rows.append(("presentation", math(given.presentation, "presentation")))
    if named := generator_names(given.element_names):
        rows.append(("generators", ", ".join(f"{own}={name}" for own, name in named)))
    if answer.chosen:
        rows.append(("chosen", _some(answer.chosen, math)))
    if answer.chosen and answer.generated:
        size = f" (order {answer.generated_order:,})" if answer.generated_order else ""
        rows.append(("generated", _some(answer.generated, math) + size))
    rows += _game("GENERATE", answer.gen, math) + _game("DO NOT GENERATE", answer.dng, math)
    if answer.barnes_witness:
        rows.append(("Barnes's witness", math(answer.barnes_witness, "barnes_witness")))
    rows += _invariants(answer.invariants) if answer.invariants else []
    parts += [Facts(rows), *([_classes(answer.structure)] if answer.structure else [])]
    return Report(parts, partial(_draw, answer))


def _invariants(found: Invariants) -> list[tuple[str, str]]:
    kinds = "cyclic", "abelian", "nilpotent", "supersolvable", "solvable"
    held = [kind for kind in kinds if getattr(found, f"is_{kind}")]
    lacked = [f"not {kind}" for kind in kinds if kind not in held]
    sylow = "cyclic" if found.sylow2_is_cyclic else "abelian"
    if not found.sylow2_is_abelian:
        sylow = "not abelian"
    sizes = found.center_order, found.derived_order, found.frattini_order
    return [
        ("structure", ", ".join([*held[:1], *lacked[-1:], f"exponent {found.exponent:,}"])),
        ("subgroups", "centre of order {:,}, derived {:,}, Frattini {:,}".format(*sizes)),
        ("Sylow 2-subgroup", f"{sylow}, {'normal' if found.sylow2_is_normal else 'not normal'}"),
    ]


def _position(position: Position, math: Math) -> Report:
    group = position.group

    def draw() -> object:
        from kb.groups import solve

        if group.order > SMALL:
            raise TooLarge("the diagram of a large group is worked out only on request")
        return _draw(solve(position, budget=remaining()))

    rows = [("order", f"{group.order:,}")] if group.knows_order else []
    if group.presentation and group.presentation != group.text:
        rows.append(("presentation", math(group.presentation, "presentation")))
    if position.chosen:
        rows.append(("chosen", _some(position.chosen, math)))
    name = math(group.text, "name") if group.text else "of a Cayley table"
    return Report([f"The group {name}.", Facts(rows)], draw)


def _draw(answer: GroupAnswer) -> object:
    from kb.groups import figures

    return figures.structure(answer, "gen")


def _game(name: str, verdict: GameVerdict | None, math: Math) -> list[tuple[str, str]]:
    if verdict is None:
        return [(name, "not a position: the group is already generated")]
    if verdict.outcome is None:
        return [(name, "unknown")]
    value = "unknown" if verdict.nim_value is None else verdict.nim_value
    fate = "wins" if verdict.outcome == "N" else "loses"
    rows = [(name, f"{verdict.outcome}, nim-value {value}: the player to move {fate}")]
    if verdict.outcome == "N":
        more = "" if verdict.winning_moves_complete else "; the list may not be whole"
        moves = _some(verdict.winning_moves, math) + more if verdict.winning_moves else "none known"
        rows.append(("  winning moves", moves))
    return rows


def _some(elements: Sequence[str], math: Math) -> str:
    shown, rest = (math(each, "generators") for each in elements[:_SHOWN]), len(elements) - _SHOWN
    return ", ".join(shown) + (f", and {rest:,} more in --json" if rest > 0 else "")


def _classes(diagram: Diagram) -> Table:
    rows = [
        (
            f"{each.class_id}{' (here)' if each.class_id == diagram.current else ''}",
            f"<{', '.join(each.generators)}>",
            str(each.subgroup_order),
            f"{each.gen_even}, {each.gen_odd}",
            f"{each.dng_even}, {each.dng_odd}",
            " ".join([*map(str, each.options), *["G"] * each.can_generate]),
        )
        for each in diagram.classes
    ]
    headings = "class", "subgroup", "order", "GEN even, odd", "DNG even, odd", "options"
    return Table(headings, rows, flag="diagram")
