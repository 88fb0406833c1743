"""Write what cgtkb ships on the misère quotients of Notakto.

python -m scripts.notakto proved     # data/nim/quotient.json: the quotient of 3×3 boards
python -m scripts.notakto bound      # data/nim/4x4.json: a lower bound for 4×4 boards
"""

import json
import time
from contextlib import suppress
from pathlib import Path

import click

from kb.core.budget import budget, now
from kb.core.errors import OverBudget
from kb.core.memory import capped
from kb.nim import grid
from kb.nim.forms import board_forms
from kb.quotients.search import Search

_DATA = Path(__file__).parent.parent / "data" / "nim"


@click.group()
def main() -> None:
    """Write what cgtkb ships on the misère quotients of Notakto."""


def _write(path: Path, record: object) -> None:
    draft = path.with_suffix(".tmp")
    draft.write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8", newline="\n")
    draft.replace(path)


@main.command()
def proved() -> None:
    """Find and prove the quotient of 3×3 boards."""
    from kb.nim.quotient import derive

    _write(_DATA / "quotient.json", derive())


@main.command()
@click.option("--seconds", default=3600, help="The time for the whole run.")
@click.option("--each", default=300, help="The seconds after which a form is passed over.")
@click.option("--memory", default=2000, help="The megabytes at which a form is passed over.")
@click.option("--out", type=click.Path(path_type=Path), default=_DATA / "4x4.json")
def bound(seconds: int, each: int, memory: int, out: Path) -> None:
    """Add the forms of 4×4 boards in order of birthday, and write the bound after each.

    A form whose quotient is out of reach is passed over, with all that have a move to it.
    """
    whole, forms = board_forms(4)
    boards = {form: f"{marks:016b}"[::-1] for marks, form in enumerate(forms[4])}
    command = f"python -m scripts.notakto bound --seconds {seconds} --each {each} --memory {memory}"
    kept: list[int] = []
    rows, best, end = [], 1, now() + seconds
    for k, (options, _) in enumerate(whole.options):
        if now() >= end or not all(j in kept for option in options for j in option):
            continue
        with capped(memory):
            search = Search(whole.only([*kept, k])[0])
        with suppress(OverBudget), budget(min(each, end - now()), now()):
            search.prove()
            kept.append(k)
        order, at_least = search.order if k in kept else None, search.at_least()
        board = grid.canonical(boards[k,].replace("1", "X").replace("0", "."))
        rows.append({"form": k + 1, "board": board, "quotient_order": order, "at_least": at_least})
        best = max(best, at_least)
        spent = round(time.process_time())
        _write(out, {"command": command, "cpu_seconds": spent, "at_least": best, "forms": rows})
        click.echo(f"{spent} s: {rows[-1]}")


if __name__ == "__main__":
    main()
