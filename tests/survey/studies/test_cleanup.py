"""The sweep deletes what no row owns, and nothing else."""

import io
import json
import os
import time
import zipfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection, transaction
from PIL import Image

from survey.backups.writing import back_up
from survey.baselines.publishing import publish
from survey.jobs.models import Job
from survey.jobs.worker import drain
from survey.site import cleanup
from survey.studies import (
    blanking,
    deleting,
    importing,
    mask_versions,
    storage,
    storage_owners,
    stored_files,
    uploads,
)
from survey.studies.importing import FRAMES_UPLOAD, create_study
from survey.studies.models import AuditEntry, Stimulus, StorageId, Study
from tests.support.corrections import correct_mask
from tests.support.protocol import add_readers
from tests.support.studies import make_study, write_source


@pytest.fixture(autouse=True)
def own_storage(transactional_db, settings, tmp_path):
    settings.DATA_DIR, settings.MEDIA_ROOT = tmp_path / "data", tmp_path / "data" / "files"


@pytest.fixture
def study(own_storage, tmp_path):
    return make_study(tmp_path, opened=False)


def swept():
    before = stored_files.present_files()
    cleanup.sweep_files()
    return before - stored_files.present_files()


def test_only_files_that_no_row_owns_are_swept(study, tmp_path):
    add_readers(study, [("r", ">1000", "desktop", {"polyp-one": [(160, 180)]})])
    publish(study, "test")
    two = tmp_path / "small/masks/polyp-two.png"
    for _ in range(2):
        correct_mask(study, "polyp-one", two)
    passing = mask_versions.propose(study.frames.first(), two, "m.png", "test").labels.name
    mask_versions.propose(study.frames.first(), two, "m.png", "test")
    blanking.blank(study, study.frames, [0, 0, 0.1, 0.1])
    drain()
    uploads.receive(study, "model", {"a.csv": io.BytesIO(b"frame,x,y\n")})
    strays = {
        default_storage.save(f"{folder}/stray.jpg", ContentFile(b"x")) for folder in stored_files.FOLDERS
    }
    notes = default_storage.save("notes/the-operator's.txt", ContentFile(b"x"))
    assert swept() == {*strays, passing}
    assert default_storage.exists(notes)


def test_a_file_is_safe_until_its_transaction_ends(study):
    with transaction.atomic():
        with storage.storing("frames") as store:
            name = store(b"x", ".jpg")
            assert not swept()
        assert not swept()
        transaction.set_rollback(True)
    del store
    assert swept() == {name}


def test_a_stop_just_after_the_commit_takes_no_file_from_its_row(study):
    with pytest.raises(KeyboardInterrupt), storage.storing("frames") as store:
        owned, unowned = store(b"x", ".jpg"), store(b"x", ".jpg")
        study.frames.filter(name="clear-a").update(image=owned)
        raise KeyboardInterrupt
    assert (default_storage.exists(owned), default_storage.exists(unowned)) == (True, False)


def forget_the_claim():
    storage_owners.give_up(storage_owners.name_of(storage_owners.own_id()))


@pytest.mark.parametrize(
    "other", ["a new database", "one that never claimed", "a copy", "another data folder"]
)
def test_another_installation_sweeps_nothing_until_told_that_it_is_alone(
    study, tmp_path, admin_client, settings, monkeypatch, other
):
    first = stored_files.present_files()
    if other == "one that never claimed":
        forget_the_claim()
    Study.objects.all().delete()
    if other == "a copy":
        monkeypatch.setitem(connection.settings_dict, "HOST", "elsewhere")
    elif other == "another data folder":
        settings.DATA_DIR = tmp_path / "second"
    else:
        StorageId.objects.all().delete()
    assert not swept()
    make_study(tmp_path, slug="second-study")
    assert not swept()
    assert "Unused files are not being deleted" in admin_client.get("/admin/").text
    page = admin_client.post("/admin/health/", {"take-over": "yes"}, follow=True).text
    assert (swept(), "not being deleted" in page) == (first, False)


def test_an_upgraded_database_gives_others_a_day_to_claim_the_older_frames(study):
    forget_the_claim()
    StorageId.objects.update(inherits=True)
    frame, result = (
        default_storage.save(f"{folder}/0123456789abcdef0123456789abcdef.jpg", ContentFile(b"x"))
        for folder in ("frames", "results")
    )
    with storage.storing("frames") as store:
        newer = store(b"x", ".jpg")
    assert swept() == {result, newer}
    os.utime(
        default_storage.path(f"owners/{storage_owners.name_of(storage_owners.own_id())}"),
        (0, time.time() - 25 * 3600),
    )
    assert swept() == {frame}


def test_the_operator_s_own_things_in_tmp_are_left_alone(study, settings):
    theirs = [
        settings.DATA_DIR / "tmp" / name for name in ("videos/original.mp4", "editor.lock", "../notes.txt")
    ]
    for file in theirs:
        file.parent.mkdir(exist_ok=True)
        file.write_text(str(theirs[-1]))
    swept()
    assert [file.exists() for file in theirs] == [True] * 3


def test_a_baseline_ends_the_unblanked_frames_of_a_study_that_never_opens(study):
    add_readers(study, [("r", ">1000", "desktop", {"polyp-one": [(160, 180)]})])
    blanking.blank(study, study.frames, [0, 0, 0.1, 0.1])
    drain()
    unblanked = set(study.frames.values_list("unblanked", flat=True))
    assert len(unblanked & stored_files.present_files()) == 4
    publish(study, "test")
    drain()
    assert not unblanked & stored_files.present_files()


def test_a_backup_holds_no_waiting_upload_without_its_files(study, tmp_path, monkeypatch):
    uploads.receive(study, "model", {"a.csv": io.BytesIO(b"not a table of points")}, name="m", threshold=0.5)
    snapshot = stored_files.snapshot

    @contextmanager
    def read_meanwhile():
        monkeypatch.setattr(stored_files, "snapshot", snapshot)
        with snapshot():
            yield
        drain()

    monkeypatch.setattr(stored_files, "snapshot", read_meanwhile)
    back_up(tmp_path / "all.zip", lambda *_: None)
    with zipfile.ZipFile(tmp_path / "all.zip") as backup:
        columns = json.loads(backup.read("manifest.json"))["tables"]["studies.upload"]["columns"]
        assert json.loads(backup.read("tables/studies.upload.jsonl"))[columns.index("finished")]


def test_a_deleted_study_leaves_one_line_in_the_log_and_no_file(study, tmp_path, admin_client):
    for mask in ("polyp-two", "polyp-one", "polyp-two"):
        correct_mask(study, "polyp-one", tmp_path / f"small/masks/{mask}.png")
    admin_client.post(f"/admin/studies/small/frames/{study.frames.first().id}/", {"case": "Mrs Smith"})
    assert AuditEntry.objects.filter(action__contains="Mrs Smith").exists()
    drain()
    deleting.delete_study(study, "owner")
    drain()
    swept()
    assert stored_files.present_files() == set()
    assert list(AuditEntry.objects.values_list("action", flat=True)) == ["Deleted the study small"]


def test_an_upload_that_was_given_up_goes_when_another_brings_the_frames(tmp_path):
    source = write_source(tmp_path / "source")
    study = create_study(Study(slug="s", title="S"))

    def send():
        files = {str(path.relative_to(source)): io.BytesIO(path.read_bytes()) for path in source.rglob("*.*")}
        return uploads.receive(study, FRAMES_UPLOAD, files)

    send()
    Job.objects.update(failed=True)
    send()
    drain()
    assert study.frames.count() == 4
    assert not Job.objects.exists()
    assert not [name for name in stored_files.present_files() if name.startswith("uploads/")]


def test_too_little_memory_refuses_an_upload_once(tmp_path, monkeypatch):
    def exhausted(*_, **__):
        raise MemoryError

    monkeypatch.setattr(importing, "read_stimuli", exhausted)
    study = create_study(Study(slug="s", title="S"))
    uploads.receive(study, FRAMES_UPLOAD, {"frames.zip": io.BytesIO(b"x")})
    drain()
    assert "too little memory" in study.uploads.get().error
    assert (Job.objects.count(), stored_files.present_files()) == (0, set())


def test_a_backup_holds_a_baseline_s_masks(study, tmp_path):
    add_readers(study, [("r", ">1000", "desktop", {"polyp-one": [(160, 180)]})])
    published = {name for _, name in publish(study, "test")[0].masks if name}
    for _ in range(2):
        correct_mask(study, "polyp-one", tmp_path / "small/masks/polyp-two.png")
    back_up(tmp_path / "all.zip", lambda *_: None)
    with zipfile.ZipFile(tmp_path / "all.zip") as backup:
        assert {f"files/{name}" for name in published} <= set(backup.namelist())


@pytest.mark.parametrize("worker_has_run", [True, False])
def test_a_backup_holds_only_blanked_frames(study, tmp_path, worker_has_run):
    blanking.blank(study, study.frames, [0, 0, 0.25, 0.25])
    if worker_has_run:
        blanking.blank_job(study.id)
    back_up(tmp_path / "all.zip", lambda *_: None)
    with zipfile.ZipFile(tmp_path / "all.zip") as backup:
        manifest = json.loads(backup.read("manifest.json"))
        pictures = {name: backup.read(f"files/{name}") for name in manifest["files"] if name.endswith(".jpg")}
        columns = manifest["tables"]["studies.stimulus"]["columns"]
        lines = backup.read("tables/studies.stimulus.jsonl").splitlines()
    assert [np.asarray(Image.open(io.BytesIO(one)))[:80, :150].max() < 40 for one in pictures.values()] == [
        True
    ] * 4
    for frame in (Stimulus(**dict(zip(columns, json.loads(line), strict=True))) for line in lines):
        assert (frame.image_bytes, frame.undoable_blanks) == (len(pictures[frame.image.name]), False)
    assert study.frames.first().undoable_blanks
    assert list(Path(tmp_path).glob("*.part")) == []
