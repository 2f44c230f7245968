"""A translator who only swaps the letters for Arabic ones, so that any Latin letter left is untranslated."""

import csv
import re
import string
from io import BytesIO, StringIO

from django.core.files.uploadedfile import SimpleUploadedFile
from python_calamine import CalamineWorkbook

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
    return (
        CalamineWorkbook.from_filelike(BytesIO(book))
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )


def upload(client, study, rows, code="ar"):
    """As CSV, which is read far sooner than a workbook. Returns the page that follows."""
    csv.writer(text := StringIO()).writerows(rows)
    file = SimpleUploadedFile("sheet.csv", text.getvalue().encode())
    return client.post(address(study, f"{code}/upload/"), {"file": file}, follow=True).text


def filled(rows, wanted=lambda key: True):
    done = ([*row[:2], in_arabic_letters(row[1]) if wanted(row[4]) else "", *row[3:]] for row in rows[1:])
    return [rows[0], *done]


def add_arabic(client, study, wanted=lambda key: True):
    """As a researcher does it, for the phrases whose keys are `wanted`."""
    assert client.post(address(study), {"listed": "ar"}).status_code == 302
    assert "from sheet.csv" in upload(client, study, filled(download(client, study), wanted))
    study.refresh_from_db()
