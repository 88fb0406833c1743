"""Builds that come to a bad end, each in a fork of this one process, which is quick.

`python -m tests.loaders.sabotage HOW FOLDER GENUS` grows the census until a build gets to publish,
and prints a line for each that did not.
"""

import hashlib
import linecache
import os
import re
import resource
import signal
import sys
import tempfile
from functools import partial
from itertools import count
from pathlib import Path

from loaders.loader import BuildFailed, loader_for
from loaders.runner import staging
from loaders.runner.build import build

SYLVER = loader_for("sylver")
WRITES = re.compile(r"\.(execute|insert_into|commit|close|copyfile|replace|unlink|fsync)\(")


def kill_at_a_new_write(folder, _):
    """SIGKILL, before the first write at which no earlier build was killed."""
    log = folder / ".lines"
    log.touch()
    used = set(log.read_text().split())

    def trace(frame, event, _):
        if frame.f_code.co_filename != staging.__file__:
            return None
        writes = WRITES.search(linecache.getline(staging.__file__, frame.f_lineno))
        if event == "line" and writes and str(frame.f_lineno) not in used:
            log.write_text(" ".join([*used, str(frame.f_lineno)]))
            os.kill(os.getpid(), signal.SIGKILL)
        return trace

    sys.settrace(trace)


def limit_files(action, _, attempt):
    """A write that passes the limit is cut short there. The next fails, or kills the process."""
    signal.signal(signal.SIGXFSZ, action)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (3000 * 2**attempt,) * 2)


WAYS = {
    "killed": kill_at_a_new_write,
    "torn": partial(limit_files, signal.SIG_DFL),
    "full": partial(limit_files, signal.SIG_IGN),
}


def published(folder):
    path = folder / "sylver.duckdb"
    return path.exists() and hashlib.sha256(path.read_bytes()).digest()


def main(how, folder, genus):
    with tempfile.TemporaryDirectory() as spare:  # so that no fork has to import or load anything
        build(Path(spare), SYLVER, {"genus": 3}, workers=1)
    before = published(folder)
    for attempt in count():
        if not (child := os.fork()):
            WAYS[how](folder, attempt)
            try:
                build(folder, SYLVER, {"genus": genus}, workers=1)
            except BuildFailed as error:
                print(repr(str(error)), flush=True)
                os._exit(2)
            os._exit(0)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if published(folder) != before:
            return
        assert status < 0 or status == 2, status
        if status < 0:
            print(signal.Signals(-status).name, flush=True)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]))
