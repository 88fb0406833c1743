"""The registry of loaders: importing one here registers it. Datasets are built in this order."""

# ruff: noqa: F401, I001
from kb.core.errors import BadInput, quoted
from loaders.loader import Loader

from loaders.sylver import LOADER as SYLVER
from loaders.enders import LOADER as ENDERS
from loaders.solved import LOADER as SOLVED
from loaders.groups import LOADER as GROUPS
from loaders.misere import LOADER as MISERE
from loaders.misere_modulo import LOADER as MISERE_MODULO
from loaders.misere_problems import LOADER as MISERE_PROBLEMS
from loaders.nim import LOADER as NIM

LOADERS = {each.name: each for each in list(globals().values()) if isinstance(each, Loader)}


def loader_for(dataset: str) -> Loader:
    """The loader that builds a dataset."""
    if dataset not in LOADERS:
        raise BadInput(
            f"there is no dataset {quoted(dataset)}; the datasets are {', '.join(LOADERS)}"
        )
    return LOADERS[dataset]
