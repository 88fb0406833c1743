"""A batch that is answered in this process, for the command line and for Python."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from kb.batch import inputs
from kb.batch.table import AnswerSheet, lookup_for
from kb.core.budget import checked_seconds
from kb.core.errors import BadInput
from kb.store.folder import Folder
from kb.text import encoding, workbook

# From this many lines on, loading a table's index takes less time than a query for each line.
_WORTH_AN_INDEX = 500


def prepare(
    subject: str,
    file: Path,
    given: Mapping[str, str],
    *,
    columns: Iterable[str],
    sheet: str | None,
    budget: float,
    folder: Folder,
) -> tuple[inputs.Inputs, AnswerSheet]:
    """Read a list, and make the sheet that answers it. `given` are the lookup's other arguments."""
    from kb.store.datasets import Store

    lookup, seconds = lookup_for(subject), checked_seconds(budget)
    # The first parameter comes from the file.
    for name in given.keys() - {parameter.name for parameter in lookup.parameters[1:]}:
        raise BadInput(f"{subject} has no choice of {name}")
    listed = workbook.load(encoding.read_bytes(file), sheet)
    found = inputs.read(listed, lookup, inputs.column_names(columns))
    store = Store(folder, resident=len(found.inputs) >= _WORTH_AN_INDEX)
    return found, AnswerSheet(lookup, given, lambda asked: lookup.answer(asked, store, seconds))
