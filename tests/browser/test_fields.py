"""A field in an open link's address, at a shared computer."""

from survey.readings import field_editing
from survey.readings.models import Participant
from tests.support.browsers import Person
from tests.support.protocol import ApiReader


def test_the_value_lasts_for_whoever_comes_by_that_address(site, study, new_page):
    field_editing.add(study, "Centre", ["La Paz", "Lyon"], "test")
    link = site + study.channels.create(name="Any").get_absolute_url()
    person = Person(new_page(), f"{link}?centre=la+paz&who=someone").open()
    for language in ("Español", "English"):
        person.page.get_by_role("link", name=language).click()
        person.page.wait_for_load_state()
    person.page.reload()
    person.sees("which we store with your answers: Centre.")
    person.enrol()
    first = study.participants.get()
    ApiReader(study, first.invitation).begin().read()
    person.page.reload()
    person.press("Hand over to the next reader")
    person.page.wait_for_url(f"{link}?centre=La+Paz")
    person.enrol()
    Person(person.page, link).open().enrol()
    centres = [one.answers.get("centre") for one in Participant.objects.order_by("id")]
    assert centres == ["La Paz", "La Paz", None]
