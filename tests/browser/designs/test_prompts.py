"""Frames with a model's prompts: the second look, and a crossover's aided round."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from survey.ai.prompts import prompts_of
from survey.readings.models import Trial
from tests.support.browsers import KEEP, PHONE
from tests.support.tasks import DIAGNOSIS, with_study

# Notes each repaint at which the frame is on screen, and whether its prompts are.
WATCH = """{
    window.painted = new Set();
    const seen = (selector) => !!document.querySelector(selector)?.checkVisibility({ visibilityProperty: true });
    (function watch() {
        if (seen("#frame img")) painted.add(seen(".prompts"));
        requestAnimationFrame(watch);
    })();
}"""


def green_extent(person):
    """Left, top, right and bottom of what is painted green, in frame pixels, and a frame pixel's size on screen."""
    box = person.frame.bounding_box()
    picture = Image.open(io.BytesIO(person.page.screenshot(clip=box, scale="css")))
    pixels = np.asarray(picture.convert("RGB")).astype(int)
    rows, columns = np.nonzero((pixels[..., 1] > 140) & (pixels[..., 2] < 110))
    scale = box["width"] / 640
    return np.array([columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]) / scale, scale


@with_study(design="second-look", rating="point", **DIAGNOSIS)
def test_a_second_look_waits_for_the_network_and_marks_are_kept_removed_and_added(prepared, study, axe):
    asked = []
    person = prepared(
        PHONE, before=lambda page: page.on("request", lambda request: asked.append(request.url))
    )
    assert axe(person.page) == []
    person.press("Start")
    person.look(1, [(100, 100), (300, 200)], [2, 4, "Adenoma"])
    person.page.context.set_offline(True)
    person.choose("High confidence")
    person.sees("The AI's suggestions need a connection")
    expect(person.frame).to_be_hidden()
    assert not [url for url in asked if "/prompts/" in url]
    person.page.wait_for_timeout(2000)
    person.page.context.set_offline(False)
    person.sees("You have 60 s left")  # The reader may have looked away.
    person.press("Continue")

    person.wait_for(1)
    expect(person.marks).to_have_count(2)
    person.sees("Tap to add a mark")
    person.button("Remove").dblclick()
    person.sees("Tap the mark to remove")
    assert axe(person.page) == []
    for spot in [(104, 97), (104, 97), (500, 80), (500, 80)]:  # Two double taps.
        person.mark(*spot)
    person.mark(303, 198)  # On a mark, which stays.
    expect(person.marks).to_have_count(3)
    person.sees("A new mark replaces your first")
    person.page.reload()
    person.sees("You are at image 1 of 2")
    person.press("Continue")
    person.look(1)
    person.sees("Keep as before: 4")
    person.choose(KEEP, 1, 2)
    person.sees("Keep as before: Adenoma · High confidence")
    person.choose(KEEP)
    person.look(2, answers=["Hyperplastic", "Low confidence"])
    person.look(2, answers=["Adenoma"])
    person.wait_for_question("confident")
    expect(person.page.locator("#keep")).to_be_hidden()
    person.choose("High confidence")
    person.is_thanked()

    first, second = Trial.objects.filter(position=1).order_by("id")
    assert [event["type"] for event in second.events] == ["kept", "kept", "remove", "click", "click"]
    assert second.points[:2] == [first.points[1], pytest.approx([500, 80], abs=1)]
    assert [(one["value"], "ms" in one) for one in second.answers] == [
        *((4, True), (1, True), (2, True)),
        *(("adenoma", True), ("high", False)),
    ]
    assert (first.prompts, second.prompts) == (
        "",
        prompts_of(second.reading.round.condition)[second.stimulus_id]["digest"],
    )
    assert {url.rpartition("/")[2] for url in asked if "/frames/" in url} == {"2", "4"}


@pytest.mark.parametrize(
    "study", [{"design": "crossover", "heat_map": heat} for heat in (False, True)], indirect=True
)
def test_an_aided_round_reads_offline_and_never_shows_a_frame_without_its_prompts(prepared, study):
    aided = study.conditions.get(name="aided")
    study.arms.exclude(rounds__in=aided.rounds.filter(number=1)).delete()
    portal, arrived = [], []

    def before(page):
        page.add_init_script(WATCH)
        page.route("**/prompts/1", lambda route: portal.append(route.fulfill(json={"sign": "in"})), times=2)
        # Chromium reports some downloads that were read to their end as aborted.
        for ending in ("requestfinished", "requestfailed"):
            page.on(ending, lambda request: arrived.append(request.url))

    person = prepared(PHONE, before=before)
    person.press("Start")
    person.wait_until(lambda: {"prompts/2", "frames/2"} <= {url.removeprefix(person.link) for url in arrived})
    person.page.context.set_offline(True)
    for number, frame in enumerate(person.api.reading.order, 1):
        person.wait_for(number)
        if study.frames.get(id=frame).name == "clear-b":
            person.sees("The AI found nothing")
        else:
            for width, height in [(390, 750), (844, 390)]:
                person.page.set_viewport_size({"width": width, "height": height})
                person.wait_for(number)
                extent, scale = green_extent(person)
                margin, slack = (7 / scale, 1.5 / scale) if aided.prompts == "boxes" else (0, 8)
                assert extent == pytest.approx(
                    [128 - margin, 144 - margin, 192 + margin, 216 + margin], abs=slack
                )
        person.press("Next")
    person.sees("Saving your answers")
    person.page.context.set_offline(False)
    person.sees("Your next round opens on")
    assert (len(portal), person.page.evaluate("[...painted]")) == (2, [True])
    assert all(trial.prompts for trial in person.trials(2))

    # The next round is read on another device, while this page stays open.
    person.api.wait_out()
    person.api.read()
    person.set_hidden(False)
    person.sees("All your answers are saved")
