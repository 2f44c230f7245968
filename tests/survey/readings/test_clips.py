"""The reader's server side in a study of clips."""

import json
import re
from io import BytesIO

import av
import pytest
from django.utils import timezone

from scoring.rules.clips.timing import Timing
from survey.readings.drawn_images import begin_practice_clip
from survey.readings.exclusions import EMPTY_CLIPS, readings_of
from survey.readings.models import LateTrial, Trial
from survey.recruiting.emails import draft
from survey.studies import storage
from survey.studies.models import Round, Stimulus, Study
from survey.studies.placeholders import fill, names_in
from survey.studies.texts import page_texts
from tests.support.bodies import clip_body, trial_body
from tests.support.clip_models import add_clip_model
from tests.support.clips import LOWER, NOWHERE, UPPER, make_clip_study, on
from tests.support.protocol import ApiReader

pytestmark = pytest.mark.django_db

ONE = {"polyp-one": [UPPER]}


def clip_at(reader, position):
    return Stimulus.objects.get(id=reader.schedule.slot(position).frame)


def test_a_clip_comes_in_ranges_and_only_in_its_turn(tmp_path):
    study = make_clip_study(tmp_path, design="crossover", fps=1)
    Round.objects.filter(number=2).update(wait_days=1)
    study.conditions.update(prompts="")
    reader = ApiReader(study).begin()
    page = reader.get("")
    config = json.loads(re.search(r'id="config"[^>]*>(.*?)</script>', page.text)[1])
    step = next(step for step in config["reading"]["timeline"] if step["type"] == "trial")
    whole = storage.read(clip_at(reader, 1).video.name)
    assert (step["seconds"], step["response"]["max"], config["lookahead"]) == (30, 0, 3)
    described = {"width": 320, "height": 240, "length": 30, "seconds": 30, "times": None}
    assert step["stimulus"] == {"type": "video", "url": "clips/1", "bytes": len(whole), **described}
    rest = reader.get("clips/1", range="bytes=100-")
    assert (rest.status_code, rest.content) == (206, whole[100:])
    assert "no-store" in rest["Cache-Control"]
    assert not re.search('polyp-|clear-|mp4"', page.text + str(rest.headers))

    def served():
        return [at for at in range(10) if reader.get(f"clips/{at}", range="bytes=0-").status_code == 206]

    assert served() == [1, 2, 3]
    assert {reader.get(url).status_code for url in ("frames/1", "practice/0", "clips/4/times")} == {404}
    reader.read(frames=2)
    assert served() == [3, 4]
    Stimulus.objects.filter(id=clip_at(reader, 3).id).update(blanks=[[0, 0, 0.1, 0.1]])
    assert (served(), reader.get("clips/3").status_code) == ([4], 503)
    Study.objects.update(feedback_released_at=timezone.now())
    assert served() == []
    Study.objects.update(feedback_released_at=None)
    study.invitations.update(revoked=True)
    assert served() == []
    assert reader.get("practice/0/clip").status_code == 404


def test_practice_is_on_the_researchers_clips_or_else_a_drawn_one(tmp_path, study):
    assert ApiReader(study).begin().get("clips/1").status_code == 404
    clips = make_clip_study(tmp_path, ONE | {"clear-a": []})

    def practice():
        reader = ApiReader(clips).begin()
        (stimulus,) = re.findall(r'"stimulus": (\{[^}]*"practice/[^}]*\})', reader.get("").text)
        stimulus = json.loads(stimulus)
        begin_practice_clip().result()
        with av.open(BytesIO(reader.get(stimulus["url"], range="bytes=0-").content)) as file:
            assert file.streams.video[0].frames == stimulus["length"]
        assert reader.get("practice/1/clip").status_code == 404
        return stimulus["seconds"]

    assert practice() == 6
    clips.stimuli.filter(name="clear-a").update(role="practice")
    assert practice() == 3


def test_only_what_the_page_cannot_have_sent_is_refused(tmp_path):
    study = make_clip_study(tmp_path, ONE, fps=3)
    reader = ApiReader(study).begin()
    good = reader.body(1, [on(UPPER, 12)])

    def tapped(video_frame, t, **more):
        click = good["events"][0] | {"video_frame": video_frame, "t": t}
        return good | {"events": [click], "points": [[click["x"], click["y"], video_frame]], **more}

    refused = {
        "plays to its end": good | {"ended": "next"},
        "had not run out": good | {"visible_ms": 9000},
        "no such video frame": tapped(30, 9990),
        "another moment": tapped(29, 100),
        "of another moment": tapped(0, 9000),
        "valid integer": tapped(12.5, 4000),
        "needs its video frame": trial_body(1, [(9, 9)]),
        "not the points": good | {"points": [on(UPPER, 13)]},
        "less than or equal to 23": good | {"local_hour": 24},
    }
    for reason, body in refused.items():
        reply = reader.post("trial", body)
        assert reply.status_code == 400 and reason in reply.text, reason
    frozen = tapped(0, 9000, playback={"stalls": 0, "shown": 3, "dropped": 27}, local_hour=0)
    assert [reader.post("trial", frozen).status_code for _ in "ab"] == [200, 200]
    trial = Trial.objects.get()
    assert (trial.points, trial.playback, trial.local_hour) == ([[88, 60, 0]], frozen["playback"], 0)
    assert reader.post("trial", good | {"local_hour": 5}).json()["refused"] == "answered"
    late = LateTrial.objects.get().answer
    assert (late["playback"], late["local_hour"], late["points"]) == (good["playback"], 5, [[88, 60, 12]])


def test_a_varying_rate_many_taps_and_a_draft(tmp_path):
    study = make_clip_study(tmp_path, ONE)
    times = [*(at / 10 for at in range(29)), 9.9]
    study.stimuli.update(seconds=10, frame_times=times)
    reader = ApiReader(study).begin()
    assert '"times": "clips/1/times"' in reader.get("").text
    assert reader.get("clips/1/times").json() == {"frameTimes": times}
    timing = Timing(30, 10, tuple(times))
    look = clip_body(1, timing, [(*NOWHERE, 28)], visible_ms=3000, left_at=1, local_hour=7)
    assert reader.post("unfinished", look).status_code == 200
    kept = reader.post("resume", {}).json()["unfinished"]
    assert (kept["events"], kept["playback"], kept["local_hour"]) == (look["events"], look["playback"], 7)
    taps = [(at / 10, 5, at % 30) for at in range(2500)]
    assert reader.post("trial", clip_body(1, timing, taps)).status_code == 200
    assert len(Trial.objects.get().points) == 2500
    # A report from the middle of the clip that comes after its answer is no second look.
    for at, hidden in enumerate([False, True]):
        assert reader.post("unfinished", look | {"report": {"at": at, "hidden": hidden}}).status_code == 200
        assert LateTrial.objects.count() == hidden


def test_a_frames_trial_keeps_the_local_hour(study):
    reader = ApiReader(study).begin()
    assert reader.post("trial", trial_body(1, local_hour=23)).status_code == 200
    assert reader.post("trial", trial_body(2)).status_code == 200
    assert list(Trial.objects.order_by("id").values_list("local_hour", flat=True)) == [23, None]


def test_a_short_clip_excludes_nobody_but_no_point_at_all_does(tmp_path):
    study = make_clip_study(tmp_path, {f"two-{n}": [UPPER, LOWER] for n in range(5)}, fps=100)
    ApiReader(study).begin().read({"two-0": [on(UPPER, 7)]})
    ApiReader(study).begin().read()
    assert [one.reason for one in readings_of(study).order_by("id")] == ["", EMPTY_CLIPS]


def words_in(texts):
    return " ".join(words_in(one) if isinstance(one, dict) else one for one in texts.values())


@pytest.mark.parametrize("design", ["single", "crossover", "second-look", "training"])
def test_no_text_or_mail_calls_a_clip_an_image(tmp_path, design):
    study = make_clip_study(tmp_path, ONE, design=design)
    study.stimuli.update(video_bytes=40_100_000)
    size = "81 MB" if design in ("crossover", "training") else "41 MB"
    for task in ({}, {"max_points": 3, "rating": "point"}, {"takes_points": False, "rating": "frame"}):
        study.conditions.update(**task)
        study = Study.objects.get()
        for mail in draft(study, "invitation", "").texts:
            texts, letter = page_texts(study, mail["language"]), fill(mail["text"], mail["facts"])
            assert re.findall(r"\b(?:im[aá]ge\w*|frames?)\b", words_in(texts) + letter, re.IGNORECASE) == []
            assert size in texts["download"] and size in letter
            assert names_in(ApiReader(study).get(f"?lang={mail['language']}").text.split("<body>")[1]) == []
            assert not re.search(
                r"\b0 mar[kc]|\*\*(Next|Siguiente|Undo|Deshacer)", texts["study"]["instructions"]
            )


def test_a_teaching_clip_and_prompts_wait_for_the_answer(tmp_path):
    plan = ONE | {"lesson": [UPPER]}
    training = make_clip_study(tmp_path, plan, design="training")
    training.stimuli.filter(name="lesson").update(role="teaching")
    learner = ApiReader(training).begin().read(frames=1)
    routes = ("feedback/2", "feedback/2/clip", "feedback/1/clip", "feedback/2/frame")
    assert [learner.get(route).status_code for route in routes] == [404] * 4
    learner.read({"lesson": [(*on(UPPER, 14)[:2], 25), (*NOWHERE, 26)]}, frames=2)
    assert [learner.get(route).status_code for route in routes] == [200, 200, 404, 404]
    told = learner.get("feedback/2").json()
    assert told["lesions"] == [{"found": False, "spans": [[5, 14]]}]
    assert [*told["outlines"]] == [str(at) for at in range(5, 15)]
    assert told["outlines"]["12"] == [[1, "M68 40l40 0 0 40-40 0z"]]
    assert [(point["hit"], point["alarm"]) for point in told["points"]] == [(False, True), (False, False)]

    aided = make_clip_study(tmp_path, ONE, slug="aided", design="second-look")
    add_clip_model(aided, "Net", {"polyp-one": [on(UPPER, 7)]}, prompts=True)
    reader = ApiReader(aided).begin()
    assert reader.get("prompts/2").status_code == 404
    reader.read({"polyp-one": [on(UPPER, 9)]}, frames=1)
    second = reader.body(2)
    moved = clip_body(2, clip_at(reader, 2).timing, first=[(*on(UPPER, 9)[:2], 8)], prompts=second["prompts"])
    assert reader.post("trial", moved).json()["refused"] == "stale"
    assert reader.post("trial", second).status_code == 200
