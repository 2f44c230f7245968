"""A page that runs from the right mirrors its words, and never a frame."""

import pytest

from scoring.rules.calibration import CARDS
from survey.studies.lifecycle import open_study
from tests.support.browsers import UPRIGHT_PHONE
from tests.support.questions import ask
from tests.support.studies import make_study
from tests.support.translating import add_arabic, in_arabic_letters


@pytest.fixture
def study(transactional_db, tmp_path, admin_client):
    study = make_study(tmp_path, {"only": []}, opened=False)
    ask(study, "count", "How many?", "number")
    add_arabic(admin_client, study)
    open_study(study)
    return study


def test_a_study_is_read_in_arabic_on_a_phone(study, newcomer, axe):
    person = newcomer(UPRIGHT_PHONE | {"locale": "ar-EG"}).open()

    def press(english):
        person.press(in_arabic_letters(english))

    press("Agree and continue")
    person.page.get_by_label(in_arabic_letters("More than 1,000")).check()
    person.page.get_by_label(in_arabic_letters("How many?")).fill("١٬٢٥٠٫٥")
    assert not axe(person.page)
    press("Continue")
    press("Try a practice image")
    person.wait_for(in_arabic_letters("Practice"))
    press("Next")
    press("Start the check")
    for number, card in enumerate(CARDS, 1):
        person.wait_for(in_arabic_letters(f"{number} of 4"))
        for cross in card.crosses:
            person.mark(*cross)
    press("Start")
    person.wait_for(in_arabic_letters("1 of 1"))
    person.mark(100, 60)
    mark, (x, y) = person.marks.bounding_box(), person.on_screen(100, 60)
    assert (mark["x"] + mark["width"] / 2, mark["y"] + mark["height"] / 2) == pytest.approx((x, y), abs=1.5)
    assert person.page.locator("#next").bounding_box()["x"] < person.page.locator("#undo").bounding_box()["x"]
    press("Next")
    [trial] = person.trials(1)
    assert trial.points[0][:2] == pytest.approx([100, 60], abs=2)
    assert study.participants.get().answers["count"] == 1250.5
