"""What the report makes of several experts' truth, of boxes as truth, and of a model's boxes."""

import numpy as np
import pytest
from PIL import Image

from scoring.files.sources import read_source
from survey.ai.runs import new_run, read_run, store_run
from survey.results.analysis import analyse
from survey.results.exports import sheets
from survey.results.exports.dictionary import dictionary
from survey.results.facts import gather
from survey.results.report import methods, sensitivity
from survey.results.report.summaries import score_summary
from survey.results.sensitivity import SensitivityAnalyses
from survey.results.study_analysis import analyse_study
from survey.studies.importing import import_study
from survey.studies.models import Annotation
from tests.support.protocol import add_readers

pytestmark = pytest.mark.django_db

# By frame, each simulated expert's lesions, as the columns that they span in rows 10 to 29.
OUTLINES = {
    "shifted": [[(10, 30)], [(10, 30)], [(20, 40)]],
    "doubtful": [[], [], [(50, 70)]],
    "clear": [[], [], []],
}


@pytest.fixture
def agreed(tmp_path):
    for frame, by_expert in OUTLINES.items():
        (tmp_path / "images").mkdir(exist_ok=True)
        Image.new("RGB", (100, 60), (200, 90, len(frame))).save(tmp_path / "images" / f"{frame}.png")
        for name, lesions in zip("ABC", by_expert, strict=True):
            mask = np.zeros((60, 100), np.uint8)
            for left, right in lesions:
                mask[10:30, left:right] = 255
            (tmp_path / "experts" / name).mkdir(parents=True, exist_ok=True)
            Image.fromarray(mask).save(tmp_path / "experts" / name / f"{frame}.png")
    return import_study(read_source(tmp_path), "agreed")


def add_model(study, folder, name, table):
    (file := folder / f"{name}.csv").write_text(table)
    store_run(read_run(new_run(study, name), file, 0.5))


def model_rows(analysis):
    (table,) = (one for one in sensitivity.blocks(analysis) if one.title == "The models under other choices")
    return {(row[0], row[1]): row[2:6] for row in table.rows}, table.note


def test_agreement_reaches_the_methods_and_the_exports(agreed):
    analysis = analyse(gather(agreed)[0])
    paragraph, table, _ = methods.blocks(analyse_study(agreed))
    assert (
        "3 experts outlined every frame. Their mean pairwise Dice coefficient was 0.67 over 3 frames (0.50 over the 2 "
        "on which any marked a lesion), and they counted the same number of lesions on 2. On every frame, the truth "
        "was the pixels that more than half of the experts had marked."
    ) in paragraph.text
    assert table.rows[0][1:5] == pytest.approx([3, 2 / 3, 2 / 3, 1 / 3])
    rows = {row["frame"]: row for row in sheets.records(sheets.frames(analysis))}
    assert [rows["doubtful"][name] for name in ("truth", "experts", "same_count")] == ["majority", 3, False]
    assert "dice" in {row[2] for row in dictionary(analyse_study(agreed))}


def test_a_frame_left_out_for_disagreement_is_reported(agreed):
    agreed.stimuli.filter(name="doubtful").update(role="out", out_for_disagreement=True)
    paragraph, table, _ = methods.blocks(analyse_study(agreed))
    assert "0.83 over 2 frames" in paragraph.text and "1 more frame being left out" in paragraph.text
    assert [row[1:3] for row in table.rows[2:]] == [pytest.approx([1, 1 / 3]), pytest.approx([3, 2 / 3])]


def test_the_other_consensus_rules_are_sensitivity_analyses(agreed, tmp_path):
    clicks = {"shifted": [(12, 20)], "doubtful": [(60, 20)]}
    add_readers(agreed, [("Simulated", ">1000", "desktop", clicks)])
    add_model(agreed, tmp_path, "Net", "frame,x,y\nshifted,35,20\n")
    analysis = analyse(gather(agreed)[0])
    found = {one.name: one.groups[">1000"] for one in SensitivityAnalyses(analysis).choices()}
    assert {name: (one.tp.sum(), one.fp.sum()) for name, one in found.items() if "experts" in name} == {
        "The experts' intersection (1 lesion)": (0, 2),
        "The experts' union (2 lesions)": (2, 0),
    }
    rows, _ = model_rows(analysis)
    assert rows["Net", "Primary analysis"] == [0, 2, 1, 1]
    assert rows["Net", "The experts' union (2 lesions)"] == [1, 1, 0, 1]


def test_loose_boxes_are_credited_by_the_other_rules(study, tmp_path):
    # The lesion spans 128 to 192 and 144 to 216, and the box's centre lies to its right.
    add_model(study, tmp_path, "Boxes", "frame,xmin,ymin,xmax,ymax\npolyp-one,128,144,300,216\n")
    add_model(study, tmp_path, "Points", "frame,x,y\npolyp-one,160,180\n")
    add_readers(study, [("Simulated", ">1000", "desktop", {"polyp-one": [(160, 180)]})])
    analysis = analyse(gather(study)[0])
    rows, _ = model_rows(analysis)
    assert {choice: counts[0] for (model, choice), counts in rows.items() if "A box" in choice} == {
        "A box contains the lesion's centre": 1,
        "A box overlaps the lesion's by IoU ≥ 0.25": 1,
        "A box overlaps the lesion's by IoU ≥ 0.5": 0,
    }
    assert rows["Boxes", "Primary analysis"] == [0, 2, 1, 3]
    assert [bool(one) for one in SensitivityAnalyses(analysis).choices()[-1].verdicts] == [True, False]

    study.model_runs.update(boxes=None)
    assert "centres were stored for Boxes" in model_rows(analyse(gather(study)[0]))[1]


def test_the_report_says_that_the_truth_was_boxes(study):
    assert "The truth" not in methods.blocks(analyse_study(study))[0].text
    Annotation.objects.update(form=Annotation.Form.BOXES)
    analysis = analyse_study(study)
    assert "the truth was the pixels inside the supplied bounding boxes" in methods.blocks(analysis)[0].text
    assert "The truth was bounding boxes, not outlines." in score_summary(analysis)["basis"]
