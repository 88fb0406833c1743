"""The writer of each export format.

Every writer only appends to its file, so that the file can be sent while it grows.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from kb.query.execution import BoundQuery
from kb.query.export import bundle, duckdb_copy, latex, text_formats, xlsx
from kb.query.export.formats import Export, LatexStyle
from kb.query.hints import misspelled_label
from kb.query.jobs import QueryContext
from kb.query.query import Written

# The memory for each thread of a long scan. Parquet gathers a group of rows before it writes.
_TEXT_BYTES, _PARQUET_BYTES = 40 << 20, 100 << 20
# Each returns the number of rows that it wrote.
WRITERS: dict[str, Callable[[BoundQuery, Path], int]] = {
    "csv": duckdb_copy.write_csv,
    "tsv": duckdb_copy.write_tsv,
    "json": duckdb_copy.write_json,
    "jsonl": duckdb_copy.write_jsonl,
    "parquet": duckdb_copy.write_parquet,
    "xlsx": xlsx.write,
    "latex": partial(latex.write, style=LatexStyle()),
    "markdown": text_formats.write_markdown,
    "bfile": text_formats.write_bfile,
    "gap": text_formats.write_gap,
    "sage": text_formats.write_sage,
}


def write(context: QueryContext, export: Export, path: Path) -> Written:
    """Write a query's result, or its first rows, to a file. The caller is told its coverage."""
    if export.form.name == "bundle":
        return bundle.write(context, export.query, path)
    with context.sandbox().bind(export.query) as bound:
        lean = export.limit is None and bound.is_long_scan()
    memory = _TEXT_BYTES if export.form.is_text else _PARQUET_BYTES
    writers = WRITERS | {"latex": partial(latex.write, style=export.style)}
    with context.sandbox(lean=memory if lean else 0).bind(export.query) as whole:
        context.notify(whole.coverage)
        truncated = export.limit is not None and whole.has_more_rows_than(export.limit)
        bound = whole.repeatable().cut(export.limit if truncated else None)
        count = writers[export.form.name](bound, path)
        return Written(count, truncated, bound.coverage, None if count else misspelled_label(bound))
