import gc
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from kb.registry import DATASETS
from loaders.loader import loader_for
from loaders.runner.build import build
from service.app import create_app
from service.cli import app
from service.settings import Settings

# A background job ignores SIGINT, and one under nohup SIGHUP. The commands under test would inherit
# that, but they do not inherit a handler.
signal.signal(signal.SIGINT, signal.default_int_handler)
if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
    signal.signal(signal.SIGHUP, lambda *_: None)

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


def pytest_collection_finish():
    """The modules and the tests live to the end, so the garbage collector need not visit them."""
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def _keep_out_of_the_users_folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CGTKB_DIR", str(tmp_path_factory.mktemp("default") / "unbuilt"))
        yield


def _built(folder, profile, datasets):
    for loader in map(loader_for, datasets):
        build(folder, loader, loader.requested(profile, {}))
    return folder


def _shared_folder(tmp_path_factory, name):
    """One folder for all of xdist's processes. The runner's lock lets one of them build it.

    Under CGTKB_TEST_STORES it is kept from one run to the next.
    """
    base = tmp_path_factory.getbasetemp()
    base = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    folder = Path(os.environ.get("CGTKB_TEST_STORES") or base) / f"shared-{name}"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """Shared: a test that changes files copies it first."""
    return _built(_shared_folder(tmp_path_factory, "tiny"), "tiny", DATASETS)


@pytest.fixture(scope="session")
def standard_with(tmp_path_factory, tiny):
    """A shared folder in which at least the datasets named are built to `standard`.

    It waits for `tiny`, so that two processes do not both compile the kernels.
    """
    folder = _shared_folder(tmp_path_factory, "standard")
    return lambda *datasets: _built(folder, "standard", datasets)


@pytest.fixture(scope="session")
def standard(standard_with):
    return standard_with(*DATASETS)


@pytest.fixture(scope="session")
def client(tiny):
    service = create_app(Settings(tiny))
    yield service.test_client()
    service.extensions["cgtkb"].close()


@pytest.fixture
def client_of():
    """Make a client of a service with other settings."""
    apps = []

    def make(folder, **chosen):
        apps.append(create_app(Settings(folder, **chosen)))
        return apps[-1].test_client()

    yield make
    for service in apps:
        service.extensions["cgtkb"].close()


@pytest.fixture(scope="session")
def cgtkb(tiny):
    """Run the command line, on `tiny` unless --dir is given.

    It runs in this process. Given `python`, the interpreter's own flags, it gets a new one.
    """

    def run(*arguments, python=None):
        arguments, variables = list(map(str, arguments)), {"CGTKB_DIR": str(tiny)}
        if python is None:
            done = CliRunner().invoke(app, arguments, env=variables, catch_exceptions=False)
            return subprocess.CompletedProcess(arguments, done.exit_code, done.stdout, done.stderr)
        return subprocess.run(
            [sys.executable, *python, "-m", "service", *arguments],
            env=os.environ | variables,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )

    return run


@pytest.fixture(scope="session")
def program():
    """Find another program. Without it the test is skipped, or in CI it fails."""

    def find(name):
        if not (path := shutil.which(name)):
            stop = pytest.fail if os.environ.get("CGTKB_REQUIRE_TOOLS") else pytest.skip
            stop(f"{name} is not installed")
        return path

    return find


@pytest.fixture
def gap(program):
    """Run GAP, with its libraries of small and primitive groups, and return what it prints."""
    path = program("gap")

    def run(statements, *scripts):
        command = [path, "-q", "-b", "-c", statements, *map(str, scripts)]
        done = subprocess.run(command, input="", capture_output=True, text=True, timeout=300)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    return run
