"""What counts as a point, and where it lands."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.browsers import DESKTOP, PHONE, UPRIGHT_PHONE

# Zooming a browser to 150% does what this switch does. Emulation would only scale the finished picture.
ZOOMED = {"no_viewport": True, "switches": ["--force-device-scale-factor=1.5", "--window-size=961,700"]}


def painted_box(page):
    """Where the frame really is, in device pixels, going by a screenshot."""
    pixels = np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB")).astype(int)
    rows, columns = np.nonzero(pixels[..., 0] - pixels[..., 2] > 60)
    return columns.min(), rows.min(), columns.max() + 1 - columns.min(), rows.max() + 1 - rows.min()


def touch(person, kind, *points):
    person.session = getattr(person, "session", None) or person.page.context.new_cdp_session(person.page)
    fingers = [{"x": x, "y": y, "id": index} for index, (x, y) in enumerate(points)]
    person.session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})


@pytest.mark.parametrize(
    "device", [DESKTOP, ZOOMED, PHONE, UPRIGHT_PHONE], ids=["desktop", "zoom", "phone", "upright"]
)
def test_a_click_is_stored_within_half_a_screen_pixel(at_frames, device):
    person = at_frames(device)
    person.wait_for(1)
    ratio, *viewport = person.page.evaluate("[devicePixelRatio, innerWidth, innerHeight]")
    left, top, width, height = painted_box(person.page)
    shares = [(0.013, 0.021), (0.5037, 0.4711), (0.9871, 0.9783)]
    for across, down in shares:
        person.point_at((left + across * width) / ratio, (top + down * height) / ratio)
    person.press("Next")

    trial = person.trials(1)[0]
    off = (np.array(trial.points) / (640, 360) - shares) * (width, height)
    assert np.hypot(*off.T).max() < 0.5
    assert trial.shown_width == pytest.approx(width / ratio, abs=0.5)
    assert max(np.array([width, height]) / ratio / viewport) > 0.88


def test_a_fourth_click_replaces_the_first_and_the_last_can_be_taken_back(at_frames):
    person = at_frames()
    person.wait_for(1)
    for x in (100, 200, 300, 400):
        person.mark(x, 100)
    expect(person.marks).to_have_count(3)
    person.press("Undo")
    expect(person.marks).to_have_count(2)
    person.page.keyboard.press("Space")

    trial = person.trials(1)[0]
    assert [round(x) for x, _ in trial.points] == [200, 300]
    assert [event["type"] for event in trial.events] == ["click"] * 4 + ["undo"]
    assert 0 < trial.events[0]["t"] < trial.events[-1]["t"] < trial.visible_ms
    assert trial.ended == "next"


def test_a_tap_is_one_point_and_a_scroll_hold_or_pinch_is_none(at_frames):
    person = at_frames(PHONE)
    person.wait_for(1)
    for kind, *points in [
        ("touchStart", (300, 100)),
        ("touchMove", (300, 200)),
        ("touchMove", (300, 101)),
        ("touchEnd",),
    ]:
        touch(person, kind, *points)
    touch(person, "touchStart", (200, 200))
    person.page.wait_for_timeout(800)
    touch(person, "touchEnd")
    touch(person, "touchStart", (300, 200))
    touch(person, "touchStart", (300, 200), (340, 200))
    touch(person, "touchMove", (300, 200), (500, 200))
    touch(person, "touchEnd")
    expect(person.marks).to_have_count(0)
    person.mark(320, 90)
    assert person.page.evaluate("[visualViewport.scale, scrollY]") == [1, 0]
    person.press("Next")
    assert [(event["pointer"], round(event["x"])) for event in person.trials(1)[0].events] == [("touch", 320)]


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["click", "tap"])
def test_a_double_click_is_one_point_that_stays(at_frames, device):
    person = at_frames(device)
    person.wait_for(1)
    x, y = person.on_screen(320, 180)
    if person.touch:
        person.point_at(x, y)
        person.point_at(x + 4, y - 3)
    else:
        person.page.mouse.dblclick(x, y, delay=40)
    person.page.wait_for_timeout(400)
    expect(person.marks).to_have_count(1)
    assert person.page.evaluate("visualViewport.scale") == 1
    person.press("Next")
    assert person.trials(1)[0].points == [pytest.approx([320, 180], abs=0.1)]


def test_turning_the_phone_between_two_points_moves_neither(at_frames):
    person = at_frames(UPRIGHT_PHONE)
    person.wait_for(1)
    person.mark(100.25, 80.5)
    person.page.set_viewport_size(PHONE["viewport"])
    person.wait_until(lambda: person.frame.bounding_box()["width"] > 600)
    marker = person.marks.bounding_box()
    centre = (marker["x"] + marker["width"] / 2, marker["y"] + marker["height"] / 2)
    assert centre == pytest.approx(person.on_screen(100.25, 80.5), abs=0.1)
    person.mark(500.75, 300.5)
    person.press("Next")
    assert np.array(person.trials(1)[0].points) == pytest.approx(
        np.array([[100.25, 80.5], [500.75, 300.5]]), abs=0.05
    )
