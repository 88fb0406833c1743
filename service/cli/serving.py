"""The command `serve`."""

from functools import partial
from typing import Annotated

import typer

from kb.registry import DATASETS
from kb.store.folder import locate
from service.cli.building import ProfileOption, announced, order, with_bounds
from service.cli.options import Dir, Workers
from service.cli.output import reporting_errors
from service.settings import Settings

_A_DAY = 86_400


def _seconds(meaning: str) -> object:
    return typer.Option(metavar="SECONDS", min=0, max=_A_DAY, help=meaning)


def _megabytes(least: int, meaning: str) -> object:
    return typer.Option(metavar="MB", min=least, max=1 << 30, help=meaning)


@with_bounds
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port to listen on.")] = 8000,
    profile: ProfileOption = "standard",
    workers: Workers = None,
    no_build: Annotated[
        bool, typer.Option("--no-build", help="Serve what is there, and build nothing.")
    ] = False,
    web_processes: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=256,
            help="Processes that answer stored lookups and pages. [default: one a core, up to 16]",
        ),
    ] = None,
    query_workers: Annotated[
        int, typer.Option(min=1, max=256, help="Queries and table pages to run at once.")
    ] = Settings.query_workers,
    long_workers: Annotated[
        int | None,
        typer.Option(
            min=1,
            max=256,
            help="Computed lookups, exports and claims to run at once. [default: --query-workers]",
        ),
    ] = None,
    nice: Annotated[
        int,
        typer.Option(min=0, max=19, help="How far to lower the priority of long work."),
    ] = 19,
    queue_timeout: Annotated[
        float, _seconds("How long a request may wait for a worker.")
    ] = Settings.queue_seconds,
    stream_after: Annotated[
        float, _seconds("An export that takes longer is sent while it is written.")
    ] = Settings.stream_after_seconds,
    query_timeout: Annotated[float, _seconds("The time for a query.")] = Settings.query_seconds,
    export_timeout: Annotated[float, _seconds("The time for an export.")] = Settings.export_seconds,
    stall_timeout: Annotated[
        int,
        typer.Option(
            metavar="SECONDS", min=1, max=_A_DAY, help="How long a client may stop reading."
        ),
    ] = Settings.stall_seconds,
    max_budget: Annotated[float, _seconds("The cap on a lookup's budget.")] = Settings.max_budget,
    query_memory: Annotated[
        int, _megabytes(128, "The memory for a query or an export.")
    ] = Settings.query_memory_mb,
    query_disk: Annotated[
        int, _megabytes(1, "The disk for an export's file, and for a query's spilled data.")
    ] = Settings.query_disk_mb,
    folder: Dir = None,
    **bounds: int | None,
) -> None:
    """Answer over HTTP, and meanwhile build what is missing."""
    from service import server

    with reporting_errors():
        folder = locate(folder)
        wanted = order(DATASETS, profile, bounds)
        address = server.free_address(host, port)
    settings = Settings(
        folder=folder,
        query_workers=query_workers,
        query_seconds=query_timeout,
        export_seconds=export_timeout,
        stall_seconds=stall_timeout,
        max_budget=max_budget,
        query_memory_mb=query_memory,
        query_disk_mb=query_disk,
        long_workers=long_workers,
        queue_seconds=queue_timeout,
        stream_after_seconds=stream_after,
        web_processes=web_processes,
        niceness=nice,
    )
    server.run(
        settings, address, port, partial(announced, folder, [] if no_build else wanted, workers)
    )
