"""Preparing a study: frames, blanking, texts, questions, freezing and copying."""

import io
import re

import numpy as np
import pytest
from django.core.files.storage import default_storage
from PIL import Image

from survey.studies import storage
from survey.studies.blanking import blank_job
from survey.studies.models import Study
from survey.studies.review import NO_CONTACT_DETAILS
from survey.studies.texts import offered_languages
from tests.support.protocol import ApiReader
from tests.support.studies import make_study

HOME = "/admin/studies/small/"
CORNER = {"left": 0, "top": 0, "right": 25, "bottom": 25}
ROLE = {
    "name": "Role",
    "kind": "single",
    "stage": "before",
    "prompt_en": "Role?",
    "choices_en": "Nurse\r\nDoctor",
}


@pytest.fixture
def study(db, tmp_path):
    return make_study(tmp_path, opened=False)


def corner(jpeg):
    return np.asarray(Image.open(io.BytesIO(jpeg)))[:88, :156].max()


def texts(client, **changes):
    form = client.get(f"{HOME}design/").context["form"]
    return client.post(f"{HOME}design/", {field.name: field.initial for field in form} | changes)


def test_blanked_pixels_reach_nobody_and_are_destroyed_on_opening(
    study, admin_client, django_capture_on_commit_callbacks
):
    frame = study.frames.first()
    pilot = ApiReader(study, study.invitations.create(pilot=True)).begin()

    def seen():
        urls = (f"{pilot.link}frames/1", f"{HOME}frames/{frame.id}.jpg")
        return [corner(admin_client.get(url).content) > 40 for url in urls]

    for action, visible in (("all", False), ("undo-all", True), ("all", False)):
        admin_client.post(f"{HOME}frames/{frame.id}/blank/", CORNER | {"action": action})
        assert seen() == [visible] * 2
        blank_job(study.id)
        assert seen() == [visible] * 2
    frame.refresh_from_db()
    original = frame.unblanked.name
    admin_client.post(f"{HOME}copy/")
    copied = Study.objects.get(slug="small-2").frames.first()
    assert (corner(storage.read(copied.image.name)) < 40, copied.unblanked.name) == (True, "")
    admin_client.post(f"{HOME}open/")
    with django_capture_on_commit_callbacks(execute=True):
        blank_job(study.id)
    assert not default_storage.exists(original)
    assert seen() == [False] * 2


def test_opening_freezes_what_readers_see_but_not_the_analysis(study, admin_client):
    frame = study.frames.first()
    admin_client.post(f"{HOME}design/questions/new/", ROLE)
    admin_client.post(f"{HOME}open/")
    texts(admin_client, seconds=3)
    admin_client.post(f"{HOME}design/questions/new/", ROLE)
    admin_client.post(f"{HOME}frames/{frame.id}/blank/", CORNER | {"action": "one"})
    assert admin_client.post(f"{HOME}frames/{frame.id}/", {"role": "out"}).status_code == 409
    admin_client.post(f"{HOME}frames/{frame.id}/", {"case": "p1", "modality": "nbi"})
    admin_client.post(f"{HOME}design/grouping/", {"reference": "role:Doctor"})
    study.refresh_from_db()
    frame.refresh_from_db()
    assert (study.condition.seconds, study.questions.count(), frame.blanks, frame.role) == (
        10,
        2,
        [],
        "study",
    )
    assert (frame.case, frame.modality, study.group_by, study.reference_group) == (
        "p1",
        "NBI",
        "role",
        "Doctor",
    )


def test_texts_are_safe_markdown_and_stock_consent_is_not_offered_beside_a_rewritten_one(study, admin_client):
    texts(admin_client, title_en="Ulcers", target_en="ulcer")
    study.refresh_from_db()
    assert (study.texts, offered_languages(study)) == ({"en": {"target": "ulcer"}, "es": {}}, ["en", "es"])
    texts(
        admin_client, consent_en="**Yes** <script>x</script> [a](javascript:x) ![b](http://example.org/b.png)"
    )
    study.refresh_from_db()
    assert offered_languages(study) == ["en"]
    assert "Español is not offered" in admin_client.get(HOME).text
    page = admin_client.get(admin_client.post(f"{HOME}pilot/").url, headers={"accept-language": "es"}).text
    assert "<strong>Yes</strong> &lt;script&gt;" in page
    assert "each ulcer" in page
    assert not re.search('href="javascript|src="http', page)


def test_a_reworded_choice_does_not_keep_its_old_name(study, admin_client):
    edited = ROLE | {"name": "Experience", "choices_en": "Fewer than 200\n200 to 500\nMore than 500"}
    admin_client.post(f"{HOME}design/questions/{study.grouping.id}/", edited)
    study.refresh_from_db()
    assert (study.grouping.values, study.reference_group) == (
        ["<200", "200 to 500", "More than 500"],
        "More than 500",
    )
    reply = admin_client.post(f"{HOME}design/questions/new/", ROLE | {"choices_es": "Uno"})
    assert "Give 2 choices" in reply.text


@pytest.mark.parametrize("way_out", ["rewriting", "opening"])
def test_the_default_information_is_cautioned_until_it_is_rewritten_or_frozen(study, admin_client, way_out):
    texts(admin_client, consent_en="I agree.")
    assert NO_CONTACT_DETAILS in admin_client.get(HOME).text
    if way_out == "rewriting":
        texts(admin_client, information_en="Write to ana@example.org.")
    else:
        admin_client.post(f"{HOME}open/")
    assert NO_CONTACT_DETAILS not in admin_client.get(HOME).text


def test_a_copy_keeps_the_wording_of_its_mail(study, admin_client):
    study.mail_templates.create(kind="reminder", language="es", subject="Aún", text="{link}")
    admin_client.post(f"{HOME}copy/")
    assert [one.mail_templates.get().subject for one in Study.objects.all()] == ["Aún", "Aún"]


def test_only_a_study_without_readers_can_be_deleted(study, people):
    people.owner.post(f"{HOME}copy/")
    people.owner.post(f"{HOME}open/")
    ApiReader(Study.objects.get(slug="small")).begin()
    people.owner.post(f"{HOME}close/")
    for slug in ("small", "small-2"):
        assert people.editor.post(f"/admin/studies/{slug}/delete/").status_code == 403
        people.owner.post(f"/admin/studies/{slug}/delete/")
    assert [kept.slug for kept in Study.objects.all()] == ["small"]
