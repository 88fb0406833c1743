"""The rows of the dataset `solved`. Each shard starts from nothing, and its work is counted."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from math import gcd

import pyarrow as pa

from kb.core.errors import OverBudget
from kb.sylver import cited, gaps, plain
from kb.sylver.answer import Answer
from kb.sylver.compute import finite, infinite
from kb.sylver.compute.computation import add_known, apply_theorems, describe, unfinished
from kb.sylver.knowledge import shipped
from kb.sylver.knowledge.deduction import Knowledge
from kb.sylver.knowledge.facts import Fact
from kb.sylver.periodicity import costs
from kb.sylver.position import Position
from kb.sylver.prover.prover import Prover
from kb.sylver.search.session import SearchSession, working_in
from kb.sylver.search.solver import Search
from loaders.loader import BuildFailed, Compute, Shard
from loaders.solved.plan import CITED_PARTS, MAX_HALF_GENUS, MAX_PAIR_LIMIT, OPENINGS

_MEMORY = 1 << 30
# For g > 1, the work of the last round, in the units of `costs`.
_FAMILY_WORK, _CITED_WORK = 2_000_000, 27_000
_SMALL_OPENING, _SMALL_OPENING_WORK, _OPENING_WORK = 10, 250_000, 9_000
# For g = 1, the states for the winning moves, and then for the pairs and the nim-value.
_FAMILY_STATES, _OTHER_STATES, _STATES_FOR_THE_REST = 200_000_000, 30_000, 60_000

_NUMBERS, _TEXT = pa.list_(pa.int32()), pa.string()
_SOLVED = pa.schema(
    {
        "position": _TEXT,
        "generators": _NUMBERS,
        "gcd": pa.int32(),
        "length": _TEXT,
        "outcome": _TEXT,
        "probably": _TEXT,
        "winning_moves": _NUMBERS,
        "winning_moves_complete": pa.bool_(),
        "basis": _TEXT,
        "assumes": pa.list_(_TEXT),
        "detail": _TEXT,
        "half_genus": pa.int32(),
        "nim_value": pa.int32(),
        "pairs": pa.list_(_NUMBERS),
        "open_moves": _NUMBERS,
        "open_above": pa.int32(),
    }
)
_CITED = pa.schema(
    {name: _SOLVED.field(name).type for name in ("position", "generators", "outcome")}
    | {"winning_moves": _NUMBERS, "source": _TEXT}
)


def prepare() -> Compute:
    """Compile the kernels once, so that each worker finds them on disk."""
    _answers([Position.of(8, 10, 22), Position.of(9, 16)])
    return rows


def rows(shard: Shard) -> dict[str, pa.Table]:
    """The rows of one shard, for each of the two tables."""
    chosen = _positions(shard)
    solved = [_row(*each) for each in zip(chosen, _answers(chosen), strict=True)]
    results = filter(None, (cited.read("cited").get(position.label) for position in chosen))
    return {
        "sylver_solved": pa.Table.from_pylist(solved, _SOLVED),
        "sylver_cited": pa.Table.from_pylist(list(map(_cited_row, results)), _CITED),
    }


def _positions(shard: Shard) -> list[Position]:
    kind, part = shard.name.split()[0], shard.part
    openings = [Position.of(n) for n in range(1, OPENINGS + 1)]
    others = [
        each.position for each in cited.read("cited").values() if each.position not in openings
    ]
    if kind == "openings":
        return openings
    if kind == "cited":
        return others[part::CITED_PARTS]
    if kind == "pairs":
        family: list[tuple[int, ...]] = [(m, part) for m in range(2, part) if gcd(m, part) == 1]
    else:
        halves = (gaps.generators(h) for h in plain.positions(part) if h.bit_count() == part)
        family = sorted(tuple(2 * number for number in half) for half in halves)
    return [each for each in map(Position, family) if each.label not in cited.read("cited")]


def _answers(positions: Iterable[Position]) -> list[Answer]:
    answers, assumed = [], shipped.citing(cited.read("cited"))
    with working_in(SearchSession(_MEMORY)):
        prover = Prover(threads=1)
    for position in positions:
        answer = unfinished(position.generators, "it was not settled within the build's effort")
        describe(position, answer)
        apply_theorems(position, answer)
        if position.gcd == 1:
            _search(position, answer)
        elif not answer.winning_moves_complete:
            infinite.play(prover, position, answer, assumed=assumed, most=_work(position))
        _add_citations(position, answer, assumed)
        answers.append(answer)
    return answers


def _add_citations(position: Position, answer: Answer, assumed: Knowledge) -> None:
    known = assumed.of(position, Fact.of(answer))
    for fault in known.overruled:
        raise BuildFailed(f"a cited result contradicts a computed one: {fault}")
    if known.outcome:
        own = answer.basis if answer.outcome else cited.basis(position.label)
        answer.basis = replace(add_known(answer, known), outcome=own).basis()


def _in_a_family(position: Position) -> bool:
    """Whether the position is in a family that the dataset covers.

    At the greatest bounds, since a cited position keeps its row as the dataset grows.
    """
    if position.gcd == 2:
        return (position.reduced.genus or 0) <= MAX_HALF_GENUS
    numbers = position.generators
    return position.gcd == 1 and len(numbers) == 2 and numbers[1] <= MAX_PAIR_LIMIT


def _work(position: Position) -> int:
    if _in_a_family(position):
        return _FAMILY_WORK
    if len(position.generators) > 1:
        return _CITED_WORK
    return _SMALL_OPENING_WORK if position.gcd <= _SMALL_OPENING else _OPENING_WORK


def _search(position: Position, answer: Answer) -> None:
    """Search a position with g = 1, and write the result into its answer.

    A search that finishes replaces a theorem, so that the rows can test it.
    """
    legal = gaps.sieve(position.generators, costs.WIDEST_SEARCH)
    in_family = _in_a_family(position)
    if not legal or not (in_family or costs.of_search(position) <= 10 * _OTHER_STATES):
        return
    with suppress(OverBudget), working_in(SearchSession(_MEMORY)):
        search = Search(_FAMILY_STATES if in_family else _OTHER_STATES)
        finite.find_outcome(search, legal, answer)
        finite.find_winning_moves(search, legal, answer)
        search.max_states = search.states + _STATES_FOR_THE_REST
        finite.find_the_rest(search, legal, answer)


def _row(position: Position, answer: Answer) -> dict[str, object]:
    moves = answer.open_moves
    return vars(answer) | {
        "basis": answer.basis.kind,
        "assumes": answer.basis.assumes,
        "detail": answer.basis.detail,
        "half_genus": position.reduced.genus if position.gcd == 2 else None,
        "open_moves": None if moves is None else [each.move for each in moves],
    }


def _cited_row(result: cited.Result) -> dict[str, object]:
    position = result.position
    return vars(result) | {"position": position.label, "generators": position.generators}
