import random
from math import factorial

import pytest

from kb.groups import Position, plain, solve
from kb.groups.games import families, structure_classes
from kb.groups.games.structure_classes import GAMES, StructureDigraph
from kb.groups.kernels import pipeline
from kb.groups.notation.groups import parse_group


def positions(group, count, longest=4):
    source = random.Random(group.text)
    sizes = (source.randint(1, min(longest, group.order)) for _ in range(count))
    return [[], *(source.sample(group.listed, size) for size in sizes)]


def by_classes(group, chosen, structure):
    here = structure.class_of(chosen)
    seen = structure_classes.OptionTypes(
        lambda x: structure.type_of(here & structure.class_of([x])), None, None
    )
    return [structure_classes.verdict(group, chosen, seen, game) for game in GAMES]


def verdicts(group, chosen):
    answer = solve(Position(group, tuple(map(group.write, chosen))), budget=60)
    return [answer.gen, answer.dng]


@pytest.mark.parametrize(
    "text", ["Z1", "Z2", "Z6", "Z8", "Z9", "D1", "D2", "D4", "D5", "S3", "Q8", "Z2 x Z4", "Z3^2"]
)
def test_values_and_moves_equal_play_over_all_subsets(text):
    group = parse_group(text)
    for chosen in positions(group, 6):
        position = Position(group, tuple(map(group.write, chosen)))
        for game, verdict in zip(GAMES, verdicts(group, chosen), strict=True):
            assert (verdict and verdict.nim_value) == plain.nim_value(group, game, chosen)
            if verdict:
                assert verdict.legal_moves == position.legal_moves(game)
                assert list(verdict.winning_moves) == [
                    group.write(x)
                    for x in group.listed
                    if group.write(x) in verdict.legal_moves
                    and plain.nim_value(group, game, [*chosen, x]) == 0
                ]


CLOSED_FORMS = [
    *(f"{family}{n}" for family in "ZD" for n in (*range(1, 31), 36, 45, 60, 90, 105, 210)),
    *("Z2 x Z3", "Z4 x Z9 x Z5", "Z6 x Z35", "Z6 x Z6", "Z2 x Z15 x Z3", "Z6 x Z10 x Z15"),
    *("Z3 x Z15 x Z5", "Z3^3 x Z2", "Z2^3 x Z9", "Z4 x Z18", "Z1 x Z2 x Z2", "Z10 x Z30"),
]


def test_the_closed_forms_equal_the_structure_classes():
    for group in map(parse_group, CLOSED_FORMS):
        found = pipeline.of_group(group)
        structure = StructureDigraph(group, found.element_masks())
        for chosen in positions(group, 12, 3):
            assert verdicts(group, chosen) == by_classes(group, chosen, structure), group.text
        witness = solve(group.text).barnes_witness
        assert (witness is None) == (found.witness is None)
        if witness and group.order % 2 == 0:
            involutions = [t for t, order in group.element_orders().items() if order == 2]
            start = Position(group).play(witness)
            assert len(start.generated) % 2 == 1
            for t in involutions:
                assert len(start.play(group.write(t)).generated) == group.order


def test_the_moves_found_without_listing_a_group_are_its_winning_moves(monkeypatch):
    monkeypatch.setattr(families, "SAMPLE_ABOVE", 0)
    for group in map(parse_group, CLOSED_FORMS):
        for chosen in positions(group, 6, 3):
            listed = verdicts(group, chosen)
            with monkeypatch.context() as patch:
                patch.setattr(structure_classes, "TRY_ALL_UP_TO", 0)
                unlisted = verdicts(group, chosen)
            for whole, found in filter(all, zip(listed, unlisted, strict=True)):
                assert bool(found.winning_moves) == bool(whole.winning_moves)
                assert set(found.winning_moves) <= set(whole.winning_moves)
                if found.winning_moves_complete:
                    assert found.winning_moves == whole.winning_moves


@pytest.mark.parametrize("text", ["S5", "Z3 x S4", "Dic251", "Z2^3 x D5", "150.5", "Z2^6 x 3.1"])
def test_the_kernel_agrees_with_the_plain_classes_in_mid_game(text):
    group = parse_group(text)
    structure = StructureDigraph(group, pipeline.of_group(group).element_masks())
    for chosen in positions(group, 2, 2)[1:]:
        assert verdicts(group, chosen) == by_classes(group, chosen, structure)


def test_stalling_with_r3_after_r2_loses_in_d12():
    assert "r^3" not in solve("D12", "r^2").gen.winning_moves
    assert len(solve("D12", "r^2,r^3").gen.winning_moves) == 12


def test_groups_too_large_to_list_answer_by_theorem_or_as_unknown():
    answer = solve("S50", budget=0)
    assert (answer.group_order, answer.basis.kind) == (factorial(50), "theorem")
    assert answer.gen.legal_moves is None
    assert solve("(1,2),(1,2,3,4,5,6,7,8,9)", budget=30).name == "S9"
    for unknown in solve("Dic3000"), solve("S50", "(1,2,3)"):
        assert (unknown.basis.kind, unknown.gen.nim_value, unknown.dng.outcome) == (
            "unknown",
            None,
            None,
        )
    assert solve("S9", "(1,2),(1,2,3,4,5,6,7,8,9)", budget=30).dng is None


@pytest.mark.parametrize(
    ("text", "gen", "dng"),
    [
        ("Z1000003", 2, 1),
        (f"Z{10**999}", 1, 0),
        (f"Z{10**999 + 2}", 4, 3),
        (f"D{10**999 + 1}", 3, 3),
        (f"D{10**999}", 0, 0),
        (f"D{10**999 + 2}", 1, 0),
    ],
    ids=range(6),
)
def test_cyclic_and_dihedral_groups_of_any_size_have_their_published_values(text, gen, dng):
    answer = solve(text, budget=0)
    assert (answer.basis.kind, answer.gen.nim_value, answer.dng.nim_value) == ("theorem", gen, dng)
    for verdict in answer.gen, answer.dng:
        assert bool(verdict.winning_moves) == (verdict.outcome == "N")
        assert len(verdict.winning_moves) <= 10_000


def test_a_list_of_moves_is_complete_only_when_that_is_certain():
    assert solve("Z1000003").dng.winning_moves_complete
    assert not solve("Z1000003").gen.winning_moves_complete
    assert not solve(f"Z{1000003 * 1000033}").dng.winning_moves_complete
    assert not solve(f"Z{(2**89 - 1) * (2**107 - 1)}").dng.winning_moves_complete


@pytest.mark.parametrize(
    ("text", "chosen", "move"),
    [
        (f"Z{1009 * 1013}", "0", "1009"),
        (f"Z{1009 * 1013}", "0,1013,2026", "3039"),
        (f"D{1009 * 1013}", "e,f", "r^1009"),
        ("Z1000003", "0", None),
    ],
)
def test_a_lost_position_of_a_large_group_offers_a_legal_move_if_it_has_one(text, chosen, move):
    verdict = solve(text, chosen).dng
    assert (verdict.outcome, verdict.best_move) == ("P", move)
