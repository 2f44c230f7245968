"""When a frame starts, pauses and ends."""

import pytest
from playwright.sync_api import expect

from tests.support.browsers import PHONE

# Presses Next from inside the page, at a set time after the frame appears.
NEXT_AT = """async (ms) => {
    const repaint = () => new Promise(requestAnimationFrame);
    while (!document.querySelector("#frame.shown")) await repaint();
    await new Promise((resolve) => setTimeout(resolve, ms));
    document.querySelector("#next").click();
}"""


def test_the_clock_waits_for_a_slow_frame_and_early_clicks_do_nothing(at_frames):
    held = []
    person = at_frames(
        seconds=2, before=lambda page: page.route("**/frames/2", lambda route: held.append(route))
    )
    person.read([1])
    person.sees("Loading the image")
    person.page.mouse.click(600, 400)
    person.press("Next")
    person.page.wait_for_timeout(2500)
    assert len(person.trials(1)) == 1
    held[0].continue_()

    trial = person.trials(2)[1]
    assert (trial.ended, trial.events) == ("timeout", [])
    assert trial.visible_ms >= 1900


def test_a_hidden_tab_covers_the_frame_and_stops_the_clock(at_frames):
    person = at_frames(seconds=3)
    person.wait_for(1)
    person.mark(100, 100)
    person.set_hidden(True)
    expect(person.frame).to_be_hidden()
    person.page.wait_for_timeout(3200)
    person.set_hidden(False)
    person.sees("Paused")
    expect(person.frame).to_be_hidden()
    person.button("Continue").dblclick()
    person.wait_for(1)
    expect(person.marks).to_have_count(1)

    trial = person.trials(1)[0]
    assert (trial.ended, len(trial.points), trial.interruptions[-1]["kind"]) == ("timeout", 1, "hidden")
    assert trial.interruptions[-1]["away_ms"] >= 3200
    assert trial.events[0]["t"] <= trial.interruptions[-1]["t"] < trial.visible_ms


def test_a_device_that_sleeps_without_a_word_loses_no_time(at_frames):
    person = at_frames(seconds=2)
    person.wait_for(1)
    person.page.evaluate("for (const end = performance.now() + 2300; performance.now() < end; );")
    person.sees("Paused")
    person.press("Continue")
    person.read([1])
    assert person.trials(1)[0].interruptions[-1]["kind"] == "stalled"


@pytest.mark.parametrize("ms", [990, 1010, 1030])
def test_next_at_the_last_moment_ends_one_frame(at_frames, ms):
    person = at_frames(seconds=1)
    person.page.evaluate(NEXT_AT, ms)
    assert person.trials(2)[1].ended == "timeout"


def test_a_double_click_or_a_held_key_on_next_ends_one_frame(at_frames):
    person = at_frames()
    person.wait_for(1)
    person.button("Next").dblclick(delay=60)
    person.wait_for(2)
    for _ in range(30):
        person.page.keyboard.down("Enter")
        person.page.wait_for_timeout(50)
    person.page.keyboard.up("Enter")
    person.wait_for(3)
    assert len(person.trials(2)) == 2


def test_input_aimed_at_a_frame_that_timed_out_does_not_reach_the_next(at_frames):
    person = at_frames(seconds=1)
    person.wait_for(1)
    spot = person.on_screen(320, 180)
    person.page.wait_for_function("() => !document.querySelector('#frame.shown')")
    person.page.wait_for_timeout(200)
    person.point_at(*spot)
    person.button("Next").hover()
    person.page.mouse.down()
    person.wait_for(2)
    person.page.mouse.up()
    assert [(trial.ended, trial.events) for trial in person.trials(2)[:2]] == [("timeout", [])] * 2


def test_three_time_outs_without_input_ask_if_the_reader_is_there(at_frames):
    person = at_frames(PHONE, seconds=1)
    person.sees("Still there?")
    expect(person.frame).to_be_hidden()
    asked_after = len(person.trials(3))
    person.page.wait_for_timeout(2200)
    assert len(person.trials(3)) == asked_after == 3
    person.press("Continue")
    assert [pause["kind"] for pause in person.trials(4)[3].interruptions] == ["idle"]
