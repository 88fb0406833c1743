"""A batch that is answered without a server, for the command line and for Python."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from kb.answers import WORTH_AN_INDEX, Answerer
from kb.batch import inputs
from kb.batch.answers import AnswerSheet, lookup_for
from kb.core.budget import checked_seconds, now
from kb.core.errors import BadInput
from kb.store.folder import Folder
from kb.subject import Lookup
from kb.text import encoding, workbook
from kb.workers.pool import Pool
from kb.workers.worker import JobContext

_SECONDS_TO_START = 1.0


@contextmanager
def prepare(
    subject: str,
    file: Path,
    given: Mapping[str, str],
    *,
    columns: Iterable[str],
    sheet: str | None,
    keep_columns: bool,
    select: Iterable[str] = (),
    budget: float,
    folder: Folder,
    workers: int,
) -> Iterator[tuple[inputs.Inputs, AnswerSheet]]:
    """Read a list, and yield the sheet that answers it. `given` are the lookup's other arguments.

    With more than one worker, lines are computed in that many processes once they have taken longer
    here than those take to start.
    """
    from kb.store.datasets import Store

    lookup, seconds = lookup_for(subject), checked_seconds(budget)
    # The first parameter comes from the file.
    for name in given.keys() - {parameter.name for parameter in lookup.parameters[1:]}:
        raise BadInput(f"{subject} has no choice of {name}")
    listed = workbook.load(encoding.read_bytes(file), sheet)
    found = inputs.read(listed, lookup, inputs.column_names(columns))
    store = Store(folder, resident=len(found.inputs) >= WORTH_AN_INDEX)
    spent = 0.0

    def read(question: object) -> Any:
        nonlocal spent
        answer = lookup.read(question, store, seconds)
        if answer is None and (workers <= 1 or spent < _SECONDS_TO_START):
            began = now()
            answer = lookup.compute(store, question, seconds)
            spent += now() - began
        return answer

    def compute(question: object) -> Any:
        with pool.worker() as worker:
            return worker.call(None, _compute, lookup, question, seconds)

    with closing(Pool(workers, partial(_Context, store.folder))) as pool:
        answerer = Answerer(store, read, compute, max(workers, 1))
        kept = found.headings if keep_columns else ()
        yield found, AnswerSheet(lookup, given, answerer, kept, inputs.column_names(select))


class _Context(JobContext):
    def __init__(self, folder: Path, pipe: Connection, scratch: Path) -> None:
        from kb.store.datasets import Store

        super().__init__(pipe, scratch)
        self.store = Store(folder)


def _compute(context: _Context, lookup: Lookup[Any, Any], question: object, seconds: float) -> Any:
    return lookup.compute(context.store, question, seconds)
