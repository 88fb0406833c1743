"""GAP's names, the named families and familiar elements, against GAP itself."""

import csv
import re
from pathlib import Path

import pytest

from kb import BadInput, TooLarge
from kb.groups import Position, solve
from kb.groups.algebra import permutations
from kb.groups.algebra.constructions import as_permutations
from kb.groups.catalogue import names, small_groups
from kb.groups.catalogue.isomorphism import number_of
from kb.groups.limits import is_listed
from kb.groups.notation import elements
from kb.groups.notation.groups import parse_group

with (Path(__file__).parents[3] / "reference/group_names.csv").open() as file:
    GAP_NAMES = {row["label"]: row["gap_name"] for row in csv.DictReader(file)}

# Each of our names, with the same group as GAP makes it.
FAMILIES = {
    "C3:C4": "DicyclicGroup(12)",
    "C3:C256": 'Presented("a^3, b^256, a^b = a^-1")',
    "C2 wr C3": "WreathProduct(CyclicGroup(2), CyclicGroup(IsPermGroup, 3))",
    "C2 wr S4": "WreathProduct(CyclicGroup(2), SymmetricGroup(4))",
    "WreathProduct(C2, S3)": "WreathProduct(CyclicGroup(2), SymmetricGroup(3))",
    "SmallGroup([8,3]) x C3": "DirectProduct(SmallGroup([8,3]), CyclicGroup(3))",
    "PSU(3,2)": "PSU(3,2)",
    "SU(3,2)": "SU(3,2)",
    "SU(2,5)": "SU(2,5)",
    "Sz(2)": "Sz(2)",
    "C2 wr D5": "WreathProduct(CyclicGroup(2), DihedralGroup(IsPermGroup, 10))",
    "C2 wr V4": "StandardWreathProduct(CyclicGroup(2), ElementaryAbelianGroup(4))",
    "Q8 wr C2": "WreathProduct(QuaternionGroup(8), SymmetricGroup(2))",
    "F5": "Normalizer(SymmetricGroup(5), Group((1,2,3,4,5)))",
    "F20": "Normalizer(SymmetricGroup(5), Group((1,2,3,4,5)))",
    "F55": "Normalizer(AlternatingGroup(11), Group((1,2,3,4,5,6,7,8,9,10,11)))",
    "F8": "Stabilizer(PGL(2,8), 1)",
    "F9": "Stabilizer(PGL(2,9), 1)",
    "AGL(2,3)": "SemidirectProduct(GL(2,3), GF(3)^2)",
    "AGL(3,2)": "SemidirectProduct(GL(3,2), GF(2)^3)",
    "SD16": "SylowSubgroup(GL(2,3), 2)",
    "QD32": "SylowSubgroup(GL(2,7), 2)",
    "M4(2)": 'Presented("a^8, b^2, a^b = a^5")',
    "M3(5)": 'ExtraspecialGroup(125, "-")',
    "He3": "SylowSubgroup(SL(3,3), 3)",
    "He5": 'ExtraspecialGroup(125, "+")',
    "Dih(C3^2)": "Group((1,2,3), (4,5,6), (1,2)(4,5))",
    "Dih(C4 x C2)": "DirectProduct(DihedralGroup(8), CyclicGroup(2))",
    "Dih(C2^2)": "ElementaryAbelianGroup(8)",
    "SL2(5)": "SL(2,5)",
    "L2(7)": "PSL(2,7)",
    "PSL(2,13)": "PSL(2,13)",
    "PSL(2,16)": "PSL(2,16)",
    "PGL(2,11)": "PGL(2,11)",
    "SL(2,11)": "SL(2,11)",
    "GL(2,7)": "GL(2,7)",
    "PSL(3,3)": "PSL(3,3)",
    "Sp(2,5)": "Sp(2,5)",
    "PSp(2,5)": "PSp(2,5)",
    "Sp(4,2)": "Sp(4,2)",
    "PSp(4,3)": "PSp(4,3)",
    "M12": "MathieuGroup(12)",
    "AbelianGroup([2,4])": "AbelianGroup([2,4])",
    "ElementaryAbelianGroup(27)": "ElementaryAbelianGroup(27)",
    "QuaternionGroup(8)": "QuaternionGroup(8)",
    "QuaternionGroup(20)": "DicyclicGroup(20)",
    "Sym([1..4])": "SymmetricGroup([1..4])",
    "<a,b | a^4, b^2, (ab)^2>": 'Presented("a^4, b^2, (ab)^2")',
    "<a,b | a^2, b^3, (ab)^7, [a,b]^4>": 'Presented("a^2, b^3, (ab)^7, [a,b]^4")',
    "<a,b | a^3 = b^3 = (ab)^2>": 'Presented("a^3 = b^3, b^3 = (ab)^2")',
    "<a,b | b^a = b^2, a^b = a^2>": 'Presented("b^a = b^2, a^b = a^2")',
}


def label(group):
    return "{}.{}".format(*number_of(group))


def read_or_listed(text, convention):
    """The label that a text gives, or the labels that its refusal lists."""
    try:
        return [label(parse_group(text, convention))]
    except BadInput as error:
        return re.findall(r"[0-9]+\.[0-9]+", str(error).partition("fits several groups")[2])


def test_each_name_of_gaps_gives_its_group_or_a_refusal_that_lists_it():
    assert len(GAP_NAMES) == 319
    for name in GAP_NAMES.values():
        sharing = [label for label, other in GAP_NAMES.items() if other == name]
        assert set(sharing) <= set(found := read_or_listed(name, "gap")), name
        assert (len(found) == 1) == (len(sharing) == 1), name


def test_every_order_to_127_has_descriptions_and_they_read_back():
    for order in range(1, 128):
        described = names.of_order(order)
        assert sum(map(len, described.values())) == small_groups.count(order)
        for text, numbers in described.items() if order in (24, 48, 64, 72, 100, 120) else ():
            assert {"{}.{}".format(*each) for each in numbers} <= {
                *read_or_listed(text, "geometric")
            }


def test_a_stored_label_name_and_presentation_read_back():
    for text in [label for label in GAP_NAMES if int(label.split(".")[0]) <= 24] + ["60.5"]:
        group = parse_group(text)
        for printed in filter(None, (group.text, names.name_of(group.number), group.presentation)):
            assert label(parse_group(printed)) == text


def test_each_family_is_the_group_that_gap_makes(gap):
    """Past the catalogue's orders GAP finds an isomorphism, or finds both simple and of one order.

    Each of those orders has only one simple group.
    """
    lines = [
        'F := FreeGroup("a", "b");;',
        "Presented := text -> Image(IsomorphismPermGroup(F / ParseRelators(F, text)));;",
        "Same := function(G, H) if IsSimpleGroup(H) then return IsSimpleGroup(G) and "
        "Size(G) = Size(H); fi; return IsomorphismGroups(G, H) <> fail; end;;",
    ]
    for text, theirs in FAMILIES.items():
        group = parse_group(text)
        assert parse_group(group.text) == group
        if is_listed(group.order):
            test = f"IdGroup({theirs}) = {list(number_of(group))}"
        else:
            ours = f"Group({','.join(map(permutations.write, as_permutations(group).generators))})"
            test = f"Size({ours}) = {group.order} and Same({ours}, {theirs})"
        lines.append(f"Display({test});")
    printed = gap("".join(lines) + "QuitGap(0);").split()
    assert dict(zip(FAMILIES, printed, strict=True)) == dict.fromkeys(FAMILIES, "true")


@pytest.mark.parametrize(
    "text",
    ["M11", "M22", "M23", "M24", "SL(3,4)", "PGL(3,4)", "Sp(4,4)", "Sp(6,2)", "AGL(2,4)", "F27"],
)
def test_the_generators_give_the_order_that_is_stated(text):
    group = parse_group(text)
    assert permutations.StabiliserChain(group.degree, group.generators).order == group.order


def test_a_text_like_gaps_keeps_its_reading_and_says_what_gap_means():
    ours, theirs = solve("C2 x D8"), solve("C2 x D8", convention="gap")
    assert (ours.label, ours.gap_reading) == ("32.39", "C2 x D4")
    assert (theirs.label, theirs.group, theirs.gap_reading) == ("16.11", "Z2 x D4", None)
    assert [solve(text).gap_reading for text in ("Z2 x D8", "C2xD8", "C2 x D5")] == [None] * 3
    assert Position.parse("DihedralGroup(IsPermGroup, 8)", convention="gap").group.text == "D4"
    with pytest.raises(BadInput, match="the order is even"):
        solve("D7", convention="gap")
    with pytest.raises(BadInput, match=r"geometric.*gap.*not 'sage'"):
        solve("D8", convention="sage")


def test_a_presentation_that_does_not_close_is_unknown():
    answer = solve("<a,b | a^2, b^2>", budget=0)
    assert (answer.basis.kind, answer.group_order) == ("unknown", None)
    assert "may be infinite" in answer.basis.detail


def test_deep_brackets_in_chosen_are_refused_before_any_work():
    with pytest.raises(TooLarge, match="nested"):
        solve("Z2^10 x S3", "(" * 30_000 + "e" + ")" * 30_000, budget=0)


@pytest.mark.parametrize("text", ["24.12", "8.3", "6.2", "8.2", "8.4", "16.11", "24.11", "Z2 x Q8"])
def test_familiar_names_are_an_isomorphism_and_read_back(text):
    group, shown = parse_group(text), solve(text).element_names
    for own, name in shown.items():
        assert Position(group).play(name).chosen == (own,)
    named = parse_group(solve(text).name)
    element = {x: Position(named).play(shown[group.write(x)])._elements()[0] for x in group.listed}
    assert len(set(element.values())) == group.order
    for x in group.listed:
        for g in group.generators:
            assert element[group.multiply(x, g)] == named.multiply(element[x], element[g])


def test_q8_has_hamiltons_units():
    shown = elements.element_names(parse_group("8.4"))
    assert list(shown.values()) == ["1", "-1", "i", "-i", "j", "-j", "k", "-k"]
    for word in "i^2", "j^2", "k^2", "i*j*k":
        assert shown[Position.parse("8.4", word).chosen[0]] == "-1"


def test_a_twisted_group_has_the_order_of_its_name_and_is_simple(gap):
    names = ["PSU(3,3)", "PSU(3,4)", "PSU(3,5)", "PSU(4,2)", "SU(3,3)", "Sz(8)"]
    groups = [parse_group(name) for name in names]
    made = (f"Group({','.join(map(G.write, G.generators))})" for G in groups)
    pairs = ",".join(f"[{ours}, {name}]" for ours, name in zip(made, names, strict=True))
    each = 'Print(Size(p[1]), " ", Size(p[2]), " ", IsSimple(p[1]) = IsSimple(p[2]), "\\n");'
    printed = gap(f"for p in [{pairs}] do {each} od; QUIT;")
    assert printed.splitlines() == [f"{G.order} {G.order} true" for G in groups]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("24T138", r"paste .* GeneratorsOfGroup\(TransitiveGroup\(24,138\)\)"),
        ("C2 x TransitiveGroup(6, 3)", r"TransitiveGroup\(6,3\)"),
        ("WreathProduct(C2)", "two groups"),
        ("Sz(4)", "odd power of 2"),
        ("PSU(3,6)", "prime power"),
        ("Sz(32)", "1,000 points"),
        ("PSU(999,997)", "1,000 points"),
    ],
)
def test_a_name_that_cannot_be_read_says_why(text, message):
    with pytest.raises((BadInput, TooLarge), match=message):
        parse_group(text)


def test_the_join_of_names_gives_the_labels_that_parsing_does():
    for text, label in list(names.labels_by_text().items())[::23]:
        if parse_group(text).order < 128:
            assert "{}.{}".format(*number_of(parse_group(text))) == label


def test_a_cyclic_group_of_the_catalogue_knows_its_generators():
    for order in [*range(2, 73), 360, 900]:
        group = small_groups.group(names.number_of(f"Z{order}"))
        orders = group.element_orders()
        assert group.non_generators() == [orders[x] < order for x in group.listed]
