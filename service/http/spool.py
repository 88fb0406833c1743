"""Large answers wait for their clients in temporary files, so that they hold no memory."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from typing import IO

from flask import Response, current_app

from kb.core.errors import Busy, DiskFull, Error, OverBudget, is_disk_full
from service.concurrency import ConcurrencyLimit

# The largest body that is handed to the server whole, and the pieces in which others are sent.
PIECE_BYTES = 128 << 10


def large_answer(places: ConcurrencyLimit, response: Response) -> Response:
    """The same response, with a large body moved to a file. It is the last step of every request.

    Sending a file holds a thread, and so one of the `places`. With none free the answer is `busy`.
    """
    body = response.response
    if not isinstance(body, list) or sum(map(len, body)) <= PIECE_BYTES:
        return response
    try:
        with ExitStack() as opening:
            opening.enter_context(places.place())
            file = saved(response.iter_encoded(), opening)
            held = opening.pop_all()
    except Error as error:
        return current_app.make_response(current_app.handle_user_exception(Busy(str(error))))
    response.response = _pieces(file, held)
    response.call_on_close(held.close)
    return response


def saved(chunks: Iterable[bytes], held: ExitStack, most_bytes: int | None = None) -> IO[bytes]:
    """The chunks in a file without a name, to be read from its start. `held` closes it."""
    too_large = OverBudget("the answers are larger than the disk space that they are allowed")
    try:
        with ExitStack() as opened:
            file = opened.enter_context(tempfile.TemporaryFile())
            for chunk in chunks:
                file.write(chunk)
                if most_bytes is not None and file.tell() > most_bytes:
                    raise too_large
            file.seek(0)
            held.push(opened.pop_all())
    except OSError as error:
        if is_disk_full(error):
            raise DiskFull from None
        raise Busy("a file cannot be written in the temporary folder") from None
    return file


def _pieces(file: IO[bytes], held: ExitStack) -> Iterator[bytes]:
    with held:
        while piece := file.read(PIECE_BYTES):
            yield piece
