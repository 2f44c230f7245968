from playwright.sync_api import expect

from survey.readings.models import Reading
from survey.studies.branding import set_branding
from survey.studies.lifecycle import open_study
from tests.support.logos import logo_file
from tests.support.researcher import Researcher
from tests.support.studies import make_study


def test_a_typo_is_corrected_while_a_reader_has_the_page_open(
    site, tmp_path, newcomer, new_page, admin_client, axe
):
    own = {"consent": "I agere.", "thanks": "Your [certificate](https://example.org/c)"}
    study = make_study(tmp_path, slug="own", opened=False, texts={"en": own})
    set_branding(study, "Example Hospital", logo_file().read(), "test")
    open_study(study)
    reader = newcomer(invitation=study.invitations.create()).open()
    reader.sees("I agere.")

    researcher = Researcher(page := new_page())
    page.context.add_cookies(
        [{"name": "sessionid", "value": admin_client.cookies["sessionid"].value, "url": site}]
    )
    page.goto(f"{site}/admin/studies/own/design/")
    researcher.follow("Correct a typo")
    page.get_by_label("Consent").fill("I agree.")
    researcher.press("See what changes")
    page.get_by_label("Reason").fill("A typo")
    assert not axe(page)
    researcher.press("Save as version 2")
    researcher.sees("Saved as version 2")
    page.wait_for_load_state()
    expect(page.get_by_text("Not saved yet")).to_have_count(0)

    logo = reader.page.locator(".institution img")
    expect(logo).to_be_visible()
    reader.enrol().practise()
    reader.calibrate()
    reader.sees("Ready for the study")
    reader.wait_until(Reading.objects.filter(calibrated=True).exists)
    reader.open().sees("You are at")
    reader.press("Continue")
    reader.wait_for(1)
    expect(logo).to_be_hidden()
    reader.read(range(1, 5))
    expect(reader.page.get_by_role("link", name="certificate")).to_have_attribute("target", "_blank")
    reading = Reading.objects.get()
    assert (reading.text_version, reading.last_text_version) == (1, 2)
    assert reading.participant.consent.endswith("I agere.")
