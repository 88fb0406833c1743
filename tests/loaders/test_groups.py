import csv
import shutil
from pathlib import Path

import pytest

import kb
from benchmarks.groups import in_gap
from kb import BadInput
from kb.core import resources
from kb.core.errors import NotFound
from kb.core.progress import reporting
from kb.groups import lookup, plain
from kb.groups.catalogue import small_groups
from kb.store.datasets import Store
from loaders.groups import LOADER, plan, rows, with_catalogue
from loaders.loader import BuildFailed
from loaders.runner.build import build

VALUES = "group_order, group_id, gen_nim, dng_nim, maximal_subgroups, intersection_subgroups"


# Z1001, and the cyclic and dihedral groups of order 1006 = 2 * 503.
MORE = "cgtkb groups 1\norder\t1001\t1\n1\tpc\t7,11,13\t0,0,0,0,0,0\n"
MORE_AGAIN = "cgtkb groups 1\norder\t1006\t2\n1\tpc\t2,503\t0,501,0\n2\tpc\t2,503\t0,0,0\n"


@pytest.fixture(scope="module")
def sql(tmp_path_factory):
    """Run a query on the groups up to order 72."""
    folder = tmp_path_factory.mktemp("groups")
    build(folder, LOADER, {"order": 72}, workers=1)
    with kb.connect(folder) as connection:
        yield lambda query, *values: connection.execute(query, values).fetchall()


def test_the_table_equals_the_reference(sql):
    with (Path(__file__).parents[1] / "reference/groups.csv").open() as file:
        expected = [
            tuple(int(row[name]) if row[name] else None for name in VALUES.split(", "))
            for row in csv.DictReader(file)
        ]
    assert len(expected) == 319
    assert sql(f"SELECT {VALUES} FROM groups WHERE group_order <= 63 ORDER BY ALL") == expected


def test_the_table_equals_play_over_all_subsets_up_to_order_12(sql):
    found = sql(
        "SELECT group_order, group_id, gen_nim, dng_nim FROM groups WHERE group_order <= 12"
    )
    assert len(found) == 24
    for *number, gen, dng in found:
        group = small_groups.group(tuple(number))
        assert (plain.nim_value(group, "gen"), plain.nim_value(group, "dng")) == (gen, dng)


def test_every_column_equals_its_plain_definition(sql):
    names = list(plain.columns(small_groups.group((1, 1))))
    found = sql(
        f"SELECT group_order, group_id, presentation, {', '.join(names)} FROM groups "
        "WHERE group_order <= 31 OR group_order IN (36, 54, 60, 72)"
    )
    for order, group_id, presentation, *values in found:
        group = small_groups.from_presentation((order, group_id), presentation)
        assert group == small_groups.group((order, group_id))
        assert plain.columns(group) == dict(zip(names, values, strict=True)), group.text


def test_stored_winning_moves_equal_those_of_the_plain_classes(sql):
    for label, gen, dng in sql(
        "SELECT label, gen_winning_moves, dng_winning_moves FROM groups "
        "WHERE group_order BETWEEN 2 AND 63 AND gen_nim > 0"
    ):
        answer = lookup(label)
        assert (list(answer.gen.winning_moves), list(answer.dng.winning_moves)) == (gen, dng)


def test_names_follow_the_convention(sql):
    names = dict(sql("SELECT label, name FROM groups"))
    expected = {
        "1.1": "Z1", "2.1": "Z2", "3.1": "Z3", "4.2": "Z2 x Z2", "6.1": "S3", "6.2": "Z6",
        "8.3": "D4", "8.4": "Q8", "12.1": "Dic3", "12.3": "A4", "12.4": "D6", "16.3": None,
        "20.1": "Dic5", "20.3": None, "24.12": "S4", "48.48": "Z2 x S4", "60.5": "A5",
    }  # fmt: skip
    assert {label: names[label] for label in expected} == expected
    assert sql(
        "SELECT count(*) FROM groups WHERE name IS NOT NULL AND group_label(name) <> label"
    ) == [(0,)]


def test_descriptions_are_gaps_with_dn_of_order_2n(sql):
    found = dict(sql("SELECT label, description FROM groups"))
    expected = {"8.3": "D4", "12.1": "C3 : C4", "16.8": "QD16", "16.11": "C2 x D4"}
    assert {label: found[label] for label in expected} == expected
    assert None not in found.values()


def test_group_label_takes_a_convention(sql):
    assert sql(
        "SELECT group_label('D8'), group_label('D8', 'gap'), group_label('D8', 'geometric')"
    ) == [("16.7", "8.3", "16.7")]


def test_the_published_statements_have_no_counterexample(sql):
    assert sql(
        """SELECT count(*) FROM groups WHERE group_order > 1 AND (
            (dng_outcome = 'N') <> (barnes_witness IS NOT NULL)
            OR gen_nim > 4
            OR dng_nim <> CASE
                WHEN group_order = 2 OR group_order % 2 = 1 THEN 1
                WHEN even_maximal_subgroups = maximal_subgroups OR even_maximals_cover THEN 0
                ELSE 3 END
            OR (is_dihedral AND (gen_outcome = 'P') <> (group_order % 8 = 0)))"""
    ) == [(0,)]
    assert sql("SELECT count(*) FROM groups WHERE is_dihedral") == [(34,)]


def test_stalling_as_printed_fails_first_in_d12_and_holds_with_the_gcd_kept(sql):
    losing = """SELECT n, first_move, reply, gen_winning_move FROM dihedral_openings
        WHERE n % 4 = 0 AND NOT first_is_reflection AND NOT reply_is_reflection AND gen_nim > 0
        AND gcd(first_exponent, n) > 1 AND gcd(reply_exponent, n) > 1"""
    assert sql(f"{losing} ORDER BY n, first_exponent, reply_exponent")[0] == (12, "r^2", "r^3", "f")
    assert sql(f"{losing} AND gcd(gcd(first_exponent, reply_exponent), n) > 1") == []


def test_the_classes_of_z6_are_its_three_proper_subgroups(sql):
    assert sql(
        "SELECT subgroup_order, gen_even, gen_odd, dng_even, dng_odd, options, can_generate "
        "FROM group_classes WHERE (group_order, group_id) = (6, 2) ORDER BY class_id"
    ) == [(1, 4, 3, 3, 2, [1, 2], True), (2, 1, 2, 0, 1, [], True), (3, 2, 1, 1, 0, [], True)]


def test_group_label_reads_every_notation(sql):
    texts = ["D4", "Z2 x Z3", "(1,2,3),(1,2)", "16.10", "S7", "512.7", "Z2 x 20.3"]
    labels = [sql("SELECT group_label(?)", text)[0][0] for text in texts]
    assert labels == ["8.3", "6.2", "6.1", "16.10", None, "512.7", "40.12"]


def test_gap_finds_the_same_values_in_larger_groups(gap):
    numbers = [(120, 34), (168, 42), (168, 43), (200, 44), (216, 153), (336, 114), (600, 150)]
    ours = []
    for order, group_id in numbers:
        ((_, found),) = rows.pipelines(order, [small_groups.lines(order)[group_id - 1]])
        count, start = found.start()
        ours.append(
            (
                order,
                group_id,
                start.gen_even,
                start.dng_even,
                found.invariants.maximal_subgroups,
                count,
            )
        )
    assert ours == in_gap(numbers)[0]


def test_the_script_writes_the_shipped_catalogue_and_more(gap, tmp_path):
    file = tmp_path / "more.txt"
    script = resources.path("scripts/export_groups.g")
    gap(f'orders := [1, 24, 60, 1002];; file := "{file}";;', script)
    shipped = [line for order in (1, 24, 60) for line in small_groups.lines(order)]
    assert [line for line in file.read_text().splitlines() if line[0].isdigit()][:-4] == shipped
    assert statement(load(tmp_path, file.read_text())).startswith(
        "Every group of order 1 to 4, 24, 60 and 1002,"
    )


def load(folder, text, order=4):
    file = folder / "catalogue.txt"
    file.write_text(text)
    build(folder, *with_catalogue(file, {"order": order}), workers=1)
    file.unlink()
    return folder


def statement(folder):
    (row,) = (row for row in Store(folder).open("groups").coverage if row.table_name == "groups")
    return row.statement


def test_loaded_orders_answer_and_survive_later_builds(tmp_path):
    assert lookup("1006.1", folder=tmp_path).basis.kind == "unknown"
    load(load(tmp_path, MORE), MORE_AGAIN.replace("\n", "\r\n"))
    assert not build(tmp_path, LOADER, {"order": 4})
    assert build(tmp_path, LOADER, {"order": 6})
    assert statement(tmp_path).startswith("Every group of order 1 to 6, 1001 and 1006,")
    answer = lookup("1006.1", folder=tmp_path)
    assert (answer.basis.kind, answer.gen.nim_value, answer.dng.nim_value) == ("stored", 3, 3)
    assert lookup("1006.1", "g2", folder=tmp_path, budget=60).dng.outcome == "P"
    with pytest.raises(NotFound, match="there are 2 groups of order 1006"):
        lookup("1006.3", folder=tmp_path)
    build(tmp_path, LOADER, {"order": 4}, rebuild=True)
    assert statement(tmp_path).startswith("Every group of order 1 to 4,")


def test_an_order_that_is_loaded_and_then_reached_is_stored_once(tmp_path):
    text = "\n".join(["cgtkb groups 1", "order\t8\t5", *small_groups.lines(8)])
    assert statement(load(tmp_path, text)).startswith("Every group of order 1 to 4 and 8,")
    assert build(tmp_path, LOADER, {"order": 8})
    assert not build(tmp_path, LOADER, {"order": 8})
    build(tmp_path / "plain", LOADER, {"order": 8})
    loaded, direct = (
        Store(each).open("groups").coverage for each in (tmp_path, tmp_path / "plain")
    )
    assert [(row.statement, row.fingerprint) for row in loaded] == [
        (row.statement, row.fingerprint) for row in direct
    ]


def test_a_plain_build_leaves_out_an_order_whose_loading_was_cut_short(tmp_path, monkeypatch):
    def interrupt(stage, _):
        if stage.startswith("wrote order 1006"):
            raise KeyboardInterrupt

    monkeypatch.setattr(plan, "SHARD_GROUPS", 1)
    with pytest.raises(KeyboardInterrupt), reporting(interrupt):
        load(tmp_path, MORE_AGAIN)
    resumed = shutil.copytree(tmp_path, tmp_path.with_name(f"{tmp_path.name}-resumed"))
    assert "1 to 4 and 1006," in statement(load(resumed, MORE_AGAIN))
    build(tmp_path, LOADER, {"order": 4})
    assert statement(tmp_path).startswith("Every group of order 1 to 4,")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("order\t1001\t1\n", "is no catalogue"),
        ("cgtkb groups 1\n", "holds no order"),
        (MORE_AGAIN.rsplit("2\tpc", 1)[0], "line 4 .* should have the group 1006.2.*the file ends"),
        (MORE + MORE.partition("\n")[2], "line 4 .* a second time"),
        ("cgtkb groups 1\norder\t512\t3\n", "there are 10,494,213"),
        (MORE.replace("7,11,13", "77,13"), "line 3 .* not primes"),
        (MORE.replace("0,0,0,0,0,0", "0,0,0"), "line 3 .* 6 relations"),
        (MORE.replace("0,0,0,0,0,0", "0,0,0,0,0,x"), "line 3 .* not a number"),
        (MORE.replace("0,0,0,0,0,0", "0,0,0,0,0,1000"), "line 3 .* define no group"),
        (MORE_AGAIN.replace("501", "1"), "line 3 .* define no group"),
        ("cgtkb groups 1\norder\t1001\t1\n1\tperm\t(1,2)\n", "line 3 .* order 2"),
    ],
)
def test_a_damaged_catalogue_is_refused_with_its_line(tmp_path, text, cause):
    with pytest.raises((BadInput, BuildFailed), match=cause):
        load(tmp_path, text, order=1)
    assert not (tmp_path / "groups.duckdb").exists()
