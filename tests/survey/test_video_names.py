"""A study whose frames are named with their videos' folders, from its import to its downloads."""

import csv

from django.core.management import call_command

from scoring.files.sources import read_source
from survey.baselines.archives import frames_and_masks
from survey.baselines.zips import zip_response
from survey.studies.models import Stimulus, Study
from tests.support.layouts import lesions, write

FRAMES = "Frame/video1/0000.png Frame/video1/0001.png Frame/video2/0000.png"
READINGS = (
    "reader,experience,device,frame,position,seconds,x,y\n"
    "R,>1000,desktop,video1\\0000.png,1,3,15,10\n"
    "R,>1000,desktop,0001,2,3,,\n"
    "R,>1000,desktop,video2/0000,3,3,50,30\n"
)


def downloaded(study, path):
    with zip_response("frames.zip", frames_and_masks(study)).file_to_stream as file:
        path.write_bytes(file.read())
    return list(read_source(path))


def test_readings_exports_and_zips(db, tmp_path):
    source = write(tmp_path / "source", FRAMES, FRAMES.replace("Frame", "GT"))
    (tmp_path / "readings.csv").write_text(READINGS)
    call_command("import_study", source, "--slug", "s")
    call_command("import_readings", "s", tmp_path / "readings.csv")
    call_command("export", "s", tmp_path / "out")
    with (tmp_path / "out" / "readings.csv").open(encoding="utf-8-sig") as file:
        rows = [(row["frame"], row["x"][:2]) for row in csv.DictReader(file)]
    assert rows == [("video1/0000", "15"), ("video1/0001", ""), ("video2/0000", "50")]

    study = Study.objects.get()
    assert lesions(downloaded(study, tmp_path / "all.zip")) == {name: 1 for name, _ in rows}
    # Without that frame no name repeats, but the zip's frames.csv still has the folders.
    study.stimuli.filter(name="video1/0000").update(role=Stimulus.Role.OUT)
    cases = {frame.name: frame.case for frame in downloaded(study, tmp_path / "some.zip")}
    assert cases == {"0000": "video2", "0001": "video1"}
