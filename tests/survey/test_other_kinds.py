"""Wherever the site takes a file, one of another kind is named."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from scoring.errors import InputError
from survey.backups.restoring import restore
from survey.recruiting import encodings
from tests.support.other_files import OTHER_FILES, WORKBOOK, zip_of

VIDEO = OTHER_FILES[0][1]


def test_a_contact_list():
    for words, content in [*OTHER_FILES, ("a vCard", b"BEGIN:VCARD\nEMAIL:ana@example.org\nEND:VCARD\n")]:
        with pytest.raises(InputError, match=f"^list is {words}"):
            encodings.read(content, "list")


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (VIDEO, "an MP4 video, not a Polypspot backup"),
        (WORKBOOK, "an Excel workbook, not"),
        (zip_of("images/a.png"), "a zip, but not a Polypspot backup"),
        (zip_of("manifest.json"), "damaged"),
    ],
    ids=["video", "workbook", "source", "damaged"],
)
def test_a_backup(tmp_path, content, said):
    (tmp_path / "a.zip").write_bytes(content)
    with pytest.raises(InputError, match=f"a.zip is {said}.* Nothing was changed.$"):
        restore(tmp_path / "a.zip", lambda done, total: None)


@pytest.mark.parametrize("name", ["mine.csv", "mine.mp4"])
def test_a_table_of_cases(study, admin_client, name):
    table = SimpleUploadedFile(name, VIDEO)
    page = admin_client.post(reverse("staff:cases", args=[study.slug]), {"table": table}, follow=True)
    assert f"{name} is an MP4 video" in page.text
