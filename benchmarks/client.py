"""Servers on loopback ports, and a light HTTP client that loads them."""

import asyncio
import re
import socket
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

_HOST = "127.0.0.1"


@contextmanager
def serving(*command: str, patience: float = 120) -> Iterator[int]:
    """Run a command that takes --port, and yield the port once it accepts connections."""
    with socket.create_server((_HOST, 0)) as probe:
        port = probe.getsockname()[1]
    quiet = subprocess.DEVNULL
    with subprocess.Popen([*command, "--port", str(port)], stdout=quiet, stderr=quiet) as process:
        try:
            _wait(process, port, patience)
            yield port
        finally:
            process.terminate()


def _wait(process: subprocess.Popen[bytes], port: int, patience: float) -> None:
    deadline = time.monotonic() + patience
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(ConnectionError), socket.create_connection((_HOST, port)):
            return
        time.sleep(0.02)
    raise RuntimeError(f"{process.args!r} did not start")


def fetch(port: int, paths: Sequence[str], connections: int = 1) -> list[bytes]:
    """The body for each path, over connections that are kept alive. Each must answer 200."""
    bodies = [b""] * len(paths)
    pending = iter(enumerate(paths))

    async def one_connection() -> None:
        reader, writer = await asyncio.open_connection(_HOST, port)
        for index, path in pending:
            writer.write(f"GET {path} HTTP/1.1\r\nHost: {_HOST}\r\n\r\n".encode())
            bodies[index] = await _body(reader)
        writer.close()

    async def all_connections() -> None:
        await asyncio.gather(*(one_connection() for _ in range(connections)))

    asyncio.run(asyncio.wait_for(all_connections(), 300))
    return bodies


def times(port: int, paths: Sequence[str]) -> list[float]:
    """The seconds that each path takes, one after another on one connection."""

    async def one_connection() -> list[float]:
        reader, writer = await asyncio.open_connection(_HOST, port)
        taken = []
        for path in paths:
            start = time.perf_counter()
            writer.write(f"GET {path} HTTP/1.1\r\nHost: {_HOST}\r\n\r\n".encode())
            await _body(reader)
            taken.append(time.perf_counter() - start)
        writer.close()
        return taken

    return asyncio.run(asyncio.wait_for(one_connection(), 300))


async def _body(reader: asyncio.StreamReader) -> bytes:
    head = (await reader.readuntil(b"\r\n\r\n")).lower()
    if not head.startswith(b"http/1.1 200"):
        raise RuntimeError(head.decode())
    if length := re.search(rb"content-length: (\d+)", head):
        return await reader.readexactly(int(length[1]))
    body = b""
    while size := int(await reader.readline(), 16):
        body += (await reader.readexactly(size + 2))[:-2]
    await reader.readline()
    return body
