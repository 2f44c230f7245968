"""What the server takes as an answer."""

import pytest
from rest_framework.exceptions import ValidationError

from survey.readings.answers import check_after, check_before
from survey.readings.models import Participant
from survey.readings.timeline import progress_with_timeline
from tests.support.questions import BEFORE, read_through

TRAINEE = BEFORE | {"role": "Trainee"}
RATED = {"It helps": "Agree", "It tires": "Neutral"}


def test_only_answers_to_what_was_shown_are_kept(study):
    stale = {"year": 99, "role.other": "Nurse", "unknown": 1}
    assert check_before(study.id, BEFORE | stale).answers == BEFORE
    assert check_before(study.id, BEFORE | stale | {"role": "Other", "role.other": " Nur\0se "}).answers == (
        BEFORE | {"role": "Other", "role.other": "Nurse"}
    )
    assert [check_before(study.id, TRAINEE | {"year": year}).answers["year"] for year in (1, 6)] == [1, 6]
    for wrong in (
        {},
        {"year": 0},
        {"year": 7},
        {"year": 2.5},
        {"year": "nan"},
        {"year": None},
        {"year": [2]},
    ):
        with pytest.raises(ValidationError, match="year"):
            check_before(study.id, TRAINEE | wrong)


def test_a_hidden_question_hides_those_that_depend_on_it(study):
    study.questions.filter(key="aids").update(shown_if="role", shown_for=["Trainee"])
    reader = read_through(study, {"aids": ["AI"], "views": RATED, "mentor": "Nobody"})
    assert Participant.objects.get().answers == BEFORE
    steps = progress_with_timeline(reader.invitation.token)["timeline"]
    assert {"type": "questions", "ruledOut": ["mentor", "aids"]} in steps


def test_questions_after_the_frames_follow_answers_before_them(study):
    person = read_through(study, role="Trainee", year=2).reading.participant_id
    given = {"mentor": "Ana", "aids": ["AI", "Else"], "aids.other": "Dye", "views": RATED}
    assert check_after(study.id, person, given) == given
    assert check_after(study.id, person, {"mentor": " ", "aids": ["Cap", "Cap"], "views": 3}) == {
        "aids": ["Cap"]
    }
    for wrong in (
        {"It helps": "Agree"},
        RATED | {"It tires": "Never"},
        RATED | {"Else": "Agree"},
        ["Agree"],
        {},
    ):
        with pytest.raises(ValidationError, match="views"):
            check_after(study.id, person, given | {"views": wrong})
