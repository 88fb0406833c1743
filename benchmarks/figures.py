"""Measuring and reporting."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

CGTKB = (sys.executable, "-m", "service")
# A child's peak memory starts at its parent's, so a small process starts the command.
_LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@dataclass(frozen=True)
class Figure:
    """One measurement, with its target if it has one."""

    name: str
    value: float
    unit: str
    detail: str
    at_least: float | None = None
    at_most: float | None = None

    @property
    def met(self) -> bool:
        return (self.at_least or 0) <= self.value <= (self.at_most or self.value)

    def __str__(self) -> str:
        target = ""
        if self.at_least or self.at_most:
            bound = f"at least {self.at_least:g}" if self.at_least else f"at most {self.at_most:g}"
            target = f" (target {bound}: {'met' if self.met else 'MISSED'})"
        return f"{self.name}: {self.value:.3g} {self.unit}{target}\n    {self.detail}"


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median wall time."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def cgtkb(*arguments: str | Path) -> int:
    """Run one of cgtkb's commands, and return its peak memory."""
    return peak_memory(*CGTKB, *arguments)


def peak_memory(*command: str | Path) -> int:
    """Run a command, and return the most memory that any one of its processes held, in bytes."""
    peak = subprocess.check_output([sys.executable, "-S", "-c", _LAUNCHER, *command])
    return int(peak) * (1 if sys.platform == "darwin" else 1024)
