"""Work survives outages, closed tabs and other devices; and the researcher's own uses of the editor."""

import pytest
import requests
from django.contrib.auth.models import User
from playwright.sync_api import expect

from scoring.rules.lesions import find_lesions
from survey.experts.links import revoke_link
from survey.studies import blanking, mask_versions, masks
from survey.studies.lifecycle import open_study
from survey.studies.models import Annotation
from tests.support.outlining import IS_READY, Outliner, rectangle
from tests.support.studies import make_study

SQUARE, OTHER = rectangle(100, 100, 200, 200), rectangle(400, 100, 450, 150)
HAS_ALL_PICTURES = (
    "() => performance.getEntriesByType('resource').filter(({ name }) => name.endsWith('.jpg')).length === 3"
)
RED_IN_CORNER = """image => {
    const canvas = document.createElement("canvas").getContext("2d");
    canvas.drawImage(image, 0, 0);
    return canvas.getImageData(9, 9, 1, 1).data[0];
}"""


def is_save(address):
    return "/frames/" in address and not address.endswith(".jpg")


def test_work_goes_on_offline_and_outlives_the_tab(expert, answers):
    person = expert()
    context = person.start().page.context
    person.until(HAS_ALL_PICTURES)
    context.set_offline(True)
    person.trace(SQUARE)
    person.press("Next")
    person.wait_for(2).press("No lesion")
    person.wait_for(3).trace(OTHER)
    person.sees("Not saved yet")
    person.sees("kept in this browser")
    person.page.close()
    context.set_offline(False)

    colleague = expert(name="Expert B", page=context.new_page()).start()
    colleague.sees("Not done")
    assert answers() == []
    assert person.link.split("/")[-2] not in colleague.page.evaluate("JSON.stringify(localStorage)")

    person = expert(page=context.new_page()).open().wait_for(3)
    person.sees("1 lesion")
    person.press("Next")
    person.sees("Thank you")
    assert answers() == [[], [2500], [10000]]
    assert "strokes" not in person.page.evaluate("JSON.stringify(localStorage)")


def test_a_portal_is_no_receipt_and_a_lost_receipt_makes_no_second_version(expert, answers):
    person = expert()
    person.page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    person.start()

    def lose_receipt(route):
        person.http.post(route.request.url.removeprefix(person.link), route.request.post_data_json)
        route.fulfill(json={"ok": True})

    person.page.route(is_save, lose_receipt)
    person.press("No lesion")
    person.wait_for(2).trace(SQUARE)
    person.sees("Keep this page open")
    person.press("Next")
    person.wait_for(3).press("No lesion")
    person.sees("Saving your outlines")
    person.page.unroute_all(behavior="wait")
    person.sees("Thank you")
    assert answers() == [[], [], [10000]]
    assert Annotation.objects.count() == 3


@pytest.mark.parametrize(("choice", "kept"), [("Keep this one", 10000), ("Use the other", 2500)])
def test_another_devices_work_is_not_overwritten_unasked(expert, answers, choice, kept):
    person = expert().start()
    other = person.http
    other.answer(other.frames()[0], [OTHER])
    person.trace(SQUARE)
    person.sees("changed on another device")
    person.press("Next")
    person.wait_for(2).press("Frame 1 is not saved")
    person.page.reload()
    person.sees("changed on another device")
    assert answers() == [[2500]]
    person.press(choice)
    person.press("Next")
    person.wait_for(2).sees("All saved")
    assert answers() == [[kept]]


def test_a_second_tab_takes_over_and_a_revoked_link_says_what_was_lost(expert, study, answers):
    first = expert().start()
    first.trace(SQUARE)
    second = expert(page=first.page.context.new_page()).open().wait_for(1)
    first.sees("open in another tab")
    second.sees("1 lesion")
    second.sees("All saved")
    revoke_link(study.experts.get(), "test")
    second.press("Next")
    second.sees("Frames affected: 1")
    assert answers() == []

    # Another browser has nothing unsent, but the frame is still only begun.
    second.page.evaluate("localStorage.removeItem(Object.keys(localStorage).sort()[0])")
    second.open().sees("Frames affected: 1")


def test_pictures_that_were_fetched_ahead_are_dropped_after_a_blank(expert, study):
    person = expert().start()
    person.until(HAS_ALL_PICTURES)
    blanking.blank(study, study.stimuli.all(), [0, 0, 1, 0.2])
    person.trace(SQUARE)
    person.sees("All saved")
    for position in (1, 2):
        assert person.wait_for(position).picture.evaluate(RED_IN_CORNER) < 9
        person.page.keyboard.press("o")
        person.press("Frame 2: Not done")


def test_a_frame_that_is_not_whole_cannot_be_answered(expert, study, answers):
    person = expert()
    other = person.http
    cut_short = requests.get(other.link + other.frames()[0]["picture"], timeout=30).content[:-200]
    person.page.route("**/*.jpg", lambda route: route.fulfill(body=cut_short, content_type="image/jpeg"))
    person.open().press("Start")
    person.sees("has not loaded")
    person.until(IS_READY, "Skip")
    expect(person.button("No lesion")).to_be_disabled()
    person.page.keyboard.press("n")
    person.drag([(600, 300), (800, 300), (800, 500)])
    # Its length changes meanwhile.
    blanking.blank(study, study.stimuli.all(), [0.1, 0.1, 0.33, 0.47])
    person.page.unroute_all(behavior="wait")
    person.wait_for(1).sees("Not done")
    assert answers() == []


@pytest.fixture
def researcher(transactional_db, site, new_page, client):
    client.force_login(User.objects.create_superuser("root"))
    page = new_page()
    page.context.add_cookies([{"name": "sessionid", "value": client.session.session_key, "url": site}])
    return lambda path: Outliner(page, f"{site}/admin/studies/{path}").open()


def test_the_researcher_outlines_bare_frames(study, researcher):
    person = researcher(f"bare/frames/{study.frames[1].id}/draw/").wait_for(2)
    person.sees("secret-b")
    person.trace(SQUARE)
    person.press("Next")
    person.wait_for(3).page.reload()
    person.wait_for(3).press("No lesion")
    person.press("Continue")
    person.wait_for(1).press("No lesion")
    person.sees("Every frame is outlined")
    assert [[lesion["area"] for lesion in frame.lesions] for frame in study.frames] == [[], [10000], []]


def test_the_researcher_corrects_a_mask_after_opening(researcher, tmp_path, axe):
    study = make_study(tmp_path, {"a": [(0.1, 0.1, 0.2, 0.2)]}, opened=False)
    frame = study.frames.get()
    labels = masks.read_labels(frame) * 0
    labels[100:200, 100:150], labels[100:200, 150:200] = 1, 2
    mask_versions.set_drawn(frame, find_lesions(labels), "test", frame.reference_id)
    open_study(study)
    person = researcher(f"small/frames/{frame.id}/draw/").wait_for()
    person.sees("every reader and model is scored again")
    expect(person.button("Save mask")).to_be_disabled()
    assert not axe(person.page)
    person.trace(rectangle(190, 100, 220, 200))
    person.sees("2 lesions")
    person.sees("Kept as a draft")

    # A colleague saves first. The stroke is then shown on their mask, and saved only by another press.
    frame.refresh_from_db()
    labels[300:320, 300:320] = 3
    mask_versions.set_drawn(frame, find_lesions(labels), "test", frame.reference_id)
    person.page.on("dialog", lambda dialog: dialog.accept())
    person.press("Save mask")
    person.sees("has been changed since")
    person.press("Reload")
    person.sees("3 lesions")
    person.sees("Kept as a draft")
    assert frame.annotations.count() == 3
    person.wait_for().button("Save mask").dblclick()
    person.sees("is being scored again")
    labels[100:200, 200:220] = 2
    assert (masks.read_labels(study.frames.get()) == labels).all()
    assert frame.annotations.count() == 4

    person.open().wait_for().trace(OTHER)
    person.press("Cancel")
    person.page.wait_for_url(f"**/frames/{frame.id}/")
    person.open().wait_for().sees("No changes")
    assert frame.annotations.count() == 4
