"""The first release as a baseline: its code, taken from git's history, and commands run on it."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

COMMIT = "7a20d22"


@dataclass(frozen=True)
class Released:
    """A copy of the first release's code. Its kernels are compiled on first use."""

    root: Path

    @classmethod
    def unpack(cls, folder: Path) -> "Released":
        """Copy the code into a new subfolder. The clone must have its history."""
        root = folder.absolute() / COMMIT
        root.mkdir()
        checkout = Path(__file__).parents[1]
        archive = subprocess.check_output(["git", "archive", COMMIT], cwd=checkout)
        subprocess.run(["tar", "-x"], input=archive, cwd=root, check=True)
        return cls(root)

    @property
    def python(self) -> tuple[str, ...]:
        """The command for a Python that imports this copy, whatever the working folder."""
        return "env", f"PYTHONPATH={self.root}", sys.executable, "-P"

    @property
    def cgtkb(self) -> tuple[str, ...]:
        """Its command line, to use as `figures.CGTKB` is."""
        return *self.python, "-m", "service"

    def run(self, *arguments: str | Path) -> bytes:
        """Run one of its commands, and return the standard output."""
        return subprocess.check_output([*self.cgtkb, *arguments], stderr=subprocess.DEVNULL)
