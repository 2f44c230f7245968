"""Cutting clips and stills from a procedure's video, as its page asks for them."""

from io import BytesIO
from zipfile import ZipFile

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from survey.backups.writing import back_up
from survey.cutting.making import cut_job
from survey.cutting.models import Cut, Procedure
from survey.cutting.procedures import preview_job
from survey.studies import blanking, stored_files
from survey.studies.deleting import delete_study
from survey.studies.models import Stimulus, Study
from tests.support.recordings import number_of, record

PAGE = "/admin/studies/cut/cutting/"


@pytest.fixture
def video(tmp_path):
    content = record(tmp_path / "a.mpg", 60, "mpeg2video").read_bytes()
    return lambda: SimpleUploadedFile("Jane Doe.MPG", content)


@pytest.fixture
def procedure(transactional_db, admin_client, video, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    page = admin_client.post("/admin/new/", {"title": "Cut", "files": video()}, follow=True)
    assert "Reading Jane Doe.MPG" in page.text
    preview_job(Procedure.objects.get().id)
    return Procedure.objects.get()


def ask(client, procedure, **form):
    """The refusal, or "" once the worker has done it."""
    reply = client.post(f"{PAGE}{procedure.id}/cut/", form)
    assert reply.status_code in (204, 409)
    cut_job(procedure.id)
    return reply.text


def test_clips_are_cut_blanked_alike_and_outlive_their_original(admin_client, procedure, video, tmp_path):
    assert not ask(admin_client, procedure, kind="clip", first=20, last=44)
    study = Study.objects.get()
    clip = study.stimuli.get()
    assert (study.has_clips, study.came_bare, study.condition.max_points) == (True, True, 0)
    assert (clip.name, clip.case, clip.length, clip.seconds) == (
        "procedure-1-000020-000044",
        "procedure-1",
        25,
        1,
    )
    assert [number_of(Image.open(BytesIO(blanking.still(clip, k)))) for k in (0, 24)] == [20, 44]
    assert "has that already" in ask(admin_client, procedure, kind="clip", first=20, last=44)
    assert "cannot hold both" in ask(admin_client, procedure, kind="still", at=3)
    assert "from 0 to 59" in ask(admin_client, procedure, kind="clip", first=20, last=60)
    assert "must end after" in ask(admin_client, procedure, kind="clip", first=20, last=20)
    assert "First mark" in ask(admin_client, procedure, kind="clip", first=20)

    blanking.blank_area(study, None, [0, 0, 0.2, 0.2], "Ana")
    admin_client.post(f"{PAGE}{procedure.id}/case/", {"case": "patient 7"})
    assert not ask(admin_client, procedure, kind="clip", first=0, last=9)
    assert list(study.stimuli.values_list("case", "blanks")) == [("patient 7", [[0, 0, 0.2, 0.2]])] * 2

    overview = admin_client.get(f"/admin/studies/{study.slug}/").text
    assert "2 clips are still being blanked" in overview and "Start a pilot run" not in overview

    back_up(tmp_path / "backup.zip", lambda *_: None)
    with ZipFile(tmp_path / "backup.zip") as backup:
        assert not [
            name
            for name in backup.namelist()
            if name.startswith("files/uploads") or b"Jane" in backup.read(name)
        ]
    admin_client.post(f"{PAGE}{procedure.id}/erase/")
    assert (stored_files.listing("uploads"), study.stimuli.count()) == ([], 2)
    assert "That video has been erased" in admin_client.get(f"{PAGE}{procedure.id}/", follow=True).text
    admin_client.post(PAGE, {"files": video()})
    assert Procedure.objects.get().case == "procedure-2"
    delete_study(study, "Ana")
    assert not stored_files.present_files()


def test_removing_the_last_clip_lets_the_study_take_stills(admin_client, procedure):
    ask(admin_client, procedure, kind="clip", first=0, last=9)
    assert not ask(admin_client, procedure, remove=Cut.objects.get().id)
    assert not stored_files.listing("frames")
    assert not ask(admin_client, procedure, kind="still", at=37)
    study = Study.objects.get()
    frame = study.stimuli.get()
    assert (study.has_clips, study.condition.max_points, frame.reference) == (False, 3, None)
    assert number_of(Image.open(BytesIO(blanking.picture(frame)))) == 37

    admin_client.post(f"{PAGE}{procedure.id}/cut/", {"kind": "still", "at": 5})
    assert "still being cut" in admin_client.post(f"{PAGE}{procedure.id}/erase/", follow=True).text
    study.model_runs.create(name="A model", kind="points", points=[])
    assert "are fixed" in ask(admin_client, procedure, kind="still", at=6)
    assert "are fixed" in Cut.objects.get(first=5).error
    assert study.stimuli.count() == 1


def test_the_last_scored_clip_is_not_removed_while_others_stay(admin_client, procedure):
    for first in (0, 10):
        ask(admin_client, procedure, kind="clip", first=first, last=first + 9)
    scored, other = Cut.objects.all()
    Stimulus.objects.filter(cut=other).update(role=Stimulus.Role.PRACTICE)
    assert "needs at least one clip" in ask(admin_client, procedure, remove=scored.id)
    assert not ask(admin_client, procedure, remove=other.id) + ask(admin_client, procedure, remove=scored.id)


def test_a_file_that_is_no_video_is_named_and_not_kept(admin_client, procedure):
    page = admin_client.post(PAGE, {"files": SimpleUploadedFile("notes.mp4", b"Just some words")}).url
    stored = (second := Procedure.objects.last()).video.name
    preview_job(second.id)
    assert "notes.mp4 is " in admin_client.get(page).text
    assert not default_storage.exists(stored)
