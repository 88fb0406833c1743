"""A group's invariants, whether stored, by formula, in plain Python or from the kernels."""

import csv
import json
from pathlib import Path

import pytest

import kb
from kb.groups import lookup, plain, solve
from kb.groups.catalogue import small_groups
from kb.groups.games.invariants import by_formula
from kb.groups.kernels import pipeline
from kb.groups.notation.groups import parse_group

with (Path(__file__).parents[3] / "reference/group_invariants.csv").open() as file:
    GAP = {
        row.pop("label"): {k: json.loads(v) for k, v in row.items()} for row in csv.DictReader(file)
    }
NAMES = list(GAP["1.1"])


def test_the_table_and_the_lookup_agree_with_gap(built):
    with kb.connect(built) as connection:
        rows = connection.sql(
            f"SELECT label, {', '.join(NAMES)} FROM groups WHERE group_order <= 48"
        )
        stored = {label: dict(zip(NAMES, rest, strict=True)) for label, *rest in rows.fetchall()}
    assert stored == GAP
    for label in list(GAP)[::7]:
        assert vars(lookup(label, folder=built).invariants).items() >= GAP[label].items()


def test_the_definitions_agree_with_gap():
    for label in [*list(GAP)[:74], "36.9", "48.28", "48.29"]:
        group = small_groups.group(tuple(map(int, label.split("."))))
        assert vars(plain.invariants(group)).items() >= GAP[label].items()


def test_the_formulas_agree_with_the_kernels():
    texts = [f"{family}{n}" for family in "ZD" for n in [*range(1, 37), 105, 210]]
    texts += [f"Z{a} x Z{b} x Z{c}" for a in (1, 2, 3) for b in (2, 3, 4, 9) for c in (1, 5, 6)]
    for group in map(parse_group, texts):
        assert by_formula(group) == pipeline.of_group(group).all_invariants(), group.text


def test_groups_past_the_table_agree_with_gap(gap):
    groups = {
        "S6": "SymmetricGroup(6)",
        "SL(2,11)": "SL(2,11)",
        "S4 x D25": "DirectProduct(SymmetricGroup(4), DihedralGroup(IsPermGroup, 50))",
        "A4 x He5": "DirectProduct(AlternatingGroup(4), ExtraspecialGroup(125, 5))",
        "Dic300": "DicyclicGroup(1200)",
    }
    each = (
        "P := SylowSubgroup(G, 2); Print([Size(Centre(G)), Size(DerivedSubgroup(G)), Exponent(G), "
        'IsSupersolvable(G), IsCyclic(P), IsAbelian(P), IsNormal(G, P)], "\\n");'
    )
    printed = gap(f"for G in [{', '.join(groups.values())}] do {each} od; QUIT;")
    found = [solve(text, budget=60).invariants for text in groups]
    assert [[getattr(x, name) for name in NAMES] for x in found] == [
        json.loads(line) for line in printed.splitlines()
    ]


@pytest.mark.parametrize("text", ["24.12", "(1,2,3,4),(1,2)", "70.3", "D5000"])
def test_the_invariants_depend_on_neither_the_store_nor_the_position(built, text):
    first = parse_group(text).texts[1]
    stored = lookup(text, folder=built, budget=60).invariants
    assert stored.min_generators == 2
    assert solve(text, budget=60).invariants == stored
    assert lookup(text, chosen=first, folder=built, budget=60).invariants == stored


def test_a_group_past_the_limit_has_none():
    assert solve("S8").invariants is None
