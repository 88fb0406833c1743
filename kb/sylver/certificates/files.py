"""A certificate's file: JSON that names a position and its outcome, and holds the proof."""

import gzip
import io
import json
import sys
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, BinaryIO

from kb.core.atomic import write_whole
from kb.core.errors import BadInput, TooLarge, quoted
from kb.text import encoding

FORMAT = "cgtkb Sylver Coinage certificate"
VERSION = 3

_GZIP = b"\x1f\x8b"
_PIECE = 1 << 20
_encode = json.JSONEncoder(separators=(",", ":")).encode

Certificate = dict[str, Any]


def destination(path: Path) -> Path:
    """The real path for a certificate, tested before hours are spent on the proof."""
    if str(path) == "-":
        raise BadInput("a certificate goes to a file, since the answer goes to standard output")
    try:
        real = path.resolve()
        if real.exists() and not real.is_file():
            raise BadInput(f"the certificate cannot be written to {path}: it is not a plain file")
        with TemporaryFile(dir=real.parent):
            return real
    except OSError as error:
        raise BadInput(f"the certificate cannot be written to {path}: {error.strerror}") from None
    except RuntimeError:
        raise BadInput(f"the certificate cannot be written to {path}: it links to itself") from None


def write(path: Path, certificate: Certificate) -> None:
    """Write a certificate atomically, with a line for each member; gzipped if it ends in .gz."""
    pieces = (text.encode() for text in _pieces(certificate))
    write_whole(path, _compressed(pieces) if path.suffix.lower() == ".gz" else pieces)


def as_text(certificate: Certificate) -> str:
    """The text that `write` writes."""
    return "".join(_pieces(certificate))


def compressed(certificate: Certificate) -> bytes:
    """That text, gzipped."""
    return b"".join(_compressed(text.encode() for text in _pieces(certificate)))


def read(path: Path, limit: int) -> Certificate:
    """Read a certificate, from standard input if the path is `-`. `limit` is in bytes of JSON."""
    try:
        found = json.loads(_text(path, limit), object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        if not error.doc.strip():
            raise BadInput(f"{path} is empty") from None
        ended = error.pos >= len(error.doc.rstrip()) or error.msg.startswith("Unterminated")
        fault = "it ends too soon" if ended else "it is not JSON"
        place = f"line {error.lineno:,}, column {error.colno:,}"
        raise BadInput(f"{path} is no certificate: {fault}, at {place}") from None
    except (BadInput, TooLarge):
        raise
    except (ValueError, RecursionError):
        raise BadInput(f"{path} is no certificate: its numbers or nesting are too large") from None
    if not isinstance(found, dict) or found.get("format") != FORMAT:
        raise BadInput(f"{path} is no certificate: it is not an object whose format is {FORMAT!r}")
    if type(version := found.get("version")) is not int or version < 1:
        raise BadInput(f"{path} has no format version: its version should be written as 1")
    if version > VERSION:
        raise BadInput(f"{path} has a later format than this release's {VERSION}; upgrade cgtkb")
    return found


def _text(path: Path, limit: int) -> str:
    try:
        if str(path) == "-":
            data = _at_most(sys.stdin.buffer, limit)
        else:
            with path.open("rb") as file:
                data = _at_most(file, limit)
        if data.startswith(_GZIP):
            data = _at_most(gzip.GzipFile(fileobj=io.BytesIO(data)), limit)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise BadInput(f"{path} is a gzip file that is damaged or cut short") from None
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}") from None
    if data.startswith(b"PK\x03\x04"):
        raise BadInput(f"{path} is a zip archive; unpack it, and give the certificate inside")
    return encoding.decode(data, limit)


def _at_most(file: BinaryIO | gzip.GzipFile, limit: int) -> bytes:
    data = bytearray()
    while piece := file.read(_PIECE):
        data += piece
        if len(data) > limit:
            raise TooLarge(
                f"the certificate has more than {limit >> 20:,} MB of text, which is more than can "
                "be checked in the memory allowed; raise --memory"
            )
    return bytes(data)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Refuse a JSON object with a repeated key.

    Otherwise a person could read one claim in the file, and the checker another.
    """
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise BadInput(f"the certificate has {quoted(key)} twice in one object")
        found[key] = value
    return found


def _pieces(value: object, depth: int = 0) -> Iterator[str]:
    """JSON with a line for each entry of the outer objects, and of their lists of objects."""
    inside = "\n" + " " * (depth + 1)
    if isinstance(value, dict) and value and depth < 3:
        for i, (key, item) in enumerate(value.items()):
            yield f"{',' if i else '{'}{inside}{_encode(str(key))}: "
            yield from _pieces(item, depth + 1)
        yield inside[:-1] + "}" + "\n" * (depth == 0)
    elif isinstance(value, list) and value and isinstance(value[0], dict) and depth < 3:
        for i, item in enumerate(value):
            yield f"{',' if i else '['}{inside}{_encode(item)}"
        yield inside[:-1] + "]"
    else:
        yield _encode(value)


def _compressed(pieces: Iterable[bytes]) -> Iterator[bytes]:
    compressor = zlib.compressobj(level=4, wbits=zlib.MAX_WBITS | 16)
    yield from map(compressor.compress, pieces)
    yield compressor.flush()
