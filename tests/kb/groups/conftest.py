import pytest

from loaders.loader import loader_for
from loaders.runner.build import build


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """The groups up to order 72, and no other dataset."""
    folder = tmp_path_factory.mktemp("groups")
    build(folder, loader_for("groups"), {"order": 72}, workers=1)
    return folder
