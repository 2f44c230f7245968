"""Agreement between readers, and differences between models, as files and sentences."""

import pytest

from survey.ai.models import ModelRun
from survey.results import model_pairs as pairing
from survey.results.report import model_pairs, reader_agreement
from survey.results.study_analysis import analyse_study
from tests.support.answers import ON_LEFT, ON_RIGHT, WIDE, add_diagnoses, diagnosis_study, rated
from tests.support.clip_models import add_clip_model
from tests.support.clips import NOWHERE, UPPER, make_clip_study, on
from tests.support.designs import add_reading
from tests.support.prompts import add_boxes
from tests.support.studies import LEFT, make_study
from tests.survey.results.test_subgroups import table

pytestmark = pytest.mark.django_db


def test_agreement_on_lesions_frames_and_ratings(study):
    study.conditions.update(rating="point")
    add_reading(study, "a", "", {"polyp-one": rated((ON_LEFT, 5)), "polyp-two": rated((ON_LEFT, 5))})
    second = {
        "polyp-one": rated((ON_LEFT, 5)),
        "polyp-two": rated((ON_RIGHT, 4)),
        "clear-a": rated((WIDE, 1)),
    }
    add_reading(study, "b", "", second, experience="<200")
    analysis = analyse_study(study)
    rows = table(analysis, "reader_agreement", experience="all", metric="percent")
    # With no mark, the scale has six steps, and answers a step apart agree by 1 - 1/25.
    expected = {"found": 100 / 3, "marked": 75, "rating": 98}
    assert {row["answer"]: row["estimate"] for row in rows} == pytest.approx(expected)
    assert {row["estimate"] for row in table(analysis, "reader_agreement", experience="<200")} == {None}
    assert "was found, agreement among 2 readers was 33.3%" in next(reader_agreement.results(analysis))


def test_the_kappa_of_diagnoses_is_the_same_in_both_files(tmp_path):
    study = diagnosis_study(tmp_path, "aahhs")
    for number, letters in enumerate(["Aahhs", "aHh-s", "hAHss", "aahhs", "aahha"]):
        add_diagnoses(study, f"r{number}", letters)
    analysis = analyse_study(study)
    (ours,) = table(analysis, "reader_agreement", experience="all", metric="kappa")
    (other,) = table(analysis, "diagnoses", experience="all", metric="kappa", confidence="any")
    assert ours["low"] < ours["estimate"] == pytest.approx(other["estimate"])


def test_pairs_of_the_studys_own_models(tmp_path, monkeypatch):
    names = [f"p{number}" for number in range(9)]
    study = make_study(tmp_path, {name: [LEFT] for name in names}, (100, 50), independent_frames=True)
    for model, found in {"A": names, "B": names[:1], "C": names[1:3], "Theirs": names}.items():
        add_boxes(study, {name: [(20, 20, 10, 10)] for name in found}, model)
    submission = {
        "outside_team": study.outside_teams.create(name="x"),
        "upload": study.uploads.create(files={}),
    }
    ModelRun.objects.filter(name="Theirs").update(**submission)
    analysis = analyse_study(study)
    rows = table(analysis, "model_pairs", metric="sens")
    discordant = [(row["a"], row["b"], row["only_a"], row["only_b"]) for row in rows]
    assert discordant == [("A", "B", 8, 0), ("A", "C", 7, 0), ("B", "C", 1, 2)]
    assert rows[0]["difference"] == pytest.approx(800 / 9)
    assert rows[0]["p_holm"] == pytest.approx(3 * rows[0]["p"]) and rows[0]["p_holm"] < 0.05
    assert "A minus B was 88.9 percentage points in sensitivity" in next(model_pairs.results(analysis))
    monkeypatch.setattr(pairing, "MOST_MODELS", 2)
    assert [(one.a, one.b) for one in pairing.model_pairs(analysis.first)] == [("A", "B"), ("A", "C")]


def test_models_on_clips_of_unknown_cases(tmp_path):
    study = make_clip_study(tmp_path)
    study.stimuli.update(case="")
    add_clip_model(study, "A", {"polyp-one": [on(UPPER, 10)], "clear-a": [(*NOWHERE, 4)]})
    add_clip_model(study, "B", {})
    analysis = analyse_study(study)
    rows = {row["metric"]: row for row in table(analysis, "model_pairs")}
    assert rows["alarms_per_minute"]["difference"] == pytest.approx(60 / 12)
    assert rows["mean_reaction_5s"]["difference"] == pytest.approx((0.5 - 5) / 3)
    assert {row["low"] for row in rows.values()} == {None}
    assert "Not every clip has a case" in model_pairs.blocks(analysis)[0].note
