"""A frame without truth is never taken for one without a lesion."""

import pytest
from django.core.management import call_command

from scoring.errors import InputError
from survey.api.models import issue_token
from survey.integrity import files as integrity
from survey.jobs.models import Job
from survey.jobs.worker import drain
from survey.readings import pilots
from survey.results.freshness import Freshness
from survey.studies import decisions, lifecycle, mask_versions, masks, outlines
from survey.studies.copying import copy_study
from survey.studies.deleting import delete_study
from survey.studies.frame_details import set_details
from survey.studies.models import Annotation
from tests.support.agreeing import BOX, outline, state_of, truth_with
from tests.support.pages import crawl
from tests.support.protocol import ApiReader
from tests.support.studies import make_study

HOME = "/admin/studies/bare/"
NEXT_STEP = "no truth yet.*Outlines"


def draw(study, **boxes_by_frame):
    for name, boxes in boxes_by_frame.items():
        mask_versions.set_drawn(study.stimuli.get(name=name), truth_with(*boxes), "test", None)


def test_every_page_opens_and_the_overview_leads_to_the_outlines(study, admin_client, admin_user):
    pilot = ApiReader(study, pilots.make_link(study, admin_user)).begin().read({"c": [(5, 5)]})
    draw(study, a=[BOX])
    outline(study, "b", first=[BOX])
    drain()
    starts = HOME, f"{HOME}readings/{pilot.reading.id}/"
    pages = {response.resolver_match.url_name: response for _, response in crawl(admin_client, *starts)}
    assert {"outlines", "agree", "frame", "reading", "models", "benchmark", "planning"} <= set(pages)
    assert pages["home"].context["next_step"] == "outline"
    assert "(1 with a lesion, 0 without, 3 with no truth yet)" in pages["home"].text
    assert "cannot be measured" not in pages["home"].text
    assert "3 frames have no truth yet" in pages["results"].text
    assert pages["frames"].text.count("No truth yet") == 3
    for show, count in (("lesions", 1), ("warnings", 0)):
        assert len(admin_client.get(f"{HOME}frames/", {"show": show}).context["page"]) == count
    assert admin_client.get(f"{HOME}frames/{study.frames.last().id}.jpg").status_code == 200
    assert not study.results.exists() and not Job.objects.exists()
    assert not integrity.check()


def test_whatever_needs_the_truth_is_refused_with_the_next_step(study, admin_client, admin_user, tmp_path):
    posts = {
        "open/": {},
        "benchmark/publish/": {"margin": 5},
        "benchmark/teams/": {"name": "T", "allowance": 1},
    }
    for address, data in posts.items():
        assert "4 frames have no truth" in str(
            *admin_client.post(HOME + address, data, follow=True).context["messages"]
        )
    for address in ("import/", "download/readers.csv", "benchmark/frames-and-masks.zip"):
        assert "4 frames have no truth" in str(
            *admin_client.get(HOME + address, follow=True).context["messages"]
        )
    token = {"Authorization": f"Bearer {issue_token(admin_user, 'test')}"}
    reply = admin_client.get("/api/v1/studies/bare/results/", headers=token)
    assert reply.status_code == 409 and "no truth" in reply.text
    table = tmp_path / "given.csv"
    table.write_text("reader,experience,device,frame,position,seconds,x,y\nr,>1000,desktop,a,1,2,5,5\n")
    commands = {
        "open_study": [],
        "export": [tmp_path / "out"],
        "publish_baseline": [tmp_path / "baseline.json"],
        "import_readings": [table],
        "import_qualtrics": [table, "--experience", "Q1", "--device", "Q2"],
        "import_model": [table, "--name", "M"],
    }
    for command, arguments in commands.items():
        with pytest.raises(InputError, match=NEXT_STEP):
            call_command(command, "bare", *arguments)
    assert not (tmp_path / "out").exists()


def test_a_bare_frame_that_is_put_back_takes_the_results_away(study):
    draw(study, a=[BOX], b=[], c=[])
    decisions.leave_out(study, state_of(study, "d").token, False, "test")
    drain()
    assert "Frames: 3, of which 2 lesion-free" in Freshness.of(study).result.summary["basis"]

    set_details(study.stimuli.get(name="d"), {"role": "study"}, "test")
    drain()
    assert Freshness.of(study).result is None
    with pytest.raises(InputError, match="d has no truth yet"):
        lifecycle.open_study(study)


def test_a_study_with_masks_gains_no_step_or_tab_until_it_has_an_expert(db, tmp_path, admin_client):
    study = make_study(tmp_path, size=(160, 90), opened=False)
    assert "utline" not in admin_client.get("/admin/studies/small/").text
    assert "/small/outlines/" in admin_client.get("/admin/studies/small/frames/").text
    outline(study, "clear-a", first=[BOX])
    page = admin_client.get("/admin/studies/small/")
    assert "outlines" in page.context["tabs"] and "Outline the lesions" not in page.text
    assert "outlines of 1 frame have changed" in page.text
    assert study.frames.get(name="clear-a").lesions == []


def test_a_copy_keeps_the_outlines_and_decisions_and_outlives_the_study(study):
    for name in "abc":
        outline(study, name, first=[BOX], second=[BOX], careless=[])
    outlines.set_aside(study, "careless", "test")
    decisions.take(study, [state_of(study, name).token for name in "ab"], "majority", "test")
    outline(study, "b", second=[])
    decisions.keep(study, [state_of(study, "b").token], "test")
    decisions.leave_out(study, state_of(study, "c").token, True, "test")

    copy = copy_study(study, "test")
    delete_study(study, "test")
    states = [state_of(copy, name) for name in "abcd"]
    assert [(state.status.name, state.agreement.dice) for state in states] == [
        ("DECIDED", 1),
        ("DECIDED", 0),
        ("OUT", 1),
        ("WAITING", None),
    ]
    assert (masks.read_labels(states[1].frame) > 0).sum() == 1600
    assert states[2].frame.out_for_disagreement
    assert Annotation.objects.count() == copy.annotations.count() == 12
