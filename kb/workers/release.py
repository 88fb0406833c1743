"""Telling whether two machines run the same cgtkb."""

import hashlib
from functools import cache
from pathlib import Path

from kb.core import resources
from kb.core.version import __version__

_INSTALLED = Path(__file__).parents[2]


@cache
def release() -> str:
    """The version, with a digest of the code and data: two checkouts may share a version."""
    digest = hashlib.sha256()
    for folder, pattern in (
        (_INSTALLED / "kb", "[!.]*.py"),
        (_INSTALLED / "loaders", "[!.]*.py"),
        (resources.path("data"), "[!.]*.*"),
    ):
        for name in sorted(path.relative_to(folder).as_posix() for path in folder.rglob(pattern)):
            # A checkout on Windows may have other line ends.
            digest.update(name.encode() + (folder / name).read_bytes().replace(b"\r", b""))
    return f"cgtkb {__version__} (code {digest.hexdigest()[:8]})"
