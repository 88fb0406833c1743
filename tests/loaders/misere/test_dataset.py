"""What the loader stores, against the reference counts and the plain definitions."""

import shutil

import duckdb
import pytest

import kb
from kb.misere import E, Form, integer
from kb.misere.forms.arithmetic import Workspace
from kb.misere.forms.form import LEFT, at_least
from kb.misere.plain import Plain
from kb.misere.universes import enumeration
from kb.misere.universes.modulo import Modulo
from kb.query.saved import claims
from loaders.loader import loader_for
from loaders.runner.build import build
from loaders.runner.fingerprint import fingerprint
from tests.definitions import reference
from tests.loaders.misere.conftest import add_functions

COUNTS = {
    "values born by day": "misere_values WHERE universe = $1 AND born <= $2",
    "invertible values born by day": """misere_values
        WHERE universe = $1 AND born <= $2 AND invertible""",
    "Left dead end values born by day": "misere_dead_ends WHERE $1 = 'E' AND birthday <= $2",
    "forms with edges up to": "misere_simplest WHERE universe = $1 AND edges <= $2",
    "values of forms with edges up to": """(SELECT DISTINCT simplest FROM misere_simplest
        WHERE universe = $1 AND edges <= $2)""",
    "P-free forms with edges up to": """misere_simplest JOIN misere_forms USING (form, edges)
        WHERE universe = $1 AND edges <= $2 AND p_free""",
}


@pytest.mark.parametrize("row", reference("misere_counts.csv"), ids=lambda r: " ".join(r.values()))
def test_the_reference_counts_hold(ask, row):
    bound = int(row["bound"])
    if bound > 9:
        count = sum(map(enumeration.count_with_edges, range(bound + 1)))
    elif "dead end" in row["what"] and bound > 4:
        count = len(enumeration.left_dead_ends(Modulo(E, Workspace()), bound))
    else:
        ((count,),) = ask(f"SELECT count(*) FROM {COUNTS[row['what']]}", row["universe"], bound)
    assert count == int(row["count"])


def sample(ask, table, columns="*", rows=150):
    return ask(f"SELECT {columns} FROM {table} AS t ORDER BY hash(t) LIMIT {rows}")


def test_forms_and_options_follow_the_definitions(ask):
    plain = Plain()
    for label, *row in sample(ask, "misere_forms"):
        g = Form.parse(label)
        assert row == [
            *(plain.edges(g), plain.birthday(g), plain.outcome(g), plain.p_free(g)),
            plain.conjugate(g).label,
            *(plain.is_member(g, universe) for universe in "DEB"),
            *(not g.left, not g.right, *plain.tipping(g), plain.strip(g), plain.is_member(g, "D1")),
            *(plain.tipping(plain.add(g, integer(k)))[1] for k in (1, -1)),
        ]
    moves = """(SELECT form, list(option) FILTER (side = 'L') AS l,
        list(option) FILTER (side = 'R') AS r FROM misere_options GROUP BY form)"""
    for label, left, right in sample(ask, moves):
        assert Form(map(Form.parse, left or []), map(Form.parse, right or [])).label == label


@pytest.mark.parametrize("universe", ["M", "B", "E", "D1", "D"])
def test_simplest_forms_and_values_follow_the_definitions(ask, universe):
    plain = Plain()
    for label, _, simplest, *row in sample(
        ask, f"(FROM misere_simplest WHERE universe = '{universe}')", rows=20
    ):
        g, mirror = Form.parse(label), -Form.parse(label)
        assert plain.is_member(g, universe)
        assert plain.equal(g, Form.parse(simplest), universe)
        assert plain.is_simplest(Form.parse(simplest), universe)
        assert row == [
            *(plain.is_strong(g, universe), plain.is_strong(mirror, universe)),
            *(plain.is_invertible(g, universe), plain.is_strong(g + mirror, universe), g.edges),
        ]
    for _, simplest, example, *row in sample(
        ask, f"(FROM misere_values WHERE universe = '{universe}')", rows=20
    ):
        s, g = Form.parse(simplest), Form.parse(example)
        reach = g.birthday + 2
        assert plain.equal(s, g, universe)
        assert row == [
            *(g.birthday, plain.outcome(s), plain.p_free(s), "#" in simplest, *plain.tipping(s)),
            plain.is_invertible(g, universe),
            "".join(plain.outcome(s, integer(k)) for k in range(-reach, reach + 1)),
            *(g.edges, *s.end_like, [x.label for x in s.left], [x.label for x in s.right]),
        ]


def test_each_value_appears_once_with_its_least_member(ask):
    assert ask("SELECT count(*) - count(DISTINCT (universe, simplest)) FROM misere_values") == [
        (0,)
    ]
    assert not ask(
        """WITH met AS (
               SELECT universe, simplest, min((birthday, edges, form)) AS least
               FROM misere_simplest JOIN misere_forms USING (form, edges) GROUP BY ALL)
           FROM met FULL JOIN misere_values USING (universe, simplest)
           WHERE least IS DISTINCT FROM (born, example_edges, example)
               AND NOT coalesce(universe = 'D' AND born = 3 AND example_edges > 9, false)"""
    )


def test_sums_are_every_pair_once_and_follow_the_definitions(ask):
    small = "misere_forms WHERE (birthday <= 2 OR edges <= 6)"
    ((forms, p_free),) = ask(f"SELECT count(*), count(*) FILTER (p_free) FROM {small}")
    plain = Plain()
    for table, count in ("misere_sums", p_free**2), ("misere_day2_sums", 256 * forms):
        assert ask(f"SELECT count(*), count(DISTINCT (g, h)) FROM {table}") == [(count, count)]
        for *pair, outcome, is_p_free in sample(ask, table):
            g, h = map(Form.parse, pair)
            assert (outcome, is_p_free) == (plain.outcome(g, h), plain.p_free(g, h))


def test_order_and_strength_follow_the_definitions(ask):
    plain = Plain()
    long = "(FROM misere_order WHERE ge OR length(not_ge) > 30)"
    for universe, g, h, relation, ge, _, x, *outcomes in sample(ask, "misere_order") + sample(
        ask, long
    ):
        g, h = Form.parse(g), Form.parse(h)
        assert ge == plain.ge(g, h, universe) == (x is None) == (relation in "=>")
        assert plain.ge(h, g, universe) == (relation in "=<")
        if x:
            assert plain.is_member(Form.parse(x), universe)
            assert outcomes == [plain.outcome(each, Form.parse(x)) for each in (g, h)]
            assert not at_least(*outcomes)
    for label, universe, side, strong, end in sample(ask, "misere_strength"):
        g, x = (Form.parse(f"{'-' * (side == 'R')}{text}") for text in (label, end or "0"))
        assert plain.is_member(x, universe)
        assert strong == plain.is_strong(g, universe) == plain.wins(g, x, LEFT)
    assert not ask("FROM misere_strength WHERE strong <> (defeated_by IS NULL)")


def test_covers_are_the_inequalities_with_nothing_between(ask):
    assert not ask(
        """WITH above AS (FROM misere_order WHERE relation = '>'),
           far AS (SELECT DISTINCT a.universe, a.g, b.h, true AS is_far
                   FROM above a JOIN above b ON a.universe = b.universe AND a.h = b.g)
           FROM misere_order LEFT JOIN far USING (universe, g, h)
           WHERE covers <> (relation = '>' AND is_far IS NULL)"""
    )


def test_rulesets_and_dead_ends_follow_the_definitions(ask):
    plain = Plain()
    for position, _, universe, *row, simplest, invertible in sample(
        ask, "(FROM misere_rulesets WHERE edges < 60)", rows=40
    ):
        g = Form.parse(position)
        assert row == [g.birthday, g.edges, plain.outcome(g), plain.p_free(g), *plain.tipping(g)]
        assert plain.equal(g, Form.parse(simplest), universe)
        assert invertible == plain.is_invertible(g, universe)
    assert ask(
        """SELECT ruleset, count(DISTINCT position), count(*) FILTER (universe = 'B')
           FROM misere_rulesets GROUP BY 1 ORDER BY 1"""
    ) == [("cricket", 221, 221), ("domineering", 41, 41), ("maze", 272, 272)]
    for label, tip_n, lengths in ask("SELECT form, tip_n, terminal_lengths FROM misere_dead_ends"):
        g = Form.parse(label)
        assert plain.is_simplest(g, "E")
        assert (lengths[0], lengths[-1]) == (tip_n, g.birthday) == (plain.tipping(g)[1], g.birthday)


def test_the_presentations_are_the_known_ones_and_their_relations_hold(ask):
    rows = ask("SELECT universe, upper_bound, relations FROM misere_presentations WHERE terms = 3")
    assert {universe: group for universe, group, _ in rows} == {
        "D1": "Z^16 × (Z/2)^3",
        "E": "Z^17 × (Z/2)^3",
        "B": "Z^20 × (Z/2)^3",
    }
    plain = Plain()
    for universe, _, relations in rows:
        for relation in relations:
            assert plain.equal(*map(Form.parse, relation.split(" = ")), universe)


def test_one_query_finds_the_papers_sum_and_no_blocking_pair_like_it(ask):
    assert ask(
        """SELECT bool_or(g = '{.|{1|1}}' AND h = '{-1|-1}'),
               count(*) FILTER (a.is_blocking AND b.is_blocking)
           FROM misere_sums s JOIN misere_forms a ON a.form = g JOIN misere_forms b ON b.form = h
           WHERE s.outcome = 'P'"""
    ) == [(True, 0)]


def test_one_query_finds_the_smallest_pair_for_each_triple_of_outcomes(ask):
    rows = ask(
        """SELECT g.outcome, h.outcome, misere_outcome(misere_add(g.form, h.form)),
                   min((g.edges + h.edges, g.form, h.form))[1]
               FROM misere_forms g, misere_forms h
               WHERE g.birthday <= 2 AND h.birthday <= 2 GROUP BY ALL"""
    )
    by_matrix = ask(
        """SELECT a.outcome, b.outcome, s.outcome, min(a.edges + b.edges)
           FROM misere_day2_sums s
           JOIN misere_forms a ON a.form = g JOIN misere_forms b ON b.form = h
           WHERE b.birthday <= 2 GROUP BY ALL"""
    )
    assert sorted(rows) == sorted(by_matrix)
    assert ("P", "P", "N", 4) in rows  # * + *


def test_the_sql_functions_take_any_notation(ask):
    assert ask(
        r"""SELECT misere('\{0\mid\cdot\} + 1'), misere_add(1, -1), misere_conjugate('{0|*}'),
               misere_outcome('domineering(2,3)'), misere_p_free('*'), misere(NULL),
               misere_simplify('{-1|*}', 'dead-ending'), misere_ge('1 + -1', 0, 'B'),
               misere_ge('1 + -1', 0, 'M'), misere_latex('-2')"""
    ) == [("2", "{-1|1}", "{*|0}", "L", False, None, "{.|*}", True, False, r"\overline{2}")]


def coverage(folder):
    with kb.connect(folder) as connection:
        return connection.sql("FROM coverage WHERE table_name LIKE 'misere%' ORDER BY 1").fetchall()


def test_a_grown_dataset_equals_one_built_at_once(least, tmp_path):
    loader = loader_for("misere")
    for edges in 4, 6:
        bounds = {"edges": edges, "sum_edges": edges - 1, "dead_end_day": 2, "relation_terms": 1}
        build(tmp_path, loader, bounds, workers=1)
    assert coverage(tmp_path) == coverage(least)


def test_the_fingerprint_of_the_values_leaves_out_the_rows_that_were_pruned(folder, ask):
    with kb.connect(folder) as connection:
        rows = connection.sql("FROM misere_values").to_arrow_table()
    stated = ask("SELECT row_count, fingerprint FROM coverage WHERE table_name = 'misere_values'")
    assert stated == [(len(rows), f"{fingerprint(rows):016x}")]


NAMED = """2.1 3.2 3.3 3.6 3.7 3.8 3.9 3.10 3.11 3.13 3.14 3.15 3.17 3.18 4.1 4.2 4.3 4.4 4.5 4.6
    4.7 4.8 4.9 4.10 4.12 invertible-iff-p-free only-zero-invertible minimal-birthday no-adjacent-p
    only-zero-dicot p-free-closed table-1-row-3.9 n-recursion"""

ON_THE_PROBLEMS = "invertible-p-position", "extension-refuted-or-equal"

# One changed row for each claim that holds.
CORRUPTIONS = {
    "2.1": "misere_order SET ge = true WHERE universe = 'B' AND g = '1' AND h = '2'",
    "3.2 3.8 3.9 3.10": "misere_forms SET tip_r = 2 WHERE form = '{.|0,1}'",
    "3.3 3.6 no-adjacent-p": "misere_forms SET strip = 'LLPPRRR' WHERE form = '1'",
    "3.7 3.11": "misere_forms SET tip_n = 5 WHERE form = '-1'",
    "3.13 4.1 4.2 3.18": "misere_sums SET outcome = 'P' WHERE g = '-2' AND h = '0'",
    "3.14": "misere_sums SET outcome = 'P' WHERE g = '{-2|1}' AND h = '0'",
    "3.15": "misere_sums SET outcome = 'P' WHERE g = '-2' AND h = '1'",
    "3.17 4.7 4.8": "misere_sums SET outcome = 'P' WHERE g = '0' AND h = '{-1|1}'",
    "4.3": """misere_strength SET defeated_by = '0'
        WHERE form = '{-1|1}' AND universe = 'B' AND side = 'R'""",
    "4.4": "misere_simplest SET right_strong = false WHERE form = '{0|1}' AND universe = 'B'",
    "4.5 4.12 invertible-iff-p-free": """misere_simplest SET invertible = false
        WHERE form = '3' AND universe = 'B'""",
    "4.6": "misere_forms SET tip_l = 2 WHERE form = '{.|1}'",
    "4.9 minimal-birthday": "misere_sums SET p_free = false WHERE g = '1' AND h = '2'",
    "4.10": "misere_simplest SET difference_strong = false WHERE form = '1' AND universe = 'B'",
    "only-zero-invertible": """misere_simplest SET invertible = true
        WHERE form = '*' AND universe = 'M'""",
    "only-zero-dicot": "misere_forms SET p_free = true WHERE form = '*'",
}


def test_every_statement_has_a_claim_that_one_changed_row_can_refute(least, tmp_path):
    found = {c.id.removeprefix("misere/"): c for c in claims.chosen() if c.id.startswith("misere/")}
    assert set(found) == {*NAMED.split(), *ON_THE_PROBLEMS}
    found = {name: found[name] for name in NAMED.split()}
    holding = {name for name in found if found[name].expect == "holds"}
    assert set(" ".join(CORRUPTIONS).split()) == holding
    shutil.copy(least / "misere.duckdb", tmp_path)
    with duckdb.connect(tmp_path / "misere.duckdb") as file:
        add_functions(file)

        def refuted(name):
            sql = found[name].sql
            return bool(file.execute(f"FROM ({sql}) WHERE holds IS NOT TRUE LIMIT 1").fetchall())

        assert set(filter(refuted, found)) == set(found) - holding
        for names, change in CORRUPTIONS.items():
            file.begin()
            assert file.execute(f"UPDATE {change}").fetchall() == [(1,)]
            assert [name for name in names.split() if not refuted(name)] == []
            file.rollback()
