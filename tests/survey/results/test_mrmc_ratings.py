"""Ratings, diagnoses and conditions in the files for RJafroc, MRMCaov and iMRMC."""

from collections import defaultdict

import numpy as np
import pytest

from scoring import mrmc
from survey.results.answer_metrics import answer_jackknives
from survey.results.exports.catalogue import file_sets_of
from survey.results.study_analysis import analyse_study
from tests.support.answers import (
    ON_LEFT,
    ON_RIGHT,
    WIDE,
    add_diagnoses,
    diagnosis_study,
    rated,
    rated_crossover,
)
from tests.support.designs import add_reading
from tests.support.mrmc_files import imrmc, sheets, table
from tests.support.prompts import add_boxes
from tests.support.studies import make_study

# What RJafroc 2.1.3 gave for this study's rjafroc.xlsx: UtilFigureOfMerit, and St with its defaults.
RJAFROC = {
    "wafroc": {
        "unaided": [0.8125, 0.65625, 0.375, 0.34375, 0.671875],
        "aided": [0.890625, 0.9375, 0.453125, 0.84375, 0.671875],
        "test": (3.001389532, 8.011998366, 0.1213725012),
    },
    "auc": {
        "unaided": [0.875, 0.875, 0.59375, 0.53125, 0.90625],
        "aided": [0.96875, 1, 0.75, 0.96875, 0.6875],
        "test": (0.9969315741, 6.762282259, 0.3524326514),
    },
}


def export(study, folder):
    (out := folder / "out").mkdir(exist_ok=True)
    analysis = analyse_study(study)
    for files in file_sets_of(analysis.uses):
        files.write(analysis, out)
        assert all((out / name).exists() for name in files.names)
    return out


def ratings(out):
    """Each reader's ratings in each treatment, which must be the same in both files."""
    rows, found = table(out / "mrmcaov.csv"), defaultdict(list)
    assert imrmc(out / "imrmc.imrmc") == rows
    for row in rows:
        found[row["reader"], row["treatment"]].append(row["rating"])
    return {key: " ".join(own) for key, own in found.items()}


def workbook(path):
    """Without headers. RJafroc takes names from the sorted false marks, and their order from TRUTH."""
    true, false, truth = (rows[1:] for rows in sheets(path).values())
    readers, modalities = (truth[0][column].split(",") for column in (3, 4))
    assert sorted({(row[1], row[0]) for row in false}) == [(m, r) for m in modalities for r in readers]
    return true, false, truth


def wafroc(book, reader, modality):
    true, false, truth = (
        [row for row in rows if rows is book[2] or row[:2] == [reader, modality]] for rows in book
    )
    highest = [
        max([-np.inf, *(float(row[3]) for row in false if row[2] == case)])
        for case, lesion, *_ in truth
        if not lesion
    ]
    found, cases = {tuple(row[2:4]): row[4] for row in true}, defaultdict(list)
    for case, lesion, *_ in truth:
        if lesion:
            own = found.get((case, lesion), -np.inf)
            cases[case].append(np.mean([(own > other) + (own == other) / 2 for other in highest]))
    return np.mean([np.mean(own) for own in cases.values()])


def test_areas_and_their_tests_are_rjafrocs(db, tmp_path):
    study = rated_crossover(tmp_path)
    a, b = map(answer_jackknives, analyse_study(study).conditions)
    for name, theirs in RJAFROC.items():
        assert a[name].values == pytest.approx(theirs["unaided"])
        assert b[name].values == pytest.approx(theirs["aided"])
        test = mrmc.analyse(b[name].values - a[name].values, b[name].left_out - a[name].left_out)
        assert (test.f, test.ddf, test.p) == pytest.approx(theirs["test"])

    # A frame stays the case, even where all are of one patient. A reader of one condition has no place.
    study.frames.update(case="Ann")
    add_reading(study, "dropped out", "aided", {"p1": rated((ON_LEFT, 1))})
    out = export(study, tmp_path)
    book = workbook(out / "rjafroc.xlsx")
    assert book[2][0][3:] == ["R1,R2,R3,R4,R5", "aided,unaided", "FROC"]
    for condition in ("unaided", "aided"):
        assert [wafroc(book, f"R{n}", condition) for n in range(1, 6)] == RJAFROC["wafroc"][condition]
    assert len(own := ratings(out)) == 5 * 2
    assert (own["R4", "unaided"], own["R4", "aided"]) == ("1 -2 0.5 2 0.5 0.5 -1 2", "2 2 2 1 0.5 -2 -2 1")
    keys = [",".join(row.values()) for row in table(out / "mrmc-cases.csv")]
    assert (keys[0], keys[-1]) == ("1,p1,,Ann,1,5,", "8,c4,,Ann,1,4,")


def test_frames_ratings_make_roc_data_and_join_points_in_a_second_workbook(study, tmp_path):
    names = list(study.frames.values_list("name", flat=True))
    add_reading(
        study, "frames", "", {name: {"rating": 0.1 * at} for at, name in enumerate(sorted(names)[1:], 1)}
    )
    add_reading(study, "unrated", "", {"polyp-one": [ON_LEFT]})
    out = export(study, tmp_path)
    assert ratings(out) == {("R1", "readers"): "0.2 0.30000000000000004 -1.9 0.1"}
    true, false, truth = workbook(out / "rjafroc.xlsx")
    assert [row[2:] for row in false + true] == [[1, -1.9], [2, 0.1], [3, 1, 0.2], [4, 1, 0.3]]
    assert [row[5] for row in truth] == ["ROC", "FCTRL", "", ""]

    add_reading(study, "points", "", {"polyp-two": rated((ON_RIGHT, 4), (ON_LEFT, None)), "clear-a": [WIDE]})
    add_boxes(study, {"polyp-one": [(150, 170, 20, 20, 0.25)], "clear-b": [(10, 10, 20, 20, 0.75)]})
    out = export(study, tmp_path)
    assert ratings(out)["R2", "readers"] == "-1.9 4 -0.9 -1.9"
    assert ratings(out)["R2", "M1"] == ratings(out)["R1", "M1"] == "0.25 -0.75 -0.75 0.75"
    true, false, truth = workbook(out / "rjafroc.xlsx")
    assert [(row[0], *row[2:]) for row in true] == [("M1", 3, 1, 0.25), ("R2", 4, 1, -0.9), ("R2", 4, 2, 4)]
    assert [(row[0], *row[2:]) for row in false] == [("M1", 2, 0.75), ("R1", 1, "-Inf"), ("R2", 1, -0.9)]
    assert [len(rows) for rows in workbook(out / "rjafroc-roc.xlsx")] == [3 * 2, 3 * 2, 4]


def test_without_ratings_conditions_are_treatments_of_marks(db, tmp_path):
    study = make_study(tmp_path, design="crossover", opened=False)
    add_boxes(study, {"polyp-one": [(150, 170, 20, 20, 0.9)], "clear-b": [(10, 10, 20, 20, 0.2)]})
    add_reading(study, "one", "unaided", {"clear-a": [WIDE]})
    add_reading(study, "one", "aided", {"polyp-two": [ON_RIGHT]})
    out = export(study, tmp_path)
    assert ratings(out) == {
        ("R1", "unaided"): "0 0 0 1 0",
        ("R1", "aided"): "0 0 1 0 0",
        ("R1", "M1"): "1 0 0 0 0",
    }
    true, *_ = workbook(out / "rjafroc.xlsx")
    assert true == [["M1", "aided", 3, 1, 1], ["R1", "aided", 4, 2, 1], ["M1", "unaided", 3, 1, 1]]


def test_a_diagnosis_is_rated_by_its_side_and_confidence(db, tmp_path):
    study = diagnosis_study(tmp_path, "aaahs")
    add_diagnoses(study, "one", "A-sSa")
    assert [file.name for file in export(study, tmp_path).iterdir()] == ["readers.sav"]
    study.positive_diagnosis = "adenoma"
    study.save()
    out = export(study, tmp_path)
    assert ratings(out) == {("R1", "readers"): "5 3 2 1 4"}
    assert [row["truth"] for row in table(out / "mrmcaov.csv")] == list("11100")
    assert workbook(out / "rjafroc.xlsx")[2][0][5] == "ROC"
