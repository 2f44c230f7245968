"""A subgroup's results are those of a study that has only its frames."""

import math

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from survey.results.computing import refresh
from survey.results.exports.catalogue import EXPORTS
from survey.results.exports.sheets import records
from survey.results.models import Layer
from survey.results.report import subgroups
from survey.results.study_analysis import analyse_study
from tests.support.answers import ON_LEFT, ON_RIGHT, WIDE, add_diagnoses, diagnosis_study, rated_crossover
from tests.support.clip_models import add_clip_model
from tests.support.clips import LOWER, NOWHERE, UPPER, make_clip_study, on
from tests.support.designs import add_reading
from tests.support.prompts import add_boxes

pytestmark = pytest.mark.django_db


def table(analysis, name, **where):
    return [row for row in records(EXPORTS[name].rows(analysis)) if where.items() <= row.items()]


def of_only(study, names):
    """The analysis of the same readings, with every other frame and its trials gone."""
    for reading in study.readings.all():
        reading.trials.exclude(stimulus__name__in=names).delete()
    study.readings.update(stored=len(names))
    study.stimuli.exclude(name__in=names).update(role="out")
    return analyse_study(study)


def assert_as_a_study_of_their_own(study, names, models=False):
    study.removes_outliers = False
    study.save()
    study.stimuli.update(modality="WL")
    study.stimuli.filter(name__in=names).update(modality="NBI")
    whole = analyse_study(study)
    ours, of_models = (table(whole, name, value="NBI") for name in ("subgroups", "model_subgroups"))
    alone = of_only(study, names)
    assert len(of_models) == models and any(row["n"] for row in ours)
    expected = table(alone, "groups") + (table(alone, "models") if models else [])
    for row, own in zip(ours + of_models, expected, strict=True):
        shared = {name: math.nan if own[name] is None else own[name] for name in row if name in own}
        shared = {name: value for name, value in shared.items() if not name.endswith(("_low", "_high"))}
        assert len(shared) > 4 and {name: row[name] for name in shared} == pytest.approx(shared, nan_ok=True)
    return ours, of_models, alone


def test_ratings_in_two_conditions(tmp_path):
    study = rated_crossover(tmp_path)
    add_boxes(study, {"p2": [(128, 144, 64, 72, 0.9)], "c3": [(0, 0, 9, 9, 0.7)], "p3": [(0, 0, 9, 9, 0.6)]})
    ours, (model,), alone = assert_as_a_study_of_their_own(study, ["p2", "p3", "c1", "c3"], models=True)
    row = next(row for row in ours if row["n"] and row["condition"] == "aided")
    for name, metric in (("intervals", "sens"), ("intervals", "spec"), ("areas", "auc"), ("areas", "wafroc")):
        (main,) = table(alone, name, condition="aided", experience=">1000", metric=metric, model=None)
        for end in ("low", "high", "set_low", "set_high"):
            assert row[f"{metric}_{end}"] == pytest.approx(main[end])
    (area,) = table(alone, "areas", model="Detector", metric="wafroc")
    assert (model["wafroc"], model["wafroc_low"]) == pytest.approx((area["estimate"], area["low"]))
    assert (row["stimuli"], row["lesions"], row["cases"]) == (4, 3, 4)


def test_diagnoses(tmp_path):
    study = diagnosis_study(tmp_path, "aahhs", positive_diagnosis="adenoma")
    for number, letters in enumerate(["Aahhs", "aHh-s", "hAHss"]):
        add_diagnoses(study, f"r{number}", letters)
    (serrated,) = table(analyse_study(study), "subgroups", value="serrated", n=3)
    assert serrated["diagnosis_acc"] == 100 and "lesions" not in serrated
    assert_as_a_study_of_their_own(study, ["f01", "f02", "f03"])


def test_clips(tmp_path):
    study = make_clip_study(tmp_path)
    for number in range(3):
        plan = {
            "polyp-two": [on(LOWER, 12 + number)],
            "polyp-one": [on(UPPER, 6)],
            "clear-b": [(*NOWHERE, 4)],
        }
        add_reading(study, f"r{number}", "", plan)
    add_clip_model(study, "Net", {"polyp-two": [on(UPPER, 9)], "clear-a": [(*NOWHERE, 4)]})
    _, (model,), _ = assert_as_a_study_of_their_own(study, ["polyp-two", "clear-b"], models=True)
    assert model["mean_reaction_5s"] == pytest.approx((0.4 + 5) / 2)


def test_a_column_is_added_after_opening_and_put_in_ranges(study, people):
    for number in range(5):
        add_reading(
            study, f"r{number}", "", {"polyp-one": [ON_LEFT], "polyp-two": [ON_RIGHT], "clear-a": [WIDE]}
        )
    page = reverse("staff:subgroups", args=[study.slug])
    assert "no such column yet" in people.editor.get(page).text
    content = "frame;Size;lesions;site\npolyp-one;4;1;x\npolyp-two;12,5;2;x\nclear-a;;0;x\nclear-b;NA;0;x\n"
    upload = {"table": SimpleUploadedFile("a.csv", content.encode())}
    people.editor.post(reverse("staff:frame_table", args=[study.slug]), upload)
    cut = reverse("staff:cut_points", args=[study.slug]), {"column": "size", "starts": "6 10"}
    assert people.analyst.post(*cut).status_code == 403
    people.editor.post(*cut)
    refresh(study, layer=Layer.STATISTICS)
    shown = people.analyst.get(page).text
    assert "Results by Size (ranges)" in shown and "“site” has only one value" in shown
    assert "In no subgroup: 2 frames without a value" in shown and "Save the ranges" not in shown
    analysis = analyse_study(study)
    rows = table(analysis, "subgroups", n=5)
    assert [row["value"] for row in rows] == ["0", "1", "2", "4", "12,5", "<6", "≥10"]
    assert [row["sens"] for row in rows[3:]] == [100, 50] * 2 and math.isnan(rows[3]["spec"])
    assert (rows[3]["sens_low"], rows[3]["cases"]) == (None, None)
    assert "on these frames) for <6 (1 lesion) and 50.0% (" in next(subgroups.results(analysis))


def test_a_column_of_many_values_is_named(tmp_path):
    study = diagnosis_study(tmp_path, "a" * 13)
    for size, frame in enumerate(study.frames):
        study.stimuli.filter(id=frame.id).update(metadata=frame.metadata | {"size": str(size)})
    analysis = analyse_study(study)
    assert "“size” has 13 values, which are numbers" in subgroups.blocks(analysis)[-1].text
    assert not table(analysis, "subgroups")
