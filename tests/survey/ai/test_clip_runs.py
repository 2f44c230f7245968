"""A model's detections on clips: stored, scored, shown as prompts and copied."""

import io
from base64 import b64decode

import numpy as np
import pytest
from django.core.management import call_command
from django.urls import reverse
from PIL import Image

from survey.ai.prompt_export import prompt_rows
from survey.ai.prompting import choose_prompts
from survey.ai.prompts import digests_of, prompts_of
from survey.results.model_ratings import model_ratings
from survey.results.model_scores import model_curve
from survey.results.study_analysis import analyse_study
from survey.studies import blanking
from survey.studies.copying import copy_study
from survey.studies.stored_files import owned_files
from tests.support.clip_models import add_clip_model
from tests.support.clips import LOWER, NOWHERE, UPPER, make_clip_study, on
from tests.support.networks import CONV, write_network

pytestmark = pytest.mark.django_db


def test_a_model_is_scored_by_the_readers_rule(tmp_path):
    study, last = make_clip_study(tmp_path), on(UPPER, 14)[:2]
    points = {
        "clear-a": [(*NOWHERE, at, 0.6) for at in range(25)],
        "polyp-two": [(*last, 25, 0.9), (*on(LOWER, 12), 0.3), (*on(LOWER, 17), 0.7)],
        "polyp-one": [(*last, 24, 0.8)],
    }
    run = add_clip_model(study, "m", points)
    analysis = analyse_study(study).first
    (scores,), (reactions,) = analysis.models, analysis.model_reactions
    assert scores.metrics[:4].tolist() == [2, 1, 4, 1]
    np.testing.assert_allclose(reactions.seconds, [[1.9, np.nan, 0.7]])
    assert analysis.model_comparisons[0].row()["alarms_per_minute"] == 20
    curve = [[20, 200 / 3]] * 3 + [[5, 200 / 3], [5, 100 / 3], [5, 0]]
    np.testing.assert_allclose(model_curve(analysis.facts, scores), curve)
    np.testing.assert_allclose(model_ratings(analysis.facts, scores).by_frame[0, :3], [0.8, 0.9, 0.6])
    assert run.detection_count == 28
    assert {own["file"] for own in run.clip_files.values()} <= owned_files()


def test_prompts_belong_to_their_video_frames(tmp_path, admin_client):
    study = make_clip_study(tmp_path, opened=False, design="crossover")
    run = add_clip_model(study, "m", {"polyp-two": [on(LOWER, 20), on(UPPER, 7)]}, "soft maps", prompts=True)
    clip, clear = (study.frames.get(name=name).id for name in ("polyp-two", "clear-a"))

    def shown():
        condition = study.conditions.exclude(prompts="").get()
        assert digests_of(condition)[clip] == prompts_of(condition)[clip]["digest"]
        return prompts_of(condition)

    def marked(prompts):
        png = b64decode(prompts["heatMaps"]["sheet"].partition(",")[2])
        tiles = np.hsplit(np.asarray(Image.open(io.BytesIO(png))), 2)
        return [np.flatnonzero(tile.any(1)).tolist() for tile in tiles]

    heat = shown()[clip]
    assert heat["heatMaps"]["videoFrames"] == [7, 20]
    assert marked(heat) == [list(range(8, 16)), list(range(32, 40))]
    assert shown()[clear]["heatMaps"] is None
    study.stimuli.update(blanks=[[0, 0, 1, 0.25]])
    assert marked(shown()[clip])[0] == list(range(12, 16))

    study.stimuli.update(blanks=[])
    choose_prompts(run, "a test", "boxes")
    assert shown()[clip]["boxes"] == [[7, 48, 40, 40, 40], [20, 100, 160, 40, 40]]
    assert len({heat["digest"], shown()[clip]["digest"], shown()[clear]["digest"]}) == 3

    copy = copy_study(study, "a test")
    assert (
        prompts_of(copy.conditions.exclude(prompts="").get())[copy.frames.get(name="polyp-two").id]
        == shown()[clip]
    )
    aided, scores = study.conditions.exclude(prompts="").get(), analyse_study(study).first.models[0]
    heading, *rows = prompt_rows(aided, list(study.frames), scores)
    assert (
        dict(zip(heading, rows[1], strict=True)).items()
        >= {"video_frame": 7, "x": 48, "on_lesion": True}.items()
    )
    page = admin_client.get(reverse("staff:prompts", args=[study.slug]), {"clip": clip})
    assert page.context["shown"]["prompts"] == shown()[clip]
    assert "<b>2 of 3</b> lesions" in page.content.decode()


def test_a_network_sees_the_clips_as_readers_do(tmp_path):
    study = make_clip_study(tmp_path, {"polyp-two": [UPPER, LOWER], "clear": []}, opened=False)
    blanking.blank(study, study.stimuli.all(), [0, 0, 1, 0.5])
    # The lesions are the only places with much blue.
    blue = CONV.replace("-12, 12, 0", "0, 0, 12").replace("{-1}", "{-7}")
    network = write_network(tmp_path, f"{blue} y = Conv(x, w, b)")
    call_command("import_model", study.slug, network, name="net", normalise="unit", output="logits")
    analysis = analyse_study(study).first
    assert analysis.models[0].points.video_frames.tolist() == list(range(10, 30))
    np.testing.assert_array_equal(analysis.model_reactions[0].seconds, [[np.nan, 0]])
    assert "on the clips as readers saw them" in analysis.models[0].model.network_methods
