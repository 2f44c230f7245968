"""No request gets a 500, however it is spoilt. The samples are what the pages themselves offer."""

import json
from contextlib import contextmanager
from itertools import product
from urllib.parse import urlencode

import pytest
from django.contrib.auth.models import User
from django.db import transaction
from django.test import Client
from django.urls import resolve
from hypothesis import strategies as st

from survey.api.models import issue_token
from survey.baselines.publishing import publish
from survey.cutting import procedures
from survey.imports.qualtrics import drafts, files
from survey.readings import field_editing
from survey.readings.inviting import invite
from survey.results.computing import refresh
from survey.studies.models import Round
from survey.teams.models import Role, Team
from tests.limits.forms import Offers
from tests.limits.fuzzing import (
    EFFORT,
    TEXTS,
    VALUES,
    WORST,
    places,
    replaced,
    spoilt_bytes,
    spoilt_json,
    texts,
)
from tests.support import agreeing, bodies, protocol
from tests.support.clips import LOWER, UPPER, make_clip_study
from tests.support.figures import unrendered
from tests.support.outlining import HttpExpert
from tests.support.prompts import add_prompts
from tests.support.recordings import record
from tests.support.routes import all_routes
from tests.support.studies import make_study
from tests.survey.qualtrics import surveys

pytestmark = pytest.mark.django_db

FORM = "application/x-www-form-urlencoded"
# What scripts send, and what only a long list or a slow worker would offer.
QUERY = dict.fromkeys(
    [
        "page",
        "page_size",
        "revision",
        "earlier",
        "mask",
        "show",
        "order",
        "group",
        "device",
        "lang",
        "x",
        "y",
    ],
    "1",
)
UNOFFERED = [
    ("POST", "/admin/studies/small/move/", {"team": "1"}),
    ("POST", "/admin/login/", {"username": "root", "password": "word", "code": "1", "next": "/admin/"}),
    ("GET", "/admin/studies/small/freshness/", {"revision": "1"}),
    ("GET", "/admin/system/auth/user/", {"q": "a", "p": "1", "o": "1", "id": "1", "username": "a"}),
]


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


class World:
    """An open study with one of everything, a draft, and their owner."""

    def __init__(self, folder):
        team, self.user = Team.objects.create(name="Ours"), User.objects.create_superuser("root")
        member = team.memberships.create(
            user=User.objects.create_user("ana", is_staff=True), role=Role.EDITOR
        )
        team.memberships.create(user=self.user, role=Role.OWNER)
        study = self.study = make_study(folder, size=(160, 90), team=team, public=True)
        draft = make_study(folder, size=(160, 90), slug="draft", opened=False, team=team)
        self.finished = protocol.ApiReader(study).begin().read({"polyp-one": [(40, 45)], "clear-a": [(9, 9)]})
        self.begun, self.invited = protocol.ApiReader(study).begin(), invite(study, 1)[0]
        self._add_designs(folder, team)
        for kind in ("number", "text"):
            study.questions.create(key=kind, kind=kind, stage="after", required=False, prompt={"en": "?"})
        study.contacts.create(invitation=self.invited, name="Ben", email="ben@example.org")
        self.channel, self.outside_team = (
            study.channels.create(name="Hall"),
            study.outside_teams.create(name="Lab"),
        )
        expert = draft.experts.create(name="Expert")
        with record(folder / "procedure.mp4", 10).open("rb") as file:
            [procedure] = procedures.add(draft, {"procedure.mp4": file}, "test")
        procedures.preview_job(procedure.id)
        agreeing.outline(draft, "polyp-one", first=[agreeing.BOX], second=[agreeing.SHIFTED])
        export = surveys.write(folder / "export.csv", surveys.table([surveys.ANA, surveys.BEN]))
        field_editing.add(study, "Centre", ["North"], "test")
        upload = drafts.create(study, {files.EXPORT: (export, export.name)})
        with unrendered():
            refresh(study)
        publish(study, "test")
        self.client = Client(headers={"Authorization": f"Token {issue_token(self.user, 'test')}"})
        self.client.force_login(self.user)
        self.session = self.client.cookies["sessionid"].value
        self.parameters = {
            "slug": ["small", "draft"],
            "frame": [study.frames[0].id, draft.frames[0].id],
            "question": [study.questions.first().id, draft.questions.first().id],
            "field": [study.questions.filter(stage="field").get().id],
            "reading": [self.finished.reading.id],
            "team": [team.id],
            "expert": [expert.id],
            "neutral": [
                HttpExpert(expert.get_absolute_url(), Client()).frames()[0]["save"].rpartition("/")[2]
            ],
            "member": [member.id],
            "upload": [upload.id],
            "procedure": [procedure.id],
            "token": [
                self.invited.token,
                self.channel.token,
                self.outside_team.token,
                study.calibration_token,
                expert.token,
            ],
            "table": ["readers"],
            "kind": ["jpg"],
        }
        self.routes = [
            route for route in all_routes() if not route.template.startswith(("/admin/system/", "/health/"))
        ]
        self.pages, self.offers = {}, {}
        for route in self.routes:
            self._visit(route)
        self._add_clips(folder, team)
        rounds = [self.waiting.link + path for path in ("feedback/4", "feedback/4/frame", "calendar.ics")]
        for address in (self.aided.link + "prompts/2", *rounds):
            assert self.send("GET", address).status_code == 200, address
            self.pages[address] = address

    def _add_designs(self, folder, team):
        """A reader at a second look that asks every question, and a pilot who has been taught and now waits."""
        asking, training = (
            make_study(folder, size=(160, 90), slug=design, design=design, team=team)
            for design in ("second-look", "training")
        )
        asking.stimuli.update(metadata={"kind": "a"})
        asking.conditions.update(
            rating="point", diagnosis_column="kind", diagnoses=[{"value": "a", "label": {}}]
        )
        add_prompts(asking, {"polyp-one": [(30, 30, 20, 20)]})
        self.aided = protocol.ApiReader(asking).begin()
        self.aided.post("trial", self.aided.body(1, [(40, 45), (9, 9)]))
        training.stimuli.filter(name="polyp-two").update(role="teaching")
        Round.objects.filter(arm__study=training, number=3).update(wait_days=1)
        self.waiting = protocol.ApiReader(training, training.invitations.create(pilot=True)).begin().read()

    def _add_clips(self, folder, team):
        """Only the clips' own pages, so that the other routes are not walked once more."""
        study = make_clip_study(folder, {"linked": [UPPER, LOWER]}, opened=False)
        study.team = team
        study.save()
        study.annotations.update(identities="linked")
        own = {"slug": [study.slug], "frame": [study.frames[0].id]}
        for route in self.routes:
            if "<slug:slug>/clips/" in route.template or route.template.endswith("/frames/<int:frame>/"):
                self._visit(route, own)

    def _visit(self, route, parameters=None):
        for address in route.addresses(lambda name, _: (parameters or self.parameters).get(name, [1])):
            if (page := self.send("GET", address)).status_code != 200:
                continue
            self.pages.setdefault(route.template, address)
            if page["Content-Type"].startswith("text/html"):
                for method, path, fields in Offers(address, page.text).found:
                    if fields:
                        self.offers[method, resolve(path).route, *fields] = method, path, fields

    def send(self, method, path, body=b"", kind=FORM):
        self.client.cookies.clear()
        self.client.cookies["sessionid"] = self.session
        with undone():
            reply = self.client.generic(method, path, body, CONTENT_TYPE=kind)
            reply.getvalue()  # A file is closed once it has been read.
        assert reply.status_code < 500
        return reply

    def submit(self, method, path, fields):
        if None not in fields.values():
            encoded = urlencode(fields, errors="surrogatepass")
            return (
                self.send(method, path, encoded)
                if method == "POST"
                else self.send(method, f"{path}?{encoded}")
            )
        return self.send(method, path, multipart(fields), "multipart/form-data; boundary=B")


def multipart(fields):
    parts = (
        f'--B\r\nContent-Disposition: form-data; name="{name}"'
        + (
            '; filename="a.csv"\r\nContent-Type: text/csv\r\n\r\nframe,x,y'
            if value is None
            else f"\r\n\r\n{value}"
        )
        for name, value in fields.items()
    )
    return "\r\n".join([*parts, "--B--\r\n"]).encode(errors="surrogatepass")


@pytest.fixture(scope="module")
def world(django_db_setup, django_db_blocker, tmp_path_factory):
    with django_db_blocker.unblock(), undone():
        yield World(tmp_path_factory.mktemp("world"))


def test_the_readers_json(world, crashes):
    begun, trial = world.begun.link, bodies.trial_body(1, [(40, 45)])
    trial["interruptions"] = [{"kind": "hidden", "t": 5, "away_ms": 9}]
    second = bodies.sitting()
    trial["sitting"] = second["key"]
    look = world.aided.body(2, [(40, 45), (80, 9)])
    asking = {name: look[name] for name in ("ended", "shown", "device", "answers")} | {"ms": [None, 5]}
    samples = {
        world.invited.get_absolute_url() + "start": bodies.start_body(),
        f"/o/{world.channel.token}/start": bodies.start_body(),
        f"/c/{world.study.calibration_token}/calibration": bodies.calibration_body(),
        begun + "sitting": second,
        begun + "calibration": bodies.calibration_body(),
        begun + "unfinished": trial | {"left_at": 1, "abandoned": False, "report": {"at": 1, "hidden": True}},
        begun + "trial": trial,
        world.aided.link + "unfinished": look | {"left_at": 1, "asking": asking},
        world.aided.link + "trial": look,
        world.waiting.link + "skip-wait": {"unread": 1},
        world.finished.link + "answers": {"number": 3, "text": "Fine"},
    }

    def post(example):
        return world.send("POST", *example, "application/json")

    spoilt = []
    for path, body in samples.items():
        assert post((path, json.dumps(body))).status_code == 200, path
        texts = spoilt_json(body).map(json.dumps)
        spoilt += [st.tuples(st.just(path), one) for one in (texts, spoilt_bytes(json.dumps(body).encode()))]
        for known in ("[" * 100_000, "9" * 5000, "null"):
            with crashes.watching((path, known)):
                assert post((path, known)).status_code < 500
        # One item of a list stands for the rest.
        for place in (
            place for place in places(body) if all(isinstance(key, str) or not key for key in place)
        ):
            for value in ["\ud800"] if EFFORT == 1 else VALUES:
                with crashes.watching((path, place, value)):
                    post((path, json.dumps(replaced(body, place, value))))
    crashes.fuzz(60, st.one_of(spoilt), post)


def test_every_field_of_every_form(world, crashes):
    offers = [*world.offers.values(), *UNOFFERED]
    assert {world.outside_team.get_absolute_url(), "/admin/new/"} <= {path for _, path, _ in offers}
    for method, path, fields in offers:
        # A long form's fields are all of a few kinds.
        names = list(fields)[: 3 if EFFORT == 1 else None]
        for name, value in product(names, WORST if EFFORT == 1 else TEXTS):
            with crashes.watching((method, path, name, value)):
                world.submit(method, path, fields | {name: value})
    crashes.check()


def test_forms_and_queries_with_several_faults(world, crashes):
    def spoilt(method, path, fields):
        changes = st.dictionaries(st.sampled_from(list(fields)), texts, min_size=1, max_size=4)
        return changes.map(lambda changed: (method, path, fields | changed))

    offers = [*world.offers.values(), *(("GET", page, QUERY) for page in world.pages.values())]
    crashes.fuzz(30, st.one_of([spoilt(*offer) for offer in offers]), lambda example: world.submit(*example))


def test_huge_ids_and_nuls_in_addresses(world, crashes):
    for reader, route, position in product(
        (world.aided, world.waiting), ("prompts", "feedback"), (0, "9" * 30)
    ):
        assert world.send("GET", f"{reader.link}{route}/{position}").status_code == 404
    for route in world.routes:
        for spoilt, converter in route.parameters.items():
            if converter == "slug":
                continue
            address = route.template
            for name, kind in route.parameters.items():
                odd = "9" * 30 if converter == "int" else "a%00"
                value = odd if name == spoilt else world.parameters.get(name, [1])[0]
                address = address.replace(f"<{kind}:{name}>" if kind else f"<{name}>", str(value))
            for method in ("GET", "POST"):
                with crashes.watching((method, address)):
                    world.send(method, address)
    crashes.check()


def test_uploads_from_outside(world, crashes):
    valid = multipart({"name": "Net", "threshold": "0.5", "paths": "in/a.csv", "files": None})
    paths = {world.outside_team.get_absolute_url(): 302, "/api/v1/studies/small/models/": 202}

    def post(example):
        return world.send("POST", *example, "multipart/form-data; boundary=B")

    assert {path: post((path, valid)).status_code for path in paths} == paths
    crashes.fuzz(20, st.tuples(st.sampled_from(list(paths)), spoilt_bytes(valid)), post)
