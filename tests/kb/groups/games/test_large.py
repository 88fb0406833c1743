"""The methods for groups with no Cayley table, against the structure classes and against GAP."""

import random

import pytest

from kb.groups import Position, solve
from kb.groups.algebra import orbits, permutations
from kb.groups.algebra.constructions import as_permutations, regular
from kb.groups.algebra.permutations import Generated, Symmetric
from kb.groups.catalogue import small_groups
from kb.groups.games import large
from kb.groups.notation.groups import parse_group

# The corners of the 2 x 2 x 2 cube, with one of them held still, under the turns U, R and F.
CUBE = (
    "(1,2,4,3)(5,17,13,9)(6,18,14,10),(13,14,16,15)(2,19,22,10)(4,17,24,12),"
    "(9,10,12,11)(3,13,22,8)(4,15,21,6)"
)
IN_REACH = [
    *("S5", "S6", "A5", "A6", "A7", "PSL(2,7)", "PSL(2,11)", "PSL(2,19)", "PGL(2,7)", "SL(2,7)"),
    *("F8", "F9", "F42", "D15", "Z30", "S3 wr Z2", "Z3 wr A4", "A4 x Z3", "F21 x S3", "A5 x Z3"),
    *("PSL(2,7) x Z3", "Dih(Z3^2)", "Z5 wr Z2", "AGL(3,2)"),
]


def assert_agrees(opening, computed):
    for stated, found in (opening.gen, computed.gen), (opening.dng, computed.dng):
        assert stated.outcome in (None, found.outcome)
        assert stated.nim_value in (None, found.nim_value)
        assert set(stated.winning_moves) <= set(found.winning_moves)
        if stated.winning_moves_complete:
            assert stated.winning_moves == found.winning_moves
    assert opening.dng.nim_value is not None


@pytest.mark.parametrize("text", IN_REACH)
def test_the_criterion_equals_the_structure_classes(text):
    group = as_permutations(parse_group(text))
    computed = solve(Position(group), budget=60)
    for opening in filter(None, (*large.openings(group), large.opening(group))):
        assert_agrees(opening, computed)


def test_it_does_so_in_every_small_group_of_even_order():
    for order in 4, 6, 8, 12, 18, 20, 24, 30, 36, 42:
        for group_id in range(1, small_groups.count(order) + 1):
            group = regular(small_groups.group((order, group_id)))
            *_, opening = large.openings(group)
            assert_agrees(opening, solve(Position(group)))


def test_the_search_meets_every_conjugacy_class():
    source = random.Random(0)
    for _ in range(40):
        group = Generated(6, tuple(tuple(source.sample(range(6), 6)) for _ in range(2)))
        found = orbits.conjugates(orbits.class_representatives(group), group.generators)
        assert sorted(found) == list(group.listed)


@pytest.mark.parametrize("text", ["S4", "D9", "F21", "Z3 x A4"])
def test_parity_settles_dng_as_the_structure_classes_do(text):
    group, source, settled = parse_group(text), random.Random(0), 0
    for size in [0, 1, 2, 3] * 12:
        chosen = source.sample(group.listed, size)
        found = solve(Position(group, tuple(map(group.write, chosen))))
        if found.dng and (stated := large.by_parity(group, chosen, found.generated_order)):
            assert stated.nim_value == found.dng.nim_value
            assert set(stated.winning_moves) <= set(found.dng.winning_moves)
            assert stated.best_move in (None, *found.dng.legal_moves)
            settled += 1
    assert settled >= 10


def test_an_is_covered_when_gap_has_a_primitive_group_of_even_order_inside_it(gap):
    """Two of the groups that are not solvable are Ap and Sp."""
    primes = [n for n in range(7, 400, 4) if all(n % d for d in range(2, n))]
    printed = gap(
        f"for p in {primes} do "
        "Display(Length(AllPrimitiveGroups(NrMovedPoints, p, IsSolvableGroup, false)) > 2); "
        "od; QuitGap(0);"
    )
    ours = [large.is_covered(Symmetric(p, alternating=True)) for p in primes]
    assert ours == [word == "true" for word in printed.split()]


def test_dng_of_large_groups_is_what_barness_criterion_gives_in_gap(gap):
    texts = ["M12", "PSL(2,29)", "PSL(2,31)", "PSL(2,31) x Z3"]
    script = """Covered := function(G) local classes;
        classes := test -> Filtered(ConjugacyClasses(G), c -> test(Order(Representative(c))));
        return ForAll(List(classes(IsOddInt), Representative), g -> ForAny(classes(n -> n = 2),
            c -> ForAny(c, t -> Size(Group(g, t)) < Size(G))));
    end;;"""
    for text in texts:
        generators = as_permutations(parse_group(text)).generators
        script += f"Display(Covered(Group({','.join(map(permutations.write, generators))})));"
    expected = [0 if word == "true" else 3 for word in gap(script + "QuitGap(0);").split()]
    assert [solve(text, budget=60).dng.nim_value for text in texts] == expected
    assert set(expected) == {0, 3}


@pytest.mark.parametrize(
    ("text", "order", "kind", "gen", "dng"),
    [
        ("A11", 19_958_400, "theorem", 1, 0),
        ("A23", 12_926_008_369_442_488_320_000, "theorem", 1, 0),
        ("A19", 60_822_550_204_416_000, "cited", 4, 3),
        ("M12", 95_040, "computed", 1, 0),
        (CUBE, 3_674_160, "unknown", None, 0),
    ],
)
def test_a_large_group_says_how_it_is_known(text, order, kind, gen, dng):
    answer = solve(text, budget=60)
    assert (answer.group_order, answer.basis.kind) == (order, kind)
    assert (answer.gen.nim_value, answer.dng.nim_value) == (gen, dng)
    assert (answer.barnes_witness is None) == (dng == 0)
    assert any("1209.5169" in each for each in answer.basis.assumes) == (kind == "cited")
