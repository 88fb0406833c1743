"""Checking several files, whose certificates may rest on one another. Each is checked once."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from kb.core.budget import tick
from kb.core.errors import BadInput, TooLarge
from kb.sylver.certificates import certificate, files
from kb.sylver.certificates.check.result import Checked, Rejected, Unresolved
from kb.sylver.position import Position


def certificates_in(folder: Path) -> list[Path]:
    """The files in a folder that are named as certificates are."""
    found = (path for path in folder.glob("[!.]*") if path.is_file())
    return sorted(path for path in found if path.name.lower().endswith((".json", ".json.gz")))


class Collection:
    """Some files, and the files in some folders. `limit` is in bytes of JSON for each file.

    A certificate that another rests on is sought among the files, and then beside them.
    """

    def __init__(self, given: Sequence[Path], limit: int) -> None:
        self.paths: list[Path] = []
        for path in given:
            inside = certificates_in(path) if path.is_dir() else [path]
            if not inside:
                raise BadInput(f"the folder {path} has no file that ends in .json or .json.gz")
            self.paths += inside
        self.paths = list(dict.fromkeys(self.paths))
        self._limit, self._positions = limit, dict[Path, object]()
        self._results: dict[Path, tuple[Position, Checked] | Rejected | Unresolved] = {}

    def check(self, path: Path) -> tuple[Position, Checked]:
        """What a file proves. Raises Rejected, or Unresolved if it lacks a certificate."""
        if path not in self._results:
            try:
                self._results[path] = certificate.check(
                    files.read(path, self._limit), self._resolve
                )
            except (Rejected, Unresolved) as error:
                self._results[path] = type(error)(str(error))
        if isinstance(result := self._results[path], Exception):
            raise result
        return result

    def _resolve(self, label: str) -> Checked | None:
        """Return what the certificate of a referenced position proves.

        A position only rests on those that follow it in play, so this cannot go in a circle.
        """
        fault = None
        for path in self._files_about(label):
            try:
                position, checked = self.check(path)
            except (Rejected, Unresolved) as error:
                fault = type(error)(f"it rests on {label}, and in {path}: {error}")
            else:
                if position.label == label:
                    return checked
        if fault:
            raise fault
        return None

    def _files_about(self, label: str) -> Iterator[Path]:
        """Return the files that may be about a position.

        A file whose name has the position's numbers is read first, but any name will do.
        """
        named = [path for path in self.paths if str(path) != "-"]
        folders = dict.fromkeys(path.parent for path in named)
        known = dict.fromkeys([*named, *(path for at in folders for path in certificates_in(at))])
        numbers = re.findall(r"\d+", label)
        for path in sorted(known, key=lambda path: re.findall(r"\d+", path.name) != numbers):
            tick()
            if path not in self._positions:
                self._positions[path] = None
                with suppress(BadInput, TooLarge):
                    self._positions[path] = files.read(path, self._limit).get("position")
            if self._positions[path] == label:
                yield path
