"""Points on a clip, and a clip that is interrupted. Each video frame shows its number."""

import base64
import io
from datetime import UTC, datetime
from itertools import groupby

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.browsers import DESKTOP, PHONE, PLAIN_HOST
from tests.support.clip_input import click_stamped, watch_for

FPS = 25
# More in a row is a stall, after which the clip goes back for them.
MOST_DROPPED = 5
# iOS in Low Power Mode.
NEEDS_GESTURE = """{
    const { play } = HTMLMediaElement.prototype, allowed = new WeakSet();
    HTMLMediaElement.prototype.play = function () {
        if (window.event?.type === "click") allowed.add(this);
        return allowed.has(this) ? play.call(this) : Promise.reject(new DOMException("", "NotAllowedError"));
    };
}"""


def shown(person):
    return person.page.evaluate("shown")


def assert_seen_once(video_frames, trial):
    length = trial.stimulus.timing.length
    steps = np.diff([-1, *video_frames, length])
    assert steps.min() >= 1
    assert steps.max() <= MOST_DROPPED + 1
    assert trial.playback["shown"] + trial.playback["dropped"] == length
    assert trial.playback["shown"] == pytest.approx(len(video_frames), abs=3)


def test_a_point_has_the_video_frame_that_was_on_screen(viewer, clip):
    person = viewer([clip(3)], DESKTOP | {"timezone_id": "UTC"})
    person.link = person.link.replace("127.0.0.1", PLAIN_HOST)
    person.open().come_back()
    person.page.mouse.click(700, 400)
    person.wait_for(1)
    assert person.page.get_by_role("button").count() == 0
    person.page.keyboard.press("Enter")
    person.page.evaluate("document.querySelector('video').playbackRate = 4")
    first = person.mark_at(100, 120, 10, FPS)
    expect(person.marks).to_have_count(1)
    person.page.keyboard.press("Backspace")
    expect(person.marks).to_have_count(0)
    second = person.mark_at(100, 120, 55, FPS)
    [trial] = person.trials(1)
    assert trial.points == [
        pytest.approx([100, 120, seen.video_frame_in(clip(3).video)], abs=0.1) for seen in (first, second)
    ]
    assert [event["t"] for event in trial.events] == [40 * first.video_frame, 40 * second.video_frame]
    assert (trial.ended, trial.visible_ms) == ("timeout", 3000)
    assert (datetime.now(UTC).hour - trial.local_hour) % 24 <= 1
    assert person.page.evaluate("document.querySelector('video').playbackRate") == 1
    assert_seen_once(shown(person), trial)


def test_a_finger_marks_where_it_lands_even_if_it_lifts_after_the_end(viewer, clip):
    person = viewer([clip(1), clip(1)], PHONE)
    person.page.add_init_script(NEEDS_GESTURE)
    session = person.page.context.new_cdp_session(person.page)
    person.open().come_back().wait_for(1)
    seen = watch_for(person.page, 16, FPS)
    finger = [dict(zip("xy", seen.on_screen(200, 100), strict=True))]
    session.send(
        "Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": finger, "timestamp": seen.when}
    )
    person.watch_to_end()
    session.send(
        "Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": [], "timestamp": seen.when + 0.5}
    )
    person.point_at(*seen.on_screen(50, 100))
    first, second = person.trials(2)
    assert first.points == [pytest.approx([200, 100, seen.video_frame_in(clip(1).video)], abs=0.1)]
    assert (second.points, second.interruptions) == ([], [])


def test_a_press_from_before_the_end_counts_even_if_it_arrives_after(viewer, clip):
    person = viewer([clip(1)]).open().come_back()
    person.wait_for(1)
    seen = watch_for(person.page, 10, FPS)
    # The page waits for such a press by a timer, which a busy machine would outlast. Leaving ends the wait.
    person.page.evaluate("void (window.setTimeout = ((set) => (task, ms) => set(task, ms * 20))(setTimeout))")
    person.watch_to_end()
    click_stamped(person.page, *seen.on_screen(200, 100), seen.when, touch=False)
    person.point_at(*seen.on_screen(50, 100))
    person.set_hidden(True)
    assert person.trials(1)[0].points == [pytest.approx([200, 100, seen.video_frame], abs=0.1)]


def test_a_freeze_after_the_end_does_not_use_up_the_wait_for_a_press(viewer, clip):
    person = viewer([clip(1)]).open().come_back()
    person.wait_for(1)
    # Real input cannot be timed to arrive just after the freeze. An event is stamped when it is made.
    person.page.evaluate(
        """([clientX, clientY]) => {
            const frame = document.querySelector("#frame");
            const press = new PointerEvent("pointerdown", { clientX, clientY, pointerType: "mouse", bubbles: true });
            new MutationObserver((_, observer) => {
                if (frame.matches(".shown")) return;
                observer.disconnect();
                for (const end = Date.now() + 700; Date.now() < end; );
                setTimeout(() => frame.dispatchEvent(press), 50);
            }).observe(frame, { attributes: true });
        }""",
        [720, 400],
    )
    assert len(person.trials(1)[0].points) == 1


def test_a_clip_goes_on_where_it_stopped(viewer, clip):
    # On a busy machine it plays for a second before each stop.
    person = viewer([clip(6)]).open().come_back()
    person.wait_for(1)
    marked = person.mark_at(100, 120, 5, FPS)
    seen = []

    def stop(person):
        person.set_hidden(True)
        person.sees("Paused")
        expect(person.frame).to_be_hidden()
        seen.extend(person.page.evaluate("shown.splice(0)"))

    def go_on(person):
        person.press("Continue")
        person.wait_for(1)

    stop(person)
    person.set_hidden(False)
    go_on(person)
    stop(person)
    person.page.reload()
    go_on(person)
    tab = viewer(invitation=person.invitation, page=person.page.context.new_page()).open()
    person.sees("open in another tab")
    seen.extend(shown(person))
    go_on(tab)
    # A page that stays in view beside the new one plays on until it hears of it.
    again = [one for one in seen if one >= shown(tab)[0]]
    assert len(again) <= FPS // 2
    del seen[len(seen) - len(again) :]
    with tab.page.expect_response("**/unfinished"):
        stop(tab)
    phone = viewer(device=PHONE, invitation=person.invitation).open().come_back()
    [trial] = phone.trials(1)
    assert trial.points == [pytest.approx([100, 120, marked.video_frame], abs=0.1)]
    assert [one["kind"] for one in trial.interruptions] == ["reopened", "hidden", *["reopened"] * 3]
    assert_seen_once([*seen, *shown(phone)], trial)


def test_a_stall_covers_the_picture_and_loses_no_video(viewer, clip):
    person = viewer([clip(1)]).open().come_back()
    session, pictures = person.page.context.new_cdp_session(person.page), []

    def receive(picture):
        image = Image.open(io.BytesIO(base64.b64decode(picture["data"])))
        pictures.append(
            (picture["metadata"]["timestamp"], image.getpixel((image.width // 2, image.height // 2))[0])
        )
        session.send("Page.screencastFrameAck", {"sessionId": picture["sessionId"]})

    session.on("Page.screencastFrame", receive)
    session.send("Page.startScreencast", {"maxWidth": 64})
    person.wait_for(1)
    freed = person.page.evaluate(
        "() => { const end = Date.now() + 1200; while (Date.now() < end); return end }"
    )
    [trial] = person.trials(1)
    session.send("Page.stopScreencast")
    is_lit = [lit for lit, _ in groupby(red > 100 for when, red in sorted(pictures) if when < freed / 1000)]
    assert is_lit[-2:] == [True, False]
    assert trial.playback["stalls"] >= 1
    assert_seen_once(shown(person), trial)


def test_still_there_is_asked_after_three_clips_and_not_after_each(viewer, clip):
    person = viewer([clip(0.4)] * 5, PHONE).open().come_back()
    person.sees("Still there?")
    person.press("Continue")
    trials = person.trials(5)
    assert [[one["kind"] for one in trial.interruptions] for trial in trials[1:]] == [[], [], ["idle"], []]
