"""Scores that come out of an import, and out of a round trip through the export."""

from itertools import product

import numpy as np
import pytest

from scoring.files.sources import read_source
from scoring.rules.metrics import named
from survey.imports.qualtrics import drafts, files
from survey.imports.qualtrics.questionnaire import answers_of
from survey.readings import field_editing
from survey.readings.models import Trial
from survey.results.analysis import analyse
from survey.results.exports import qualtrics
from survey.results.exports.writers import write_csv
from survey.results.facts import gather
from survey.studies.copying import copy_study
from survey.studies.importing import import_study
from tests.support.protocol import ApiReader, add_readers
from tests.support.questions import ask, ask_everything
from tests.support.studies import read_csv


def test_colon65(run, real_data):
    study, folder = import_study(read_source(real_data / "colon65"), "c"), real_data / "colon65-simulated"
    printed = run(folder / "qualtrics.csv", slug="c", map=folder / "qualtrics-map.csv")
    assert "173 readings added (17 of them partial).\nLeft out: previews (1), spam (1)." in printed
    analysis = analyse(gather(study)[0])
    rows = {reading.participant.name: row for row, reading in enumerate(analysis.facts.readings)}
    for expected in read_csv(folder / "expected" / "qualtrics-readers.csv"):
        row = rows.pop(expected.pop("reader"))
        reading = analysis.facts.readings[row]
        about = [expected.pop(column) for column in ("experience", "device", "status")]
        assert [reading.participant.group(study), reading.device, analysis.status[row]] == about
        numbers = {metric: float(value) if value else None for metric, value in expected.items()}
        assert named(analysis.metrics[row]) == pytest.approx(numbers, abs=1e-6)
    assert not rows


def exported(study, folder):
    analysis = analyse(gather(study)[0])
    write_csv(folder / "qualtrics.csv", qualtrics.responses(analysis))
    write_csv(folder / "qualtrics-map.csv", qualtrics.question_map(analysis))
    return analysis


def test_an_export_imports_into_a_copy_with_the_same_scores(study, run, tmp_path):
    # The lesion starts at x = 128, so these straddle the edge of a desktop's tolerance and a phone's.
    edges = product(("desktop", "phone"), (115.9, 116.99, 117, 124.99, 125.6, 126, 639.99))
    add_readers(study, [(f"={d} {x}", "<200", d, {"polyp-one": [(x, 180.7)]}) for d, x in edges])
    add_readers(study, [("moved", "Not given", "desktop", {"polyp-two": [(120, 180), (0, 0)]})])
    Trial.objects.filter(reading__participant__name="moved", stimulus__name="polyp-two").update(
        device="phone"
    )
    Trial.objects.filter(reading__participant__name="moved", stimulus__name="clear-b").update(visible_ms=None)
    ApiReader(study).begin().read({"clear-a": [(5, 5)]}, frames=2)
    add_readers(study, [("excluded", ">1000", "tablet", {})])
    study.participants.filter(name="excluded").update(exclusion="A colleague")
    study.calibration_runs.all().delete()
    before, copy = exported(study, tmp_path), copy_study(study, "test")
    run(tmp_path / "qualtrics.csv", slug=copy.slug, map=tmp_path / "qualtrics-map.csv")
    after = analyse(gather(copy)[0])
    assert [(r.participant.name, r.participant.answers, r.device) for r in after.facts.readings] == [
        (r.participant.name, r.participant.answers, r.device) for r in before.facts.readings[:-1]
    ]
    assert list(after.status) == list(before.status[:-1])
    assert (after.status[-1], after.counts.tp[-2].sum()) == ("partial", 1)
    assert set(after.counts.tp.sum(1)) == {0, 1}
    np.testing.assert_array_equal(after.metrics, before.metrics[:-1])
    for cells in ("position", "seconds", "device"):
        np.testing.assert_array_equal(getattr(after.facts, cells), getattr(before.facts, cells)[:-1])


def test_every_kind_of_answer_survives_the_round_trip(study, run, tmp_path):
    ask(ask_everything(study), "sizes", "Sizes?", "multiple", ["0", "1", "1, or so"])
    field_editing.add(study, "Centre", ["Lyon"], "test")
    given = {
        "a": {"role": "Other", "role.other": "=Nurse", "aids": ["AI", "Else"], "aids.other": "Dye, blue"},
        "b": {"role": "Trainee", "year": 3, "mentor": "Two\nlines", "sizes": ["1", "0"], "centre": "Lyon"},
        "c": {"aids": ["AI"], "views": {"It tires": "Agree"}, "sizes": ["1, or so", "0"], "scopes": "Yes"},
    }
    add_readers(study, [(name, ">1000", "phone", {}) for name in given])
    for name, own in given.items():
        own["experience"] = ">1000"
        study.participants.filter(name=name).update(answers=own)
    exported(study, tmp_path)
    copy, path = copy_study(study, "test"), tmp_path / "qualtrics.csv"
    for said in ("3 readings added", "3 were there already"):
        assert said in run(path, slug=copy.slug, map=tmp_path / "qualtrics-map.csv")
        assert dict(copy.participants.values_list("name", "answers")) == given

    # An upload keeps only what the study asks, and takes no code for a choice that is a number.
    copy.questions.filter(key="mentor").delete()
    path.write_text(path.read_text("utf-8").replace(",IP Address,,", ",0,,"), "utf-8")
    waiting = drafts.responses_of(drafts.create(copy, {files.EXPORT: (path, path.name)}))
    answers, notes = answers_of(copy, waiting)
    assert "lines" not in str(waiting)
    assert answers["b"] == {"role": "Trainee", "year": 3}
    assert notes == ["Sizes was left empty for 1 response with a code, or an answer that it does not allow."]


def test_the_export_reads_like_qualtrics(study, tmp_path):
    ApiReader(study).begin().read({"polyp-one": [(1, 1), (2, 2), (3, 3), (160.9, 180.2)]})
    exported(study, tmp_path)
    texts, keys, row = read_csv(tmp_path / "qualtrics.csv")
    assert (texts["Q5_3_x"], keys["Q5_3_x"]) == (
        "polyp-one - 3 - X",
        '{"ImportId":"QID5","point":3,"coord":"x"}',
    )
    assert [row[tag] for tag in ("Finished", "Q1", "Q2", "Q5_3_x", "Q5_3_y", "Q4_1_x")] == [
        *("True", ">1000", "desktop", "160", "180", "")
    ]
    assert [float(row[f"T5_{part}"]) for part in qualtrics.TIMER] == [0.1, 0.1, 2.5005, 4]
