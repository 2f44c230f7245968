"""Turning off the time limit, calibration and the outlier rule."""

import json
import re

import pytest
from django.core.management import call_command

from survey.api.serializers import StudySerializer
from survey.readings.models import CalibrationRun, Trial
from survey.readings.timeline import progress_with_timeline
from survey.results.computing import refresh
from survey.studies import switches
from survey.studies.catalogues import catalogue
from survey.studies.copying import copy_study
from survey.studies.default_texts import default_texts
from survey.studies.design_checks import design_cautions
from survey.studies.models import Condition, Design, Study
from tests.support.bodies import calibration_body
from tests.support.protocol import ApiReader
from tests.support.studies import open_as_made, write_source
from tests.support.tasks import DIAGNOSIS, make_design

ALL_OFF = dict.fromkeys(switches.RULES, False)
TICKED = {"no_time_limit": "on", "no_calibration": "on", "no_outlier_rule": "on"}
HIT = {"polyp-one": [(80, 90)]}


def test_the_boxes_are_saved_copied_and_frozen(draft, researcher):
    pilot = ApiReader(draft, draft.invitations.create(pilot=True)).begin()
    stale = researcher.form("design/", "no_time_limit")
    researcher.save("design/", **TICKED, max_points=2)
    researcher.send(stale, max_points=4)
    study = Study.objects.get()
    assert switches.settings_of(study) == switches.settings_of(copy_study(study, "ana")) == ALL_OFF
    assert (
        study.audit.filter(action="Turned the time limit off, calibration off, the outlier rule off").count()
        == 1
    )
    # The default instructions that the page sent back did not become the study's own.
    assert not any(study.texts.values())
    assert pilot.post("resume", {}).status_code >= 400
    assert "Readers have no time limit" in researcher.page()

    form = researcher.form("design/", "no_time_limit")
    open_as_made(study)
    assert "frozen" in researcher.send(form, no_outlier_rule=[])
    assert switches.settings_of(Study.objects.get(id=study.id)) == ALL_OFF


def test_a_study_does_not_open_with_own_texts_that_promise_a_limit(draft, researcher):
    Study.objects.update(texts={"en": {"instructions": "You have {seconds} seconds."}})
    assert "{seconds} gives one in your instructions" in researcher.save("design/", no_time_limit="on")
    assert "There is no time limit, but" in researcher.post("open/")
    assert Study.objects.get().state == "draft"


@pytest.mark.parametrize(
    ("timed", "text", "cautions"),
    [
        (False, "You have **10** seconds.", 1),
        (False, "Sie haben 10 Sek.", 1),
        (False, "Look at 6 segments in 2 sections.", 0),
        (True, "There is no time limit.", 1),
        (True, "You have 100 seconds.", 1),
        (True, "You have 10s.", 0),
        (True, "You have {seconds} seconds.", 0),
    ],
)
def test_a_typed_time_that_is_not_the_limit_is_pointed_out(draft, timed, text, cautions):
    draft.conditions.update(timed=timed)
    Study.objects.update(texts={"en": {"instructions": text}})
    assert len(design_cautions(Study.objects.get())) == cautions


@pytest.mark.parametrize("design", Design.values)
def test_no_default_text_names_a_limit(draft, design):
    draft.design = design
    for task in (Condition(), Condition(**DIAGNOSIS), Condition(takes_points=False, rating="frame")):
        task.timed, task.name = False, "" if design == "single" else "unaided"
        assert not re.findall(r"\{\w*seconds\}|s left on", json.dumps(default_texts(draft, task, "en")))
    draft.has_clips = True
    texts = default_texts(draft, Condition(timed=False, **DIAGNOSIS), "en")
    assert "{diagnosis_seconds}" not in json.dumps(texts)
    assert texts["ready"] == catalogue("reader", "en")["ready"] | catalogue("clips", "en")["ready"]


def test_without_a_limit_any_time_is_stored_and_nothing_times_out(db, tmp_path):
    reader = ApiReader(make_design(tmp_path, timed=False, **DIAGNOSIS)).begin()
    steps = progress_with_timeline(reader.invitation.token)["timeline"]
    trial = next(step for step in steps if step["type"] == "trial")
    assert (trial["seconds"], trial["questions"]["diagnosis"]["seconds"]) == (None, None)
    slow = reader.body(1, diagnosis_ms=9e5) | {"visible_ms": 7e6}
    assert reader.post("trial", slow | {"ended": "timeout"}).status_code == 400
    assert reader.post("trial", reader.body(1, diagnosis=None)).status_code == 400
    assert reader.post("trial", slow).status_code == 200
    assert Trial.objects.get().visible_ms == 7e6


def test_results_claim_no_rule_that_was_off(draft, client, tmp_path):
    link = draft.calibration_path
    for _ in range(5):
        assert (
            client.post(f"{link}calibration", calibration_body(offset=(9, 0)), "application/json").status_code
            == 200
        )
    switches.set_rules(draft, "ana", **ALL_OFF)
    assert "needs no calibration" in client.get(link).text
    assert client.post(f"{link}calibration", calibration_body(), "application/json").status_code >= 400
    open_as_made(draft)
    readers = [ApiReader(draft).begin().read(HIT) for _ in range(2)]
    assert "white cross" not in readers[0].get("").text
    assert CalibrationRun.objects.count() == 5

    said = json.dumps(refresh(draft, tmp_path).summary)
    assert "with no time limit" in said
    assert "paper, as calibration was turned off" in said
    claims = r"\b10 s\b|a calibration of|practice, calibration|enough runs|own tolerance"
    claims += "|as outliers|outliers anew|Outliers kept"
    assert re.findall(claims, said) == []
    call_command("publish_baseline", "small", tmp_path / "baseline.json")
    baseline = json.loads((tmp_path / "baseline.json").read_text())
    assert [baseline["rules"][name] for name in ("seconds", "min_calibration_runs", "outlier_fence")] == [
        None
    ] * 3
    assert {one["source"] for one in baseline["tolerances"]} == {"paper"}


def test_import_study_takes_the_switches_and_the_api_shows_them(db, tmp_path, rf, admin_user):
    options = ["--design", "crossover", "--no-time-limit", "--no-calibration", "--outlier-rule"]
    call_command("import_study", write_source(tmp_path / "set", size=(160, 90)), "--slug", "s", *options)
    request = rf.get("/")
    request.user = admin_user
    shown = StudySerializer(Study.objects.get(), context={"request": request}).data
    assert [shown[name] for name in ("seconds", *switches.RULES)] == [None, False, False, True]
    assert shown["task"]["diagnosis_seconds"] is None
