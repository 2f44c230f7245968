"""The demo, as a newcomer meets it."""

from playwright.sync_api import expect

from tests.support.browsers import Person
from tests.support.studies import read_csv


def test_the_demo_has_labelled_results_at_once(installation, new_page):
    with installation.serving("demo") as printed:
        Person(new_page(), printed["Reader link"]).open().sees("Demo study with synthetic images")
        page = new_page()
        page.goto(printed["Admin"])
        page.get_by_label("Username").fill(printed["Username"])
        page.get_by_label("Password").fill(printed["Password"])
        page.get_by_role("button", name="Sign in").click()
        page.get_by_role("link", name="Demo:").click()
        expect(page.get_by_text("Synthetic frames, simulated readers", exact=True)).to_be_visible()
        page.get_by_role("link", name="Downloads").click()
        with page.expect_download() as download:
            page.get_by_role("link", name="readers.csv").click()
        rows = read_csv(download.value.path())
    assert {row["source"] for row in rows} == {"simulated"}
    assert sum(row["status"] == "included" for row in rows) > 40
