"""A study of clips as a benchmark: its baseline, `evaluate`, the downloads and outside teams."""

import io
import json
import re
import zipfile
from argparse import ArgumentParser
from dataclasses import replace

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from PIL import Image

from scoring.errors import InputError
from scoring.files import baseline
from scoring.files.clip_baseline import entry_of
from scoring.files.clips.encoding import read_clips
from scoring.rules.clips.runs import Runs
from survey.ai.outside_teams import neutral_frames
from survey.baselines import archives
from survey.baselines.publishing import publish
from survey.baselines.submissions import submission_job
from survey.baselines.zips import zip_response
from survey.results.study_analysis import analyse_study
from survey.standalone import evaluate
from survey.studies import clips, storage
from survey.studies.importing import import_study
from survey.studies.models import Study
from tests.support.clips import LOWER, NOWHERE, UPPER, on, pictures_of, source_clips, tracks_of, write_video
from tests.support.protocol import add_readers

LATE = (20, 29, 100)
PLAN = {"one": [UPPER], "three": [UPPER, LOWER, LATE], "boxed": [LOWER], "clear": []}
MODEL = {
    "one": [on(UPPER, 6)],
    "three": [on(LATE, 22), on(UPPER, 8)],
    "clear": [(*NOWHERE, 0), (*NOWHERE, 9)],
}


def table(names=None):
    rows = (f"{(names or {}).get(clip, clip)},{at},{x},{y}\n" for clip in MODEL for x, y, at in MODEL[clip])
    return "clip,video_frame,x,y\n" + "".join(rows)


def write_source(folder):
    """Its masks have no ids, so linking takes the late lesion for one of its own."""
    boxes = ["clip,video_frame,lesion,xmin,ymin,xmax,ymax"]
    for shade, (name, lesions) in enumerate(PLAN.items()):
        tracks = tracks_of(lesions)
        write_video(folder / "clips" / f"{name}.mp4", pictures_of(tracks, shade))
        if name == "boxed":
            rows = np.column_stack([tracks.video_frame, tracks.lesion, tracks.rectangles]).tolist()
            boxes += [",".join(map(str, [name, *row])) for row in rows]
        elif lesions:
            (folder / "masks" / name).mkdir(parents=True)
            for at in range(tracks.length):
                Image.fromarray(tracks.labels(at) > 0).save(folder / "masks" / name / f"{at + 1}.png")
    (folder / "boxes.csv").write_text("\n".join(boxes))
    (folder / "clips.csv").write_text("clip,case,lesions\none,p1,\nthree,p2,\nboxed,p3,\nclear,p4,0\n")


@pytest.fixture
def study(db, tmp_path, monkeypatch):
    """The researcher has said that the late lesion is the upper one, come back."""
    monkeypatch.chdir(tmp_path)
    write_source(tmp_path / "source")
    call_command("import_study", "source", slug="clips")
    study = Study.objects.get()
    clip = study.frames.get(name="three")
    linked = clips.read_tracks(clip)
    assert linked.count == 3
    joined = replace(linked, lesion=np.where(linked.lesion == 3, 1, linked.lesion).astype(np.uint16))
    with storage.storing("frames") as store:
        clip.reference = clips.from_tracks(clips.pack(joined), "confirmed", "correction", store)
        clip.reference.stimulus = clip
        clip.reference.save()
        clip.save()
    looks = [{"one": [on(UPPER, 7 + n)], "boxed": [on(LOWER, 20)] * (n % 2)} for n in range(5)]
    add_readers(study, [(f"r{n}", ">1000", "desktop", own) for n, own in enumerate(looks)])
    publish(study, "test", copy_to=tmp_path / "baseline.json")
    (tmp_path / "model.csv").write_text(table())
    return study


def content(response):
    return b"".join(response.streaming_content)


def test_evaluate_gives_the_studys_numbers_from_the_source_and_from_the_download(study, tmp_path, capsys):
    def scores(source, *options):
        capsys.readouterr()
        run(source, "model.csv", "--json", *options)
        return json.loads(capsys.readouterr().out)

    call_command("import_model", "clips", "model.csv", name="model")
    row = analyse_study(study).first.model_comparisons[0].row()
    assert [row[name] for name in ("tp", "fn", "fp", "alarms_per_minute")] == [2, 2, 1, 5]
    (tmp_path / "download.zip").write_bytes(content(zip_response("a.zip", archives.frames_and_masks(study))))

    found = scores("source", "--baseline", "baseline.json")
    assert {name: found[name] for name in row} == row
    assert [one["seconds"] for one in found["reactions"]] == [None, 0.1, 0.3, None]
    assert found["mean_reaction_5s"] == pytest.approx(2.6)
    assert scores("download.zip", "--baseline", "baseline.json") == found
    assert scores("download.zip")["reactions"] == found["reactions"]
    page = re.sub(
        r"<style>.*?</style>|[Vv]ideo frame|data:[^\"]*",
        "",
        (tmp_path / "model-verdict.html").read_text(),
        flags=re.S,
    )
    assert "On these clips" in page
    assert not re.search(r"\bframes?\b", page)

    with pytest.raises(InputError, match='"three" has no ids'):
        scores("source")
    Image.new("1", (320, 240)).save(tmp_path / "source" / "masks" / "one" / "8.png")
    write_video(tmp_path / "source" / "clips" / "clear.mp4", pictures_of(tracks_of([]), 7))
    with pytest.raises(InputError, match=r"(?s)clear is not one of its clips.*The truth of one marks other"):
        scores("source", "--baseline", "baseline.json")


def run(*arguments):
    evaluate.add_arguments(parser := ArgumentParser())
    evaluate.run(parser.parse_args(arguments))


def test_the_file_and_an_outside_team(study, client, tmp_path):
    text = (tmp_path / "baseline.json").read_text()
    assert json.loads(text)["format_version"] == 2
    assert not re.search("three|boxed|p1|r0", re.sub(r'"[0-9a-zA-Z+/=]{20,}"', "", text))
    damaged = json.loads(text)
    damaged["clips"][0]["length"] = 10**12
    with pytest.raises(InputError, match="not a Polypspot baseline"):
        baseline.Baseline.parse(baseline.dump(damaged), "It")

    link = study.outside_teams.create(name="Lab").get_absolute_url()
    names = {clip.name: name for name, clip in neutral_frames(study).items()}
    with zipfile.ZipFile(io.BytesIO(content(client.get(f"{link}frames.zip")))) as download:
        assert download.namelist() == ["clips.csv", *(f"{name}.mp4" for name in sorted(names.values()))]
        assert download.read(f"{names['one']}.mp4") == storage.read(study.frames.get(name="one").video.name)
    for given in (table(), table(names)):
        client.post(link, {"name": "Net", "files": SimpleUploadedFile("net.csv", given.encode())})
        submission_job(study.uploads.last().id)
    refused, scored = client.get(link, headers={"accept": "application/json"}).json()["submissions"]
    assert 'there is no clip "one"' in refused["error"]
    totals = scored["totals"]
    assert [totals[name] for name in ("tp", "fp", "alarms_per_minute")] == [2, 1, 5]
    assert totals["mean_reaction_5s"] == pytest.approx(2.6)
    page = re.sub(r"<[^>]*>|video[ _]frame", "", client.get(link).content.decode())
    assert "On these clips, Net" in page
    assert not re.search(r"\bframes?\b", page)
    study.stimuli.filter(name="three").update(blanks=[[0, 0, 0.1, 0.1]])
    waiting = client.get(f"{link}frames.zip")
    assert (waiting.status_code, "three" in waiting.text) == (503, False)


def test_the_download_keeps_an_odd_size_and_a_lesion_behind_another(db, tmp_path):
    plan = {"odd": [UPPER], "behind": [UPPER, (5, 14, 41)]}
    given = [
        replace(clip, size=(319, 239), tracks=Runs.of(replace(clip.tracks, size=(319, 239))).tracks())
        for clip in source_clips(tmp_path, plan)
    ]
    study = import_study(given, "odd")
    with zipfile.ZipFile(
        io.BytesIO(content(zip_response("a.zip", archives.frames_and_masks(study))))
    ) as download:
        download.extractall(tmp_path / "download")
    for back, clip in zip(read_clips(tmp_path / "download", "It"), given[::-1], strict=True):
        assert entry_of(back.tracks, back.timing)["mask"] == entry_of(clip.tracks, clip.timing)["mask"]
        assert back.tracks.lesions() == clip.tracks.lesions()
