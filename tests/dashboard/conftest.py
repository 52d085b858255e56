"""The dashboard in real Chromium, against one real `gazeway serve`. Each test has its own fleet."""

import re

import httpx
import pytest
from playwright.sync_api import expect

from gazeway_service.store import keys
from gazeway_service.store.database import Database
from tests.dashboard.pages import Fleet
from tests.support.browser import browser, camera_file
from tests.support.clips import cabin, swaying
from tests.support.released import bearer
from tests.support.servers import serving

expect.set_options(timeout=30_000)
# Polls and retries come sooner. The waits that guard a review are shorter than these, and stay.
HURRY = """{
    const usual = setTimeout;
    setTimeout = (work, wait) => usual(work, wait >= 2000 && wait <= 2500 ? 600 : wait);
}"""


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dashboard")
    allowed = dict.fromkeys(("GAZEWAY_WEBHOOK_ALLOW", "GAZEWAY_SIGN_IN_ALLOW"), "127.0.0.1/32")
    with serving(1, GAZEWAY_DATA_DIR=str(folder), **allowed) as client:
        client.database = Database(f"sqlite:///{folder}/gazeway.db")
        yield client
        client.database.engine.dispose()


@pytest.fixture(scope="package")
def chromium(tmp_path_factory):
    film = swaying(cabin(0.7), 2.5) + swaying(cabin() * 0, 2.5)
    with browser(camera_file(tmp_path_factory.mktemp("camera"), film)) as page:
        yield page.context.browser


@pytest.fixture
def api(server, request):
    fleet = keys.fleet_named(server.database, request.node.name[:40]).id
    with server.database.write(fleet) as session:
        _, key = keys.create(session, fleet, "manager", ["admin"])
    with Fleet(base_url=server.base_url, headers=bearer(key), trust_env=False) as client:
        client.key, client.timeout = key, httpx.Timeout(60)
        yield client


@pytest.fixture
def page(api, chromium):
    """Signed in, far from the fleet's zone. It may log only the errors in `page.allowed`."""
    errors, context = [], chromium.new_context(timezone_id="Pacific/Honolulu", locale="en-US")
    context.set_default_timeout(30_000)
    context.on("console", lambda line: line.type == "error" and errors.append(line.text))
    context.on("weberror", lambda error: errors.append(str(error.error)))
    context.add_init_script(HURRY)
    page = context.new_page()
    page.allowed, page.visit = "^$", lambda place: page.goto(f"{api.base_url}/#/{place}")
    page.goto(f"{api.base_url}/#key={api.key}")
    yield page
    context.close()
    assert [error for error in errors if not re.search(page.allowed, error)] == []
