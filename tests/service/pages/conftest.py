"""Chromium and Firefox, and the pages served on loopback ports of the tests' own."""

import logging
import threading
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright
from werkzeug.serving import make_server
from werkzeug.wrappers import Response

_QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
_FIREFOX = {
    # Back then rebuilds a page, as in Playwright's Chromium. A page kept whole loses nothing.
    "browser.sessionhistory.max_total_viewers": 0,
    # The rest save time: one process for the pages, and no work that they do not need.
    "fission.autostart": False,
    "dom.ipc.processCount": 1,
    "dom.ipc.processPrelaunch.enabled": False,
    "places.history.enabled": False,
    "browser.formfill.enable": False,
    "browser.cache.disk.enable": False,
    "browser.download.alwaysOpenPanel": False,
    "ui.prefersReducedMotion": 1,
}
_DESKTOP = {"width": 1280, "height": 720}

expect.set_options(timeout=30_000)


@contextmanager
def _served(application):
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = make_server("127.0.0.1", 0, application, threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    yield f"http://127.0.0.1:{server.port}"
    server.shutdown()
    server.server_close()


@pytest.fixture(scope="module")
def site(client):
    with _served(client.application) as address:
        yield address


@pytest.fixture(scope="module")
def site_without_scripts(client):
    """Every script is empty here, since WebDriver BiDi cannot turn them off. None is inline."""

    def application(environ, start_response):
        is_script = environ["PATH_INFO"].endswith(".js")
        answer = Response(mimetype="text/javascript") if is_script else client.application
        return answer(environ, start_response)

    with _served(application) as address:
        yield address


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def tab(request, program, site):
    """One tab for a file's tests, since a new one costs more than most tests do."""
    with sync_playwright() as playwright:
        if request.param == "chromium":
            path = program("chromium")
            browser = playwright.chromium.launch(executable_path=path, args=_QUIET.split())
        else:
            # This channel drives a stock Firefox, over WebDriver BiDi.
            path = program("firefox-esr")
            browser = playwright.firefox.launch(
                executable_path=path, channel="moz-firefox", firefox_user_prefs=_FIREFOX
            )
        yield browser.new_page(base_url=site, viewport=_DESKTOP)
        browser.close()


@pytest.fixture
def open_page(tab, site, site_without_scripts):
    """A test fails if a script does, if the policy refuses anything, or another host is asked."""
    faults, own = [], (site, site_without_scripts, "about:")

    def watch(message):
        if message.type == "error" and "status of 4" not in message.text:
            faults.append(message.text)

    listeners = {
        "console": watch,
        "pageerror": lambda error: faults.append(error),
        "dialog": lambda dialog: (faults.append(dialog.message), dialog.dismiss()),
        "request": lambda asked: asked.url.startswith(own) or faults.append(asked.url),
    }

    def opened(address, viewport=_DESKTOP, scripted=True):
        if tab.viewport_size != viewport:
            tab.set_viewport_size(viewport)
        target = (site if scripted else site_without_scripts) + address
        # Going to the page in view would keep its state.
        if tab.url.partition("#")[0] == target.partition("#")[0]:
            tab.goto("about:blank")
        tab.goto(target)
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield opened
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert faults == []
