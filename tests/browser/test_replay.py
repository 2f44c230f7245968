"""The replay draws each point on its own video frame."""

from playwright.sync_api import expect

from survey.results.computing import refresh
from survey.results.models import Layer
from tests.support.clips import NOWHERE, make_clip_study
from tests.support.protocol import add_readers

IS_INKED = """(canvas, [x, y]) => {
    const scale = canvas.width / 320;
    return canvas.getContext("2d").getImageData(x * scale, y * scale, 1, 1).data[3] > 0;
}"""


def test_points_appear_at_their_moment_and_can_be_hidden(site, tmp_path, new_page, admin_client):
    study = make_clip_study(tmp_path, {"clear": []})
    add_readers(study, [(f"r{n}", ">1000", "desktop", {"clear": [(*NOWHERE, 12)]}) for n in range(3)])
    refresh(study, layer=Layer.STATISTICS)
    page = new_page()
    page.context.add_cookies([{"name": "sessionid", "value": admin_client.session.session_key, "url": site}])
    page.goto(f"{site}/admin/studies/clips/results/gallery/{study.frames.get().id}/")

    def is_marked_at(video_frame):
        expect(page.locator(".clip-player")).to_have_attribute("data-video-frame", str(video_frame))
        return page.locator(".clip-layers").evaluate(IS_INKED, NOWHERE)

    page.get_by_role("button", name="3 at 1.2 s").click()
    assert is_marked_at(12)
    page.get_by_label(">1000 (n = 3)").uncheck()
    assert not is_marked_at(12)
    page.get_by_label(">1000 (n = 3)").check()
    page.get_by_label("One video frame back").click()
    assert not is_marked_at(11)
