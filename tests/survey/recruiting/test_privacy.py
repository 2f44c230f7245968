import subprocess
from pathlib import Path

import pytest
from django.apps import apps
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from survey.recruiting.optouts import opt_out_path
from survey.staff.recruiting.urls import urlpatterns
from survey.studies.models import Study
from survey.studies.vacuum import vacuum_if_requested
from tests.support.protocol import ApiReader


def tables_with(text):
    return [model.__name__ for model in apps.get_models() if text in str(list(model.objects.values()))]


def test_only_a_person_or_their_mail_program_can_opt_out(editor, study):
    editor.post("contacts/", pasted="a@example.org\tes\nb@example.org")
    first, second = (opt_out_path(study.id, one.fingerprint) for one in study.contacts.order_by("id"))
    visitor = Client(enforce_csrf_checks=True)
    for response in (visitor.head(first), visitor.get(first + "?sure=yes"), visitor.post(first)):
        assert response.status_code == 200
    assert "Darme de baja" in response.text
    assert "example.org" not in response.text
    for wrong in (first[:-2] + "/", "/u/x/", first.replace(f"/{study.id}-", f"/{study.id + 1}-")):
        assert visitor.post(wrong, {"sure": "yes"}).status_code == 404
    assert not study.opt_outs.exists()

    assert "No recibirá más correos" in visitor.post(first, {"sure": "yes"}).text
    one_click = visitor.post(second, "List-Unsubscribe=One-Click", "application/x-www-form-urlencoded")
    assert one_click.status_code == 200
    assert editor.reads().count("Opted out") == 2


def test_an_opt_out_outlives_the_contact_whichever_comes_first(editor, study):
    before, after = (opt_out_path(study.id, one.fingerprint) for one in editor.add("before", "after"))
    Client().post(before, {"sure": "yes"})
    editor.post("contacts/erase/")
    Client().post(after, {"sure": "yes"})
    again = editor.post("contacts/", pasted="Before@example.org after@example.org")
    assert "Left out because they opted out: 2." in editor.reads(again)
    assert tables_with("@example.org") == []


def test_contacts_are_in_one_table_and_erasing_them_touches_nothing_else(editor, study, postbox):
    editor.post("contacts/", pasted="Hushed One <hushed@example.org>\nhushed2@example.org")
    postbox.refuse = {"hushed2@example.org": 550}
    editor.send()
    editor.work()
    contact = study.contacts.get(name="Hushed One")
    reader = ApiReader(study, contact.invitation).begin().read({})
    assert tables_with("ushed") == ["Contact"]
    assert reader.reading.participant.name not in editor.get().text + editor.get("contacts.csv").text
    assert "ushed" not in editor.client.get(reverse("staff:reading", args=["small", reader.reading.id])).text

    editor.post(f"contacts/{contact.id}/erase/")
    assert study.contacts.get().email == "hushed2@example.org"
    editor.post("contacts/erase/")
    assert tables_with("ushed") == []
    assert (study.invitations.count(), reader.reading.trials.count()) == (2, 4)
    assert Client().get(reader.link).status_code == 200
    assert [entry.action for entry in study.audit.order_by("id")] == [
        "Opened the study",
        "Added 2 contacts, each with a personal link",
        "Queued 2 invitations to send by email",
        "Sent 1 of 2 invitations by email: 1 failed",
        "Downloaded the contacts and their links",
        "Erased 1 contact",
        "Erased 1 contact",
    ]


def test_every_route_is_for_this_studys_editors(editor, people, study, postbox):
    (contact,) = editor.add("a")
    editor.send()
    ids = {"contact": contact.id, "link": contact.invitation_id, "mailing": study.mailings.get().id}
    ids |= {"channel": study.channels.create(name="Ours").id, "kind": "png"}
    ids["field"] = study.questions.create(key="centre", stage="field", prompt={}).id
    Study.objects.create(slug="other", title="Other", team=study.team)
    for route in urlpatterns:
        given = {name: ids[name] for name in route.pattern.converters}
        path, elsewhere = (
            reverse(f"staff:{route.name}", kwargs={"slug": slug, **given}) for slug in ("small", "other")
        )
        for client, status in ((people.analyst, 403), (people.outsider, 404), (Client(), 302)):
            assert (client.get(path).status_code, client.post(path).status_code) == (status, status), path
        if given:
            assert people.editor.post(elsewhere).status_code == 404, elsewhere


def test_queries_do_not_grow_with_the_list(editor, study, postbox):
    def queries(names):
        with CaptureQueriesContext(connection) as made:
            editor.post("contacts/", pasted=" ".join(f"{name}@example.org" for name in names))
            editor.post("open/", name=str(names))
            for page in ("contacts.csv", "links.csv", "email/reminder/"):
                editor.get(page)
            editor.send()
            editor.post("contacts/erase/")
        return len(made)

    assert queries(range(2)) == queries(range(10, 70))


@pytest.mark.sqlite
@pytest.mark.django_db(transaction=True)
def test_an_erased_contact_leaves_the_databases_files(editor, study):
    def files_with(text):
        database = Path(connection.settings_dict["NAME"])
        # Another process reads them: closing a file here would drop SQLite's locks on it.
        files = database.parent.glob(f"{database.name}*")
        return subprocess.run(["grep", "-l", text, *files], capture_output=True).stdout.split()

    editor.post(
        "contacts/", pasted="\n".join(f"Surname{n:03}x <inbox{n:03}x@example.org>" for n in range(300))
    )
    assert files_with("Surname123x")
    editor.post(f"contacts/{study.contacts.get(name='Surname123x').id}/erase/")
    vacuum_if_requested()
    assert files_with("Surname123x") == files_with("inbox123x") == []
    assert files_with("inbox124x")
    editor.post("contacts/erase/")
    vacuum_if_requested()
    assert files_with("Surname[0-9]") == files_with("inbox[0-9]") == []
