"""The Flask application: the API beside the pages."""

import atexit
from collections.abc import Callable
from socket import socket

from flask import Flask, Response

from service.api import routes as api
from service.backend import Backend
from service.http import responses
from service.http.arguments import WholeRequest
from service.pages import failures
from service.pages import routes as pages
from service.settings import Settings

# A form may spell each byte of a query, and of its parameters, in three characters.
_LONGEST_BODY = 1 << 20


class _App(Flask):
    """Flask, with large answers moved to files."""

    def process_response(self, response: Response) -> Response:
        places = self.extensions["cgtkb"].large_answers
        return responses.large_answer(places, super().process_response(response))


def create_app(
    settings: Settings, shared: socket | None = None, is_built: Callable[[], bool] = lambda: True
) -> Flask:
    """The application for one knowledge base. Its `Backend` is `app.extensions["cgtkb"]`."""
    app = _App("cgtkb", static_folder=None)
    app.request_class = WholeRequest
    app.config.update(MAX_CONTENT_LENGTH=_LONGEST_BODY, MAX_FORM_MEMORY_SIZE=_LONGEST_BODY)
    backend = app.extensions["cgtkb"] = Backend(settings, shared, is_built)
    atexit.register(backend.close)
    api.register(app, backend)
    pages.register(app, backend, api.description)
    responses.register(app, failures.page)
    return app
