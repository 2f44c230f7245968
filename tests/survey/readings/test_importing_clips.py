"""Clips, and readings of them, that come from files."""

import csv
import io
import shutil
from pathlib import Path

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse

from scoring.ambiguity import Ambiguous
from scoring.errors import InputError
from scoring.files.clips.checking import check_clips
from scoring.files.clips.source_clip import SourceClip
from scoring.files.options import ReadOptions
from survey.imports.readings_file import import_readings, read_readings
from survey.readings.models import Trial
from survey.studies.importing import import_study
from survey.studies.models import Study, Upload
from tests.support.clip_sources import LEFT, RIGHT, images, masks
from tests.support.clips import make_clip_study, on
from tests.support.jobs import drain
from tests.support.layouts import write

HEADER = "reader,experience,device,clip,position,seconds,video_frame,x,y"
ANA = "ana,>1000,phone,polyp-one,1,3"


def run(*arguments):
    call_command(*map(str, arguments), stdout=(out := io.StringIO()), stderr=io.StringIO())
    return out.getvalue()


def table(folder, *rows, header=HEADER):
    (folder / "in.csv").write_text("\n".join([header, *rows]))
    return folder / "in.csv"


def corrected(study, path):
    """The question, and the clicks after the last of its choices."""
    with pytest.raises(Ambiguous) as asked:
        read_readings(study, path)
    readings = read_readings(study, path, ReadOptions.of(asked.value.choices[-1].options))
    return asked.value, [
        click for one in readings for answer in one.answers.values() for click in answer.clicks
    ]


def test_readings_of_clips(db, tmp_path):
    study = make_clip_study(tmp_path)
    rows = [f"{ANA},{at},50.5,60,{at % 5},23" for at in range(25, 30)]
    path = table(
        tmp_path,
        *rows,
        "ana,>1000,phone,clear-a,2,3,,,,,",
        header=f"{HEADER},rating,Local Hour".replace("video_frame", "Video Frame"),
    )
    for said in ("1 readings added", "1 was there already"):
        assert said in import_readings(study, read_readings(study, path), [], "in.csv", False, "")
    first, second = Trial.objects.order_by("position")
    assert (first.points, first.local_hour) == ([[50.5, 60, at] for at in range(25, 30)], 23)
    assert (first.events[0]["video_frame"], len(first.answers), second.local_hour) == (25, 5, None)

    for row, said in {
        "40,50,60": "row 3: video_frame is 40, but those of polyp-one are the whole numbers 0 to 29",
        "-1,50,60": "video_frame is -1",
        "12.5,50,60": "video_frame is 12.5",
        ",50,60": "a point needs video_frame, x and y",
        "7,,": "a point needs video_frame, x and y",
        "7,500,60": "is off polyp-one",
        "7,50,60,24": "local_hour is 24",
    }.items():
        with pytest.raises(InputError, match=said):
            read_readings(
                study, table(tmp_path, f"{ANA},0,9,9", f"{ANA},{row}", header=f"{HEADER},local_hour")
            )
    with pytest.raises(InputError, match='no column "video_frame"'):
        read_readings(study, table(tmp_path, f"{ANA},9,9", header=HEADER.replace("video_frame,", "")))
    with pytest.raises(InputError, match="This study shows clips"):
        run("import_qualtrics", study.slug, path, "--experience", "Q1", "--device", "Q2")

    for given, said in {(0.7, 2.95): "seconds", (700, 2950): "milliseconds", (8, 30): "count from 1"}.items():
        asked, clicks = corrected(study, table(tmp_path, *(f"{ANA},{at},50,60" for at in given)))
        assert (said in asked.message, clicks) == (True, [(50, 60, 7), (50, 60, 29)])
    others = f"{ANA},0,9,9", f"{ANA},20,9,9", f"{ANA.replace('ana', 'ben')},0.7,9,9"
    asked, clicks = corrected(study, table(tmp_path, *others))
    assert ("That reader is ben" in asked.message, [click[2] for click in clicks]) == (True, [0, 20, 7])


def test_misread_clicks_are_shown_on_their_video_frames(transactional_db, tmp_path, admin_client):
    plan = {f"c{top}": [(top // 10, top // 10 + 9, top)] for top in range(10, 200, 25)}
    study = make_clip_study(tmp_path, plan)
    true = [(name, *on(lesion, lesion[0] + 2)) for name, (lesion,) in plan.items()]

    def halved(by):
        rows = [
            f"ana,>1000,phone,{name},{n},3,{at},{x / by},{y / by}"
            for n, (name, x, y, at) in enumerate(true, 1)
        ]
        return table(tmp_path, *rows)

    assert read_readings(study, halved(1))
    assert np.allclose(corrected(study, halved(2))[1], [row[1:] for row in true], atol=2)
    page = reverse("staff:import", args=[study.slug])
    assert "Qualtrics" not in admin_client.get(page).text
    admin_client.post(page, {"files": SimpleUploadedFile("in.csv", halved(2).read_bytes())})
    drain()
    picture = admin_client.get(reverse("staff:upload_preview", args=[study.slug, Upload.objects.get().id]))
    assert picture["Content-Type"] == "image/jpeg"


def test_the_local_hour_of_frames(study, tmp_path):
    header = "reader,experience,device,frame,position,seconds,x,y,local_hour"
    run("import_readings", study.slug, table(tmp_path, "ana,>1000,phone,clear-a,1,3,,,0", header=header))
    assert Trial.objects.get().local_hour == 0


def test_linked_lesions_are_settled_on_the_command_line(db, tmp_path):
    images(tmp_path, "clips/a/{}.jpg")
    masks(tmp_path, "masks/a/{}.png", (LEFT, 0, 5), (RIGHT, 3, 8), ((2, 20, 14, 32), 6, 7))
    write(tmp_path, **{"clips.csv": "clip,fps,histology\na,5,adenoma"})
    said = run("import_study", tmp_path, "--slug", "s")
    assert "a needs its lesions' identities confirmed" in said
    assert "Lesion 3: video frames 6 to 7" in said
    with pytest.raises(InputError, match="not settled"):
        run("open_study", "s")
    assert "Lesion 1: video frames 0 to 7" in run("confirm_identities", "s", "a", "--lesions", "2")
    run("open_study", "s")
    assert Study.objects.get().stimuli.get().metadata == {"histology": "adenoma"}


def test_the_admin_asks_whether_sequences_are_clips(transactional_db, tmp_path, admin_client):
    images(tmp_path / "set", "Frame/video1/{}.jpg", range(20))
    masks(tmp_path / "set", "GT/video1/{}.png", (LEFT, 4, 9), numbers=range(20))
    with Path(shutil.make_archive(tmp_path / "set", "zip", tmp_path / "set")).open("rb") as packed:
        admin_client.post(reverse("staff:new"), {"title": "Set", "files": packed})
    drain()
    upload = Upload.objects.get()
    answer = {"question": upload.question["key"], "choice": 1}
    admin_client.post(reverse("staff:answer_upload", args=[upload.study.slug, upload.id]), answer)
    drain()
    clip = upload.study.stimuli.get()
    assert (clip.name, clip.seconds, clip.lesions[0]["spans"]) == ("video1", 0.8, [[4, 9]])
    cases = SimpleUploadedFile("mine.csv", b"clip,case\nvideo1,Ana")
    admin_client.post(reverse("staff:cases", args=[upload.study.slug]), {"table": cases})
    assert upload.study.stimuli.get().case == "Ana"


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_the_simulated_readers_of_the_public_clips(db, tmp_path, real_data):
    simulated = real_data / "colon-pans-simulated"
    # Encoding would take most of the time, and changes no score.
    clips = [
        SourceClip(one.name, one.size, one.timing, one.source, b"", one.name, one.tracks, one.identities)
        for one in check_clips(real_data / "colon-pans", "colon-pans")
    ]
    assert [one.first for clip in clips for one in clip.tracks.lesions()] == [30, 90, 38, 96, 45, 51]
    import_study(clips, "pans")
    run("import_readings", "pans", simulated / "readings.csv")
    run("export", "pans", tmp_path / "out")
    for name, keys in (("readers.csv", ["reader"]), ("reactions.csv", ["reader", "clip"])):
        got = {tuple(map(row.get, keys)): row for row in rows_of(tmp_path / "out" / name)}
        expected = rows_of(simulated / "expected" / name)
        assert len(got) == len(expected)
        for row in expected:
            for column, text in row.items():
                own = got[tuple(map(row.get, keys))][column]
                assert own == text or float(own) == pytest.approx(float(text), abs=1e-3)
    assert "18 were there already" in run("import_readings", "pans", tmp_path / "out" / "readings.csv")


def test_the_table_of_clips_gives_diagnoses_and_teaching_roles(db, tmp_path):
    for name in "abc":
        images(tmp_path, f"clips/{name}/{{}}.jpg", range(3))
    rows = "a,1,5,0,adenoma,teaching\nb,2,5,0,adenoma,\nc,3,5,0,hyperplastic,"
    write(tmp_path, **{"clips.csv": f"clip,case,fps,lesions,histology,role\n{rows}"})
    run("import_study", tmp_path, "--slug", "s", "--design", "training", "--diagnosis", "histology")
    rows = "ana,>1000,phone,b,1,3,pretest,adenoma", "ana,>1000,phone,c,2,3,pretest,adenoma"
    header = HEADER.replace("video_frame,x,y", "condition,diagnosis")
    assert "1 readings added (0 of" in run("import_readings", "s", table(tmp_path, *rows, header=header))
    assert [trial.answers[0]["value"] for trial in Trial.objects.all()] == ["adenoma"] * 2
