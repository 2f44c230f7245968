"""Results, pages and files of studies with two conditions, or with another task than the paper's."""

import json
import re
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.db.models import F
from python_calamine import CalamineWorkbook

from scoring.errors import InputError
from scoring.files.baseline import Baseline
from survey.api.models import issue_token
from survey.baselines.publishing import publish
from survey.imports.readings_file import read_readings
from survey.imports.storing import store_readings
from survey.results.computing import refresh
from survey.results.exports.catalogue import EXPORTS
from survey.results.exports.sheets import records
from survey.results.models import Score
from survey.results.report import methods, sensitivity, style
from survey.results.study_analysis import analyse_study
from survey.studies.lifecycle import open_study
from tests.support.designs import add_reading
from tests.support.prompts import add_prompts
from tests.support.protocol import ApiReader
from tests.support.studies import PLAN, make_study, read_csv

pytestmark = pytest.mark.django_db

HIT, MISS = (160, 180), (440, 70)
KINDS = {"polyp-one": "adenoma", "polyp-two": "adenoma", "clear-a": "normal", "clear-b": "normal"}


def ask_diagnosis(study, kinds=KINDS, **task):
    choices = [{"value": value, "label": {"en": value, "es": value}} for value in ("adenoma", "normal")]
    study.conditions.update(diagnosis_column="kind", diagnoses=choices, **task)
    for name, kind in kinds.items():
        study.stimuli.filter(name=name).update(metadata={"kind": kind}, case=name)


def cells(rows, *columns, **where):
    return [tuple(row[name] for name in columns) for row in rows if where.items() <= row.items()]


@pytest.fixture
def export(tmp_path, monkeypatch):
    """Writes a study's files. Drawing is slow, so a figure's file holds only its stamp."""
    monkeypatch.setattr(style, "save", lambda _, stem, stamp: stem.with_suffix(".svg").write_text(stamp))

    def write(study):
        (folder := tmp_path / "out").mkdir()
        summary = refresh(study, folder).summary
        tables = {path.stem: read_csv(path) for path in folder.glob("*.csv")}
        paragraph = summary["pages"]["methods"][0]["text"]
        return SimpleNamespace(folder=folder, summary=summary, tables=tables, methods=paragraph)

    return write


def imported(study, made):
    store_readings(study, read_readings(study, made.folder / "readings.csv"), "readings.csv")
    return study


def scored(study):
    """The rows of readers.csv that an import can give back."""
    rows = records(EXPORTS["readers"].rows(analyse_study(study)))
    only_here = dict.fromkeys(("source", "text_version", "last_text_version"))
    return {(row["reader"], row["condition"]): row | only_here for row in rows if row["status"] == "included"}


def rated_crossover(folder, slug="small"):
    study = make_study(folder, slug=slug, opened=False, design="crossover")
    ask_diagnosis(study, rating="point")
    add_prompts(study)
    open_study(study)
    return study


def test_a_crossover_gives_each_condition_its_own_results(tmp_path, export, admin_client, admin_user):
    study = rated_crossover(tmp_path)
    unaided = {"polyp-one": {"points": [HIT], "rating": [4]}, "clear-b": {"diagnosis": None}}
    aided = unaided | {
        "polyp-two": {"points": [HIT], "rating": [5]},
        "clear-a": {"points": [MISS], "rating": [2], "diagnosis": "normal", "confidence": "low"},
    }
    both = ApiReader(study).begin().read(unaided=unaided, aided=aided)
    both.readings.filter(round__number=1).update(completed_at=F("completed_at") - timedelta(days=16))
    both.wait_out().read(unaided=unaided, aided=aided)
    name, first = both.reading.participant.name, both.reading.round.condition.name
    ApiReader(study).begin("<200").read(unaided=unaided, aided=aided)
    rated = {"clear-a": {"clicks": [MISS], "ratings": [-0.125], "rating": 3.0}, "clear-b": {"rating": 1.5}}
    for condition in ("unaided", "aided"):
        add_reading(study, "Ana", condition, rated)
    made = export(study)
    tables = made.tables
    assert "as no address is kept" in str(made.summary["pages"]["methods"])

    assert cells(
        tables["readers"], "condition", "round", "tp", "fp", "auc", "diagnosis_acc", reader=name
    ) == [
        ("unaided", "1" if first == "unaided" else "2", "1", "0", "0.750000", "50.000000"),
        ("aided", "1" if first == "aided" else "2", "2", "1", "1.000000", "75.000000"),
    ]
    assert cells(tables["groups"], "condition", "n", "tp", experience=">1000") == [
        ("unaided", "2", "0.500000"),
        ("aided", "2", "1.000000"),
    ]
    assert sorted(Score.objects.filter(reading__in=both.readings).values_list("metrics__auc", flat=True)) == [
        0.75,
        1,
    ]
    assert cells(
        tables["readings"], "round", "x", "rating", reader="Ana", condition="aided", frame="clear-a"
    ) == [
        ("", "440.0", "-0.125"),
        ("", "", "3"),
    ]
    assert cells(
        tables["frame_answers"], "question", "answer", "seconds", "timed_out", reader=name, frame="clear-b"
    ) == 2 * [("diagnosis", "", "20.000000", "true")]
    digests = dict(cells(tables["prompts"], "frame", "digest"))
    assert dict(cells(tables["trials"], "frame", "prompts", reader=name, condition="aided")) == digests
    assert cells(tables["models"], "condition", "model") == [("unaided", "Detector")]
    assert cells(tables["points"], "condition", model="Detector") == 3 * [("",)]
    assert (len(tables["answers"]), len(tables["browsers"]), "qualtrics" in tables) == (3, 2, False)
    explained = set(cells(tables["dictionary"], "file", "column"))
    assert {
        (f"{file}.csv", one) for file in EXPORTS for row in tables.get(file, []) for one in row
    } <= explained

    assert (made.summary["flow"]["included"], made.summary["flow"]["partial"]) == (2, 1)
    for said in (
        "in permuted blocks of 2 or 4",
        "a washout of 14 days",
        "readings was 16.0 days",
        "not known for 1 imported reader",
        'the boxes of the model "Detector"',
        "rated each point from 1 to 5",
        "Of 3 readers who started, 0 did not finish both conditions and 1 was still waiting",
        "No reader was removed as an outlier, leaving 2 in both conditions",
        "non-inferior to the group >1000 without AI",
    ):
        assert said in made.methods
    # An embedded picture may hold any three letters.
    report = re.sub(r"base64,[\w+/=]+", "", (made.folder / "report.html").read_text("utf-8"))
    assert not re.search("interquartile|IQR|outliers anew|outliers included|outlier 0", report)
    assert [
        report.count(part)
        for part in (
            "Metrics by device (Without AI)</h3>",
            ">Frames with lesions",
            "frame size</h3>",
            "Verdicts</h3>",
        )
    ] == [
        1,
        2,
        1,
        1,
    ]
    sheets = CalamineWorkbook.from_path(made.folder / "results.xlsx").sheet_names
    assert {"Table 3 unaided", "Table 3 aided", "Table 1", "readers"} <= set(sheets)
    assert (made.folder / "figure-2-distributions-aided.svg").read_text() == "With AI"

    home = "/admin/studies/small/results/"
    assert "<h3>Did AI help?" in admin_client.get(home).text
    for query, shown, other in (("", "Without", "With"), ("?condition=aided", "With", "Without")):
        for section in ("baseline", "gallery", "participation"):
            page = admin_client.get(f"{home}{section}/{query}").text
            assert (f"({shown} AI)</h3>" in page, f"({other} AI)" in page) == (True, False)
        missed = "found by <b>0%</b>. Lesion 2" in admin_client.get(f"{home}gallery/{query}").text
        assert missed == (shown == "Without")
    assert 'aria-label="Condition"' not in admin_client.get(f"{home}calibration/").text

    def api(path):
        token = {"Authorization": f"Token {issue_token(admin_user, path or 'study')}"}
        return admin_client.get(f"/api/v1/studies/small/{path}", headers=token).json()

    about = api("")
    assert (about["design"], about["wait_days"], about["readings"], about["task"]["rating"]) == (
        "crossover",
        14,
        3,
        "point",
    )
    assert {one["started"] for one in map(api("results/")["conditions"].get, ("unaided", "aided"))} == {3}
    assert api("results/conditions/")["count"] == len(tables["conditions"]) > 0
    who = ("reader", "condition", "status")
    assert cells(api("results/readers/")["results"], *who) == cells(tables["readers"], *who)

    assert scored(imported(rated_crossover(tmp_path, "again"), made)) == scored(study)


def test_a_second_look_exports_what_was_kept_and_its_baseline_is_unaided(tmp_path):
    study = make_study(tmp_path, opened=False, design="second-look")
    add_prompts(study)
    open_study(study)
    reader = ApiReader(study).begin().read(unaided={"polyp-one": [MISS]}, aided={"polyp-one": [HIT]})
    reader.readings[1].trials.update(visible_ms=300)
    analysis = analyse_study(study)
    clicks = records(EXPORTS["clicks"].rows(analysis))
    assert cells(clicks, "condition", "action", "x") == [
        ("unaided", "click", 440),
        ("aided", "kept", 440),
        ("aided", "remove", 440),
        ("aided", "click", 160),
    ]
    assert analysis.conditions[1].flags == [""]
    content = publish(study, "test")[0].content
    document, baseline = json.loads(content), Baseline.parse(content, "it")
    assert (document["format_version"], document["condition"], document["rules"]["outlier_fence"]) == (
        1,
        "unaided",
        None,
    )
    assert (baseline.groups[">1000"].tp.sum(), "Readers: 1 without AI" in baseline.basis) == (0, True)


def training_in_diagnosis(folder, slug="small"):
    study = make_study(folder, PLAN | {"lesson": []}, slug=slug, opened=False, design="training")
    ask_diagnosis(study, KINDS | {"lesson": "normal"}, takes_points=False)
    study.stimuli.filter(name="lesson").update(role="teaching")
    study.stimuli.update(reference=None)
    open_study(study)
    return study


def test_a_training_in_diagnosis_has_nothing_on_points_or_masks(tmp_path, export, admin_client):
    study = training_in_diagnosis(tmp_path)
    right = {name: {"diagnosis": kind} for name, kind in KINDS.items()}
    ApiReader(study).begin().read(posttest=right)
    made = export(study)
    tables = made.tables

    assert cells(tables["readers"], "condition", "status", "diagnosis_acc", "flags") == [
        ("pretest", "included", "50.000000", ""),
        ("posttest", "included", "100.000000", ""),
    ]
    assert cells(tables["teaching"], "frame", "diagnosis", "confidence") == [("lesson", "adenoma", "high")]
    assert cells(tables["frame_answers"], "answer", condition="teaching") == [("adenoma",), ("high",)]
    assert (len(tables["readings"]), len(tables["trials"]), Score.objects.count()) == (8, 9, 2)
    assert not {"tp", "sens", "x", "lesions"} & {row["column"] for row in tables["dictionary"]}
    assert (
        "Teaching used 1 other frame, not scored, on which each answer was followed by the diagnosis."
        in made.methods
    )
    assert not re.search(r"lesion|calibration|\bpoint", made.summary["basis"] + made.methods)

    downloads = admin_client.get("/admin/studies/small/results/downloads/").text
    offered = set(re.findall(r'/download/([^"]+)"', downloads))
    written = {path.name for path in made.folder.iterdir() if path.suffix != ".svg"}
    assert offered == written - {"contents.txt"} | {"everything.zip"}
    for address in set(re.findall(r'href="(/admin/studies/small/results/[^"]*)"', downloads)):
        assert admin_client.get(address).status_code == 200
    for section in ("baseline", "gallery", "mistakes", "calibration", "sensitivity", "models"):
        assert (
            admin_client.get(f"/admin/studies/small/results/{section}/").url
            == "/admin/studies/small/results/"
        )
    with pytest.raises(InputError, match="takes no points"):
        publish(study, "test")
    assert scored(imported(training_in_diagnosis(tmp_path, "again"), made)) == scored(study)


@pytest.mark.parametrize(
    ("removes", "other", "sizes"), [(True, "kept", [4, 5, 4]), (False, "removed", [5, 4, 5])]
)
def test_the_sensitivity_analyses_and_the_methods_follow_the_outlier_rule(tmp_path, removes, other, sizes):
    study = make_study(tmp_path, removes_outliers=removes)
    for reader, false in enumerate((0, 0, 1, 1, 6)):
        points = {"clear-a": [MISS] * min(false, 3), "polyp-two": [MISS] * max(false - 3, 0)}
        add_reading(study, f"R{reader}", "", points)
    analysis = analyse_study(study)
    rows = sensitivity.blocks(analysis.first)[1].rows[:3]
    assert ([row[1] for row in rows], rows[1][0]) == (sizes, f"Outliers {other}")
    assert ("removed as outliers" in methods.blocks(analysis)[0].text) == removes


def test_a_late_rating_is_exported_without_columns_for_points(tmp_path):
    study = make_study(tmp_path, opened=False)
    study.conditions.update(takes_points=False, rating="frame")
    open_study(study)
    reader = ApiReader(study).begin().read(frames=1)
    reader.post("trial", reader.body(1, rating=4) | {"visible_ms": 900})
    (row,) = records(EXPORTS["late_answers"].rows(analyse_study(study)))
    assert (row["position"], row["seconds"], row["rating"], "x" in row) == (1, 0.9, 4, False)
