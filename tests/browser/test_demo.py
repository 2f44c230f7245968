"""The demo, as a newcomer meets it."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browsers import DESKTOP, UPRIGHT_PHONE, Person, sign_in
from tests.support.studies import read_csv


def faults_of_every_page(page, axe):
    """Follow the links to one page of each kind. None may fail axe, or scroll sideways on a phone."""
    waiting, seen, faults = [page.url], set(), []
    while waiting:
        url = waiting.pop()
        kind = re.sub(r"/\d+/", "/n/", url)
        if kind in seen or "/system/" in url or not re.search(r"/admin/([\w/-]+/)?$", url):
            continue
        seen.add(kind)
        assert page.goto(url).status == 200
        waiting += page.locator("a").evaluate_all("links => links.map((link) => link.href)")
        faults += axe(page)
        page.set_viewport_size(UPRIGHT_PHONE["viewport"])
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            faults.append((url, "scrolls sideways"))
        page.set_viewport_size(DESKTOP["viewport"])
    assert len(seen) > 20
    return faults


@pytest.mark.long
def test_the_demo_has_labelled_results_at_once_on_pages_that_all_can_use(installation, new_page, axe):
    with installation.serving("demo") as printed:
        Person(new_page(), printed["Reader link"]).open().sees("Demo study with synthetic images")
        page = sign_in(new_page(), printed)
        page.get_by_role("link", name="Demo:").click()
        expect(page.get_by_text("Synthetic frames, simulated readers", exact=True)).to_be_visible()
        page.get_by_role("link", name="Downloads").click()
        page.get_by_text("Tables of results").click()
        with page.expect_download() as download:
            page.get_by_role("link", name="readers.csv", exact=True).click()
        rows = read_csv(download.value.path())
        Person(new_page(), printed["Crossover"]).open().sees("images in each of 2 rounds")
        page.goto(f"{printed['Admin']}studies/synthetic-crossover/results/")
        expect(page.get_by_text(re.compile("mean sensitivity went from .* interval"))).to_be_visible(
            timeout=90_000
        )
        assert faults_of_every_page(page, axe) == []
    assert {row["source"] for row in rows} == {"simulated"}
    assert sum(row["status"] == "included" for row in rows) > 40
