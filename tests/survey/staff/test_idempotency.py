"""The guard against acting twice: what it lets through, and what it does when a request dies."""

from datetime import timedelta

import pytest
from django.contrib.sessions.backends.base import SessionBase
from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import HttpResponse
from django.utils import timezone

from survey.readings.models import Invitation
from survey.staff import idempotency
from survey.staff.models import SentForm
from survey.studies.models import Question, Study
from survey.teams.models import Team
from tests.support.services import wait_until

HOME = "/admin/studies/small/"
LINKS = f"{HOME}invite/links/"
PAGE = {"csrfmiddlewaretoken": "one page"}


@pytest.mark.parametrize(
    ("address", "given", "made"),
    [
        ("/admin/new/", {"title": "New"}, Study),
        (f"{HOME}copy/", {}, Study),
        (f"{HOME}design/questions/new/", {"name": "Notes", "kind": "text", "prompt_en": "Notes?"}, Question),
        ("/admin/teams/", {"name": "New"}, Team),
        (f"{HOME}benchmark/teams/", {"name": "New", "allowance": 3}, "outside_teams"),
        (LINKS, {"count": 1}, Invitation),
    ],
)
def test_a_page_s_form_makes_one_and_the_next_page_s_another(study, people, address, given, made):
    Study.objects.update(opened_at=None, state="draft")
    rows = study.outside_teams if made == "outside_teams" else made.objects
    before = rows.count()

    def send(page):
        return people.owner.post(address, page | given | {"files": SimpleUploadedFile("a.zip", b"zip")}).url

    assert send(PAGE) == send(PAGE)
    assert rows.count() == before + 1
    # Two questions cannot share a name.
    Question.objects.filter(name="Notes").update(name="Earlier")
    send({"csrfmiddlewaretoken": "another page"})
    assert rows.count() == before + 2


def test_other_values_other_files_and_other_people_are_not_repeats(study, people):
    for client, count in ((people.owner, 1), (people.owner, 2), (people.editor, 2)):
        client.post(LINKS, PAGE | {"count": count})
    assert study.invitations.count() == 5
    for content in (b"one", b"two"):
        people.owner.post(
            "/admin/new/", PAGE | {"title": "New", "files": SimpleUploadedFile("a.zip", content)}
        )
    assert Study.objects.filter(title="New").count() == 2


def test_a_refused_form_can_be_sent_again_and_gets_a_receipt_only_then(study, people):
    sent = PAGE | {"count": 1, "form-receipt": "123"}
    study.stimuli.update(role="out")
    assert "saved-123" not in people.owner.post(f"{HOME}pilot/", sent).cookies
    study.stimuli.update(role="study")
    assert "saved-123" in people.owner.post(f"{HOME}pilot/", sent).cookies
    assert study.invitations.count() == 1


@pytest.mark.parametrize(("age", "told", "then"), [(0, "still being done", 1), (60, "stopped partway", 2)])
def test_a_repeat_never_acts_while_the_first_one_s_outcome_is_unknown(
    study, people, monkeypatch, age, told, then
):
    monkeypatch.setattr(idempotency, "LONGEST_WAIT", 0.2)
    people.owner.post(LINKS, PAGE | {"count": 1})
    SentForm.objects.update(done=False, location="", seen_at=timezone.now() - timedelta(seconds=age))
    assert told in people.owner.post(LINKS, PAGE | {"count": 1}, follow=True).text
    assert study.invitations.count() == 1
    people.owner.post(LINKS, PAGE | {"count": 1})
    assert study.invitations.count() == then


def test_a_slow_request_is_not_taken_for_dead(transactional_db, rf, admin_user, monkeypatch):
    monkeypatch.setattr(idempotency, "LEASE", timedelta(seconds=0.2))

    @idempotency.idempotent
    def slow(request):
        claimed = SentForm.objects.get().seen_at
        wait_until(SentForm.objects.filter(seen_at__gt=claimed).exists, "the lease to be renewed")
        return HttpResponse(status=204)

    request = rf.post("/", PAGE)
    request.user, request.session = admin_user, SessionBase()
    slow(request)
    assert SentForm.objects.get().done


def test_what_was_typed_is_not_kept_and_old_rows_go(study, people):
    SentForm.objects.create(key="old", seen_at=timezone.now() - 2 * idempotency.KEPT)
    people.owner.post(f"{HOME}invite/contacts/", PAGE | {"pasted": "ana@example.org"})
    (row,) = SentForm.objects.values()
    assert row["done"]
    assert "ana@" not in str(row)


def test_signing_in_again_leads_back_to_the_form_s_page(study, client):
    reply = client.post(f"{HOME}design/grouping/", headers={"Referer": f"http://testserver{HOME}design/"})
    assert reply.url == f"/admin/login/?next=http%3A//testserver{HOME}design/"
    reply = client.post(f"{HOME}design/", headers={"Referer": "http://elsewhere.example/"})
    assert reply.url == f"/admin/login/?next={HOME}design/"
