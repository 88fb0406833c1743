"""How far long work gives way to the rest, which depends on how the cores are being used."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable
from contextlib import suppress

_LOOK_SECONDS, _LOOKS = 0.25, 8
# In cores: with less to spare the machine is crowded, and with more in use it is in demand.
_LEAST_SPARE, _MOST_QUIET = 0.2, 0.25


class Courtesy:
    """A watch on the cores, for workers that should run `wanted` steps below normal priority.

    While other work fills every core they would get next to no time, so their niceness is then 0,
    as it is while `is_suspended`. While other work needs less than that, they leave it one core:
    granian's threads often yield, and a worker that gets their core keeps it for milliseconds.
    """

    def __init__(self, wanted: int) -> None:
        self._wanted, self.is_suspended = wanted, False
        self._spare = deque([1.0] * _LOOKS, _LOOKS)
        self._is_crowded = self._is_in_demand = False

    def niceness(self) -> int:
        return 0 if self._is_crowded or self.is_suspended else self._wanted

    def look(self, lowered: Callable[[], Iterable[int]]) -> None:
        """Look for a moment, and then place the processes that run at the lower priority."""
        import psutil

        used, cores = psutil.cpu_times_percent(_LOOK_SECONDS)._asdict(), os.cpu_count() or 1
        self._spare.append(sum(used.get(s, 0) for s in ("idle", "iowait", "nice")) * cores / 100)
        self._is_crowded = sum(self._spare) < _LEAST_SPARE * _LOOKS
        before, self._is_in_demand = self._is_in_demand, used["user"] * cores / 100 > _MOST_QUIET
        if sys.platform == "linux" and (before or self._is_in_demand):
            allowed = sorted(os.sched_getaffinity(0))
            for pid in lowered():
                with suppress(psutil.Error, OSError):  # It may end at any time.
                    for thread in psutil.Process(pid).threads():
                        os.sched_setaffinity(thread.id, allowed[self._is_in_demand :] or allowed)

    def watch(self, lowered: Callable[[], Iterable[int]]) -> None:
        """Keep looking, unless no priority is to be lowered."""
        while self._wanted and sys.platform != "win32":
            self.look(lowered)
