"""Deciding frames from the keyboard, with the chosen outline shaded."""

from playwright.sync_api import expect

from tests.support.agreeing import BOX, SHIFTED, make_bare_study, outline
from tests.support.browsers import UPRIGHT_PHONE


def test_enter_takes_the_shaded_choice_and_never_a_frame_in_doubt(
    transactional_db, tmp_path, site, new_page, admin_client, axe
):
    study, page = make_bare_study(tmp_path, "abc"), new_page(UPRIGHT_PHONE)
    outline(study, "a", first=[BOX], second=[SHIFTED])
    outline(study, "b", first=[BOX], second=[])
    outline(study, "c", first=[], second=[])
    page.context.add_cookies([{"name": "sessionid", "value": admin_client.session.session_key, "url": site}])
    page.goto(f"{site}/admin/studies/bare/outlines/")
    assert not axe(page)
    page.get_by_role("link", name="Look at each").click()
    page.wait_for_load_state()
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Take it and go on")).to_be_disabled()

    page.get_by_role("radio", name="first").check()
    first = study.annotations.get(stimulus__name="b", author="first")
    sides = "shade => { const box = shade.getBBox(); return [box.x, box.y, box.x + box.width, box.y + box.height] }"
    assert tuple(page.locator(".shade:visible").evaluate(sides)) == BOX
    assert f"from={first.id}" in page.get_by_role("link", name="Correct it").get_attribute("href")
    assert not axe(page)
    for _ in range(3):
        with page.expect_navigation():
            page.keyboard.press("Enter")
    expect(page.get_by_text("Every frame has its truth")).to_be_visible()
    truths = [(one.truth.rule, [lesion["area"] for lesion in one.lesions]) for one in study.frames]
    assert truths == [("majority", [1200]), ("expert", [1600]), ("majority", [])]
