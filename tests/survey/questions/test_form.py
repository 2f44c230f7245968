"""Editing questions. No edit breaks a condition unnoticed."""

from html import unescape

import pytest

from survey.readings import field_editing
from survey.studies.copying import copy_study
from survey.studies.models import Question
from tests.support.pages import Page

DESIGN = "/admin/studies/small/design/"


def stored(study):
    return list(
        study.questions.values(*(f.name for f in Question._meta.fields if f.name not in ("id", "study")))
    )


@pytest.fixture
def edit(draft, admin_client):
    """Sends the form of a question, or of a new one, with some edits. Returns the text of the next page."""

    def send(key, **edits):
        address = f"{DESIGN}questions/{draft.questions.get(key=key).id if key else 'new'}/"
        (form,) = (one for one in Page(address, admin_client.get(address).text).forms if "kind" in one.shown)
        return unescape(admin_client.post(form.action, form.values | edits, follow=True).text)

    return send


def test_a_form_that_is_sent_as_shown_changes_nothing_and_a_copy_has_it_all(draft, edit):
    for question in draft.questions.all():
        question.prompt |= dict.fromkeys(draft.languages[1:], "?")
        question.save()
    before = stored(draft)
    for question in before:
        assert "Saved the question" in edit(question["key"])
    assert stored(draft) == before == stored(copy_study(draft, "test"))


def test_a_new_screening_question_is_asked_first(draft, edit):
    edit("", name="Adult", prompt_en="Adult?", choices_en="Yes\r\nNo", screens_out="No", minimum="3")
    first = draft.questions.all()[0]
    assert (first.key, first.screens_out, first.minimum) == ("adult", ["No"], None)


def test_rules_follow_a_choice_that_is_reworded(draft, edit):
    assert "Year is now shown after: Trainee doctor." in edit(
        "role", choices_en="Doctor\nTrainee doctor\nOther"
    )
    edit("role", choices_en="Doctor\nTrainee doctor\nOthers")
    edit("scopes", choices_en="Yes\nNo, never")
    now = {one.key: one for one in draft.questions.all()}
    assert now["year"].shown_for == now["mentor"].shown_for == ["Trainee doctor"]
    assert (now["role"].other, now["scopes"].screens_out) == ("Others", ["No, never"])


def test_an_edit_that_cannot_work_is_refused_with_its_cause(draft, edit):
    before = stored(draft)
    for key, edits, cause in [
        ("role", {"choices_en": "Doctor\nOther"}, 'change the condition of "Year" first'),
        ("role", {"kind": "text"}, "must therefore have choices"),
        ("role", {"stage": "after"}, "must be asked after that question"),
        ("role", {"screens_out": "Trainee"}, "nobody would see the question"),
        ("role", {"choices_en": "Doctor\nTrainee\nOther\nNurse"}, '"Other" had the box'),
        ("role", {"shown_if": "aids", "shown_for": ["aids:AI"]}, "must be asked after that question"),
        ("year", {"shown_if": "scopes"}, "Tick the answers"),
        ("year", {"minimum": "6"}, "must be above the lowest"),
        ("year", {"minimum": "0.5"}, "Give a whole number"),
        ("scopes", {"screens_out": "Yes\nNo"}, "Every answer would end the study"),
        ("scopes", {"screens_out": "Nope"}, '"Nope" is not one of the choices'),
        ("scopes", {"stage": "after"}, "must be asked first"),
        ("scopes", {"required": []}, "must be answered"),
        ("experience", {"shown_if": "scopes", "shown_for": ["scopes:Yes"]}, "must be shown to all"),
        ("experience", {"screens_out": "More than 1,000"}, "cannot both end the study and be the reference"),
        ("views", {"rows_en": "Same\nsame"}, "different rows"),
    ]:
        assert cause in edit(key, **edits), (key, edits)
    assert stored(draft) == before


def test_moving_deleting_and_grouping_keep_the_conditions(draft, admin_client):
    draft.questions.filter(key="aids").update(kind="single", shown_if="role", shown_for=["Doctor"])
    before = stored(draft)
    role, year = (
        f"{DESIGN}questions/{draft.questions.get(key=key).id}/rearrange/" for key in ("role", "year")
    )
    for address, data, cause in [
        (year, {}, "must be asked after that question"),
        (role, {"delete": ""}, 'Edit or delete "Year" first'),
        (f"{DESIGN}grouping/", {"reference": "aids:AI"}, "must be shown to all"),
    ]:
        assert cause in unescape(admin_client.post(address, data, follow=True, HTTP_REFERER=DESIGN).text)
    draft.refresh_from_db()
    assert (stored(draft), draft.group_by) == (before, "experience")


def test_a_question_cannot_take_the_name_of_a_field_or_of_another(draft, edit):
    field_editing.add(draft, "Centre", ["North"], "test")
    before = stored(draft)
    assert 'A field is called "Centre"' in edit("", name="centre", kind="text", prompt_en="Where?")
    assert 'Another question is called "Role"' in edit("aids", name="Role")
    assert stored(draft) == before
