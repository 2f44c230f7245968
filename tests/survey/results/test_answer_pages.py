"""The pages and tables of ratings and diagnoses."""

import numpy as np
import pytest

from survey.results.computing import refresh
from survey.results.exports.catalogue import EXPORTS
from survey.results.exports.sheets import records
from survey.results.report import diagnoses, ratings
from survey.results.study_analysis import analyse_study
from tests.support.answers import ON_LEFT, add_diagnoses, diagnosis_study, rated, rated_crossover
from tests.support.designs import add_reading
from tests.support.prompts import add_boxes
from tests.support.studies import LEFT, make_study, read_csv


def shown(blocks):
    """Each table's cells as the page words them, and each paragraph."""
    pages = {block.title: block.for_page() for block in blocks}
    return {
        title: page.get("text") or [[text for text, *_ in row] for row in page.get("rows", [])]
        for title, page in pages.items()
    }


def test_readers_and_scored_models_share_the_table_and_the_curves(db, tmp_path):
    study = rated_crossover(tmp_path)
    add_boxes(study, {"p1": [(150, 170, 20, 20, 0.3)], "p2": [(0, 0, 9, 9, 0.9)], "c1": [(0, 0, 9, 9, 0.4)]})
    add_boxes(study, {"p1": [(150, 170, 20, 20)]}, "Unscored")
    analysis = analyse_study(study)
    table, figure = ratings.blocks(analysis)
    assert shown([table])[table.title] == [
        [">1000, Without AI", "5", "0.756", "0.572"],
        [">1000, With AI", "5", "0.875", "0.759"],
        ["Model: Detector", "", "0.625", "0.469"],
    ]
    assert "No scores are stored for Unscored" in table.note
    drawn = [line.get_xydata() for line in figure.draw().axes[1].lines]
    assert [np.trapezoid(*line.T[::-1]) for line in drawn] == pytest.approx([0.571875, 0.759375, 0.46875])

    areas, corners = (records(EXPORTS[name].rows(analysis)) for name in ("areas", "curves"))
    assert len(areas) == (2 * 2 + 1) * 2
    for area in areas:
        whose = ("condition", "experience", "model", "metric")
        own = [(row["tpf"], row["fpf"]) for row in corners if all(row[key] == area[key] for key in whose)]
        assert np.trapezoid(*zip(*own, strict=True)) == pytest.approx(area["estimate"])
        assert 0 <= area["low"] < area["estimate"] < area["high"] <= 1


def test_a_group_called_all_is_not_everyone(db, tmp_path):
    study = rated_crossover(tmp_path)
    question = study.grouping
    question.choices[0]["value"] = "all"
    question.save()
    add_reading(study, "other", "unaided", {"p1": rated((ON_LEFT, 1))}, "all")
    analysis = analyse_study(study)
    rows = [row for row in records(EXPORTS["areas"].rows(analysis)) if row["condition"] == "unaided"]
    assert {row["experience"]: row["n"] for row in rows} == {"all (group)": 1, ">1000": 5, "all": 6}
    table, figure = ratings.blocks(analysis)
    assert "only the readers included in both" in table.note
    assert "All readers, Without AI (n = 6)" in [line.get_label() for line in figure.draw().axes[0].lines]


def test_too_few_cases_are_no_reason_on_these_frames(db, tmp_path):
    study = diagnosis_study(tmp_path, "aahs", positive_diagnosis="adenoma")
    for number in range(5):
        add_diagnoses(study, f"r{number}", "AASH" if number else "AAHS")
    answer, *_ = diagnoses.blocks(analyse_study(study))
    # Mixing up the other two diagnoses is no fault in ruling out an adenoma.
    assert answer.text.endswith(
        "NPV for Adenoma was 100.0% over 5 readers. On these frames, the study cannot tell. On new cases, the study "
        "cannot tell: it rests on about 2 cases, and even a flawless result needs 36."
    )
    assert (
        answer.note
        == "NPV is how often a frame was truly not Adenoma, where a reader gave another diagnosis."
    )


def test_pages_without_readers_or_without_clear_frames_say_what_they_wait_for(db, tmp_path):
    study = make_study(tmp_path, {"only": [LEFT]})
    study.conditions.update(rating="frame")
    assert all("only one kind" in block.empty for block in ratings.blocks(analyse_study(study)))
    blocks = diagnoses.blocks(analyse_study(diagnosis_study(tmp_path, "ah", slug="empty")))
    assert list(shown(blocks).values()) == [[], [], []]


def test_a_diagnosis_study_gives_its_planned_tables_and_files(db, tmp_path):
    study = diagnosis_study(tmp_path, "aaaahhhh", positive_diagnosis="adenoma", diagnosis_threshold=75)
    for number in range(5):
        add_diagnoses(study, f"r{number}", "AAh-HHHs")
    pages = shown(diagnoses.blocks(analyse_study(study)))
    assert pages["Do high-confidence answers reach 75%?"].startswith(
        "High-confidence accuracy was 100.0% over 5 readers. On these frames, it reaches 75%. "
        "On new cases, the study cannot tell: it rests on about 5 cases, and even a flawless result needs 13. "
        "High-confidence NPV for Adenoma was 100.0%"
    )
    assert [row[1] for row in pages["Accuracy and agreement"]] == [
        "62.5",
        "12.5",
        "71.4",
        "1.00",
        "62.5",
        "100.0",
        "1.00",
    ]
    assert [row[1:] for row in pages["Each diagnosis"]] == [
        ["Adenoma", "50.0", "100.0", "100.0", "80.0"],
        ["Hyperplastic", "75.0", "50.0", "75.0", "66.7"],
        ["Serrated", "–", "75.0", "0.0", "100.0"],
    ]
    assert [" ".join(row[2:]) for row in pages["Confusion matrix"]] == ["10 5 0 5", "0 15 5 0", "0 0 0 0"]

    (out := tmp_path / "out").mkdir()
    summary = refresh(study, out).summary
    assert "accuracy and NPV for Adenoma counted as reaching 75%" in str(summary["pages"]["methods"])
    held = [row for row in read_csv(out / "diagnoses.csv") if row["verdict"] and row["experience"] == "all"]
    assert [(row["diagnosis"], row["metric"], row["verdict"]) for row in held] == [
        ("", "acc", "inconclusive"),
        ("adenoma", "npv", "inconclusive"),
    ]
    assert float(held[1]["low"]) == pytest.approx(100 * 0.025 ** (1 / 3), abs=0.1)
    cells = [row for row in read_csv(out / "confusion.csv") if row["experience"] == "all"]
    assert [
        sum(int(row["count"]) for row in cells if row["confidence"] == kind) for kind in ("any", "high")
    ] == [40, 25]


def test_an_import_without_confidence_shows_nothing_of_it(db, tmp_path):
    study = diagnosis_study(tmp_path, "aah", design="crossover", opened=False)
    add_diagnoses(study, "one", "aaa", "unaided", confidence=False)
    add_diagnoses(study, "one", "AAh", "aided")
    pages = shown(diagnoses.blocks(analyse_study(study)))
    assert [title for title in pages if "Without AI" in title] == [
        f"{title} (Without AI)" for title in ("Accuracy and agreement", "Each diagnosis", "Confusion matrix")
    ]
    assert len(pages["Accuracy and agreement (Without AI)"]) == 4
    assert (
        "over 1 reader. That shows nothing yet." in pages["Do high-confidence answers reach 90%? (With AI)"]
    )
