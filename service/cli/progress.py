"""Showing on standard error what a build, a solver or a batch reports to `kb.core.progress`."""

import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import copy_context
from typing import TYPE_CHECKING

from kb.core.progress import report, reporting
from service.cli.output import note

if TYPE_CHECKING:
    from rich.progress import Progress

_LOG_SECONDS = 30.0
_REDRAW_SECONDS = 0.2


def _bars(transient: bool = False) -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    return Progress(
        TextColumn("{task.fields[title]}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
        console=Console(stderr=True),
        redirect_stdout=sys.stdout.isatty(),
        transient=transient,
    )


@contextmanager
def progress_bars() -> Iterator[Callable[[Mapping[str, tuple[str, float | None]]], None]]:
    """Yield a function that shows on a terminal each title's stage and fraction, as a bar."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    progress = _bars(transient=True)

    def show(wanted: Mapping[str, tuple[str, float | None]]) -> None:
        shown = {task.fields["title"]: task.id for task in progress.tasks}
        for title in shown.keys() - wanted.keys():
            progress.remove_task(shown[title])
        for title, (stage, done) in wanted.items():
            task = (
                shown[title] if title in shown else progress.add_task("", total=None, title=title)
            )
            progress.update(
                task, description=stage, completed=done, total=None if done is None else 1
            )

    with progress:
        yield show


@contextmanager
def progress_bar(title: str) -> Iterator[None]:
    """Show progress as a bar, which appears at the first report."""
    progress = _bars()
    task = progress.add_task("", total=None, title=title)

    def show(stage: str, done: float | None) -> None:
        progress.update(task, description=stage, completed=done, total=None if done is None else 1)
        progress.start()

    try:
        with reporting(show):
            yield
    finally:
        if progress.live.is_started:
            progress.stop()


@contextmanager
def solver_progress(title: str) -> Iterator[None]:
    """Show progress as a bar on a terminal, and in a log as a line now and then."""
    start = last = time.monotonic()

    def log(stage: str, _: float | None) -> None:
        nonlocal last
        if time.monotonic() - last >= _LOG_SECONDS:
            last = time.monotonic()
            note(f"{title}, {last - start:,.0f} s: {stage}")

    with progress_bar(title) if sys.stderr.isatty() else reporting(log):
        yield


@contextmanager
def line_progress(total: int) -> Iterator[Callable[[int], None]]:
    """Yield a function that shows on a terminal how many lines of a batch are answered.

    A batch that ends at once shows no bar, and nor does one whose rows go to the terminal.
    """
    if not sys.stderr.isatty() or sys.stdout.isatty():
        yield lambda _: None
        return
    start = last = time.monotonic()

    def show(done: int) -> None:
        nonlocal last
        if time.monotonic() - last >= _REDRAW_SECONDS or (done == total and last > start):
            last = time.monotonic()
            with_bar.run(report, f"{done:,} of {total:,} lines", done / total)

    with progress_bar("batch"):
        with_bar = copy_context()
        # The bar counts lines, so what a solver reports within one line is left out.
        with reporting(None):
            yield show
