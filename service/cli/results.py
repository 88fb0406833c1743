"""Running a query for a command, and putting its result on the terminal or in a file.

It passes the same guards as over HTTP, with no time limit.
"""

import json
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from kb.core.errors import BadInput, DiskFull
from kb.query import jobs
from kb.query.export import download, formats
from kb.query.export.download import Download
from kb.query.export.formats import Export, LatexStyle
from kb.query.jobs import QueryPool, query_pool
from kb.query.query import DEFAULT_ROWS, OwnTable, Page, Query, Written, row_limit
from kb.store.folder import locate, output_path
from kb.text.messages import counted
from kb.workers.worker import ResourceLimits
from service.cli.output import note, note_coverage, print_columns

_ANY_DISK = 1 << 50
# A query that fails this soon prints no rows at all.
_PATIENCE_SECONDS = 2


@contextmanager
def one_worker(
    folder: Path | None, memory_mb: int, temporary: Path | None = None, query: Query | None = None
) -> Iterator[QueryPool]:
    """A pool of one worker, which ends with the block. It writes in the folder `temporary`.

    Given a `query`, it can run only that.
    """
    limits = ResourceLimits(memory_mb << 20, _ANY_DISK)
    only_for = query.text if query else None
    with closing(query_pool(locate(folder), 1, limits, temporary, only_for=only_for)) as pool:
        try:
            yield pool
        except DiskFull:
            place = temporary or f"the temporary folder {tempfile.gettempdir()}"
            raise DiskFull(f"the disk that holds {place} is full") from None


def own_tables(assignments: Sequence[str]) -> tuple[OwnTable, ...]:
    """Read the file in each --table NAME=FILE."""
    if not assignments:
        return ()
    from kb.query.own_tables import given  # slow to import

    tables = tuple(map(given, assignments))
    if len({each.name for each in tables}) < len(tables):
        raise BadInput("two tables have one name; give each --table its own")
    return tables


def files_of(assignments: Sequence[str]) -> list[Path]:
    """The files that each --table NAME=FILE may name, with and without a sheet."""
    files = [each.partition("=")[2] for each in assignments]
    return [Path(each).expanduser() for file in files for each in {file, file.rsplit("#", 1)[0]}]


def show(
    pool: QueryPool, query: Query, form: str, limit: str | None, as_json: bool, style: LatexStyle
) -> None:
    """Print a query's result: as a table, as JSON, or in an export format."""
    rows = None if limit is None else row_limit(limit)
    if form == "table":
        _print_page(jobs.page(pool, query, DEFAULT_ROWS if rows is None else rows), as_json)
        return
    if as_json:
        raise BadInput("--json and --format each choose the output; give one of them")
    chosen = formats.named(form)
    if not chosen.is_text and sys.stdout.isatty():
        raise BadInput(f"{chosen.name} is not text; redirect the output, or use cgtkb export")
    with closing(Download(pool, Export(query, chosen, rows, style))) as stream:
        stream.wait(_PATIENCE_SECONDS)
        sys.stdout.buffer.writelines(stream.chunks())
        if written := stream.wait():
            _note_extent(written.row_count, written.truncated, written.coverage)
            _note_warning(written)


def save(
    folder: Path | None,
    memory_mb: int,
    query: Query,
    out: Path,
    form: str | None,
    style: LatexStyle,
    sources: Sequence[Path | None] = (),
) -> None:
    """Write a query's whole result to a file. `sources` are the files that must not be replaced."""
    chosen = formats.named(form) if form else formats.of_file(out)
    target = output_path(out, folder, sources)
    # Working beside the target keeps the last step a rename.
    with one_worker(folder, memory_mb, target.parent, query) as pool:
        written = download.save(pool, Export(query, chosen, style=style), target)
    note(f"Wrote {counted(written.row_count, 'row')} to {out}.")
    note_coverage(written.coverage)
    _note_warning(written)


def _note_warning(written: Written) -> None:
    if written.warning:
        note(f"warning: {written.warning}")


def _print_page(page: Page, as_json: bool) -> None:
    if as_json:
        print(page.json())
        return
    rows = [[_cell(value) for value in json.loads(row)] for row in page.rows]
    print_columns([page.columns, *rows])
    _note_extent(len(rows), page.truncated, page.coverage)
    if page.hint:
        note(f"hint: {page.hint}")


def _cell(value: object) -> str:
    if value is None:
        return "NULL"
    if isinstance(value, str):
        return value
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def _note_extent(count: int, truncated: bool, coverage: dict[str, str]) -> None:
    sys.stdout.flush()
    more = "; there are more, so raise --limit or use cgtkb export" if truncated else ""
    note(f"{'Truncated at ' if truncated else ''}{counted(count, 'row')}{more}.")
    note_coverage(coverage)
