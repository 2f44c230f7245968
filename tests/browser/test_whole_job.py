"""A researcher's whole job, through the admin alone."""

import io
import shutil

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.browsers import PHONE, Person, sign_in
from tests.support.researcher import Researcher
from tests.support.studies import LEFT, read_csv, write_source

PLAN = {"a": [LEFT], "b": [], "blurred": [], "easy": [LEFT]}


@pytest.mark.long
def test_from_a_zip_to_a_closed_study(installation, new_page, tmp_path, axe):
    source = write_source(tmp_path / "frames", PLAN)
    whole = shutil.make_archive(tmp_path / "whole", "zip", source)
    (source / "masks" / "b.png").unlink()
    faulty = shutil.make_archive(tmp_path / "faulty", "zip", source)

    with installation.serving() as printed:
        page = sign_in(new_page(), printed)
        researcher = Researcher(page)
        follow = researcher.follow

        def press(name):
            page.get_by_role("button", name=name, exact=True).click()

        follow("New study")
        page.get_by_label("Title").fill("Our study")
        for archive, outcome in ((faulty, "images/b.jpg has no mask"), (whole, "4 frames and 2 lesions")):
            page.get_by_label("A zip, or files").set_input_files(archive)
            press("Upload")
            expect(page.get_by_text(outcome)).to_be_visible()

        follow("Review frames")
        for name, role in (("blurred", "Left out"), ("easy", "Practice")):
            card = page.locator("figure", has=page.get_by_alt_text(f"Open {name}"))
            card.get_by_label("Use").select_option(role)
            expect(card.get_by_text("Saved", exact=True)).to_be_visible()
        follow("Open a")
        canvas = page.locator("#canvas")
        canvas.drag_to(canvas, source_position={"x": 3, "y": 3}, target_position={"x": 120, "y": 60})
        press("Blank on all frames")

        follow("Texts and questions")
        follow("Add a question")
        page.get_by_label("Short name").fill("Comments")
        page.get_by_label("Answer", exact=True).select_option("Text")
        page.get_by_label("Asked").select_option("After the frames")
        page.get_by_label("Question", exact=True).first.fill("Any comments?")
        press("Save the question")

        def read(person, comment):
            person.enrol().practise()
            person.calibrate()
            person.press("Start")
            person.wait_for("1 of 2")
            picture = Image.open(io.BytesIO(person.frame.screenshot()))
            assert max(picture.getpixel((30, 30))[:3]) < 10
            for position in (1, 2):
                person.wait_for(position)
                # Any quicker, and the reading is excluded as too fast.
                person.page.wait_for_timeout(600)
                person.read([position], lambda position: [(160, 180)])
            person.page.get_by_role("textbox", name="Any comments?").fill(comment)
            person.press("Finish")
            person.is_thanked()

        follow("Overview")
        with page.expect_popup() as pilot:
            press("Start a pilot run")
        read(Person(pilot.value, None), "piloting")
        pilot.value.close()

        press("Open the study")
        page.get_by_label("Channel").fill("Congress")
        press("Make an open link")
        read(
            Person(new_page(PHONE), page.locator(".copy input").first.input_value(), touch=True).open(),
            "=fine",
        )

        follow("Readers")
        expect(page.get_by_role("cell", name="Included")).to_be_visible()
        page.get_by_role("link", name="R-").click()
        expect(page.get_by_text("TP 1, TN 0, FP 1, FN 0")).to_be_visible()
        answers = read_csv(researcher.download("answers.csv"))
        assert sorted(row["answer"] for row in answers) == ["'=fine", ">1000"]

        follow("Overview")
        press("Close the study")
        follow("Log")
        for entry in ("Closed the study", "Downloaded answers.csv", "Blanked an area of every frame"):
            expect(page.get_by_role("cell", name=entry)).to_be_visible()
