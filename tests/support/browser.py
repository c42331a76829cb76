"""Fixtures that drive a real browser, on the built site and in a real JupyterLab."""

import contextlib
import os
import re
import secrets
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

import run
from publishing.browser import NO_BROWSER, launch
from publishing.build import build

expect.set_options(timeout=20_000)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        chromium = launch(playwright)
        if chromium is None:
            (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(NO_BROWSER)
        yield chromium
        chromium.close()


@pytest.fixture(scope="session")
def built():
    if not os.environ.get(run.BUILT):
        assert build(run.ROOT) == 0, "the book did not build without warnings"
    return run.SITE


@pytest.fixture(scope="session")
def site(browser, built):
    """The address of the built site."""
    with run.server(built, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def visit(browser):
    """Opens an address. The test fails on a script error or on any request to another host."""
    contexts, troubles = [], []

    def refuse(route):
        troubles.append(f"request to {route.request.url}")
        route.abort()

    def open_page(address, before="", **options):
        context = browser.new_context(**{"viewport": {"width": 1280, "height": 900}} | options)
        contexts.append(context)
        context.route(re.compile(r"^(http|ws)s?://(?!127\.0\.0\.1[:/])"), refuse)
        context.add_init_script(before or ";")
        page = context.new_page()
        page.on("pageerror", lambda error: troubles.append(f"script error: {error.stack}"))
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not troubles, "\n".join(troubles)


@pytest.fixture(scope="session")
def jupyter(browser, tmp_path_factory):
    """A JupyterLab with settings of its own: its empty folder, and the address of a file there."""
    options = [
        "--expose-app-in-browser",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    folder = tmp_path_factory.mktemp("work")
    with serving("jupyterlab", options, folder, tmp_path_factory.mktemp("jupyter")) as (at, token):
        yield folder, lambda name: f"{at}/lab/tree/{name}?reset&token={token}"


@contextlib.contextmanager
def serving(module, options, folder: Path, home: Path):
    """Runs a Jupyter server, and gives its address and token. Its log is beside its folder."""
    token, log = secrets.token_hex(), folder.with_suffix(".log")
    places = "JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR", "JUPYTERLAB_WORKSPACES_DIR"
    local = "--no-browser", "--allow-root", "--ip=127.0.0.1"
    with log.open("w") as file:
        server = subprocess.Popen(
            [sys.executable, "-m", module, *local, *options],
            cwd=folder,
            env=os.environ | dict.fromkeys(places, str(home)) | {"JUPYTER_TOKEN": token},
            stdout=file,
            stderr=file,
        )
    try:
        yield _address(log), token
    finally:
        server.terminate()
        server.wait(30)


def _address(log: Path):
    for _ in range(600):
        if found := re.search(r"(http://127\.0\.0\.1:\d+)/", log.read_text()):
            return found[1]
        time.sleep(0.1)
    pytest.fail(f"Jupyter did not start:\n{log.read_text()}")
