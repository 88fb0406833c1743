"""The processes of `cgtkb serve`: granian's web processes, their workers, and the first build."""

import atexit
import gc
import logging
import multiprocessing
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import partial
from multiprocessing.connection import Connection
from typing import Any

import psutil
from flask import Flask
from granian import Granian
from granian.constants import Interfaces, RuntimeModes
from granian.log import LogLevels

from kb.core.errors import BadInput, quoted
from kb.registry import SUBJECTS
from kb.store.datasets import Store
from kb.store.folder import last_change
from kb.workers import process
from kb.workers.ipc import Proxy
from kb.workers.pool import QUEUE_LENGTH
from service.app import create_app
from service.http.downloads import CutShort
from service.settings import SLOTS, Settings
from service.shared import Shared

# It says what there is to build: a function for another process to run, or None.
Plan = Callable[[], Callable[[], None] | None]

# The threads beyond those that can wait on a pool or hold a slot: stored lookups always get one.
_FREE_THREADS = 8
_MOST_WEB_PROCESSES = 16
_MOST_FILES = 1 << 16
_OBJECTS_A_COLLECTION = 20_000
_REFRESH_SECONDS = 1
_POLL_SECONDS = 0.01
_LOG_TO_STDERR = {
    "handlers": {
        name: {"class": "logging.StreamHandler", "stream": "ext://sys.stderr"}
        for name in ("console", "access")
    }
}


class _Server(Granian):  # type: ignore[misc, valid-type]
    """granian, with web processes that leave Ctrl-C to their parent, which then ends them."""

    once_started: Callable[[], None]

    def startup(self, *arguments: Any) -> None:
        # With a heap for each thread, glibc would keep the memory of a large answer in each.
        with process.starting_children(MALLOC_ARENA_MAX="1"):
            super().startup(*arguments)
        try:
            self.once_started()
        except BaseException:
            self.shutdown()
            raise


def free_address(host: str, port: int) -> str:
    """The host's address, once the port is seen to be free.

    granian would share a port that another granian holds, and each would get half the requests.
    """
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        with socket.create_server(address, family=family):
            return str(address[0])
    except (OSError, UnicodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else "it is no host name"
        raise BadInput(
            f"cannot listen on {quoted(host)}, port {port}: {str(cause).partition(' (')[0]}; "
            "choose another --host or --port"
        ) from None


def run(settings: Settings, address: str, port: int, plan: Plan) -> None:
    """Serve until the process is stopped, and meanwhile run the build that `plan` gives."""
    os.environ["PYTHONSAFEPATH"] = "1"  # for the web processes that granian starts again
    _allow_many_connections()
    in_pools = settings.query_workers + settings.long_pool_size + 2 * QUEUE_LENGTH
    server = _Server(
        "cgtkb",
        address=address,
        port=port,
        interface=Interfaces.WSGI,
        workers=settings.web_processes or min(os.cpu_count() or 1, _MOST_WEB_PROCESSES),
        blocking_threads=in_pools + sum(SLOTS.values()) + _FREE_THREADS,
        runtime_mode=RuntimeModes.st,  # one thread serves the sockets, with no scheduler between
        websockets=False,
        log_level=LogLevels.error,
        log_dictconfig=_LOG_TO_STDERR,
        respawn_failed_workers=True,
        workers_kill_timeout=2,
    )
    # On Windows granian runs one web process, and that holds what would be shared.
    owner_socket, client_socket = (None, None) if sys.platform == "win32" else socket.socketpair()
    # Each web process sends a message when it listens. One comes back when the build has ended.
    news, their_news = multiprocessing.Pipe()
    shared = Shared(settings)

    def once_started() -> None:
        if owner_socket:
            threading.Thread(target=Proxy.serving, args=(shared, owner_socket), daemon=True).start()
        build, starting = plan(), server.workers
        while starting and not server.main_loop_interrupt.is_set():
            starting -= news.poll(0.05) and news.recv()
        if server.interrupt_signal:
            return
        url = f"http://{f'[{address}]' if ':' in address else address}:{port}"
        print(f"Serving on {url}. Open it in a browser, or try {url}/api/v1", file=sys.stderr)
        if owner_socket:
            shared.start()
        if build:
            held.callback(_start_build(build, partial(news.send, True)))
        else:
            news.send(True)

    server.once_started = once_started
    with closing(shared), ExitStack() as held:
        server.serve(
            target_loader=partial(_load, settings, port, client_socket, their_news),
            wrap_loader=False,
        )


def _allow_many_connections() -> None:
    """Raise the limit on open files, which is often 1,024: an idle connection holds one."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        most = _MOST_FILES if hard == resource.RLIM_INFINITY else min(hard, _MOST_FILES)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, most), hard))


def _start_build(build: Callable[[], None], at_end: Callable[[], None]) -> Callable[[], None]:
    """Start the build in a process of its own, and return a function that stops it."""
    builder = process.context().Process(target=_build, args=(build,))
    builder.start()

    def attend() -> None:
        builder.join()
        if sys.platform != "win32" and builder.exitcode == -signal.SIGKILL:
            print("error: the build was killed; to resume it, run: cgtkb build", file=sys.stderr)
        at_end()

    def stop() -> None:
        builder.terminate()
        attendant.join()

    attendant = threading.Thread(target=attend, daemon=True)
    attendant.start()
    return stop


def _build(build: Callable[[], None]) -> None:
    process.leave_with_parent()
    build()


def _load(settings: Settings, port: int, shared: socket.socket | None, news: Connection) -> Flask:
    """Make the application, in a web process."""
    process.leave_with_parent()
    if shared:
        # Python's shutdown would end a thread that still serves a request, and granian would panic.
        atexit.register(os._exit, 0)
    for handler in logging.getLogger("_granian").handlers:
        # The cause is already logged, and granian would add a traceback.
        handler.addFilter(lambda record: CutShort.__name__ not in record.getMessage())
    app = create_app(settings, shared, is_built=news.poll)
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    gc.freeze()  # or each full collection would stop every request while it walks the modules
    threading.Thread(
        target=_keep_indexed, args=(app.extensions["cgtkb"].store,), daemon=True
    ).start()
    threading.Thread(target=_once_listening, args=(settings, port, news), daemon=True).start()
    return app


def _once_listening(settings: Settings, port: int, news: Connection) -> None:
    """Set the timeout for clients that stop reading (Linux only), and then notify the parent.

    granian has no time limit on a write, and gives no access to its sockets. So the limit is set on
    a copy of the listening one, whose connections inherit it.
    """
    if sys.platform == "linux":
        while not any(each.status == psutil.CONN_LISTEN for each in _connections(port)):
            time.sleep(_POLL_SECONDS)
        seconds = settings.stall_seconds
        # The second pass finds a connection that was accepted during the first.
        for each in (each for _ in range(2) for each in _connections(port)):
            with suppress(OSError), socket.fromfd(each.fd, each.family, each.type) as copy:
                copy.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 1000 * seconds)
                copy.setsockopt(socket.IPPROTO_TCP, socket.TCP_KEEPIDLE, min(seconds, 7200))
                copy.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    news.send(True)


def _connections(port: int) -> list[Any]:
    return [each for each in psutil.Process().net_connections("tcp") if each.laddr.port == port]


def _keep_indexed(store: Store) -> None:
    """Make the indexes that the subjects declare, and again for each dataset that is published."""
    indexes = {name: makers for each in SUBJECTS for name, makers in each.preloads.items()}
    seen: object = None
    while True:
        if seen != (seen := last_change(store.folder)):
            store.preload(indexes)
        time.sleep(_REFRESH_SECONDS)
