"""What a user of Qualtrics counts on, from a contact list to the Word file, through the admin alone."""

import csv
import re
import shutil

import docx
import pytest
from PIL import Image
from playwright.sync_api import expect
from python_calamine import CalamineWorkbook

from scoring.rules.calibration import CARDS
from tests.support.browsers import UPRIGHT_PHONE, Person, sign_in
from tests.support.researcher import Researcher
from tests.support.studies import LEFT, read_csv, write_source
from tests.support.translating import filled, in_arabic_letters

CONTACTS = """Name;Email;Centre;Phone
Simulated One;one@example.org;Lyon;+33 4 00 00 00 01
Simulated Two;two@example.org;Lyon;+33 4 00 00 00 02
Simulated Three;three@example.org;Tunis;+216 70 000 003
Simulated Four;four@example.org;Tunis;+216 70 000 004
"""
SCREENING = "Do you perform colonoscopy?"


def build(researcher, folder):
    page = researcher.page
    researcher.follow("Texts and questions")
    Image.linear_gradient("L").resize((900, 300)).save(folder / "logo.png")
    page.get_by_label("Institution").fill("Example Hospital")
    page.get_by_label("Logo").set_input_files(folder / "logo.png")
    researcher.press("Save logo and institution")
    researcher.sees("A pilot run shows it as readers will see it")

    researcher.follow("Add a question")
    page.get_by_label("Short name").fill("Colonoscopist")
    page.get_by_label("Question", exact=True).first.fill(SCREENING)
    page.get_by_label("Choices, one a line").first.fill("Yes\nNo")
    page.get_by_role("group", name="Answers that end the study").get_by_label("No").check()
    researcher.press("Save the question")

    researcher.follow("Amend their words, or add any language")
    page.get_by_label("Language", exact=True).select_option("ar")
    researcher.press("Add the language")
    with page.expect_download() as sheet:
        researcher.follow("download a spreadsheet")
    with sheet.value.path().open("rb") as file:
        rows = CalamineWorkbook.from_filelike(file).get_sheet_by_index(0, load_merged_cells=False).to_python()
    with (folder / "arabic.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(filled(rows))
    page.get_by_label("The translator's spreadsheet").set_input_files(folder / "arabic.csv")
    researcher.press("Upload the translation")
    researcher.sees("from arabic.csv")


def invite(researcher, folder):
    """Returns each address's link."""
    page = researcher.page
    researcher.follow("Overview")
    researcher.press("Open the study")
    researcher.follow("Invite")
    researcher.follow("Add a contact list")
    (folder / "contacts.csv").write_text(CONTACTS)
    page.get_by_label("Choose a spreadsheet").set_input_files(folder / "contacts.csv")
    researcher.press("Add the contacts")
    researcher.sees("These cannot be kept")
    page.get_by_role("checkbox", name="Centre").check()
    researcher.press("Add the contacts")
    with page.expect_download() as merge:
        researcher.follow("Download for mail merge")
    return {row["email"].partition("@")[0]: row["link"] for row in read_csv(merge.value.path())}


def answer_screening(person, answer, said=str):
    expect(person.page.locator("header")).to_contain_text("Example Hospital")
    assert person.page.locator("header img").evaluate("one => one.naturalWidth > 2 * one.naturalHeight")
    person.press(said("Agree and continue"))
    person.page.get_by_label(said(answer), exact=True).check()


def read(person, frames, clicks, said=str):
    answer_screening(person, "Yes", said)
    person.page.get_by_label(said("More than 1,000")).check()
    person.press(said("Continue"))
    person.press(said("Try a practice image"))
    person.wait_for(said("Practice"))
    person.press(said("Next"))
    person.press(said("Start the check"))
    for number, card in enumerate(CARDS, 1):
        person.wait_for(said(f"{number} of 4"))
        for cross in card.crosses:
            person.mark(*cross)
    person.press(said("Start"))
    for position in range(1, frames + 1):
        person.wait_for(said(f"{position} of"))
        # Any quicker, and the reading is excluded as too fast.
        person.page.wait_for_timeout(600)
        for click in clicks:
            person.mark(*click)
        person.press(said("Next"))
    expect(person.page.get_by_role("heading", name=said("Thank you"))).to_be_visible()


@pytest.mark.long
def test_from_a_contact_list_to_a_word_file(installation, new_page, tmp_path):
    source = write_source(tmp_path / "frames", {"a": [LEFT], "b": []})
    with installation.serving() as printed:
        researcher = Researcher(sign_in(new_page(), printed))
        researcher.upload_frames(shutil.make_archive(source, "zip", source), "2 frames and 1 lesion")
        build(researcher, tmp_path)
        links = invite(researcher, tmp_path)

        read(Person(new_page(), links["one"]).open(), 2, [])
        nurse = Person(new_page(), links["two"]).open()
        answer_screening(nurse, "No")
        nurse.press("Continue")
        nurse.press("That is right")
        nurse.sees("this study is not meant for you")
        phone = new_page(UPRIGHT_PHONE | {"locale": "ar-TN"})
        read(Person(phone, links["three"], touch=True).open(), 2, [(160, 180)], in_arabic_letters)

        with researcher.download("report.docx").open("rb") as file:
            word = docx.Document(file)
    text = "\n".join(paragraph.text for paragraph in word.paragraphs)
    rows = [[cell.text for cell in row.cells] for table in word.tables for row in table.rows]
    assert "Example Hospital" in text
    assert f'"No" to "{SCREENING}" were screened out before they started (n = 1)' in text
    # One reader never clicked, and the other clicked on the lesion's place in both frames.
    table = rows[rows.index(["Centre", "n", "Sensitivity", "Specificity"]) + 1 :][:2]
    assert [[cell.split()[0] for cell in row] for row in table] == [
        ["Lyon", "1", "0.0", "100.0"],
        ["Tunis", "1", "100.0", "0.0"],
    ]
    assert not re.search("Simulated (One|Two|Three)|example.org|000 003", f"{text}{rows}")
    numbers = re.findall(r"^Table (\d+)\.", text, re.MULTILINE)
    assert numbers == ["1", "2"]
