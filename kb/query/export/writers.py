"""The writer of each export format.

Every writer only appends to its file, so that the file can be sent while it grows.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from kb.query.execution import BoundQuery
from kb.query.export import bfile, bundle, duckdb_copy, gap_sage, latex, markdown
from kb.query.export.formats import Format, LatexStyle
from kb.query.query import Written
from kb.store.datasets import Store

# Each returns the number of rows that it wrote.
_WRITERS: dict[str, Callable[[BoundQuery, Path], int]] = {
    "csv": duckdb_copy.write_csv,
    "tsv": duckdb_copy.write_tsv,
    "json": duckdb_copy.write_json,
    "jsonl": duckdb_copy.write_jsonl,
    "parquet": duckdb_copy.write_parquet,
    "markdown": markdown.write,
    "bfile": bfile.write,
    "gap": gap_sage.write_gap,
    "sage": gap_sage.write_sage,
}


def write(
    bound: BoundQuery, form: Format, path: Path, limit: int | None, style: LatexStyle, store: Store
) -> Written:
    """Write the result, or its first `limit` rows, to a file in a format."""
    truncated = limit is not None and bound.has_more_rows_than(limit)
    bound = bound.repeatable().cut(limit if truncated else None)
    if form.name == "bundle":
        return bundle.write(bound, path, store)
    writers = _WRITERS | {"latex": partial(latex.write, style=style)}
    return Written(writers[form.name](bound, path), truncated, bound.coverage)
