"""What a study of clips exports, reports and replays, for planned answers."""

import html
import json
import re

import numpy as np
import pytest
from django.core.management import call_command

from survey.results.computing import refresh
from survey.results.exports import late
from survey.results.exports.sheets import records
from survey.results.fact_cache import FactCache
from survey.results.facts import Facts
from survey.results.models import Cause
from survey.results.report import reference_standard
from survey.results.report.basis import basis
from survey.results.study_analysis import analyse_study
from survey.studies import identities
from survey.studies.models import Annotation, Stimulus
from tests.support.bodies import clip_body
from tests.support.clip_models import add_clip_model
from tests.support.clips import CLIPS, LOWER, NOWHERE, UPPER, make_clip_study, on
from tests.support.designs import add_reading
from tests.support.mrmc_files import sheets
from tests.support.protocol import ApiReader, add_readers
from tests.support.studies import open_as_made, read_csv
from tests.support.tasks import DIAGNOSIS

pytestmark = pytest.mark.django_db

# Half a second after the lesion was last there.
LATE = (*on(UPPER, 14)[:2], 19)
TWICE = [(*NOWHERE, 4), (*NOWHERE, 6)]
STILL = re.compile(r"(?<!video )\b(frame|image)s?\b.{0,40}", re.I)


def exported(study, folder):
    folder.mkdir()
    refresh(study, folder)
    return folder


def cells(folder, name, *columns, **where):
    rows = read_csv(folder / f"{name}.csv")
    return [",".join(row[one] for one in columns) for row in rows if where.items() <= row.items()]


def words(page):
    bare = re.sub(r"<(style|script).*?</\1>|<[^>]*>", " ", page, flags=re.DOTALL)
    return " ".join(html.unescape(bare).split())


def called_frames(folder):
    texts = [path.read_text() for path in folder.iterdir() if path.suffix in (".csv", ".imrmc")]
    texts += [words((folder / "report.html").read_text()), str(sheets(folder / "results.xlsx"))]
    texts += [path.name.replace("_", " ") for path in folder.iterdir()]
    return sorted({found[0] for text in texts for found in STILL.finditer(text)})


def test_a_single_reading_of_clips(tmp_path, admin_client):
    study = make_clip_study(tmp_path)
    study.removes_outliers = False
    study.save()
    Annotation.objects.filter(stimulus__name="polyp-one").update(form="boxes")
    plans = [{"polyp-one": [on(UPPER, 7 + n)], "clear-a": TWICE} for n in range(4)] + [{"polyp-one": [LATE]}]
    add_readers(study, [(f"r{n}", ">1000", "desktop", plan) for n, plan in enumerate(plans)])
    live = ApiReader(study).begin()
    for position in range(1, 5):
        clip = Stimulus.objects.get(id=live.schedule.slot(position)[2])
        points = [on(LOWER, 12)] * (clip.name == "polyp-two")
        played = {"stalls": int(clip.name == "polyp-two"), "shown": 28, "dropped": 2}
        assert (
            live.post(
                "trial", clip_body(position, clip.timing, points, playback=played, local_hour=23)
            ).status_code
            == 200
        )
    ApiReader(study).begin().read(frames=0)
    add_clip_model(study, "Net", {"polyp-one": [LATE], "clear-a": [(*NOWHERE, at) for at in range(25)]})
    out, name = exported(study, tmp_path / "out"), live.reading.participant.name

    assert cells(out, "reactions", "clip", "lesion", "found", "seconds", reader=name) == [
        "polyp-one,1,false,",
        "polyp-two,1,false,",
        "polyp-two,2,true,0.200000",
    ]
    assert len(read_csv(out / "reactions.csv")) == 6 * 3
    assert cells(out, "readers", "tp", "tn", "fp", "alarms_per_minute", reader="r0") == ["1,1,1,5.000000"]
    assert cells(out, "points", "video_frame", "hit", "alarm", reader="r0") == [
        "7,true,false",
        "4,false,true",
        "6,false,false",
    ]
    assert cells(out, "models", "fp", "alarms_per_minute") == ["3,15.000000"]
    assert cells(
        out, "lesions", "appears", "visible_seconds", "found", "set_low", "models", clip="polyp-one"
    ) == ["0.500000,1.000000,5,35.876542,Net"]
    assert cells(out, "trials", "playback", "local_hour", reader=name, clip="polyp-two") == ["stalled,23"]
    assert cells(out, "trials", "playback", clip="clear-a") == [""] * 5 + ["good"]
    assert cells(out, "clicks", "video_frame", "x", reader=name) == ["12,88.0"]
    assert cells(out, "spots", "clip", "video_frame", "readers", "points", "models") == ["clear-a,5,4,8,Net"]
    assert not list(out.glob("qualtrics*"))
    assert called_frames(out) == []

    report = words((out / "report.html").read_text())
    for said in (
        "The truth was bounding boxes on 1 clip",
        "4 clips (3 s each, at 10 video frames a second)",
        "still scored: 1 of the 24 shown",
        # Each of six readers found one of three lesions, and one did so late.
        "0.25 s 6 27.8",
        "0.5 s 6 33.3",
        "Net Allowance of 0.25 s 0 1 4 3",
        "Net Allowance of 0.5 s 1 1 3 2",
        "Readers with poor playback left out (1 had some) 5 33.3",
        "Clips with poor playback left out (1 of 24 shown) 6 27.8",
    ):
        assert said in report
    assert "were excluded" not in report

    base, clip = "/admin/studies/clips/", study.frames.get(name="clear-a")
    pages = ["lesions", "gallery", f"gallery/{clip.id}", "mistakes", "baseline", "downloads"]
    for page in [
        *(f"results/{one}" for one in pages),
        "readings",
        f"readings/{live.reading.id}",
        "readings/release",
    ]:
        response = admin_client.get(f"{base}{page}/")
        assert (response.status_code, STILL.search(words(response.text))) == (200, None), page
    page = admin_client.get(f"{base}results/gallery/{clip.id}/").text
    readers, model = json.loads(re.search(r'id="replay-points"[^>]*>(.*?)<', page)[1])["series"]
    assert (readers["readers"], readers["points"]) == (6, [[4, *NOWHERE, 0], [6, *NOWHERE, 0]] * 4)
    assert len(model["points"]) == 25
    assert "no heat map" in admin_client.get(f"{base}results/gallery/{clip.id}.png", follow=True).text

    spot = {"frame": clip.id, "x": 300, "y": 10, "video_frame": 5}
    for change, status in (({}, 200), ({"video_frame": 30}, 404), ({"video_frame": ""}, 404)):
        assert (
            admin_client.get(f"{base}results/gallery/{clip.id}/spot.jpg", spot | change).status_code == status
        )
    for at, cause in ((5, "Bubble"), (25, "Stool"), (6, "Fold")):
        admin_client.post(f"{base}results/mistakes/", spot | {"video_frame": at, "cause": cause})
    assert Cause.objects.count() == 2
    assert [one.cause for one in analyse_study(study).first.spots] == ["Fold"]


def test_a_rated_crossover_keeps_every_rating_and_imports_again(tmp_path):
    study, again = (make_clip_study(tmp_path, slug=slug, design="crossover") for slug in ("clips", "again"))
    for one in (study, again):
        one.conditions.update(rating="point", **DIAGNOSIS)
        one.stimuli.update(metadata={"histology": "adenoma"})
    add_clip_model(
        study, "Net", {"polyp-one": [(*on(UPPER, 6), 0.9)], "clear-b": [(*NOWHERE, 3, 0.6)]}, prompts=True
    )
    said = {name: {"diagnosis": "adenoma", "confidence": "high"} for name in CLIPS}
    said["polyp-one"] |= {"clicks": [(60.25, 60.5, 7)], "ratings": [3]}
    for name in ("r0", "r1"):
        for condition, merged in (("unaided", 5), ("aided", 2)):
            false = said["clear-a"] | {"clicks": TWICE, "ratings": [1, merged]}
            add_reading(study, name, condition, said | {"clear-a": false})
    out = exported(study, tmp_path / "out")

    # The lesion's 3 beats clear-b's lack of a point, and clear-a's point only where that is a 2.
    assert cells(out, "readers", "fp", "wafroc", reader="r0") == ["1,0.375000", "1,0.625000"]
    # The model's 0.9 beats both clear clips. Its other clip with lesions ties with one, and loses to the other.
    assert cells(out, "areas", "metric", "estimate", model="Net") == ["auc,0.625000", "wafroc,0.625000"]
    false_marks = sheets(out / "rjafroc.xlsx")["FP"]
    assert [(row[1], row[3]) for row in false_marks if row[0] == "R1"] == [("aided", 2), ("unaided", 5)]
    shared = "each less than 1 s and 5% of the clip's width from the one before, was rated once"
    assert shared in cells(out, "dictionary", "meaning", file="readings.csv", column="rating")[0]
    assert called_frames(out) == []

    call_command("import_readings", "again", out / "readings.csv")
    for ours, theirs in zip(*(analyse_study(one).conditions for one in (study, again)), strict=True):
        np.testing.assert_equal(vars(ours.facts.points), vars(theirs.facts.points))
        np.testing.assert_equal(ours.metrics_by_name, theirs.metrics_by_name)


def test_one_more_reader_costs_only_their_clips_until_the_truth_changes(tmp_path, monkeypatch):
    study, cache, read, tracks = make_clip_study(tmp_path, opened=False), FactCache(), [], Facts.tracks
    monkeypatch.setattr(Facts, "tracks", lambda facts, clip: read.append(clip) or tracks(facts, clip))

    def found():
        read.clear()
        return analyse_study(study, cache).first.counts.tp.sum(1).tolist(), list(read)

    add_readers(study, [("a", ">1000", "desktop", {"polyp-two": [on(UPPER, 7), on(LOWER, 12)]})])
    assert found() == ([2], [1])
    add_readers(
        study, [("b", ">1000", "desktop", {"polyp-one": [on(UPPER, 7)], "polyp-two": [on(LOWER, 12)]})]
    )
    assert found() == ([2, 2], [0])
    identities.join(study.frames.get(name="polyp-two"), [1, 2], "test")
    assert found() == ([1, 2], [0, 1])


def test_constant_clicking_is_flagged(tmp_path):
    study, always = make_clip_study(tmp_path), [(*NOWHERE, at) for at in range(0, 30, 5)]
    plans = {"busy": dict.fromkeys(CLIPS, always), "calm": {"clear-a": always}}
    add_readers(study, [(name, ">1000", "desktop", plan) for name, plan in plans.items()])
    assert analyse_study(study).first.flags == ["constant clicking", ""]


def test_bare_clips_with_only_a_diagnosis_are_reported(tmp_path, admin_client):
    study = make_clip_study(tmp_path, dict.fromkeys("ab"), opened=False)
    study.conditions.update(takes_points=False, **DIAGNOSIS)
    study.stimuli.update(metadata={"histology": "adenoma"})
    ApiReader(open_as_made(study)).begin().read({"a": {"diagnosis": "hyperplastic"}})
    out = exported(study, tmp_path / "out")
    assert cells(out, "readers", "diagnosis_acc") == ["50.000000"]
    assert not {"reactions.csv", "lesions.csv", "points.csv"} & {path.name for path in out.iterdir()}
    assert called_frames(out) == []
    assert admin_client.get("/admin/studies/clips/results/gallery/").status_code == 302


def test_a_late_answer_keeps_its_video_frames(tmp_path):
    study = make_clip_study(tmp_path, {"clear-a": []})
    reader = ApiReader(study).begin().read()
    reader.post("trial", reader.body(1, TWICE))
    rows = records(late.answers(analyse_study(study).first.facts))
    assert [(row["x"], row["y"], row["video_frame"]) for row in rows] == TWICE


def test_the_report_says_how_the_truth_of_clips_was_made(tmp_path):
    study = make_clip_study(tmp_path)
    keys = [{"lesion": 1, "video_frame": 5, "onward": "interpolated"}]
    Annotation.objects.filter(stimulus__name="polyp-one").update(form="keyframes", key_frames=keys)
    Annotation.objects.filter(stimulus__name="polyp-two").update(form="boxes", identities="confirmed")
    analysis = analyse_study(study)
    forms, interpolated, linked = reference_standard.sentences(analysis.first)
    assert (
        "outlines on key video frames in 1 clip; supplied bounding boxes in each video frame in 1 clip"
        in forms
    )
    assert interpolated == "In 1 clip, outlines were interpolated between key video frames."
    assert linked.startswith("In 1 clip, the researchers confirmed or corrected")
    assert interpolated in basis(analysis)
