"""Decoding a text file, in whichever encoding an editor or a spreadsheet saved it."""

import re
import sys
from pathlib import Path

from kb.core.errors import BadInput, TooLarge
from kb.core.limits import FILE_BYTES

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_LINE_END = re.compile("\r\r?\n|\r")
_NOT_TEXT = (
    "the file is not text in a recognised encoding, or has control characters such as NUL or a "
    "terminal's colour codes; remove any, and save it as UTF-8 with a byte order mark, which Excel "
    "calls CSV UTF-8"
)


def read(path: Path) -> str:
    """Return the text of a file, or of standard input when the path is `-`."""
    return decode(read_bytes(path))


def read_bytes(path: Path) -> bytes:
    """Return a file's bytes, or those of standard input, up to one past the limit."""
    try:
        if str(path) == "-":
            return sys.stdin.buffer.read(FILE_BYTES + 1)
        with path.open("rb") as file:
            return file.read(FILE_BYTES + 1)
    except OSError as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}") from None


def decode(data: bytes, limit: int = FILE_BYTES) -> str:
    """Return a file's bytes as text, without byte order marks, and with `\\n` line ends.

    >>> decode("4 5\\r\\n6".encode("utf-16"))
    '4 5\\n6'
    """
    import chardet

    if len(data) > limit:
        raise TooLarge(f"the file has more than {limit >> 20} MB, which is the limit")
    # chardet reads the whole file, since the only accented letter may be the last.
    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    if found["encoding"] is None:
        raise BadInput(_NOT_TEXT)
    try:
        text = data.decode(found["encoding"])
    except UnicodeDecodeError:
        raise BadInput(_NOT_TEXT) from None
    if "\0" in text:
        raise BadInput(_NOT_TEXT)
    return _LINE_END.sub("\n", text.replace("\ufeff", "")).removesuffix("\x1a")
