"""Teams, new accounts, passwords and tokens."""

import re

import pytest
from django.contrib.auth.models import Permission, User
from django.test import Client
from django.utils import timezone

from survey.api.models import ApiToken, issue_token
from survey.studies.models import AuditEntry
from survey.teams.models import Membership, Role, Team

PASSWORD = dict.fromkeys(["new_password1", "new_password2"], "a long caecum")


def page(team="Ours"):
    return f"/admin/teams/{Team.objects.get(name=team).id}/"


def roles(team="Ours"):
    return dict(Membership.objects.filter(team__name=team).values_list("user__username", "role"))


def add(client, username, account="new", role=Role.ANALYST, team="Ours"):
    return client.post(page(team), {"account": account, "username": username, "role": role}, follow=True).text


def change(client, username, action, **data):
    member = Membership.objects.get(team__name="Ours", user__username=username)
    return client.post(f"{page()}members/{member.id}/{action}/", data, follow=True).text


def link_in(text):
    found = re.search(r'value="(http://testserver/admin/welcome/[^"]+)"', text)
    return found and found[1]


def works(link):
    return "Choose a password" in Client().get(link, follow=True).text


def test_members_see_their_teams_and_superusers_all(people, admin_client):
    mine, everything = (client.get("/admin/teams/").text for client in (people.analyst, admin_client))
    assert ("Ours" in mine, "Theirs" in mine, page() in mine) == (True, False, False)
    assert page() in everything and page("Theirs") in everything


def test_whoever_makes_a_team_owns_it(people):
    assert people.analyst.post("/admin/teams/", {"name": " North  wing "}).url == page("North wing")
    assert roles("North wing") == {"analyst": Role.OWNER}
    assert people.analyst.post("/admin/teams/", {"name": "a\0"}).context["form"].errors


def test_an_owner_s_changes_are_made_and_logged(people):
    add(people.owner, "Outsider", "existing")
    change(people.owner, "analyst", "role", role=Role.EDITOR)
    change(people.owner, "editor", "remove")
    shown = people.owner.post(f"{page()}rename/", {"name": "Renamed"}, follow=True).text
    assert roles("Renamed") == {"owner": Role.OWNER, "analyst": Role.EDITOR, "outsider": Role.ANALYST}
    assert people.editor.get("/admin/studies/small/").status_code == 404
    entries = AuditEntry.objects.filter(team__name="Renamed", study=None, actor="owner")
    assert [entry.action for entry in entries if entry.action in shown] == [
        "Renamed the team from Ours to Renamed",
        "Removed editor",
        "Changed analyst from analyst to editor",
        "Added outsider as analyst",
    ]


def test_mistakes_are_explained_and_change_nothing(people):
    before = roles()
    assert "Nobody signs in as" in add(people.owner, "nobody", "existing")
    assert "in the team already" in add(people.owner, "editor", "existing")
    assert "is taken" in add(people.owner, "OUTSIDER")
    assert "with no spaces" in add(people.owner, "two words")
    assert "Choose a role" in change(people.owner, "editor", "role", role=9)
    assert "You cannot do this" in change(people.editor, "editor", "role", role=Role.OWNER)
    assert "You cannot do this" in add(people.editor, "friend")
    assert roles() == before


def test_a_team_keeps_an_owner_who_can_sign_in(people, admin_client):
    add(people.owner, "newcomer", role=Role.OWNER)
    for client in (people.owner, admin_client):
        assert "needs an owner" in change(client, "owner", "remove")
        assert "needs an owner" in change(client, "owner", "role", role=Role.EDITOR)
    change(people.owner, "editor", "role", role=Role.OWNER)
    assert "owner is no longer in the team" in change(people.owner, "owner", "remove")


def test_a_newcomer_s_link_works_once(people, client):
    link = link_in(add(people.owner, "newcomer"))
    assert not link_in(people.owner.get(page()).text)
    assert "/admin/studies/small/" in client.post(client.get(link).url, PASSWORD, follow=True).text
    assert User.objects.get(username="newcomer").check_password("a long caecum")
    assert not works(link)
    assert not link_in(change(people.owner, "newcomer", "link"))


def test_a_link_dies_when_replaced_or_when_an_owner_or_the_newcomer_leaves(people):
    first = link_in(add(people.owner, "newcomer"))
    second = link_in(change(people.owner, "newcomer", "link"))
    assert (works(first), works(second)) == (False, True)
    change(people.owner, "editor", "role", role=Role.OWNER)
    change(people.editor, "owner", "remove")
    third = link_in(change(people.editor, "newcomer", "link"))
    assert (works(second), works(third)) == (False, True)
    change(people.editor, "newcomer", "remove")
    assert not works(third)
    assert not User.objects.filter(username="newcomer").exists()


GAINS = {
    "a sign-in": lambda users: users.update(last_login=timezone.now()),
    "superuser": lambda users: users.update(is_superuser=True),
    "a permission": lambda users: users.get().user_permissions.add(Permission.objects.first()),
    "a token": lambda users: issue_token(users.get(), "script"),
    "another team": lambda users: users.get().memberships.create(
        team=Team.objects.get(name="Theirs"), role=1
    ),
}


@pytest.mark.parametrize("gain", GAINS)
def test_no_link_opens_an_account_that_is_worth_more_than_its_team(people, gain):
    link = link_in(add(people.owner, "newcomer"))
    GAINS[gain](User.objects.filter(username="newcomer"))
    assert not works(link)
    assert not link_in(change(people.owner, "newcomer", "link"))


def test_an_unused_account_cannot_be_taken_into_another_team(people):
    add(people.owner, "newcomer")
    User.objects.create_user("teamless", is_staff=True)
    for name in ("newcomer", "teamless"):
        assert "not chosen a password" in add(people.outsider, name, "existing", team="Theirs")
    assert roles("Theirs") == {"outsider": Role.OWNER}


def test_changing_the_password_needs_the_old_one_and_keeps_the_session(people):
    assert (
        "entered incorrectly" in people.editor.post("/admin/account/", PASSWORD | {"old_password": "x"}).text
    )
    reply = people.editor.post("/admin/account/", PASSWORD | {"old_password": "password"}, follow=True)
    assert "You sign in as <b>editor" in reply.text
    assert User.objects.get(username="editor").check_password("a long caecum")


def test_a_token_is_shown_once_and_can_be_revoked(people, client):
    def status():
        return client.get("/api/v1/studies/", headers={"Authorization": f"Token {secret}"}).status_code

    (secret,) = re.findall(r"polypspot_\w+", people.editor.post("/admin/account/", {"name": "Script"}).text)
    again = people.editor.post("/admin/account/", {"name": "Script"}).text
    assert "never used" in again
    assert secret not in f"{again}{ApiToken.objects.values().get()}{dict(people.editor.session)}"
    revoke = f"/admin/account/tokens/{ApiToken.objects.get().id}/revoke/"
    assert (people.owner.post(revoke).status_code, status()) == (404, 200)
    assert "last used" in people.editor.get("/admin/account/").text
    assert (people.editor.post(revoke).status_code, status()) == (302, 401)
