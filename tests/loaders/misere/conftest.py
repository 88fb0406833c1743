import pytest

from kb.misere.subject import SUBJECT
from kb.query.functions import Caller
from loaders.loader import loader_for
from loaders.runner.build import build
from tests.kb.misere.conftest import ask, folder

__all__ = ["ask", "folder", "least"]


def add_functions(connection):
    """Give a plain DuckDB connection the SQL functions that the claims call."""
    caller = Caller(None)
    for each in SUBJECT.functions:
        caller.register(connection, each)


@pytest.fixture(scope="session")
def least(tmp_path_factory):
    """Only the dataset `misere`, as small as shows every kind of row. Copy it before a change."""
    folder, loader = tmp_path_factory.mktemp("misere"), loader_for("misere")
    bounds = {"edges": 6, "sum_edges": 5, "dead_end_day": 2, "relation_terms": 1}
    build(folder, loader, bounds, workers=1)
    return folder
