"""Answers on groups, as text for a terminal."""

from collections.abc import Sequence

from kb.groups.answers import Diagram, GameVerdict, GroupAnswer
from service.cli.output import print_columns, printable

_SHOWN = 24


def print_group(answer: GroupAnswer, diagram: bool = False) -> None:
    from kb.groups.lookups.facts import generator_names, renamed

    subject = answer.group or "The table"
    name = answer.name or answer.description
    known = [each for each in (answer.label, name) if each and each != subject]
    order = f"order {answer.group_order:,}" if answer.group_order else "unknown order"
    print(printable(f"{subject} is {', '.join([*known, f'a group of {order}'])}."))
    if answer.gap_reading:
        print(f"Here Dn has order 2n. GAP would mean {answer.gap_reading}: add --convention gap.")
    rows = [("basis", f"{answer.basis.kind}: {answer.basis.detail}")]
    rows += [("assumes", each) for each in answer.basis.assumes]
    if answer.presentation:
        rows.append(("presentation", answer.presentation))
    if named := generator_names(answer.element_names):
        rows.append(("generators", ", ".join(f"{own}={name}" for own, name in named)))
    answer = renamed(answer, answer.element_names)
    if answer.chosen:
        rows.append(("chosen", _some(answer.chosen)))
    if answer.chosen and answer.generated:
        size = f" (order {answer.generated_order:,})" if answer.generated_order else ""
        rows.append(("generated", _some(answer.generated) + size))
    rows += _verdict("GENERATE", answer.gen) + _verdict("DO NOT GENERATE", answer.dng)
    if answer.barnes_witness:
        rows.append(("Barnes's witness", answer.barnes_witness))
    print_columns(rows)
    if diagram and answer.structure:
        print()
        _print_diagram(answer.structure)


def _verdict(game: str, verdict: GameVerdict | None) -> list[tuple[str, str]]:
    if verdict is None:
        return [(game, "not a position: the group is already generated")]
    if verdict.outcome is None:
        return [(game, "unknown")]
    value = "unknown" if verdict.nim_value is None else verdict.nim_value
    fate = "wins" if verdict.outcome == "N" else "loses"
    rows = [(game, f"{verdict.outcome}, nim-value {value}: the player to move {fate}")]
    if verdict.outcome == "N":
        more = "" if verdict.winning_moves_complete else "; the list may not be whole"
        moves = _some(verdict.winning_moves) + more if verdict.winning_moves else "none known"
        rows.append(("  winning moves", moves))
    return rows


def _some(elements: Sequence[str]) -> str:
    rest = len(elements) - _SHOWN
    return ", ".join(elements[:_SHOWN]) + (f", and {rest:,} more in --json" if rest > 0 else "")


def _print_diagram(diagram: Diagram) -> None:
    rows = [("class", "subgroup", "order", "GEN even, odd", "DNG even, odd", "options")]
    rows += [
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
    print_columns(rows)
