"""Take the documentation's screenshots from the synthetic demo: python -m docs.make_images"""

import io
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from tests.support.browsers import PHONE, Person, launch, sign_in
from tests.support.installation import Installation

FOLDER = Path(__file__).parent / "images"
PAGES = {"overview": "", "frames": "frames/", "readers": "readings/", "results": "results/"}


def save(page: Page, name: str) -> None:
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    picture.thumbnail((1280, 1280))
    picture.save(FOLDER / f"{name}.png", optimize=True)


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = launch(playwright)
        with Installation(Path(scratch)).serving("demo") as printed:
            page = sign_in(browser.new_page(viewport={"width": 1280, "height": 900}), printed)
            for name, path in {**PAGES, "verdict": "results/models/"}.items():
                page.goto(f"{printed['Admin']}studies/synthetic-demo/{path}", wait_until="networkidle")
                if path.startswith("results/"):
                    # Intervals and figures are made only once their page is open.
                    page.get_by_text("Up to date.").wait_for(timeout=180_000)
                    page.wait_for_load_state("networkidle")
                if name == "verdict":
                    page.get_by_role("heading", name="Verdicts").evaluate(
                        "title => scrollTo(0, title.offsetTop - 35)"
                    )
                save(page, name)
            person = Person(browser.new_context(**PHONE).new_page(), printed["Reader link"], touch=True)
            person.open().enrol().press("Try a practice image")
            person.wait_for("Practice")
            person.mark(810, 507)
            person.page.wait_for_timeout(2500)
            save(person.page, "reader")


if __name__ == "__main__":
    main()
