"""Screening, conditions, ranges, grids and "other", as a reader meets them."""

import pytest
from playwright.sync_api import expect

from survey.readings.models import Participant
from survey.readings.monitoring import funnel
from tests.support.browsers import UPRIGHT_PHONE, Person
from tests.support.questions import ask, ask_everything, read_through
from tests.support.studies import make_study, open_as_made


@pytest.fixture
def study(transactional_db, tmp_path):
    return open_as_made(ask_everything(make_study(tmp_path, opened=False)))


def say_no(person):
    person.press("Agree and continue")
    person.page.get_by_label("No", exact=True).check()
    person.press("Continue")
    person.sees("Please check your answer")


def test_a_no_at_a_shared_computer_is_checked_and_counted_once(study, site, new_page, axe):
    link, page = site + study.channels.create(name="Hall").get_absolute_url(), new_page()
    person, other_tab = Person(page, link).open(), Person(page.context.new_page(), link).open()
    say_no(person)
    assert not axe(page)
    page.route("**/start*", lambda route: (route.fetch(), route.abort()))
    person.button("That is right").dblclick()
    person.sees("We cannot reach the study")
    page.unroute_all(behavior="wait")
    # After the lost reply, in a tab that was open already, and on coming back.
    for one, who, count in (
        (person, "someone else", 2),
        (other_tab, "me: continue", 2),
        (person, "me: continue", 2),
    ):
        say_no(one.open() if one is person else one)
        one.press("That is right")
        one.button(f"That was {who}").dblclick()
        one.sees("this study is not meant for you")
        assert funnel(study)["screened_out"] == count

    person.press("Hand over to the next reader")
    say_no(person)
    person.press("That is right")
    person.sees("this study is not meant for you")
    say_no(person.open())
    person.press("Change my answer")
    for label in ("Yes", "More than 1,000", "Other"):
        page.get_by_label(label, exact=True).check()
    page.get_by_label("Please specify").first.fill("Nurse")
    page.get_by_label("Trainee").check()
    year = page.get_by_role("textbox", name="Year of training?")
    for wrong in ("7", "2,5"):
        year.fill(wrong)
        assert year.evaluate("one => one.validationMessage") == "A whole number. From 1 to 6."
    year.fill("3")
    assert "Trainee" not in page.evaluate("JSON.stringify(localStorage)")
    person.press("Continue")
    assert not axe(page)
    person.press("That was someone else")
    person.sees("How it works")
    assert ":screened" not in page.evaluate("JSON.stringify(localStorage)")
    assert Participant.objects.get().answers == {
        "scopes": "Yes",
        "experience": ">1000",
        "role": "Trainee",
        "year": 3,
    }
    assert funnel(study)["screened_out"] == 3


def test_a_grid_fits_a_phone_takes_keys_and_survives_a_reload_and_a_refusal(study, newcomer, axe):
    study.questions.filter(key="views").update(required=False)
    ask(study, "again", "Once more?", choices=["Gladly", "Never"], stage="after", required=False)
    person = newcomer(UPRIGHT_PHONE, read_through(study).invitation).open()
    page = person.page
    person.sees("Which aids?")
    for words in ("Who teaches you?", "About AI"):
        expect(page.get_by_text(words)).to_be_hidden()
    for label in ("AI", "Else"):
        page.get_by_label(label, exact=True).check()
    page.keyboard.press("Tab")
    page.keyboard.type("Dye")
    for key in ("Tab", "Space", "Tab", "Tab", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    boxes = [one.bounding_box() for one in page.get_by_role("group", name="It tires").locator("label").all()]
    assert len({box["y"] for box in boxes}) == 1
    assert all(min(box["width"], box["height"]) >= 44 and box["x"] + box["width"] < 390 for box in boxes)
    assert not axe(page)
    page.get_by_label("Never").tap()
    for group in ("It helps", "Once more?"):
        page.get_by_role("group", name=group).get_by_role("button", name="Clear my answer").dblclick()
    page.reload()
    expect(page.get_by_label("Please specify").last).to_have_value("Dye")
    page.route("**/answers*", lambda route: route.fulfill(status=400, json={"refused": "invalid"}), times=1)
    with page.expect_navigation():
        person.press("Finish")
    person.press("Finish")
    person.sees("All your answers are saved")
    answers = Participant.objects.get().answers
    assert (answers["views"], answers["aids.other"]) == ({"It tires": "Agree"}, "Dye")
    assert "again" not in answers
