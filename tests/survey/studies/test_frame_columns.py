import pytest

from scoring.errors import InputError
from scoring.files.sources import read_source
from survey.studies.copying import copy_study
from survey.studies.frame_columns import Column, columns_with_ranges, set_cut_points
from survey.studies.frame_table import read_rows, take_rows
from survey.studies.importing import import_study
from tests.support.studies import write_source


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        (["Adenoma", "adenoma ", "Adenoma", "", "NA", "#N/A", "SSL"], ["Adenoma", "SSL"]),
        (["10", "2.5", "5", "5.0", "-1", "2.25"], ["-1", "2.25", "2.5", "5", "10"]),
        (["≥10 mm", "6-9 mm", "≤5 mm", "unknown"], ["≤5 mm", "6-9 mm", "≥10 mm", "unknown"]),
        ([">5", "5", "<5"], ["<5", "5", ">5"]),
        (["type 10", "type 2"], ["type 2", "type 10"]),
        (["1", "1,000"], ["1", "1,000"]),
    ],
)
def test_values_are_joined_and_ordered(typed, values):
    assert Column.of("a", typed).values == values


def test_ranges_start_at_their_cut_points():
    whole = Column.of("size", ["5 mm", "6mm", "", "9 mm", "10 mm"]).in_ranges("r", [6, 10])
    assert whole.cells == ["≤5", "6–9", "", "6–9", "≥10"]
    parts = Column.of("size", ["5,5", "10", "6"]).in_ranges("r", [6, 10, 20])
    assert parts.values == ["<6", "6 to <10", "10 to <20"]


@pytest.mark.parametrize(
    ("typed", "why"),
    [(["5 mm", "1 cm"], "same unit"), (["5", ">20"], '">20" is not'), (["1.250", "2"], "decimal")],
)
def test_doubtful_numbers_are_not_put_in_ranges(typed, why):
    column = Column.of("size", typed)
    assert not column.numbers and why in column.why_no_numbers


def test_cut_points_are_checked_copied_and_follow_a_correction(study):
    for size, frame in zip(["3", "12", "7", ""], study.frames, strict=True):
        study.stimuli.filter(id=frame.id).update(metadata={"size": size})
    for typed, message in [("6,10", "one number or two"), ("six", "not a number"), ("50", "from 3 to 12")]:
        with pytest.raises(InputError, match=message):
            set_cut_points(study, "size", typed, "test")
    assert "≤5; 6–9; ≥10" in set_cut_points(study, "size", "10, 6", "test")
    assert copy_study(study, "test").cut_points == {"size": [6, 10]}
    study.stimuli.filter(id=study.frames[2].id).update(metadata={"size": "4"})
    ranges = columns_with_ranges(list(study.frames), study.cut_points)[-1]
    assert (ranges.name, ranges.cells) == ("size (ranges)", ["≤5", "≥10", "≤5", ""])
    set_cut_points(study, "size", " ", "test")
    assert study.cut_points == {}


def test_a_column_is_headed_as_it_was_last_written(db, tmp_path):
    source = write_source(tmp_path / "source", {"a": [], "b": []})
    (source / "frames.csv").write_text("frame,NICE type,Paris,site\na,1,Is,left\nb,2,Ip,right\n")
    study = copy_study(import_study(read_source(source), "headed"), "test")
    (table := tmp_path / "frames.csv").write_text("frame,paris,Site\na,Is,left\nb,Ip,right\n")
    take_rows(study, read_rows(study, table), "frames.csv", "test")
    assert [
        (one.name, one.heading) for one in columns_with_ranges(list(study.frames), {"nice type": [2]})
    ] == [
        ("nice type", "NICE type"),
        ("nice type (ranges)", "NICE type (ranges)"),
        ("paris", "paris"),
        ("site", "Site"),
    ]
