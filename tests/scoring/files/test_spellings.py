"""What nobody sees in a cell, and how a label was typed, split no group."""

from pathlib import Path

import pytest

from scoring.files.details import read_details
from scoring.files.spellings import plain
from scoring.files.tables import read_table
from tests.limits.bombs import workbook


def as_csv(rows):
    return "\n".join(",".join(row) for row in rows).encode()


@pytest.mark.parametrize("write", [as_csv, workbook])
def test_invisible_characters_are_dropped_from_cells_and_headings(tmp_path, write):
    persian = "\u0639\u0644\u06cc\u200c\u0631\u0636\u0627"
    rows = [
        ["\u200erea\xadder", "order\xa0known", "x\u200b"],
        ["Ana\xa0Mu\xadñoz", "\u202atrue\u202c", "1\u202f200.5"],
        ["\u200b", "\xa0", "\ufeff"],
        ["An\u200da\u2009Muñoz\u2060", "tr\u200cue", "\u200f-\u200e3"],
        [persian, "true", "1"],
    ]
    (tmp_path / "a").write_bytes(write(rows))
    table = read_table(tmp_path / "a", ["reader", "order known", "x"])
    assert [(row.text("reader"), row.text("order known"), row.number("x")) for row in table.rows] == [
        ("Ana Muñoz", "true", 1200.5),
        ("Ana Muñoz", "true", -3),
        (persian, "true", 1),
    ]


@pytest.mark.parametrize(
    "labels",
    [
        ("WL", "WL.", "w.l.", "W L", "WL;", "ＷＬ"),
        ("i-scan 1", "iScan1", "i_scan–1"),
        ("0-IIa", "0–IIa", "0 - iia"),
        ("sésil", "Sesil"),
        ("<5 mm", "< 5mm"),
    ],
)
def test_spellings_of_one_label(labels):
    assert len(set(map(plain, labels))) == 1


def test_labels_that_differ():
    labels = ["1.5", "15", "1-5", "1 5", "1,5", ".5", "5", "-5", "<5", ">5", ".", "-", "か", "が"]
    labels += ["HER2+", "HER2-", "HER2", "IIa", "IIa+c", "Is", "Isp", "BLI", "BLI?"]
    assert len(set(map(plain, labels))) == len(labels)


def details(folder, heading, *labels):
    frames = [f"f{number}" for number in range(len(labels))]
    (folder / "frames.csv").write_bytes(as_csv([("frame", heading), *zip(frames, labels, strict=True)]))
    found = read_details(folder, [Path("frames.csv")], frames)
    return list(found.frames.values()), found.warnings


def test_a_modality_takes_its_usual_spelling(tmp_path):
    frames, (note,) = details(tmp_path, "modality", "WL.", "wl", "NBI", "")
    assert [frame.modality for frame in frames] == ["WL", "WL", "NBI", ""]
    assert '"WL." became "WL"' in note


def test_so_does_a_label_in_another_column(tmp_path):
    frames, (note,) = details(tmp_path, "Shape", "sessile", "Sessile", "Sessile", "flat")
    assert [frame.metadata["shape"] for frame in frames] == ["Sessile", "Sessile", "Sessile", "flat"]
    assert 'the column "Shape"' in note


def test_notes_are_kept_as_typed(tmp_path):
    notes = ["Blurred.", "blurred", *(f"note {number}" for number in range(12))]
    frames, warnings = details(tmp_path, "note", *notes)
    assert ([frame.metadata["note"] for frame in frames], warnings) == (notes, [])


def test_cases_are_named_and_not_joined(tmp_path):
    frames, (doubt,) = details(tmp_path, "case", "P1", "P-1.", "P11")
    assert [frame.case for frame in frames] == ["P1", "P-1.", "P11"]
    assert '"P1" and "P-1." count as two cases' in doubt
