"""The admin draws the prompts where readers will see them."""

import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.clip_models import add_clip_model
from tests.support.clips import NOWHERE, UPPER, make_clip_study, on
from tests.support.prompts import add_heat_map
from tests.support.studies import make_study


def test_the_preview_draws_a_heat_map_and_then_boxes(
    transactional_db, site, new_page, tmp_path, admin_client
):
    add_heat_map(make_study(tmp_path, design="crossover", opened=False), tmp_path)
    page = new_page()
    page.context.add_cookies(
        [{"name": n, "value": c.value, "url": site} for n, c in admin_client.cookies.items()]
    )
    page.goto(f"{site}/admin/studies/small/prompts/?show=right")
    frame = page.locator(".prompted")
    frame.locator("canvas").wait_for()
    picture = Image.open(io.BytesIO(frame.screenshot())).convert("RGB")
    inside, beside = (picture.getpixel((picture.width * n // 4, picture.height // 2)) for n in (1, 3))
    assert inside[1] > beside[1] + 40

    page.get_by_label("Boxes", exact=True).check()
    page.get_by_role("button", name="Save").click()
    frame = page.locator("figure", has_text="polyp-one").locator(".prompted")
    box, whole = frame.locator(".prompts div").bounding_box(), frame.bounding_box()
    centre = [
        (box[at] + box[side] / 2 - whole[at]) / whole[side] for at, side in (("x", "width"), ("y", "height"))
    ]
    assert centre == pytest.approx([0.25, 0.5], abs=0.01)


def test_the_player_shows_a_clips_prompts_on_their_video_frame(
    transactional_db, site, new_page, tmp_path, admin_client
):
    study = make_clip_study(tmp_path, {"polyp": [UPPER]}, design="crossover", opened=False)
    add_clip_model(study, "m", {"polyp": [on(UPPER, 7), (*NOWHERE, 20)]}, prompts=True)
    page = new_page()
    page.context.add_cookies(
        [{"name": n, "value": c.value, "url": site} for n, c in admin_client.cookies.items()]
    )
    page.goto(f"{site}/admin/studies/clips/prompts/#video-frame-7")
    box, whole = (page.locator(part).bounding_box() for part in (".prompts div", ".clip-view"))
    assert (box["x"] + box["width"] / 2 - whole["x"]) / whole["width"] == pytest.approx(68 / 320, abs=0.01)
    page.get_by_label("One video frame on").click()
    expect(page.locator(".prompts div")).to_have_count(0)
    expect(page.locator(".numbers")).to_contain_text("1 false alarm, 20.0 a minute")
