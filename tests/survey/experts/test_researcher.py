"""The researcher outlines bare frames, and corrects masks."""

import numpy as np
import pytest
from django.contrib.auth.models import User
from django.test import Client

from scoring.rules.outlines import apply_strokes
from survey.studies import mask_versions, masks, outlines
from survey.studies.lifecycle import open_study
from survey.studies.models import Revision
from tests.support.agreeing import make_bare_study
from tests.support.outlining import HttpExpert, drawing_body, rectangle, stroke
from tests.support.studies import make_study

SIZE = (160, 90)
SQUARE = rectangle(100, 60, 120, 80)
ADD = stroke("add", SQUARE)


@pytest.fixture
def study(db, tmp_path):
    return make_study(tmp_path, size=SIZE, opened=False)


@pytest.fixture
def bare(study, people, tmp_path):
    return make_bare_study(tmp_path, "ab", team=study.team)


def open_editor(client, address):
    """The page's settings, its frames, and a driver that saves as it would."""
    config = client.get(address, follow=True).context["config"]
    driver = HttpExpert("", client)
    return config, driver.post(config["list"], {}).json()["frames"], driver


def truth_of(*polygons):
    return apply_strokes(np.zeros(SIZE[::-1], int), [stroke("add", polygon) for polygon in polygons])


def areas(frame):
    frame.refresh_from_db()
    return frame.reference and sorted(lesion["area"] for lesion in frame.lesions)


def test_bare_frames_are_outlined_in_turn(bare, people):
    a, b = bare.frames
    config, (first, second), driver = open_editor(people.editor, f"/admin/studies/bare/frames/{b.id}/draw/")
    assert (config["first"], second["name"]) == (str(b.id), "b")
    driver.post(first["save"], draft := drawing_body([ADD], done=False))
    assert areas(a) is None
    first["drawing"] = draft
    driver.answer(first, [SQUARE])
    driver.answer(second, [SQUARE])
    driver.answer(second, [])
    assert (areas(a), areas(b), bare.needs_outlines) == ([400], [], False)
    _, again, _ = open_editor(people.editor, "/admin/studies/bare/draw/")
    assert [frame["drawing"]["done"] for frame in again] == [True, True]
    driver.post(second["save"], drawing_body([], second["drawing"]["key"], done=False))
    assert areas(b) is None


def test_a_bare_frame_that_someone_else_has_outlined_is_not_overwritten(bare, people):
    _, (mine, _), driver = open_editor(people.editor, "/admin/studies/bare/draw/")
    mask_versions.set_drawn(bare.frames[0], truth_of(rectangle(0, 0, 10, 10)), "owner", None)
    assert driver.post(mine["save"], drawing_body([ADD])).json()["refused"] == "outdated"
    assert areas(bare.frames[0]) == [100]
    assert len(open_editor(people.editor, "/admin/studies/bare/draw/")[1]) == 1


def test_a_page_from_before_opening_changes_no_score(bare, people):
    _, frames, driver = open_editor(people.editor, "/admin/studies/bare/draw/")
    for frame in frames:
        driver.answer(frame, [SQUARE])
    _, (correction,), _ = open_editor(people.editor, f"/admin/studies/bare/frames/{bare.frames[0].id}/draw/")
    open_study(bare)
    for frame in (frames[0], correction):
        body = drawing_body([stroke("clear")], frame["drawing"]["key"])
        assert "has opened" in driver.post(frame["save"], body).json()["detail"]
    assert areas(bare.frames[0]) == [400]


def test_a_correction_is_one_undoable_version(study, people):
    open_study(study)
    frame = study.frames.get(name="polyp-one")
    address, before = f"/admin/studies/small/frames/{frame.id}/draw/", masks.read_labels(frame)
    revision = Revision.objects.get(study=study).number
    config, (shown,), driver = open_editor(people.editor, address)
    assert config["correction"] == {"isReference": True, "scoresAgain": True}
    body = drawing_body([ADD])
    assert [driver.post(shown["save"], body).status_code for _ in range(2)] == [200, 200]
    assert (areas(frame), frame.annotations.count(), frame.truth.author) == ([288, 400], 2, "editor")
    assert Revision.objects.get(study=study).number == revision + 1
    after = masks.read_labels(frame)
    after[60:80, 100:120] = 0
    assert (after == before).all()
    mask_versions.undo(frame, frame.reference_id, "editor")
    driver.post(shown["save"], body)
    assert areas(frame) == [288]
    assert open_editor(people.editor, address)[1][0]["drawing"]["strokes"] == []


def test_a_correction_of_an_older_mask_is_refused(study, people):
    frame = study.frames.get(name="clear-a")
    _, (shown,), driver = open_editor(people.editor, f"/admin/studies/small/frames/{frame.id}/draw/")
    mask_versions.set_drawn(frame, truth_of(rectangle(0, 0, 10, 10)), "owner", frame.reference_id)
    assert driver.post(shown["save"], drawing_body([ADD])).json()["refused"] == "outdated"
    assert areas(frame) == [100]


def test_a_correction_starts_from_the_consensus_or_outline_that_was_shown(bare, people):
    frame = bare.frames[0]
    address = f"/admin/studies/bare/frames/{frame.id}/draw/"
    assert "no such outline" in people.editor.get(f"{address}?rule=union", follow=True).text
    first, _ = (
        outlines.add_expert_outline(frame, name, truth_of(rectangle(0, 0, right, 10)), "drawn")
        for name, right in (("A", 10), ("B", 20))
    )
    config, (shown,), driver = open_editor(people.editor, f"{address}?rule=union&next=//elsewhere.example/")
    assert config["back"] == f"/admin/studies/bare/frames/{frame.id}/"
    outlines.add_expert_outline(frame, "C", truth_of(rectangle(0, 0, 30, 10)), "drawn")
    driver.answer(shown, [SQUARE])
    assert areas(frame) == [200, 400]
    _, (shown,), _ = open_editor(people.editor, f"{address}?from={first.id}")
    driver.answer(shown, [SQUARE])
    assert areas(frame) == [100, 400]
    other = f"/admin/studies/bare/frames/{bare.frames[1].id}/draw/?from={first.id}"
    assert "no such outline" in people.editor.get(other, follow=True).text


def test_only_the_editor_who_drew_can_save_and_only_as_shown(bare, people):
    _, (frame, _), _ = open_editor(people.editor, "/admin/studies/bare/draw/")
    forged = Client(enforce_csrf_checks=True)
    forged.force_login(User.objects.get(username="editor"))
    clients = (forged, people.analyst, people.outsider, people.owner)
    replies = [HttpExpert("", client).post(frame["save"], drawing_body([ADD])) for client in clients]
    assert [reply.status_code for reply in replies] == [403, 403, 404, 409]
    for spoilt in ("seen=" + "9" * 30, "from=" + "9" * 30, "rule=union", "user=x"):
        assert (
            HttpExpert("", people.editor).post(f"{frame['save']}&{spoilt}", drawing_body([ADD])).status_code
            == 400
        )
    assert areas(bare.frames[0]) is None
