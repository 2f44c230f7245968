"""The report claims only what is known of how the readings were taken."""

import random

import pytest
from django.core.management import call_command

from scoring.errors import InputError
from survey.baselines.publishing import publish
from survey.imports.readings_file import read_readings
from survey.imports.storing import remove_imported, store_readings
from survey.results.analysis import analyse
from survey.results.computing import refresh
from survey.results.facts import gather
from survey.results.report import style, timing
from tests.support.protocol import ApiReader, add_readers
from tests.support.studies import make_study, read_csv


def load(study, folder, positions, seconds=4):
    """`positions` holds a list for each reader."""
    rows = [
        f"r{reader},>1000,desktop,{frame.name},{position},{seconds},,"
        for reader, own in enumerate(positions)
        for frame, position in zip(study.frames.all(), own, strict=True)
    ]
    (folder / "in.csv").write_text("\n".join(["reader,experience,device,frame,position,seconds,x,y", *rows]))
    store_readings(study, read_readings(study, folder / "in.csv"), "in.csv")


def figure_6(study):
    with style.drawing():
        figure = timing.blocks(analyse(gather(study)[0]))[0]
    return [axes.get_xlabel() for axes in figure.draw().axes], figure.note


@pytest.mark.parametrize(
    ("positions", "panels"),
    [
        ([[""] * 4] * 2, ["Frame"]),
        ([[1, 2, 3, 4]] * 2, ["Frame"]),
        ([[1, 2, 3, 4], [2, 4, 1, 3], [2, 4, 1, 3]], ["Frame", "Position"]),
    ],
    ids=["no order", "the survey's order", "their own orders"],
)
def test_time_by_position_needs_an_order_of_the_reader_s_own(study, tmp_path, positions, panels):
    load(study, tmp_path, positions)
    labels, note = figure_6(study)
    assert labels == panels * 2
    assert "leave out" not in note


def test_readings_without_an_order_stay_out_of_the_others_position_panels(db, tmp_path):
    study = make_study(tmp_path, {f"f{n}": [] for n in range(12)})
    fixed = list(range(1, 13))
    load(study, tmp_path, [fixed, fixed, [""] * 12, random.Random(1).sample(fixed, 12)])
    assert "leave out 3 imported readings" in figure_6(study)[1]


def test_an_unknown_order_survives_an_export(study, tmp_path):
    load(study, tmp_path, [[""] * 4])
    refresh(study, tmp_path)
    assert read_csv(tmp_path / "qualtrics.csv")[-1]["Frames_DO"] == ""
    other = make_study(tmp_path, slug="other")
    store_readings(other, read_readings(other, tmp_path / "readings.csv"), "readings.csv")
    assert figure_6(other)[0] == ["Frame"] * 2


@pytest.mark.parametrize(
    ("seconds", "said"),
    [
        (10.1, "Limits per frame: 10 s and 3 points."),
        (47.3, "the longest time on a frame was 47.3 s."),
        ("", "The imported readings hold no times."),
    ],
)
def test_a_time_limit_is_stated_only_if_it_held(study, tmp_path, seconds, said):
    load(study, tmp_path, [[1, 2, 3, 4]], seconds)
    assert said in refresh(study, tmp_path).summary["basis"]
    assert ("10 s" in (tmp_path / "report.html").read_text("utf-8")) == (seconds == 10.1)


def test_the_limit_is_still_stated_for_those_who_read_here(study, tmp_path):
    load(study, tmp_path, [[1, 2, 3, 4]], 47.3)
    ApiReader(study).begin().read({})
    assert "Readers who took part here had 10 s. In the imported" in refresh(study).summary["basis"]


def test_cases_are_counted_only_where_they_are_known(study):
    def methods():
        study.results_changed()
        return refresh(study).summary["pages"]["methods"][0]["text"]

    assert "4 frames, whose cases were not given: 2 showed 3 lesions, and" in methods()
    study.independent_frames = True
    study.save()
    assert "4 frames from 4 cases: 2 showed 3 lesions (in 2 cases)" in methods()


def test_imported_readers_are_not_said_to_have_read_here_and_can_be_labelled_simulated(
    study, tmp_path, admin_client
):
    marks = {"polyp-one": [(160, 180)]}
    add_readers(study, [(f"r{n}", ">1000", one, marks) for n, one in enumerate(["phone", "desktop"] * 2)])
    refresh(study, tmp_path)
    report = (tmp_path / "report.html").read_text("utf-8")
    assert "Devices are not known to have been randomised" in report
    for words in ("chose their own", "used their own", "grouped by the question", "readers simulated"):
        assert words not in report
    assert "Simulated readers" not in admin_client.get("/admin/studies/small/").text

    call_command("import_readings", "small", str(tmp_path / "readings.csv"), "--simulated")
    assert "Simulated readers" in admin_client.get("/admin/studies/small/").text
    warning = "Simulated data: 4 of 4 readers simulated."
    assert warning in refresh(study, tmp_path).summary["basis"]
    assert f'<p class="warning">{warning}' in (tmp_path / "report.html").read_text("utf-8")
    with pytest.raises(InputError, match="stands for people"):
        publish(study, "test")
    # The label goes with the file.
    assert remove_imported(study, "test") == 4
    call_command("import_readings", "small", str(tmp_path / "readings.csv"))
    assert {one.source for one in study.participants.all()} == {"simulated"}
