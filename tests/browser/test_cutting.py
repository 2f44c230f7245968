"""From a video that no browser plays to clips, by keyboard and by touch."""

from io import BytesIO

from PIL import Image
from playwright.sync_api import expect

from survey.cutting.making import cut_job
from survey.cutting.models import Procedure
from survey.cutting.procedures import preview_job
from survey.studies import blanking
from survey.studies.models import Stimulus
from tests.support.browsers import UPRIGHT_PHONE
from tests.support.recordings import colour_error, number_of, record


def on_screen(page, video_frame):
    expect(page.locator(".clip-player")).to_have_attribute("data-video-frame", str(video_frame))
    return Image.open(BytesIO(page.locator(".clip-view").screenshot())).convert("RGB")


def test_what_is_marked_on_screen_is_what_is_cut(
    site, transactional_db, admin_client, new_page, tmp_path, axe
):
    def signed_in(*device):
        page = new_page(*device)
        page.context.add_cookies(
            [{"name": "sessionid", "value": admin_client.session.session_key, "url": site}]
        )
        return page

    page = signed_in()
    page.goto(f"{site}/admin/new/")
    page.get_by_label("A zip, or files").set_input_files(record(tmp_path / "whole.mpg", 100, "mpeg2video"))
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_text("Reading whole.mpg")).to_be_visible()
    preview_job((procedure := Procedure.objects.get()).id)
    on_screen(page, 0)
    page.get_by_label("Go to", exact=True).fill("0:02")
    for key in ("Enter", "ArrowRight", "i"):
        page.keyboard.press(key)
    shown = on_screen(page, 51)
    assert number_of(shown) == 51 and colour_error(shown) <= 5
    for key in ("Shift+ArrowRight", "o", "p"):
        page.keyboard.press(key)
    page.wait_for_function("() => document.querySelector('video').paused")
    assert number_of(on_screen(page, 76)) == 76
    page.keyboard.press("c")
    expect(page.get_by_text("Cutting…")).to_be_visible()
    cut_job(procedure.id)
    expect(page.get_by_alt_text("Open procedure-1-000051-000076")).to_be_visible()
    expect(page.get_by_role("button", name="Pick this still")).to_be_hidden()
    assert not axe(page)
    clip = Stimulus.objects.get()
    assert [number_of(Image.open(BytesIO(blanking.still(clip, k)))) for k in (0, clip.length - 1)] == [51, 76]

    phone = signed_in(UPRIGHT_PHONE)
    phone.goto(page.url)
    on_screen(phone, 0)
    phone.on("dialog", lambda dialog: dialog.accept())
    phone.get_by_role("button", name="Remove procedure-1").tap()
    phone.get_by_role("button", name="+1 s").tap()
    phone.get_by_role("button", name="Pick this still").dblclick()
    expect(phone.get_by_text("1 still from this video")).to_be_visible()
    expect(phone.get_by_text("Added the still at 0:01.00")).to_be_visible()
    cut_job(procedure.id)
    assert number_of(Image.open(BytesIO(blanking.picture(Stimulus.objects.get())))) == 25
    assert phone.evaluate("document.documentElement.scrollWidth") <= 390
