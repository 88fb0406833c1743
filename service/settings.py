"""What `cgtkb serve` lets its operator choose."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Settings:
    """The folder and the limits of one server."""

    folder: Path
    query_workers: int = 2
    query_seconds: float = 10
    export_seconds: float = 600
    stall_seconds: int = 60
    max_budget: float = 60
    query_memory_mb: int = 1024
    query_disk_mb: int = 32 * 1024
    long_workers: int | None = None
    queue_seconds: float = 15
    stream_after_seconds: float = 5
    web_processes: int | None = None
    niceness: int = 0

    @property
    def long_lane(self) -> int:
        """The number of workers for long work: by default, as many as for queries."""
        return self.long_workers or self.query_workers
