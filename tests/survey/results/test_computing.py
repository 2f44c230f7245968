"""From stored trials to exported files."""

from datetime import timedelta

from django.core.files.storage import default_storage
from django.utils import timezone

from survey.imports.readings_file import read_readings
from survey.imports.storing import store_readings
from survey.jobs.models import Job
from survey.jobs.worker import drain
from survey.readings.models import Participant
from survey.results.computing import refresh
from survey.results.freshness import include_new_trials
from survey.results.models import Score
from tests.support.bodies import calibration_body, trial_body
from tests.support.jobs import result, sweep
from tests.support.protocol import ApiReader
from tests.support.studies import make_study, read_csv

# The left lesion's last column is 191. At this width a phone may miss by 8.9 px, a desktop by 1.6.
NEAR = {"polyp-one": [(196.5, 180)]}


def exported(study, folder, name):
    refresh(study, folder)
    return read_csv(folder / name)


def test_the_worker_scores_a_reading_and_no_request_does(study):
    ApiReader(study).begin().read({"polyp-two": [(160, 180), (480, 180)], "clear-a": [(5, 5)]})
    assert not Score.objects.exists()
    drain()
    assert [Score.objects.get().metrics[name] for name in ("tp", "tn", "fp", "fn")] == [2, 1, 1, 1]
    assert result().summary["flow"]["included"] == 1


def test_tolerance_follows_the_device_and_then_the_study_s_own_runs(study, tmp_path, client):
    ApiReader(study).begin(device="phone", offset=(2, 0)).read(NEAR)
    ApiReader(study).begin(device="desktop").read(NEAR)
    assert [row["tp"] for row in exported(study, tmp_path, "readers.csv")] == ["1", "0"]
    for _ in range(4):
        body = calibration_body("phone", (2, 0))
        for _ in range(2):
            client.post(f"{study.calibration_path}calibration", body, "application/json")
    drain()
    assert [score.metrics["tp"] for score in Score.objects.all()] == [0, 0]
    phone = exported(study, tmp_path, "calibration.csv")[-1]
    assert (phone["runs"], float(phone["used"]), phone["source"]) == ("5", 2, "study")


def test_a_partial_reading_has_no_metrics_and_joins_no_group(study, tmp_path):
    ApiReader(study).begin().read({}, frames=3)
    (row,) = exported(study, tmp_path, "readers.csv")
    assert (row["status"], row["tn"], row["reason"]) == ("partial", "", "3 of 4 frames")
    assert {(group["n"], group["sens"]) for group in read_csv(tmp_path / "groups.csv")} == {("0", "")}


def test_exported_readings_import_into_the_same_scores(study, tmp_path):
    ApiReader(study).begin(device="phone").read({"polyp-one": [(199.99999999, 180), (1 / 3, 2)]})
    Participant.objects.update(name="=1+1 Muñoz")
    (before,) = exported(study, tmp_path, "readers.csv")
    assert (tmp_path / "readers.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert (before["reader"], before["tp"]) == ("'=1+1 Muñoz", "1")
    copy = make_study(tmp_path, slug="copy")
    store_readings(copy, read_readings(copy, tmp_path / "readings.csv"), "readings.csv")
    imported = {"source": "imported", "text_version": "", "last_text_version": ""}
    assert exported(copy, tmp_path, "readers.csv") == [before | imported]


def test_a_frame_is_scored_with_the_device_that_showed_it(study, tmp_path):
    reader = ApiReader(study).begin(device="desktop")
    polyp = study.frames.get(name="polyp-one").id
    for position, frame in enumerate(reader.reading.order, 1):
        reader.post(
            "trial", trial_body(position, NEAR["polyp-one"] if frame == polyp else [], device="phone")
        )
    assert [(row["device"], row["tp"]) for row in exported(study, tmp_path, "readers.csv")] == [
        ("desktop", "1")
    ]


def test_outdated_files_are_deleted(study, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        old, new = refresh(study), refresh(study)
    assert [default_storage.exists(result.files["groups.csv"]) for result in (old, new)] == [False, True]


def test_an_analysis_that_was_given_up_is_tried_again_an_hour_later(study):
    ApiReader(study).begin().read({})
    # As each failed try has done.
    include_new_trials(study)
    for minutes, scored in ((50, 0), (70, 1)):
        Job.objects.update(failed=True, attempts=5, not_before=timezone.now() - timedelta(minutes=minutes))
        sweep()
        assert Score.objects.count() == scored
