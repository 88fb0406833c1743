"""Inter-process access to what one process owns, such as a worker or a file.

Each lease is a connection of its own, so a borrower that dies gives back all that it held.
"""

import io
import os
import pickle
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from multiprocessing import Pipe, reduction
from multiprocessing.connection import Connection
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, cast

from kb.core.errors import Busy

_P = ParamSpec("_P")
_T = TypeVar("_T")
_Owner = TypeVar("_Owner")


@dataclass
class Lease(Generic[_T]):
    """A borrowed value. It must pickle, apart from any connection or open file in it.

    The borrower sets `is_intact` to say that it may be leased again.
    """

    value: _T
    is_intact: bool = False


class Proxy(Generic[_Owner]):
    """A proxy for an object in this process, or in another process that serves it on a socket."""

    def __init__(self, owner: _Owner | socket.socket) -> None:
        self._owner = owner

    @staticmethod
    def serving(owner: _Owner, ours: socket.socket) -> None:
        """Serve the proxies on the other socket of a pair, until all close. Not on Windows."""
        with suppress(EOFError):
            while True:
                # With no descriptor or thread to spare, the borrower finds its connection closed.
                with suppress(OSError, RuntimeError):
                    channel = Connection(reduction.recvfds(ours, 1)[0])
                    threading.Thread(target=_serve, args=(owner, channel), daemon=True).start()

    def borrow(
        self,
        method: Callable[Concatenate[_Owner, _P], AbstractContextManager[Lease[_T]]],
        *arguments: _P.args,
        **keywords: _P.kwargs,
    ) -> AbstractContextManager[Lease[_T]]:
        """Hold the lease that one of the owner's methods makes, and raise what it raises."""
        if isinstance(self._owner, socket.socket):
            return _borrowed(self._owner, (method, arguments))
        return method(self._owner, *arguments, **keywords)

    def call(
        self,
        method: Callable[Concatenate[_Owner, _P], _T],
        *arguments: _P.args,
        **keywords: _P.kwargs,
    ) -> _T:
        """The result of one of the owner's methods."""
        with self.borrow(_result, method, arguments) as lease:
            return cast(_T, lease.value)


def _result(
    owner: object, method: Callable[..., Any], arguments: tuple[object, ...]
) -> AbstractContextManager[Lease[Any]]:
    return nullcontext(Lease(method(owner, *arguments)))


@contextmanager
def _borrowed(owner: socket.socket, request: object) -> Iterator[Lease[Any]]:
    with ExitStack() as held:
        try:
            channel, theirs = map(held.enter_context, Pipe())
            reduction.sendfds(owner, [theirs.fileno()])
            theirs.close()
            channel.send(request)
            lease = _Reader(channel, held).load()
        except (EOFError, OSError):
            raise Busy("the service is stopping, or has too many files open") from None
        if isinstance(lease, Exception):
            raise lease
        try:
            yield lease
        finally:
            with suppress(EOFError, OSError):
                channel.send(lease.is_intact)
                channel.recv()  # until the owner has it back, so that it can be borrowed at once


def _serve(owner: object, channel: Connection) -> None:
    with suppress(EOFError, OSError), channel, ExitStack() as held:
        method, arguments = channel.recv()
        try:
            lease = held.enter_context(method(owner, *arguments))
        except Exception as error:
            channel.send(error)
        else:
            _Writer(channel).send(lease)
            lease.is_intact = channel.recv()


class _Writer(pickle.Pickler):
    """Sends a value, and after it the descriptor of each connection or file in it."""

    def __init__(self, channel: Connection) -> None:
        self._channel, self._pickled = channel, io.BytesIO()
        self._descriptors: list[int] = []
        super().__init__(self._pickled)

    def persistent_id(self, value: object) -> str | None:
        if not isinstance(value, (Connection, io.IOBase)):
            return None
        self._descriptors.append(value.fileno())
        return "connection" if isinstance(value, Connection) else "file"

    def send(self, value: object) -> None:
        self.dump(value)
        self._channel.send_bytes(self._pickled.getvalue())
        for descriptor in self._descriptors:
            reduction.send_handle(self._channel, descriptor, 0)


class _Reader(pickle.Unpickler):
    """Receives what a `_Writer` sends. `held` closes the connections and files."""

    def __init__(self, channel: Connection, held: ExitStack) -> None:
        self._channel, self._held = channel, held
        super().__init__(io.BytesIO(channel.recv_bytes()))

    def persistent_load(self, kind: str) -> object:
        descriptor = reduction.recv_handle(self._channel)
        if kind == "connection":
            return self._held.enter_context(Connection(descriptor))
        return self._held.enter_context(os.fdopen(descriptor, "r+b"))
