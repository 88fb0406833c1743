"""Follow docs/tutorial.md word for word: `python tests/tutorial.py FOLDER_OF_THE_COMMAND`.

It needs only the standard library, so that it can try an install from outside the checkout.
"""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

TUTORIAL = Path(__file__).parents[1] / "docs" / "tutorial.md"


def follow(commands_folder):
    """Run each command in the current folder, and return how many there were."""
    text = TUTORIAL.read_text(encoding="utf-8").replace("\\\n", "")
    blocks = re.findall("^```console\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
    steps = re.split(r"^\$ ", "".join(blocks), flags=re.MULTILINE)[1:]
    path = f"{commands_folder}{os.pathsep}{os.environ['PATH']}"
    variables = os.environ | {"PATH": path, "PYTHONUNBUFFERED": "1"}
    for command, _, shown in (step.partition("\n") for step in steps):
        done = subprocess.run(
            f"({command}) 2>&1", shell=True, env=variables, stdout=subprocess.PIPE, text=True
        )
        options = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        is_as_shown = doctest.OutputChecker().check_output(shown or "...", done.stdout, options)
        assert done.returncode == 0, f"{command}\n{done.stdout}"
        assert is_as_shown, f"{command}\n{done.stdout}"
    return len(steps)


if __name__ == "__main__":
    print(f"The tutorial's {follow(sys.argv[1])} commands work.")
