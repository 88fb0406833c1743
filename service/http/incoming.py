"""A request's body, which is taken whole or not at all."""

import io
from typing import IO

from flask import Request, current_app
from werkzeug.exceptions import LengthRequired, RequestEntityTooLarge
from werkzeug.utils import cached_property
from werkzeug.wsgi import get_input_stream

from kb.core.errors import BadInput


class WholeRequest(Request):
    """A request whose body is read whole, or refused.

    granian ends a body where its sender stopped, with no sign, which would make a different query
    or a shorter list. Only a declared length shows that, so a body without one is refused.
    """

    @cached_property
    def stream(self) -> IO[bytes]:
        limit, declared = self.max_content_length or 0, self.content_length or 0
        with current_app.extensions["cgtkb"].uploads.place():
            body = get_input_stream(self.environ, max_content_length=limit + 1).read()
        if len(body) > limit:
            raise RequestEntityTooLarge
        if self.content_length is None and (body or "Transfer-Encoding" in self.headers):
            raise LengthRequired
        if len(body) < declared:
            raise BadInput(f"the request's body ended after {len(body):,} of {declared:,} bytes")
        return io.BytesIO(body)
