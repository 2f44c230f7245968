"""A translator who only swaps the letters for Arabic ones, so that any Latin letter left is untranslated."""

import re
import string
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.files.uploadedfile import SimpleUploadedFile

from scoring.files.tables import read_cells
from tests.limits.bombs import workbook

LETTERS = str.maketrans(string.ascii_letters, "ابتثجحخدذرزسشصضطظعغفقكلمنه" * 2)


def in_arabic_letters(text):
    return "".join(
        part if part[:1] == "{" else part.translate(LETTERS) for part in re.split(r"(\{\w+\})", text)
    )


def address(study, rest=""):
    return f"/admin/studies/{study.slug}/design/languages/{rest}"


def download(client, study, code="ar"):
    """The sheet's rows: screen, original, translation, note and key. The first holds the headings."""
    book = b"".join(client.get(address(study, f"{code}/sheet.xlsx")).streaming_content)
    with TemporaryDirectory() as folder:
        (path := Path(folder) / "sheet.xlsx").write_bytes(book)
        return [list(cells) for _, cells in read_cells(path)]


def upload(client, study, rows, code="ar"):
    """Returns the page that follows."""
    file = SimpleUploadedFile("sheet.xlsx", workbook(rows))
    return client.post(address(study, f"{code}/upload/"), {"file": file}, follow=True).text


def filled(rows, wanted=lambda key: True):
    done = ([*row[:2], in_arabic_letters(row[1]) if wanted(row[4]) else "", *row[3:]] for row in rows[1:])
    return [rows[0], *done]


def add_arabic(client, study, wanted=lambda key: True):
    """As a researcher does it, for the phrases whose keys are `wanted`."""
    assert client.post(address(study), {"listed": "ar"}).status_code == 302
    assert "from sheet.xlsx" in upload(client, study, filled(download(client, study), wanted))
    study.refresh_from_db()
