"""The command `serve`."""

from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any

import click

from kb.registry import DATASETS
from kb.store.folder import locate
from loaders.loader import Profile
from service.cli import options
from service.cli.building import announced, order, with_bounds
from service.cli.output import reporting_errors
from service.settings import Settings

_A_DAY = 86_400


def _seconds(name: str, setting: str, meaning: str) -> options.Decorator:
    default = getattr(Settings, setting)
    kind = click.IntRange(1, _A_DAY) if setting == "stall_seconds" else click.FloatRange(0, _A_DAY)
    return click.option(name, setting, metavar="SECONDS", type=kind, default=default, help=meaning)


def _count(name: str, default: int | str, meaning: str) -> options.Decorator:
    """A number of processes. A default that is a text says how the number is chosen."""
    given: Any = {"show_default" if isinstance(default, str) else "default": default}
    return click.option(name, type=click.IntRange(1, 256), help=meaning, **given)


@click.command()
@click.option("--host", default="127.0.0.1", help="The address to listen on.")
@click.option("--port", type=click.IntRange(1, 65535), default=8000, help="The port to listen on.")
@options.workers()
@options.flag("--no-build", "Serve what is there, and build nothing.")
@_count(
    "--web-processes", "one a core, up to 16", "Processes that answer stored lookups and pages."
)
@_count("--query-workers", Settings.query_workers, "Queries and table pages to run at once.")
@_count("--long-workers", "--query-workers", "Computed lookups, exports and claims to run at once.")
@click.option(
    "--nice",
    "niceness",
    type=click.IntRange(0, 19),
    default=10,
    help="How far to lower the priority of long work.",
)
@_seconds("--queue-timeout", "queue_seconds", "How long a request may wait for a worker.")
@_seconds(
    "--stream-after",
    "stream_after_seconds",
    "An export that takes longer is sent while it is written.",
)
@_seconds("--query-timeout", "query_seconds", "The time for a query.")
@_seconds("--export-timeout", "export_seconds", "The time for an export.")
@_seconds("--stall-timeout", "stall_seconds", "How long a client may stop reading.")
@_seconds("--max-budget", "max_budget", "The cap on a lookup's budget.")
@options.megabytes(
    "--query-memory", "The memory for a query or an export.", Settings.query_memory_mb
)
@options.megabytes(
    "--query-disk",
    "The disk for an export's file, and for a query's spilled data.",
    Settings.query_disk_mb,
    least=1,
)
@options.folder
@with_bounds
def serve(
    host: str,
    port: int,
    profile: Profile,
    workers: int | None,
    no_build: bool,
    query_memory: int,
    query_disk: int,
    folder: Path | None,
    **flags: Any,
) -> None:
    """Answer over HTTP, and meanwhile build what is missing."""
    from service import server

    chosen = {each.name: flags.pop(each.name) for each in fields(Settings) if each.name in flags}
    with reporting_errors():
        folder = locate(folder)
        wanted = order(DATASETS, profile, flags)
        address = server.free_address(host, port)
    settings = Settings(folder, query_memory_mb=query_memory, query_disk_mb=query_disk, **chosen)
    server.run(
        settings, address, port, partial(announced, folder, [] if no_build else wanted, workers)
    )
