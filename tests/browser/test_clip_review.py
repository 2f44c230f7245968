"""The admin's player, and outlining a clip's key frames."""

import pytest
from playwright.sync_api import expect

from tests.support.clips import SIZE, STEP, make_clip_study

# For each video frame shown: where the picture's square begins, and where the middle of its outline's left side is.
WATCH = """() => {
    const root = document.querySelector(".clip-player");
    const firstColumn = (canvas, isOn) => {
        const { data } = canvas.getContext("2d").getImageData(0, canvas.height * 0.75, canvas.width, 1);
        for (let x = 0; x < canvas.width; x++) if (isOn(data.slice(4 * x))) return x * 320 / canvas.width;
    };
    window.seen = [];
    new MutationObserver(() => seen.push([
        Number(root.dataset.videoFrame),
        ...[...root.querySelectorAll("canvas")].map((canvas) => firstColumn(canvas, (pixel) => pixel[2] > 160)),
    ])).observe(root, { attributeFilter: ["data-video-frame"] });
}"""


@pytest.fixture
def study(transactional_db, tmp_path):
    return make_clip_study(tmp_path, {"moving": [(0, 29, 160)], "bare": None}, opened=False)


def at(page, video_frame):
    page.wait_for_selector(f".clip-player[data-video-frame='{video_frame}']")


def draw(page, video_frame, left):
    page.get_by_role("slider").fill(str(video_frame))
    at(page, video_frame)
    box = page.locator(".clip-view").bounding_box()
    for corner, (x, y) in enumerate([(left, 50), (left + 40, 50), (left + 40, 90), (left, 90)]):
        page.mouse.move(box["x"] + x * box["width"] / SIZE[0], box["y"] + y * box["height"] / SIZE[1])
        if not corner:
            page.mouse.down()
    page.mouse.up()


def test_outlines_stay_on_their_video_frame_and_a_drawing_survives_until_it_is_saved(
    site, study, admin_client, new_page, axe
):
    page, (moving, bare) = new_page(), study.stimuli.all()
    page.context.add_cookies(
        [{"name": name, "value": one.value, "url": site} for name, one in admin_client.cookies.items()]
    )
    with page.expect_response("**/*.json?*"):
        page.goto(f"{site}/admin/studies/clips/frames/{moving.id}/#video-frame-19")
    at(page, 19)
    assert axe(page) == []
    page.evaluate(WATCH)
    for key, video_frame in (
        ("ArrowRight", 20),
        ("Shift+ArrowLeft", 10),
        ("Shift+ArrowRight", 20),
        ("Space", 29),
    ):
        page.keyboard.press(key)
        at(page, video_frame)
    seen = page.evaluate("seen")
    assert len(seen) > 4
    for video_frame, picture, outline in seen:
        assert [picture, outline] == pytest.approx([20 + STEP * video_frame] * 2, abs=1.5)

    page.get_by_role("link", name="Go to it").click()
    page.get_by_role("link", name="Yes, outline it").click()
    page.get_by_text("first appears, and draw").wait_for()
    draw(page, 2, 20)
    page.route("**/outline/save?*", lambda route: route.abort())
    draw(page, 12, 200)
    draw(page, 20, 100)
    page.keyboard.press("Control+z")
    page.get_by_role("img", name="video frames 2 to 12;").wait_for()
    assert axe(page) == []

    # What the server has not had comes along to a second tab, and the first stands down.
    other = page.context.new_page()
    other.goto(page.url)
    expect(page.locator("#hint")).to_contain_text("open in another tab")
    other.get_by_role("img", name="video frames 2 to 12;").wait_for()
    other.get_by_role("slider").fill("7")
    at(other, 7)
    other.get_by_role("button", name="It is last seen in this video frame").click()
    other.get_by_role("img", name="video frames 2 to 7;").wait_for()
    other.get_by_role("button", name="Save as the truth").dblclick()
    other.get_by_text("bare is saved with 1 lesion").wait_for()
    (lesion,) = study.stimuli.get(id=bare.id).lesions
    assert (lesion["spans"], lesion["area"]) == ([[2, 7]], pytest.approx(1600, rel=0.06))
    assert bare.annotations.count() == 1
