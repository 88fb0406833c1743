"""No claim on groups is tested on data that assumes it: a wrong solver changes its verdict.

A kernel's source is altered and run uncompiled, and the claim is run on the rows that result.
"""

import inspect

import duckdb
import pyarrow as pa
import pytest

from kb.core import resources
from kb.groups.games import structure_classes
from kb.groups.kernels import classes, pipeline, properties
from loaders.groups import plan, rows

VALUES = {"dng-classification", "dng-cyclic", "dng-dihedral", "gen-cyclic", "gen-dihedral"}
# A function, a piece of it, what replaces that, and the claims whose verdicts must change.
MUTATIONS = [
    (classes, "_set_type", "for_other | bit(value)", "for_other", {"barnes", *VALUES}),
    (
        classes,
        "_set_type",
        "trailing_zeros(~",
        "(lambda seen: int(seen).bit_length())(",
        {"gen-spectrum"},
    ),
    (properties, "barnes_witness", "orders[t] == 2", "orders[t] > 1", {"barnes"}),
    (structure_classes, "mex", "value not in values", "True", {"dihedral-stalling"}),
]
CLAIMS = {path.stem: path.read_text() for path in resources.path("sql/claims/groups").iterdir()}


def failing():
    """The claims that have a counterexample among the groups of a few orders."""
    pipeline.clear_cache()
    shards = [each for each in plan.shards({"order": 24}) if plan.order_of(each) in (6, 8, 16, 24)]
    made = [rows.of_shard(rows.lines_of({}, shard), shard) for shard in shards]
    pipeline.clear_cache()
    with duckdb.connect() as connection:
        for table in "groups", "dihedral_openings":
            connection.register(table, pa.concat_tables(each[table] for each in made))
        return {
            name for name, sql in CLAIMS.items() if len(connection.sql(sql).filter("NOT holds"))
        }


def test_every_claim_has_a_mutation_and_only_the_misprint_fails_without_one():
    assert set().union(*(claims for *_, claims in MUTATIONS)) == set(CLAIMS)
    assert failing() == {"dihedral-stalling"}


@pytest.mark.parametrize(("module", "name", "old", "new", "claims"), MUTATIONS)
def test_a_wrong_solver_changes_the_verdict(monkeypatch, module, name, old, new, claims):
    source = inspect.getsource(inspect.unwrap(getattr(module, name))).removeprefix("@kernel")
    assert old in source
    # Machine instructions cannot be called from Python, so these stand in for them.
    scope = vars(module) | {
        "bit": lambda x: 1 << int(x),
        "trailing_zeros": lambda word: (int(word) & -int(word)).bit_length() - 1,
    }
    exec(source.replace(old, new), scope)
    monkeypatch.setattr(module, name, scope[name])
    if module is classes:
        monkeypatch.setattr(classes, "solve", classes.solve.py_func)
    assert claims <= failing() ^ {"dihedral-stalling"}
