"""Small inputs, laid out as real tools write them, that were once misread or wrongly refused."""

import io
import json
from argparse import ArgumentParser
from contextlib import nullcontext

import numpy as np
import pytest
from django.core.management import call_command
from PIL import Image

from scoring.errors import InputError
from survey.results.analysis import analyse
from survey.results.facts import gather
from survey.standalone import evaluate, evaluate_frames
from survey.studies.blanking import picture
from survey.studies.models import Study

RIGHT = [5, 2, 0, 0]
# The case and its options, then TP, TN, FP and FN or None for a refusal, and words of the message.
EVALUATED = [
    ("clinicdb-grey-tagged-tiff", [1, 1, 0, 0], ""),
    ("cvat-green-ground", RIGHT, "is the background"),
    ("cvat-layout", RIGHT, ""),
    ("empty-score-column", [4, 1, 2, 1], "no scores"),
    ("etis-p-prefix", RIGHT, ""),
    ("grey-ground-palette-pred", RIGHT, "is the background"),
    ("labelme-folders", RIGHT, ""),
    ("letterbox-masks", None, "Undo the padding"),
    ("letterbox-masks --as-given", [0, 2, 5, 5], "padding"),
    ("minmax-maps", None, "no TN is possible"),
    ("outline-truth", None, "hollow"),
    ("outline-truth --fill", RIGHT, ""),
    ("polypgen-layout", RIGHT, "overlays"),
    ("roboflow-coco-names", RIGHT, ""),
    ("same-names-in-subfolders", RIGHT, "give the cases"),
    ("soft-2ch-tiff", None, "polyp channel"),
    ("soft-f64-tiff", RIGHT, ""),
    ("tool-class", [5, 1, 0, 2], "2 labels"),
    ("tool-class --labels 1", RIGHT, ""),
    ("touching-instances", [4, 2, 0, 0], "were joined"),
    ("touching-instances --instances", RIGHT, ""),
    ("ultralytics-ids-beside-truth", RIGHT, ""),
    ("void-255", RIGHT, "void"),
    ("yolo-centre-xywh", None, "centre"),
]


def command(*arguments):
    call_command(*map(str, arguments), stdout=io.StringIO(), stderr=io.StringIO())


@pytest.fixture
def imported(db, real_data):
    def study_of(case):
        command("import_study", (folder := real_data / "awkward" / case) / "source", "--slug", "s")
        return Study.objects.get(), folder

    return study_of


@pytest.mark.parametrize(("given", "counts", "words"), EVALUATED)
def test_evaluate(real_data, capsys, monkeypatch, given, counts, words):
    # Forking the test's process is not safe.
    monkeypatch.setattr(evaluate_frames, "using_processes", nullcontext)
    case, *options = given.split()
    folder = real_data / "awkward" / case
    evaluate.add_arguments(parser := ArgumentParser())
    arguments = parser.parse_args([str(folder / "source"), str(next(folder.glob("p*"))), "--json", *options])
    if counts is None:
        with pytest.raises(InputError, match=words):
            evaluate.run(arguments)
        return
    evaluate.run(arguments)
    printed = capsys.readouterr()
    assert [json.loads(printed.out)[name] for name in ("tp", "tn", "fp", "fn")] == counts
    assert words in printed.err


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ("readings-milliseconds", "milliseconds"),
        ("readings-normalised", "fractions"),
        ("readings-zero-for-no-click", r"exactly \(0, 0\)"),
    ],
)
def test_misread_readings_are_not_stored(imported, case, words):
    study, folder = imported(case)
    with pytest.raises(InputError, match=words):
        command("import_readings", "s", folder / "readings.csv")
    assert not study.readings.exists()


def test_a_name_with_a_no_break_space(imported):
    study, folder = imported("reader-nbsp")
    command("import_readings", "s", folder / "readings.csv")
    assert study.readings.count() == 3


def test_a_qualtrics_map_with_the_frames_size(imported):
    study, folder = imported("qualtrics-map-frame-size")
    given = ["import_qualtrics", "s", folder / "export.csv", "--experience", "Q1", "--device", "Q2", "--map"]
    with pytest.raises(InputError, match="All 24 clicks fit in 900×506"):
        command(*given, folder / "map.csv")
    command(*given, folder / "right-map.csv")
    assert analyse(gather(study)[0]).metrics[:, :4].tolist() == [[12, 2, 0, 0]] * 2


def test_12_bit_colour_reaches_readers_in_its_colours(imported):
    study, _ = imported("frames-12-bit-colour")
    shown = np.asarray(Image.open(io.BytesIO(picture(study.frames.first()))))
    assert np.median(shown, (0, 1)) == pytest.approx([170, 80, 70], abs=8)


def test_a_modality_with_a_full_stop(imported):
    study, _ = imported("modality-full-stop")
    assert set(study.frames.values_list("modality", flat=True)) == {"WL", "NBI"}
