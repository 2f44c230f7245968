"""Uploading experts' masks to a study, and downloading masks."""

import io
import json
from zipfile import ZipFile

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image
from pycocotools.coco import COCO

from scoring.ambiguity import Ambiguous, Choice
from scoring.files.sources import read_source
from scoring.rules.lesions import Region, Truth, find_lesions
from survey.baselines import archives
from survey.jobs.worker import drain
from survey.results.gallery.overlay import outlined
from survey.studies import decisions, mask_versions, masks, outlines, upload_questions
from survey.studies.importing import import_study
from tests.support.agreeing import (
    BOX,
    ELSEWHERE,
    SHIFTED,
    labels_with,
    make_bare_study,
    outline,
    state_of,
    truth_with,
)

PAGE = "/admin/studies/bare/outlines/"
TOUCHING = [BOX, (60, 20, 90, 60)]


def png(labels):
    file = io.BytesIO()
    Image.fromarray(labels > 0).save(file, "PNG")
    return file.getvalue()


def upload(client, entries):
    file = io.BytesIO()
    with ZipFile(file, "w") as archive:
        for name, labels in entries.items():
            archive.writestr(name, png(labels))
    client.post(f"{PAGE}upload/", {"files": SimpleUploadedFile("masks.zip", file.getvalue())})
    drain()
    return client.get(PAGE)


def test_uploaded_masks_become_outlines_all_or_none(study, admin_client):
    outline(study, "a", First=[ELSEWHERE])
    entries = {
        "experts/first/a.png": labels_with(BOX),
        "experts/second/a.png": labels_with(SHIFTED),
        "experts/second/b.png": labels_with(),
    }
    page = upload(admin_client, entries | {"experts/second/c.png": np.ones((9, 9))})
    assert "No outline was added" in page.text and study.annotations.count() == 1

    page = upload(admin_client, entries)
    assert "Uploaded 3 outlines by First, second. Replacing an earlier outline: 1." in page.text
    assert [state_of(study, name).agreement.counts for name in "abc"] == [(1, 1), (0,), ()]
    assert (state_of(study, "a").agreement.dice, study.without_truth.count()) == (0.75, 4)

    page = upload(admin_client, entries)
    assert "Here already: 3." in page.text and study.annotations.count() == 4
    page = admin_client.post(f"{PAGE}upload/", {"dismiss": page.context["uploads"][0].id}, follow=True)
    assert page.context["uploads"] == []


def test_a_second_upload_does_not_hide_the_first_one_s_question(study, admin_client):
    first = study.uploads.create(kind="outlines", files={})
    upload_questions.ask(first, Ambiguous("", "Is it right?", [Choice("Store it", "", {}, [])]))
    page = upload(admin_client, {"experts/second/a.png": labels_with(BOX)})
    assert "Is it right?" in page.text and "Uploaded 1 outline" in page.text


@pytest.mark.parametrize(
    ("name", "folder"), [("Muñoz", "MUN\u0303OZ"), ('=Dr "A"/B', "=Dr _A__B"), ("J. Doe Jr.", "J._Doe_Jr")]
)
def test_a_folder_s_spelling_gives_an_expert_no_second_vote(study, admin_client, name, folder):
    study.experts.create(name=name)
    upload(admin_client, {f"experts/{folder}/a.png": labels_with(BOX)})
    assert outlines.expert_names(study) == [name]


def test_masks_that_came_with_the_frames_are_agreed_and_doubts_are_pointed_out(db, tmp_path, admin_client):
    make_bare_study(tmp_path, "abc")
    for expert, box in (("first", BOX), ("second", SHIFTED)):
        (folder := tmp_path / "bare" / "experts" / expert).mkdir(parents=True)
        (folder / "a.png").write_bytes(png(labels_with(box)))
        (folder / "c.png").write_bytes(png(labels_with(box) * (expert == "first")))
    study = import_study(read_source(tmp_path / "bare"), "agreed")
    a, b = state_of(study, "a"), state_of(study, "b")
    assert (a.status.name, a.frame.truth.description, a.agreement.dice) == (
        "DECIDED",
        "The majority of 2 experts",
        0.75,
    )
    assert b.status.name == "WAITING"
    assert "The experts disagree on 1 frame" in admin_client.get("/admin/studies/agreed/").text
    listed = admin_client.get("/admin/studies/agreed/outlines/").text
    assert listed.count(">To check<") == listed.count(">Decided<") == 1
    decisions.keep(study, [state_of(study, "c").token], "test")
    assert "The experts disagree" not in admin_client.get("/admin/studies/agreed/").text


@pytest.mark.filterwarnings("ignore:__array__ implementation")  # From pycocotools' decoder.
@pytest.mark.parametrize("form", ["png", "coco"])
@pytest.mark.parametrize("query", [{}, {"expert": "Dr A/B"}])
def test_a_download_imports_as_the_same_lesions_and_cases(db, tmp_path, admin_client, form, query):
    boxes = {"video1/0": TOUCHING, "video2/0": [BOX, ELSEWHERE], "video2/1.5": [], "video2/left": None}
    study = make_bare_study(tmp_path)
    for frame, (name, own) in zip(study.stimuli.all(), boxes.items(), strict=True):
        study.stimuli.filter(id=frame.id).update(name=name, case=f"=Muñoz {name[5]}")
        if own is not None:
            outline(study, name, **{"Dr A/B": own})
            decisions.take(study, [state_of(study, name).token], "majority", "test")
    outlines.set_aside(study, "Dr A/B", "test")
    response = admin_client.get(f"{PAGE}masks.zip", {"format": form} | query)
    (file := tmp_path / "download.zip").write_bytes(response.getvalue())
    assert study.audit.first().action.startswith("Downloaded the")

    again = import_study(read_source(file), "again")
    assert [(frame.name, frame.case) for frame in again.frames] == [
        (f.name, f.case) for f in study.frames[:3]
    ]
    for frame in again.frames:
        assert np.array_equal(masks.read_labels(frame), labels_with(*boxes[frame.name]))
    if form == "coco":
        coco = COCO()
        coco.dataset = json.loads(ZipFile(file).read("annotations.json"))
        coco.createIndex()
        assert np.array_equal(coco.annToMask(coco.anns[2]), labels_with(*TOUCHING) == 2)
        assert coco.anns[2]["bbox"] == [60, 20, 30, 40]


@pytest.mark.parametrize("write", [archives.as_png, archives.as_coco])
def test_a_lesion_in_two_pieces_is_still_one_when_it_is_imported_again(study, tmp_path, write):
    labels = labels_with(BOX, ELSEWHERE).clip(0, 1)
    frame = study.frames.first()
    truth = Truth(find_lesions(labels).runs.renumbered(np.array([1, 1])), (Region(3200, 80.0, 40.0),), ())
    mask_versions.set_drawn(frame, truth, "test", None)
    frame.refresh_from_db()
    with ZipFile(file := tmp_path / "download.zip", "w") as archive:
        for entry in write([(frame, frame.truth)]):
            archive.writestr(*entry)
    assert [again.truth.lesions for again in read_source(file)] == [truth.lesions]


def test_lesions_that_touch_are_outlined_one_by_one(study):
    mask_versions.set_drawn(study.frames.first(), truth_with(*TOUCHING), "test", None)
    lines = outlined(study.frames.first(), 160).lines
    assert [(round(line.xy[:, 0].min()), round(line.xy[:, 0].max())) for line in lines] == [
        (20, 60),
        (60, 90),
    ]
