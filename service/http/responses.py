"""Responses that a browser will take for nothing but data."""

import re
from collections.abc import Iterable, Mapping

from flask import Response

from kb.query.export.formats import Format

NO_SNIFFING = ("X-Content-Type-Options", "nosniff")


def json(body: str, status: int = 200) -> Response:
    """A response of JSON text."""
    return Response(body + "\n", status, [NO_SNIFFING], content_type="application/json")


def file(chunks: Iterable[bytes], name: str, form: Format, headers: Mapping[str, str]) -> Response:
    """A response to be saved as a file. Only the plain characters of its name are kept."""
    plain = re.sub(r"[^\w.-]+", "-", name, flags=re.ASCII)
    disposition = ("Content-Disposition", f'attachment; filename="{plain}{form.extension}"')
    listed = [NO_SNIFFING, disposition, *headers.items()]
    return Response(chunks, 200, listed, content_type=form.media_type)
