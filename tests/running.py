"""Real processes for tests: commands, a server on a loopback port, and waiting for a condition."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

import psutil
import pytest

# With these flags every export is streamed from the start, and no request gives up waiting.
PATIENT = "--no-build --stream-after 0 --queue-timeout 3600"
# It gives rows at once, and then sleeps for a day.
ENDLESS = "SELECT n FROM range(1000000) t(n) WHERE sleep_ms(if(n = 900000, 86400000, 0)) IS NULL"


def until(condition):
    """Its first true value. The limit only keeps a failure from hanging."""
    deadline = time.monotonic() + 90
    while not (value := condition()):
        if time.monotonic() > deadline:
            pytest.fail("the condition never came to hold")
        time.sleep(0.02)
    return value


def gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def spawned_by(process):
    """The children that multiprocessing started to do work."""
    found = []
    for child in process.children():
        with suppress(psutil.Error):
            if "--multiprocessing-fork" in child.cmdline():
                found.append(child)
    return found


class Command:
    """A command in a process group of its own, as in a terminal. The group ends with the block."""

    def __init__(self, *arguments, temporary, **options):
        Path(temporary).mkdir(exist_ok=True)
        self._log = tempfile.TemporaryFile("w+")  # noqa: SIM115
        self.process = psutil.Popen(
            [sys.executable, "-m", "service", *map(str, arguments)],
            env={**os.environ, "TMPDIR": str(temporary)},
            stdout=subprocess.PIPE,
            stderr=self._log,
            start_new_session=True,
            **options,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.stdout.close()
        self.process.wait()
        self._log.seek(0)
        self.log = self._log.read()
        self._log.close()
        print(self.log)

    def finish(self):
        """The exit status. Every descendant holds the pipe, so this waits until all have gone."""
        self.output, _ = self.process.communicate(timeout=180)
        return self.process.returncode


class Server(Command):
    def __init__(self, folder, temporary, flags="--no-build"):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.folder, self.temporary, self._connections = folder, temporary, []
        flags = f"--port {self.port} --web-processes 2 --nice 0 {flags}"
        command = "serve", "--dir", folder, *flags.split()
        super().__init__(*command, temporary=temporary)

    def __enter__(self):
        try:
            self.wait_until_ready()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.hang_up()
        super().__exit__()

    @contextmanager
    def unready(self):
        """As a block with the server itself, without waiting for it to start."""
        try:
            yield self
        finally:
            self.__exit__()

    def wait_until_ready(self):
        def is_ready():
            assert self.process.poll() is None
            with suppress(ConnectionError):
                return self.get("/healthz")[0] == 200

        until(is_ready)

    def connect(self):
        self._connections.append(connection := HTTPConnection("127.0.0.1", self.port, timeout=180))
        connection.connect()
        return connection

    def hang_up(self):
        while self._connections:
            self._connections.pop().close()

    def send(self, path, body=None, **arguments):
        """The connection, with the answer still to be read."""
        connection = self.connect()
        connection.request("POST" if body else "GET", f"{path}?{urlencode(arguments)}", body)
        return connection

    def get(self, path, **arguments):
        with closing(self.send(path, **arguments)) as connection:
            response = connection.getresponse()
            return response.status, response.read()

    def workers(self):
        webs = self.webs()
        return [each for each in spawned_by(self.process) if each not in webs]

    def webs(self):
        """The web processes that are listening."""
        found = []
        for child in self.process.children():
            with suppress(psutil.Error):
                if any(each.laddr.port == self.port for each in child.net_connections("tcp")):
                    found.append(child)
        return found

    def open_files(self, folder):
        """The files in the folder that web processes hold and do not map, deleted or not."""
        names = []
        for web in self.webs():
            mapped = Path(f"/proc/{web.pid}/maps").read_text()
            for link in Path(f"/proc/{web.pid}/fd").iterdir():
                with suppress(OSError):
                    target = link.readlink()
                    if (
                        link.is_file()
                        and target.is_relative_to(folder)
                        and str(target) not in mapped
                    ):
                        names.append(target.name)
        return names
