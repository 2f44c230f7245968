"""An ambiguous upload waits for an answer. The question here is made up, so that any reader's would do."""

import io
import pickle
from contextlib import contextmanager
from datetime import timedelta
from zipfile import ZipFile

import numpy as np
import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from PIL import Image

from scoring.ambiguity import Ambiguous, Choice, Preview
from scoring.files.predictions import read_predictions
from survey.ai.uploads import import_job, upload_model
from survey.backups.layout import rows_entry
from survey.backups.writing import back_up
from survey.site.cleanup import sweep_files
from survey.studies import blanking, stored_files, upload_questions, uploads
from survey.studies.importing import FRAMES_UPLOAD
from survey.studies.lifecycle import close_study
from survey.studies.models import Study, Upload
from tests.support.jobs import drain

pytestmark = pytest.mark.django_db(transaction=True)

MODELS = "/admin/studies/small/results/models/"
TABLE = b"frame,x,y\npolyp-one,160,180\n"


@pytest.fixture
def seen(monkeypatch):
    """The options of each reading of the file, which is ambiguous until labels are chosen."""
    calls = []

    def read(*given, options, **rest):
        calls.append(options)
        if options.labels:
            return read_predictions(*given, **rest)
        preview = Preview("polyp-one", (640, 360), np.array([[500.0, 100.0]]), regions=np.eye(4, dtype=int))
        choices = [Choice(f"<b>{n}", "Detail.", {"labels": [n]}, [preview]) for n in "123"]
        raise pickle.loads(pickle.dumps(Ambiguous("Give --labels.", "Which are lesions?", choices, True)))

    monkeypatch.setattr("survey.ai.runs.read_predictions", read)
    return calls


@pytest.fixture
def asking(study, people, seen):
    people.editor.post(MODELS, {"name": "Net", "threshold": 0.5, "files": SimpleUploadedFile("p.csv", TABLE)})
    drain()
    return study.uploads.get()


def reply(client, upload, **fields):
    address = f"/admin/studies/small/uploads/{upload.id}/answer/"
    return client.post(address, {"question": upload.question["key"], **fields}, follow=True)


def stored(upload):
    return [default_storage.exists(name) for name in upload.all_files]


def test_nothing_is_stored_until_the_answer_and_then_the_files_go(study, people, asking, seen):
    page = people.editor.get(MODELS).text
    assert "Which are lesions?" in page and "&lt;b&gt;2" in page and "--labels" not in page
    assert "Which are lesions?" not in people.analyst.get(MODELS).text
    import_job(asking.id)  # As after a crash just past the question.
    sweep_files()
    assert not study.model_runs.exists() and stored(asking) == [True] * 4

    reply(people.editor, asking, choice=["0", "2"])
    drain()
    assert seen[-1].labels == ("1", "3")
    assert len(study.model_runs.get().points) == 1 and not any(stored(asking))
    assert study.audit.filter(action='Answered "<b>1; <b>3" about the upload of Net').exists()


def test_an_older_tab_or_no_choice_changes_nothing(people, asking):
    assert "Choose at least one" in reply(people.editor, asking).text
    assert "since this page was shown" in reply(people.editor, asking, choice="0", question="older").text
    assert reply(people.analyst, asking, choice="0").status_code == 403
    assert Upload.objects.get().question == asking.question


def test_discarding_deletes_the_files(people, asking):
    reply(people.editor, asking, discard="yes")
    assert not Upload.objects.exists() and not any(stored(asking))
    assert "since this page was shown" in reply(people.owner, asking, choice="0").text


def test_a_new_upload_under_its_name_replaces_one_that_waits(study, people, asking):
    for name in ("Other", "Net"):
        people.editor.post(
            MODELS, {"name": name, "threshold": 0.5, "files": SimpleUploadedFile("p.csv", TABLE)}
        )
    drain()
    assert sorted(one.options["name"] for one in study.uploads.all()) == ["Net", "Other"]
    assert not any(stored(asking))


def test_no_upload_of_frames_waits_where_no_page_shows_it(study, monkeypatch):
    def ask(*_, **__):
        raise Ambiguous("Message.", "Question?", [Choice("Yes", "", {})])

    monkeypatch.setattr("survey.studies.importing.read_stimuli", ask)
    empty = Study.objects.create(slug="empty", title="Empty")
    first, second, late = (
        uploads.receive(one, FRAMES_UPLOAD, {"frames.zip": io.BytesIO(b"zip")}, ask=True)
        for one in (empty, empty, study)
    )
    drain()
    assert list(Upload.objects.filter(question__isnull=False)) == [second]
    assert [stored(one) for one in (first, second, late)] == [[False], [True], [False]]


def test_a_backup_starts_again_if_a_question_is_answered_meanwhile(people, asking, monkeypatch, tmp_path):
    snapshot = stored_files.snapshot

    @contextmanager
    def answered_after():
        with snapshot():
            yield
        reply(people.editor, asking, choice="0")

    monkeypatch.setattr(stored_files, "snapshot", answered_after)
    back_up(tmp_path / "backup.zip", lambda *_: None)
    with ZipFile(tmp_path / "backup.zip") as archive:
        assert asking.question["key"] not in archive.read(rows_entry("studies.upload")).decode()


def test_an_unanswered_question_expires(people, asking):
    upload_questions.expire()
    assert all(stored(asking))
    Upload.objects.update(created_at=timezone.now() - timedelta(days=8))
    upload_questions.expire()
    assert not any(stored(asking)) and "within 7 days" in people.editor.get(MODELS).text


def test_a_preview_lies_over_the_frame_as_it_is_now_blanked(study, people, asking):
    def pixels():
        got = people.editor.get(f"/admin/studies/small/uploads/{asking.id}/preview.jpg?show=1-0")
        return np.asarray(Image.open(io.BytesIO(got.content))).astype(int)

    before = pixels()
    assert abs(before[100, 500] - (240, 228, 66)).max() < 30 and before[340, 20, 0] > 150
    close_study(study)
    blanking.blank(study, study.stimuli.all(), [0, 0.8, 0.2, 1])
    assert pixels()[340, 20].max() < 20


def test_a_program_gets_the_message_and_no_question(study, seen):
    upload_model(study, "Net", 0.5, {"p.csv": io.BytesIO(TABLE)}, "script", "the API")
    drain()
    assert Upload.objects.values_list("error", "question").get() == ("Give --labels.", None)
