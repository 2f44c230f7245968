import os
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from survey.readings.inviting import invite
from tests.support.browsers import DESKTOP, Person, launch
from tests.support.protocol import ApiReader
from tests.support.studies import make_study


@pytest.fixture(scope="module")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="module")
def browser(playwright):
    # With no graphics card, an emulated one is slower than none.
    return launch(playwright, "--disable-gpu", "--disable-software-rasterizer", shell=True)


@pytest.fixture
def new_page(playwright, browser):
    """Opens a page in a fresh profile. A script error on any page fails the test."""
    contexts, errors = [], []

    def open_page(device=DESKTOP):
        options = dict(device)
        switches = options.pop("switches", None)
        context = (launch(playwright, *switches) if switches else browser).new_context(**options)
        context.on("weberror", lambda error: errors.append(error.error))
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def site(live_server, settings):
    settings.ALLOWED_HOSTS = ["*"]
    return live_server.url.replace("localhost", "127.0.0.1")


@pytest.fixture
def study(transactional_db, tmp_path):
    return make_study(tmp_path)


@pytest.fixture
def newcomer(site, study, new_page):
    """Makes a person with an unopened link."""

    def make(device=DESKTOP, invitation=None, page=None):
        invitation = invitation or invite(study, 1)[0]
        person = Person(
            page or new_page(device), site + invitation.get_absolute_url(), device.get("has_touch")
        )
        person.invitation = invitation
        return person

    return make


@pytest.fixture
def at_frames(study, newcomer):
    """Makes a person who is past calibration, and about to see the first frame."""

    def make(device=DESKTOP, seconds=10, before=lambda page: None):
        study.conditions.update(seconds=seconds)
        person = newcomer(device, ApiReader(study).begin().invitation)
        before(person.page)
        return person.open().come_back()

    return make


@pytest.fixture(scope="session")
def axe():
    """Lists a page's serious accessibility faults."""
    script = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
    if not script.exists() and not os.environ.get("CI"):
        pytest.skip("axe is not installed: it needs npm")

    def faults(page):
        page.evaluate(script.read_text("utf-8"))
        found = page.evaluate("axe.run({ resultTypes: ['violations'] })")["violations"]
        return [
            (page.url, v["id"], v["nodes"][0]["html"])
            for v in found
            if v["impact"] in ("serious", "critical")
        ]

    return faults
