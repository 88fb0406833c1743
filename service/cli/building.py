"""The commands `build`, `tabulate` and `status`."""

import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import click

from kb.core.budget import checked_seconds
from kb.core.errors import BadInput
from kb.registry import DATASETS
from kb.store.folder import locate
from kb.text import jsontext
from loaders.loader import Bounds, BuildFailed, Loader, Profile, loader_for
from loaders.rulesets import POSITION_SECONDS, tabulating
from service.cli import options
from service.cli.output import note, reporting_errors

if TYPE_CHECKING:
    from kb.workers.cluster import Cluster
    from loaders.runner.schedule import Task

Order = list[tuple[Loader, Bounds]]

_ONE_COMPUTATION = "solving it is one computation, which ran here; the cluster only made the rows"


def with_bounds(command: Any) -> Any:
    """Give a command that takes `**bounds` --profile, and a flag for each bound of each dataset."""
    bounds = [(name, bound) for name in DATASETS for bound in loader_for(name).bounds]
    for name, bound in reversed(bounds):
        meaning = f"For {name}: {bound.meaning}."
        command = click.option(bound.flag, type=int, show_default="by profile", help=meaning)(
            command
        )
    profiles = click.Choice(get_args(Profile))
    return click.option("--profile", type=profiles, default="standard", help="How much to build.")(
        command
    )


@click.command()
@click.argument("datasets", nargs=-1, help=f"Any of {', '.join(DATASETS)}. By default, all.")
@options.workers()
@options.scheduler
@options.flag(
    "--rebuild", "Start from nothing, but for what was tabulated. Only this can shrink a dataset."
)
@click.option(
    "--catalogue",
    type=options.PATH,
    metavar="FILE",
    help="For groups: more orders, as scripts/export_groups.g writes them.",
)
@options.folder
@with_bounds
def build(
    datasets: tuple[str, ...],
    profile: Profile,
    workers: int | None,
    scheduler: str | None,
    rebuild: bool,
    catalogue: Path | None,
    folder: Path | None,
    **bounds: int | None,
) -> None:
    """Build what is missing. An interrupted build resumes where it stopped."""
    from kb.workers.cluster import connected

    with reporting_errors():
        wanted = order(datasets or DATASETS, profile, bounds)
        if catalogue:
            wanted = _with_catalogue(wanted, catalogue)
        with connected(scheduler, note) as cluster:
            succeeded = build_all(locate(folder), wanted, workers, rebuild, cluster)
    if not succeeded:
        sys.exit(1)


@click.command()
@click.argument("ruleset", help="A name such as kayles or that of your file, or octal(0.123).")
@click.option(
    "--up-to", type=click.IntRange(0), required=True, metavar="N", help="The greatest size."
)
@options.budget("Seconds for each position.", POSITION_SECONDS)
@options.workers()
@options.scheduler
@options.flag("--rebuild", "Replace the rows that were tabulated. With --up-to 0, remove them.")
@options.folder
def tabulate(
    ruleset: str,
    up_to: int,
    seconds: float,
    workers: int | None,
    scheduler: str | None,
    rebuild: bool,
    folder: Path | None,
) -> None:
    """Solve a ruleset's positions up to a size, and store them in ruleset_positions."""
    from kb.workers.cluster import connected

    with reporting_errors():
        wanted = [tabulating(ruleset, up_to, checked_seconds(seconds), rebuild)]
        with connected(scheduler, note) as cluster:
            succeeded = build_all(locate(folder), wanted, workers, cluster=cluster)
    if not succeeded:
        sys.exit(1)


@click.command()
@options.as_json
@options.folder
def status(as_json: bool, folder: Path | None) -> None:
    """Say what is stored, and what each table is complete for."""
    from kb.query.derived_tables import KnowledgeBase
    from kb.query.overview import overview

    with reporting_errors(as_json):
        store = KnowledgeBase(folder)
        held = overview(store)
    if as_json:
        print(jsontext.dumps(held))
        return
    print(f"Knowledge base: {store.folder}")
    for table in held.tables:
        print(
            f"\n{table.table_name}: {table.row_count:,} rows in the dataset {table.dataset}, "
            f"format {table.version}, fingerprint {table.fingerprint}\n  {table.statement}"
        )
    for each in held.unavailable:
        print(f"\n{each.dataset}: {each.reason}")


def order(datasets: Iterable[str], profile: Profile, flags: Mapping[str, int | None]) -> Order:
    """Each dataset's loader with the bounds to build to. All are checked before any is built."""
    loaders = [loader_for(name) for name in dict.fromkeys(datasets)]
    used = {bound.name for loader in loaders for bound in loader.bounds}
    for name, value in flags.items():
        if value is not None and name not in used:
            raise BadInput(f"--{name.replace('_', '-')} bounds none of the datasets named")
    return [(loader, loader.requested(profile, flags)) for loader in loaders]


def _with_catalogue(wanted: Order, path: Path) -> Order:
    from loaders.groups import LOADER, with_catalogue

    if all(loader is not LOADER for loader, _ in wanted):
        raise BadInput("--catalogue is for the dataset groups, which is not among those named")
    return [with_catalogue(path, each[1]) if each[0] is LOADER else each for each in wanted]


def build_all(
    folder: Path,
    wanted: Order,
    workers: int | None,
    rebuild: bool = False,
    cluster: "Cluster | None" = None,
) -> bool:
    """Build datasets, and say whether all succeeded. One that fails does not stop the others."""
    from loaders.runner import schedule
    from loaders.runner.build import is_needed
    from service.cli.progress import progress_bars

    tasks = []
    for loader, bounds in wanted:
        if rebuild or is_needed(folder, loader, bounds):
            tasks.append(schedule.Task(loader, bounds))
        else:
            note(f"{loader.name}: nothing to do")
    if not tasks:
        return True
    ticks = schedule.run(folder, tasks, workers, rebuild, cluster)
    with _leaving_on_interrupt(), closing(ticks), progress_bars() as show:
        for ended in ticks:
            show(
                {t.loader.name: (t.stage, t.done) for t in tasks if t.started and t.result is None}
            )
            for task in ended:
                _say_how_it_ended(folder, task, on_cluster=cluster is not None)
    return not any(isinstance(task.result, BuildFailed) for task in tasks)


def _say_how_it_ended(folder: Path, task: "Task", on_cluster: bool) -> None:
    from kb.store.datasets import Store

    name = task.loader.name
    if isinstance(task.result, BuildFailed):
        note(f"error: {task.result}")
    elif task.result:
        if on_cluster and task.loader.solves_in_prepare:
            note(f"{name}: {_ONE_COMPUTATION}")
        rows = sum(each.row_count for each in Store(folder).open(name).coverage)
        note(f"{name}: {rows:,} rows ready in {task.seconds:.1f} s")
    else:
        note(f"{name}: nothing to do")


def announced(folder: Path, wanted: Order, workers: int | None) -> Callable[[], None] | None:
    """The build of what is missing, for another process to run; None if nothing is.

    From now on the folder's readers are told to wait for those datasets.
    """
    from loaders.runner import schedule
    from loaders.runner.build import is_needed

    if not (tasks := [schedule.Task(*each) for each in wanted if is_needed(folder, *each)]):
        return None
    schedule.announce(folder, tasks, workers)
    return partial(_build_named, folder, {t.loader.name: t.bounds for t in tasks}, workers)


def _build_named(folder: Path, wanted: Mapping[str, Bounds], workers: int | None) -> None:
    build_all(folder, [(loader_for(name), bounds) for name, bounds in wanted.items()], workers)


class _Interrupted(BaseException):
    """A signal, by its number."""


@contextmanager
def _leaving_on_interrupt() -> Iterator[None]:
    """Exit at once: a running kernel cannot be stopped, and a build survives any sudden end."""

    def interrupt(number: int, _: object) -> None:
        for each in before:
            signal.signal(each, signal.SIG_IGN)
        raise _Interrupted(number)

    before = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        for number in before:
            signal.signal(number, interrupt)
        yield
    except _Interrupted as error:
        os.write(2, b"\nInterrupted. The finished shards are kept, and the next build resumes.\n")
        os._exit(128 + error.args[0])
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
