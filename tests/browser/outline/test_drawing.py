"""Drawing with mouse, pen and fingers, and the pixels that it leaves."""

import io
import json

import numpy as np
import pytest
from django.contrib.staticfiles.storage import staticfiles_storage
from PIL import Image
from playwright.sync_api import expect
from skimage.measure import points_in_poly

from scoring.files.sources import read_source
from scoring.rules.outlines import apply_strokes, instance_runs
from survey.experts.editor import LIMITS
from survey.experts.links import add_expert
from survey.experts.models import Drawing
from survey.studies.importing import import_study
from survey.studies.masks import labels_of
from survey.studies.models import Annotation
from tests.support.browsers import DESKTOP, PHONE, UPRIGHT_PHONE
from tests.support.outlining import IS_READY, Outliner, by_picture, rectangle, stroke

SQUARE, OTHER = rectangle(100, 100, 200, 200), rectangle(400, 100, 450, 150)
SMALL_PHONE = UPRIGHT_PHONE | {"viewport": {"width": 360, "height": 640}, "locale": "es"}


def distances(points, polygon):
    """From each point to the nearest side of the polygon."""
    sides, offsets = np.roll(polygon, -1, 0) - polygon, points[:, None] - polygon
    along = ((offsets * sides).sum(2) / (sides**2).sum(1)).clip(0, 1)
    return np.linalg.norm(offsets - along[..., None] * sides, axis=2).min(1)


@pytest.mark.parametrize(
    ("device", "pointer"),
    [(DESKTOP, "mouse"), (DESKTOP | {"device_scale_factor": 1.5}, "pen"), (UPRIGHT_PHONE, "touch")],
    ids=["mouse", "pen", "finger"],
)
def test_the_mask_is_within_a_screen_pixel_of_the_stroke(
    transactional_db, site, new_page, tmp_path, device, pointer
):
    """A green square on the frame shows where the picture is really painted."""
    reds = np.tile(np.arange(1920) // 8, (1080, 1))
    picture = Image.fromarray(np.dstack([reds, 0 * reds, 0 * reds]).astype(np.uint8))
    picture.paste((120, 255, 0), (952, 528, 968, 544))
    picture.save(tmp_path / "frame.bmp")
    link = add_expert(import_study(read_source(tmp_path), "square"), "Expert A", "test").get_absolute_url()
    person, ratio = (
        Outliner(new_page(device), site + link, pointer).start(),
        device.get("device_scale_factor", 1),
    )
    stage = person.page.locator("#stage").bounding_box()
    angles = np.linspace(0, 2 * np.pi, 15)[:-1]
    middle = (stage["x"] + stage["width"] / 2 + 0.37, stage["y"] + stage["height"] / 2 + 0.61)
    spots = middle + (100 + 30 * np.sin(3 * angles))[:, None] * np.c_[np.cos(angles), np.sin(angles)]
    for steps in (0, 3, 7):
        for _ in range(steps):
            person.page.keyboard.press("+")
        person.page.keyboard.press("Shift+ArrowLeft")
        origin, unit = np.array(person.on_screen([(0, 0), (1, 1)]))
        scale = (unit - origin)[0]
        expected = origin + scale * np.array([960, 536])
        # Even numbers of CSS pixels are whole numbers of the screen's.
        (left, top), side = (expected - 10 * scale - 2) // 2 * 2, 2 * int(10 * scale + 4)
        shot = person.page.screenshot(clip={"x": left, "y": top, "width": side, "height": side})
        light = np.asarray(Image.open(io.BytesIO(shot)).getchannel("G"), float)
        painted = [(light * (axis + 0.5)).sum() / light.sum() for axis in np.indices(light.shape)[::-1]]
        assert np.abs(painted - (expected - (left, top)) * ratio).max() < 0.5

        person.drag(spots.tolist())
        person.press("Next")
        person.sees("Thank you")
        marked = labels_of(Drawing.objects.get().annotation) > 0
        polygon = (spots - origin) / scale
        (left, top), (right, bottom) = polygon.min(0).astype(int).clip(0), polygon.max(0).astype(int) + 1
        near = marked[top:bottom, left:right]
        centres = np.indices(near.shape)[::-1].reshape(2, -1).T + np.array([left, top]) + 0.5
        wrong = centres[points_in_poly(centres, polygon) != near.ravel()]
        worst = distances(wrong, polygon).max(initial=0) * scale * ratio
        assert near.sum() == marked.sum() and worst < 0.5

        person.press("Frame 1: Outlined")
        person.wait_for(1).page.keyboard.press("Control+z")


def test_the_page_shows_the_pixels_that_the_server_stores(expert):
    random, start = np.random.default_rng(0), np.zeros((48, 64), int)
    start[5:25, 5:20], start[5:25, 20:35], start[35:45, 40:60] = 1, 2, 3

    def scribble():
        kind = random.choice(["add", "cut", "remove"], p=[0.5, 0.4, 0.1])
        points = random.uniform(0, 60, 2) + random.uniform(-20, 20, (1 if kind == "remove" else 7, 2))
        return stroke(str(kind), (points * 2).round() / 2 if random.random() < 0.5 else points.round(2))

    drawings = [[scribble() for _ in range(8)] for _ in range(150)]
    shown = (
        expert()
        .open()
        .page.evaluate(
            """async ([module, start, drawings]) => {
            const { applyStroke, findRegions } = await import(module);
            const apply = (lesions, stroke) => applyStroke(lesions, stroke, { width: 64, height: 48 }, 50).lesions;
            return JSON.stringify(drawings.map((strokes) => strokes.reduce(apply, findRegions(start, 0).lesions)));
        }""",
            [staticfiles_storage.url("outline/mask.js"), instance_runs(start), drawings],
        )
    )
    for strokes, lesions in zip(drawings, json.loads(shown), strict=True):
        labels = np.zeros_like(start)
        for number, runs in enumerate(lesions, 1):
            for row, first, stop, _ in runs:
                labels[row, first:stop] = number
        assert (labels == apply_strokes(start, strokes).labels).all()


def test_adding_cutting_removing_and_undoing(expert, answers):
    person = expert().start()
    keys = person.page.keyboard
    person.trace(rectangle(10, 10, 16, 16))
    person.sees("too small to count")
    person.trace(rectangle(-40, 300, 20, 380))
    person.trace(SQUARE)
    person.press("Cut")
    person.trace(rectangle(140, 90, 150, 210))
    person.sees("3 lesions")
    person.press("Remove")
    person.tap((110, 110))
    person.sees("2 lesions")
    for key in ("Control+z", "Control+z", "Control+y", "Control+y", "p"):
        keys.press(key)
    person.tap(*OTHER[:2], (500, 300))
    person.press("Undo")
    person.tap(*OTHER[2:])
    person.page.reload()
    person.wait_for(1).tap(OTHER[0])
    person.sees("3 lesions")
    person.sees("All saved")
    assert answers() == []
    keys.press("Enter")
    person.until(IS_READY, "Skip")
    person.press("Previous")
    person.wait_for(1).sees("All saved")
    assert answers() == [[20 * 60, 2500, 5000]]

    person.press("No lesion")
    person.sees("Undo brings them back")
    person.sees("All saved")
    assert answers() == [[]]
    person.press("Undo")
    person.sees("All saved")
    assert answers() == [[20 * 60, 2500, 5000]]


def test_each_answer_belongs_to_the_frame_that_was_shown(expert, study, tmp_path):
    files = sorted((tmp_path / "bare" / "images").iterdir())
    expert().outline_all(by_picture(dict(zip(files, [[SQUARE, OTHER], None, []], strict=True))))
    lesions = {one.stimulus.name: len(one.lesions) for one in Annotation.objects.all()}
    assert lesions == {"secret-a": 2, "secret-c": 0}


def test_a_frame_with_too_many_strokes_can_be_begun_again(expert, answers, monkeypatch):
    monkeypatch.setitem(LIMITS, "strokes", 3)
    person = expert().start()
    person.trace(SQUARE)
    person.trace(OTHER)
    person.trace(rectangle(10, 10, 50, 50))
    person.sees("too many strokes")
    person.press("No lesion")
    person.sees("All saved")
    assert answers() == [[]]
    person.trace(OTHER)
    person.sees("1 lesion")


def test_a_double_click_or_a_held_key_answers_one_frame(expert, answers):
    person = expert(hurried=False).start()
    person.until(IS_READY, "No lesion")
    person.button("No lesion").dblclick(delay=60)
    person.wait_for(2).until(IS_READY, "No lesion")
    person.page.keyboard.down("n")
    person.wait_for(3).until(IS_READY, "No lesion")
    person.page.keyboard.down("n")
    person.press("Skip")
    person.sees("2 of 3 frames done")
    assert answers() == [[], []]

    person.press("Frame 2: No lesion")
    person.wait_for(2).press("Undo")
    person.sees("All saved")
    assert answers() == [[]]


def test_two_fingers_and_a_palm_leave_no_mark(expert, answers):
    person = expert(PHONE).start()
    first, *rest = person.on_screen(SQUARE)
    width = person.picture.bounding_box()["width"]
    person.touch("Start", first)
    for spot in rest:
        person.touch("Move", spot)
    x, y = rest[-1]
    person.touch("Start", (x, y), (x + 60, y))
    person.touch("Move", (x, y), (x + 120, y))
    person.touch("End")
    assert person.picture.bounding_box()["width"] == pytest.approx(2 * width)
    person.press("Fit")
    for kind, spot in zip(["Start", "Move", "Move", "Move"], [first, *rest], strict=True):
        person.touch(kind, spot, radius=60)
    person.touch("End")
    expect(person.button("Undo")).to_be_disabled()

    # A hand lands before the pen, and wanders while it draws.
    person.pointer, hand = "pen", person.on_screen(OTHER)
    person.touch("Start", hand[0])
    person.move("Start", first)
    for spot, rested in zip(rest, hand[1:], strict=True):
        person.touch("Move", rested)
        person.move("Move", spot)
    person.move("End", rest[-1])
    person.touch("End")
    person.press("Next")
    person.wait_for(2).sees("All saved")
    assert answers() == [[10000]]


def test_the_wheel_zooms_on_the_pointer_and_the_right_button_moves(expert):
    person = expert().start()
    mouse, (spot, corner) = person.page.mouse, person.on_screen([(300, 200), (0, 0)])
    mouse.move(*spot)
    mouse.wheel(0, -120)
    person.page.wait_for_function(
        "x => document.querySelector('#picture img').getBoundingClientRect().x < x - 9", arg=corner[0]
    )
    assert person.on_screen([(300, 200)])[0] == pytest.approx(spot, abs=0.5)
    mouse.down(button="right")
    mouse.move(spot[0] + 30, spot[1] + 20)
    mouse.up(button="right")
    assert person.on_screen([(300, 200)])[0] == pytest.approx((spot[0] + 30, spot[1] + 20), abs=0.5)
    expect(person.button("Undo")).to_be_disabled()


def test_it_fits_a_small_phone_either_way_and_is_accessible(expert, axe):
    person = expert(SMALL_PHONE).open()
    person.sees("Delimite las lesiones")
    assert not axe(person.page)
    person.press("Empezar")
    person.wait_for(1).trace(SQUARE)
    for width, height in ((360, 640), (640, 300)):
        person.page.set_viewport_size({"width": width, "height": height})
        assert not axe(person.page)
        cramped = person.page.evaluate(
            """() => [...document.querySelectorAll("#editor button, #saving, #picture img")].filter((element) => {
                const box = element.getBoundingClientRect();
                const isOutside = box.x < 0 || box.y < 0 || box.right > innerWidth || box.bottom > innerHeight;
                const isSmall = element.matches("button") && Math.min(box.width, box.height) < 40;
                return box.width && (isOutside || isSmall || element.scrollWidth > element.clientWidth + 1);
            }).map((element) => element.outerHTML)"""
        )
        assert not cramped
