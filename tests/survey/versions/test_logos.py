import io

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from survey.recruiting.emails import draft
from survey.studies import logos, storage, stored_files
from survey.studies.copying import copy_study
from survey.studies.deleting import delete_study
from survey.studies.lifecycle import open_study
from survey.studies.models import Study
from tests.support.logos import drawn, logo_file
from tests.support.protocol import ApiReader

NAVY, BRANDING = (0, 0, 128), "/admin/studies/small/design/branding/"
TURNED = Image.Exif()
TURNED[274], TURNED[270] = 6, "a private note"


@pytest.mark.parametrize(
    ("name", "image", "options", "ink", "ground"),
    [
        ("a.png", drawn(), {}, NAVY, logos.WHITE),
        ("a.png", drawn("white"), {}, logos.WHITE, logos.DARK),
        ("a.gif", drawn("white"), {}, logos.WHITE, logos.DARK),
        ("a.png", drawn("white", "navy"), {}, logos.WHITE, NAVY),
        ("a.jpg", drawn(ground="white").convert("CMYK"), {}, NAVY, logos.WHITE),
        (
            "a.jpg",
            drawn(ground="white").convert("RGB").rotate(90, expand=True),
            {"exif": TURNED},
            NAVY,
            logos.WHITE,
        ),
    ],
)
def test_a_logo_comes_out_upright_trimmed_opaque_and_legible(tmp_path, name, image, options, ink, ground):
    image.save(tmp_path / name, **options)
    content = logos.prepare_logo(tmp_path / name, name)
    made = Image.open(io.BytesIO(content))
    assert not made.has_transparency_data
    assert b"private" not in content
    assert made.size == pytest.approx((420, 156), abs=30)
    assert made.convert("RGB").getpixel((200, 78)) == pytest.approx(ink, abs=8)
    assert made.convert("RGB").getpixel((2, 2)) == pytest.approx(ground, abs=8)


@pytest.fixture
def editor(people, study):
    Study.objects.update(state="draft", opened_at=None)
    return people.editor


def test_a_file_that_is_no_logo_is_refused_with_the_fix(editor, study, monkeypatch):
    def told(file):
        page = editor.post(BRANDING, {"institution": "Typed", "logo": file}).text
        assert 'name="institution" value="Typed"' in page
        return page

    svg = SimpleUploadedFile("logo.png", b'<svg xmlns="http://www.w3.org/2000/svg"/>')
    assert "an SVG drawing, not a logo that can be used. Export it as PNG" in told(svg)
    assert "logo.png is blank" in told(logo_file((0, 0, 0, 0)))
    monkeypatch.setattr(logos, "MAX_BYTES", 10)
    assert "Save a smaller copy" in told(logo_file())
    assert not study.lock().logo


def test_readers_and_mail_get_the_logo_and_the_institution(editor, study, client):
    editor.post(BRANDING, {"institution": " St <Anne>  Hospital", "logo": logo_file()})
    study.refresh_from_db()
    reader, address = ApiReader(study), f"/{study.logo.name}"
    pages = [reader.get("").text]
    open_study(study)
    pages += [reader.get("").text, reader.begin().get("withdraw").text]
    assert "has not opened yet" in pages[0]
    assert all(f'src="{address}"' in page and "St &lt;Anne&gt; Hospital" in page for page in pages)
    reply = client.get(address)
    assert (reply.content, reply["Content-Type"]) == (storage.read(study.logo.name), "image/png")
    assert "immutable" in reply["Cache-Control"]
    assert client.get("/logos/" + study.frames[0].image.name.partition("/")[2]).status_code == 404
    mail = draft(study, "invitation", "").texts[0]
    assert mail["text"].endswith("The study team\n{institution}")
    assert mail["facts"]["institution"] == "St <Anne> Hospital"


def test_a_logo_is_owned_copied_and_deleted(editor, study, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        editor.post(BRANDING, {"institution": "Ours", "logo": logo_file()})
        first = study.lock().logo.name
        editor.post(BRANDING, {"logo": logo_file("red")})
        study.refresh_from_db()
        content = storage.read(study.logo.name)
        copy = copy_study(study, "test")
        delete_study(study, "test")
    assert (copy.institution, storage.read(copy.logo.name)) == ("Ours", content)
    assert copy.logo.name in stored_files.owned_files() & stored_files.present_files()
    assert not any(map(default_storage.exists, [first, study.logo.name]))
