"""One walk over every route of the admin and the API, by people who should get little or nothing from it.

A new route is walked by itself. A parameter is filled with a row of the model that it is named after.
"""

from typing import NamedTuple

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test import Client

from survey.api.models import issue_token
from survey.results.models import Layer
from survey.studies.models import AuditEntry
from survey.teams.models import Team
from tests.support.furnishing import furnish
from tests.support.routes import all_routes, rows_under

pytestmark = pytest.mark.django_db

MODEL_OF = {"frame": "stimulus", "model": "modelrun", "member": "membership", "link": "invitation"}
MODEL_OF["field"] = "question"
WORDS = {
    "name": ["readers.csv"],
    "kind": ["jpg", "svg"],
    "table": ["readers"],
    "code": ["ar"],
    "uidb64": ["MQ"],
    "token": ["wrong"],
    "app_label": ["auth"],
    "url": ["elsewhere"],
}
# Enough for an unguarded form to do its work.
FORM = {"name": "New", "title": "New", "reason": "New", "role": 3, "count": 1, "x": 160, "y": 180}


class Visit(NamedTuple):
    who: str
    route: str
    request: str
    names_ours: bool
    status: int
    let_in: bool
    saw: set
    changed: set


class Walk:
    def __init__(self, folder):
        self.ours, self.theirs = furnish(folder, "hidden"), furnish(folder, "other")
        User.objects.create_superuser("root")
        self.tokens = {user.username: issue_token(user, user.username) for user in User.objects.all()}
        self.rows = self.our_rows()
        self.ids = {model._meta.model_name: list(rows) for model, rows in self.rows.items()}
        stored = [
            (name, value)
            for rows in self.rows.values()
            for row in rows.values()
            for name, value in row.items()
        ]
        self.secrets = {
            "a name": ["hidden-"],
            "a reader": list(self.ours.participants.values_list("name", flat=True)),
            "a link": [value for name, value in stored if name.endswith("token")],
            "a contact": ["hidden.contact"],
        }

    def our_rows(self):
        # The analyst's account, tokens and other teams are their own business.
        members = User.objects.filter(username__in=["hidden-owner", "hidden-editor"])
        return rows_under(Team.objects.filter(id=self.ours.team_id), members)

    def values(self, route, scope):
        """Our rows, under the study and team of `scope`."""

        def fill(name, converter):
            if name in ("slug", "team"):
                return [scope.slug if name == "slug" else scope.team_id]
            if name == "content_type_id":
                linked = (model for model in apps.get_models() if hasattr(model, "get_absolute_url"))
                return [ContentType.objects.get_for_model(model).id for model in linked]
            if name == "object_id" and "content_type_id" in route.parameters:
                return [*self.ids["invitation"], *self.ids["channel"]]
            if name in ("pk", "id", "object_id"):
                # Django's own admin names the model just before the key.
                return self.ids.get(route.template.split("/<")[0].split("/")[-1], [])[:1] or [1]
            if name == "number":
                return [self.ours.id]
            if converter == "int":
                return self.ids.get(MODEL_OF.get(name, name.removesuffix("_id").replace("_", "")), [])[:3]
            if (name, converter) == ("name", "slug"):
                return [
                    file.removesuffix(".svg")
                    for file in scope.results.get(layer=Layer.FILES).files
                    if file.endswith(".svg")
                ][:1]
            return WORDS.get(name)

        return fill

    def visits(self, who, username, scope, by="session", under=("/admin/", "/api/")):
        headers = {"Authorization": f"Token {self.tokens[username]}"} if by == "token" else {}
        client = Client(raise_request_exception=False, headers=headers)
        if username and by == "session":
            client.force_login(User.objects.get(username=username))
        self.rows = self.our_rows()
        for route in all_routes():
            if not route.template.startswith(under):
                continue
            scoped = {"slug", "team"} & set(route.parameters)
            names_ours = bool(set(route.parameters) - set(WORDS) - (set() if scope == self.ours else scoped))
            if scoped or scope == self.ours:
                for address in route.addresses(self.values(route, scope)):
                    for method in ("GET", "POST"):
                        outcome = self.request(client, method, address, watch=who != "control")
                        yield Visit(who, route.template, f"{method} {address}", names_ours, *outcome)
                        # One way in is proof enough, and an owner's pages are the slow ones.
                        if who == "control" and outcome[1]:
                            break

    def request(self, client, method, address, watch):
        """Our ids go in the query or the form as well. Whatever the request does is undone."""
        ids = {name: keys[0] for name, keys in self.ids.items() if keys and name not in ("user", "result")}
        data, cookies = ids | FORM, client.cookies.output(header="", sep="\n").splitlines()
        if method == "POST":
            data["files"] = SimpleUploadedFile("points.csv", b"frame,x,y\n")
        verbs = set()

        def note(execute, sql, *rest):
            verbs.add(sql.split(None, 1)[0])
            return execute(sql, *rest)

        with transaction.atomic(), connection.execute_wrapper(note):
            reply = getattr(client, method.lower())(address, data)
            # A redirect may repeat the address that was asked for.
            text = reply.getvalue().decode("latin-1") + str(reply.headers).replace(address, "")
            wrote = watch and verbs - {"SELECT", "SAVEPOINT", "RELEASE"}
            after = self.our_rows() if wrote else self.rows
            transaction.set_rollback(True)
        client.cookies.clear()
        for cookie in cookies:
            client.cookies.load(cookie)
        refused = reply.status_code in (401, 403, 404, 405) or "/login/?next" in reply.get("Location", "")
        saw = {kind for kind, words in self.secrets.items() if any(word in text for word in words)}
        if reply.get("Content-Type", "").startswith("image/"):
            saw.add("an image")
        changed = {model for model, rows in self.rows.items() if after[model] != rows}
        return reply.status_code, not refused, saw, changed


@pytest.fixture(scope="module")
def visits(django_db_setup, django_db_blocker, tmp_path_factory):
    with django_db_blocker.unblock(), transaction.atomic():
        walk = Walk(tmp_path_factory.mktemp("walk"))
        made = [*walk.visits("stranger", None, walk.ours)]
        for by, opens in (("session", "/admin/"), ("token", "/api/")):
            made += walk.visits("stranger", "other-owner", walk.ours, by)
            made += walk.visits("neighbour", "other-owner", walk.theirs, by, opens)
            made += walk.visits("analyst", "hidden-analyst", walk.ours, by, opens)
            made += walk.visits("control", "hidden-owner", walk.ours, by, opens)
        made += walk.visits("control", "root", walk.ours, under=("/admin/system/", "/admin/health/"))
        transaction.set_rollback(True)
    return made


def faults(visits, people, is_fault):
    return "\n".join(str(visit) for visit in visits if visit.who in people and is_fault(visit))


def test_outsiders_see_nothing_of_ours(visits):
    def leaks(visit):
        # A neighbour's own study has images too.
        seen = visit.saw - ({"an image"} if visit.who == "neighbour" and not visit.names_ours else set())
        return seen or (visit.names_ours and visit.status < 300)

    assert not (found := faults(visits, {"stranger", "neighbour"}, leaks)), found


def test_outsiders_change_nothing_of_ours(visits):
    assert not (found := faults(visits, {"stranger", "neighbour"}, lambda visit: visit.changed)), found


def test_an_analyst_sees_no_contact_or_link(visits):
    assert not (found := faults(visits, {"analyst"}, lambda visit: visit.saw & {"a link", "a contact"})), (
        found
    )


def test_an_analyst_changes_nothing(visits):
    def changes(visit):
        # Downloads are logged.
        return visit.changed - ({AuditEntry} if visit.request.startswith("GET") else set())

    assert not (found := faults(visits, {"analyst"}, changes)), found
    assert any(visit.changed for visit in visits if visit.who == "analyst")


def test_the_same_requests_let_the_owner_in(visits):
    controls = [visit for visit in visits if visit.who == "control"]
    shut = {visit.route for visit in visits} - {visit.route for visit in controls if visit.let_in}
    # The first answers for addresses that do not exist, and Django's admin has routes that we leave unused.
    assert {route for route in shut if not route.startswith("/admin/system/")} == {"/api/v1/"}
    assert "/admin/system/auth/user/" not in shut
    seen = set().union(*(visit.saw for visit in controls))
    assert seen == {"a name", "a reader", "a link", "a contact", "an image"}


def test_no_request_crashes(visits):
    assert not (found := {visit.request for visit in visits if visit.status >= 500}), found
