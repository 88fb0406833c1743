"""The command line. A command's module is imported when it is used, so a lookup starts quickly."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module

import click

from kb.core.version import __version__
from service.cli import lookups

_OBJECTS_A_COLLECTION = 300_000  # more than importing numba makes
# The module of each command that is no lookup, in the order of the help.
_MODULES = {
    "serve": "serving",
    "build": "building",
    "tabulate": "building",
    "status": "building",
    "verify": "verifying",
    "solve": "solving",
    "certificate": "solving",
    "check": "solving",
    "sql": "queries",
    "export": "queries",
    "query": "queries",
    "claims": "verifying",
    "reproduce": "verifying",
    "batch": "batch",
    "figure": "figure",
}
_READ_RULESETS = _MODULES.keys() - {"build", "status", "solve", "certificate", "check"}


class _LazyGroup(click.Group):
    """The commands in `_MODULES`, and one for each lookup that a subject declares."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        names = list(_MODULES)
        place = names.index("solve")
        return [*names[:place], *lookups.names(), *names[place:]]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return lookups.command_named(cmd_name)
        command: click.Command = getattr(
            import_module(f"{__name__}.{_MODULES[cmd_name]}"), cmd_name
        )
        return lookups.with_rules(command) if cmd_name in _READ_RULESETS else command


@click.group("cgtkb", cls=_LazyGroup, context_settings={"show_default": True})
@click.version_option(__version__, message="cgtkb %(version)s", help="Print the version.")
def app() -> None:
    """A knowledge base of combinatorial games."""


def main() -> None:
    """Run the command that the process's arguments name."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows would write a pipe or a file in its code page, which JSON does not allow.
        encoding = "utf-8" if sys.platform == "win32" else None
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    # Nothing here uses the threads that numpy would start, and they spin while they wait.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing makes many objects and little garbage. Collecting it took a sixth of a lookup.
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    # Nor need anything be collected at the end. A lookup writes no file, so it skips the rest of
    # Python's shutdown too, which took a tenth of its time. This handler runs after all others.
    has_looked_up = False
    atexit.register(lambda: os._exit(0) if has_looked_up else gc.freeze())
    try:
        # A form such as * or {0|*} is no pattern of file names, on Windows either.
        app(prog_name="cgtkb", windows_expand_args=False, standalone_mode=False)
        sys.stdout.flush()
        has_looked_up = _MODULES.keys().isdisjoint(sys.argv[1:2])
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except click.Abort:
        raise KeyboardInterrupt from None
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
