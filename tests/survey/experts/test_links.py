"""What an expert's link gives and takes."""

import json
import logging

import numpy as np
import pytest
from django.test import Client

from scoring.rules.outlines import apply_strokes
from survey.experts import links
from survey.experts.models import Drawing, Expert
from survey.experts.progress import progress_of
from survey.site.logs import WithoutTokens
from survey.studies import blanking, outlines
from survey.studies.copying import copy_study
from survey.studies.deleting import delete_study
from survey.studies.lifecycle import open_study
from survey.studies.models import Annotation
from tests.support.outlining import HttpExpert, drawing_body, rectangle, stroke
from tests.support.studies import make_study

SQUARE = rectangle(10, 10, 30, 30)
ADD = stroke("add", SQUARE)


@pytest.fixture
def study(db, tmp_path):
    return make_study(tmp_path, size=(160, 90), opened=False)


def invite(study, name):
    expert = links.add_expert(study, name, "test")
    return HttpExpert(expert.get_absolute_url(), Client(enforce_csrf_checks=True))


@pytest.fixture
def person(study):
    return invite(study, "Expert A")


def counted(study):
    found = [one for own in outlines.current_outlines(study).values() for one in own]
    return sorted((one.author, [lesion["area"] for lesion in one.lesions]) for one in found)


def test_answers_count_and_unfinished_frames_do_not(study, person):
    first, second, third, _ = person.frames()
    person.answer(first, [SQUARE])
    person.answer(second, [])
    assert person.post(third["save"], drawing_body([ADD], done=False)).status_code == 200
    assert counted(study) == [("Expert A", []), ("Expert A", [400])]
    (row,) = progress_of(study)
    assert (row.done, row.begun, row.total, row.is_unfinished) == (2, 1, 4, True)
    assert [(len(one["drawing"]["strokes"]), one["drawing"]["done"]) for one in person.frames()] == [
        (1, True),
        (1, True),
        (1, False),
        (0, False),
    ]


def test_an_answer_that_is_taken_back_stops_counting(study, person):
    frame = person.frames()[0]
    person.answer(frame, [])
    person.post(frame["save"], drawing_body([], frame["drawing"]["key"], done=False))
    assert counted(study) == []
    assert progress_of(study)[0].done == 0


def test_a_repeat_makes_no_version_and_an_older_page_overwrites_nothing(study, person):
    path, first = person.frames()[0]["save"], drawing_body([ADD])
    second = drawing_body([stroke("clear")], first["key"])
    assert [person.post(path, body).status_code for body in (first, first, second, second)] == [200] * 4
    for stale in (first, drawing_body([ADD], first["key"]), drawing_body([ADD])):
        reply = person.post(path, stale).json()
        assert (reply["refused"], reply["drawing"]["key"]) == ("changed", second["key"])
    assert Annotation.objects.filter(author="Expert A").count() == 2
    assert counted(study) == [("Expert A", [])]


@pytest.mark.parametrize(
    "strokes",
    [
        [],
        [stroke("add", rectangle(0, 0, 5, 5))],
        [stroke("add", SQUARE[:2])],
        [stroke("remove")],
        [ADD | {"kind": "paint"}],
        [ADD] * 201,
        [stroke("add", SQUARE * 6500)] * 2,
        [stroke("add", [(0, 0), (9, 90)] * 2000)],
        *(
            [ADD | {"points": points}]
            for points in (None, "1", {}, [1, 2, 3], [[1, 2], [3]], [[1, None]] * 3, [[10**400, 1]] * 3)
        ),
    ],
    ids=lambda strokes: str(strokes)[:50],
)
def test_strokes_that_make_no_answer_are_refused(person, strokes):
    reply = person.post(person.frames()[0]["save"], drawing_body(strokes))
    assert (reply.status_code, reply.json()["refused"]) == (400, "invalid")
    assert not Drawing.objects.exists()


def test_an_expert_is_blind(study, person):
    study.stimuli.update(case="patient-7")
    other = invite(study, "Expert B")
    before = person.frames()
    other.outline_all(lambda picture: [SQUARE])
    assert person.frames() == before
    assert {key for frame in before for key in frame} == {
        "id",
        "width",
        "height",
        "bytes",
        "picture",
        "save",
        "drawing",
    }
    given = person.client.get(person.link).text + json.dumps(before)
    assert not [
        word for word in ("polyp-one", "clear-a", "patient-7", "Expert B", person.link) if word in given
    ]
    theirs = other.frames()[0]
    assert person.client.get(person.link + theirs["picture"]).status_code == 404
    assert person.post(theirs["save"], drawing_body([ADD])).status_code == 404


def test_frames_are_blanked_and_those_left_out_are_not_given(study, person):
    before = person.frames()
    blanking.blank(study, study.stimuli.all(), [0, 0, 0.5, 0.5])
    assert max(person.picture(before[0]).getpixel((9, 9))) < 9
    study.stimuli.exclude(name="clear-a").update(role="out")
    assert len(person.frames()) == 1
    statuses = [person.client.get(person.link + frame["picture"]).status_code for frame in before]
    assert sorted(statuses) == [200, 404, 404, 404]


def test_a_mail_scanner_changes_nothing(person):
    frame = person.frames()[0]
    for method in (person.client.head, person.client.get):
        assert method(person.link)["Referrer-Policy"] == "no-referrer"
        assert method(person.link + frame["save"]).status_code == 405
    assert "<form" not in person.client.get(person.link).text
    assert not Drawing.objects.exists()


@pytest.mark.parametrize("ending", ["revoked", "opened"])
def test_a_link_ends(study, person, ending):
    first, second, *_ = person.frames()
    person.answer(first, [SQUARE])
    links.revoke_link(study.experts.get(), "test") if ending == "revoked" else open_study(study)
    assert person.post("frames", {}).json()["refused"] == "ended"
    assert person.post(second["save"], drawing_body([ADD])).json()["refused"] == "ended"
    assert person.client.get(person.link + second["picture"]).status_code == 404
    assert '<section class="screen" id="ended">' in person.client.get(person.link).text
    assert counted(study) == [("Expert A", [400])]


def test_the_page_speaks_the_experts_language(study, person):
    assert "Sin lesión" in person.client.get(person.link, headers={"Accept-Language": "gl,es-ES;q=0.8"}).text
    assert "no funciona" in person.client.get("/e/unknown/?lang=es").text
    study.texts = {"en": {"target": "<b>ulcer"}}
    study.save()
    assert "Rodee cada &lt;b&gt;ulcer" in person.client.get(person.link + "?lang=es").text


def test_logs_hold_no_link(person):
    record = logging.LogRecord("django", logging.ERROR, "", 0, "Failed: %s", (f"{person.link}frames",), None)
    assert WithoutTokens().format(record) == "Failed: /e/<link>/frames"


def test_a_copy_has_no_links_and_a_deleted_study_leaves_none(study, person):
    person.outline_all(lambda picture: [SQUARE])
    assert not copy_study(study, "test").experts.exists()
    delete_study(study, "test")
    assert not Expert.objects.exists() and not Drawing.objects.exists()


def test_the_researcher_makes_revokes_and_renews_links(study, people):
    page = "/admin/studies/small/experts/"

    def post(path="", **fields):
        return people.editor.post(page + path, fields, follow=True, headers={"Referer": page}).text

    assert "Blank patient details" in people.editor.get(page).text
    shown = post(name=" Dr  Muñoz <i> ")
    expert = study.experts.get(name="Dr Muñoz <i>")
    assert expert.token in shown and "<i>" not in shown
    assert "has a link already" in post(name="dr MUN\u0303OZ <i>")
    assert "Give the expert" in post(name=" ")
    assert people.analyst.get(page).status_code == 403

    old = HttpExpert(expert.get_absolute_url(), Client())
    old.answer(old.frames()[0], [SQUARE])
    assert expert.token not in post(f"{expert.id}/revoke/")
    assert "1 of 4 frames done" in post(f"{expert.id}/renew/")
    assert old.client.get(old.link).status_code == 404
    assert HttpExpert(study.experts.get().get_absolute_url(), Client()).frames()[0]["drawing"]["done"]

    open_study(study)
    assert "links end when a study opens" in post(name="Expert B")
    assert study.experts.count() == 1


def test_a_link_for_an_uploaded_expert_keeps_their_name_and_an_undo_keeps_their_upload(study):
    truth = apply_strokes(np.zeros((90, 160), int), [ADD])
    for frame in study.frames:
        outlines.add_expert_outline(frame, "Expert A", truth, "mask")
    person = invite(study, "expert a")
    frame = person.frames()[0]
    person.answer(frame, [])
    assert counted(study) == [("Expert A", []), *[("Expert A", [400])] * 3]
    person.post(frame["save"], drawing_body([], frame["drawing"]["key"], done=False))
    assert counted(study) == [("Expert A", [400])] * 4


def test_a_frame_that_is_only_begun_is_named_before_the_link_ends(study, person, admin_client):
    person.post(person.frames()[0]["save"], drawing_body([ADD], done=False))
    for page in ("", "experts/"):
        shown = admin_client.get(f"/admin/studies/small/{page}").text
        assert "Expert A has drawn on 1 frame without pressing Next" in shown


@pytest.mark.parametrize("page", ["", "import/"])
def test_the_researcher_is_told_before_ending_an_unfinished_expert_s_link(study, person, people, page):
    def is_warned():
        return "ends the experts' links" in people.editor.get(f"/admin/studies/small/{page}").text

    assert is_warned()
    for frame in person.frames():
        person.answer(frame, [])
    assert not is_warned()
