"""The rules of the layout that import-linter cannot state."""

from graphlib import TopologicalSorter
from pathlib import Path

import grimp

ROOT = Path(__file__).parents[1]
PACKAGES = ("kb", "loaders", "service")
SOURCES = [path for package in PACKAGES for path in sorted((ROOT / package).rglob("*.py"))]
# `Form.parse`, `+` and `str` are promised methods of a form, and call the modules above it.
FORM = "kb.misere.forms.form"


def test_the_only_import_circle_is_the_one_through_form():
    graph = grimp.build_graph(*PACKAGES, cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    imports[FORM] = {name for name in imports[FORM] if not name.startswith("kb.misere.forms.")}
    assert len(list(TopologicalSorter(imports).static_order())) == len(SOURCES)
