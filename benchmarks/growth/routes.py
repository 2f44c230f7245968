"""Asking every route of a built case, in this process. It needs Django set up, and leaves the database as it was."""

import ctypes
import gc
import json
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

from django.apps import apps
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.test import Client
from django.urls import resolve
from numpy.random import default_rng

from benchmarks.growth.cases import SLUG, Case, Cost
from survey.api.models import issue_token
from survey.api.results import TABLES
from survey.demo.readers import simulate_calibration
from survey.feedback.computing import feedback_job
from survey.feedback.releasing import release, unfinished_readers
from survey.readings.drawn_images import practice_jpeg
from survey.results.archive import ARCHIVE
from survey.results.computing import scores_job
from survey.results.models import Layer
from survey.studies.lifecycle import close_study
from survey.studies.models import Study
from survey.teams.models import Role, Team
from tests.support.bodies import calibration_body, sitting, start_body
from tests.support.pages import Form, Page
from tests.support.protocol import ApiReader
from tests.support.routes import Route, all_routes

T = TypeVar("T")
MODEL_OF = {"frame": "stimulus", "model": "modelrun", "member": "membership", "link": "invitation"}
MODEL_OF["field"] = "question"
# Each value of these is a piece of work of its own.
APART = ("table", "name")


@contextmanager
def undone() -> Iterator[None]:
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def _resident(key: str) -> float:
    return int(Path("/proc/self/status").read_text().partition(f"{key}:")[2].split()[0]) / 1e3


def measured(work: Callable[[], T]) -> tuple[T, Cost]:
    """Memory is how far the process grew, once it has handed back what it no longer uses."""
    queries: list[None] = []

    def count(execute: Any, *arguments: Any) -> Any:
        queries.append(None)
        return execute(*arguments)

    gc.collect()
    gc.freeze()
    ctypes.CDLL(None).malloc_trim(0)
    # This resets the peak.
    Path("/proc/self/clear_refs").write_text("5")
    with connection.execute_wrapper(count):
        megabytes, began = _resident("VmRSS"), time.process_time()
        result = work()
        return result, Cost(time.process_time() - began, len(queries), _resident("VmHWM") - megabytes)


class Meter(Client):
    """Measures the first request of each kind that does its work, so that no cache of its own helps it."""

    def __init__(self, costs: dict[str, Cost | None], **options: Any) -> None:
        super().__init__(SERVER_NAME="localhost", **options)
        self.costs, self.routes = costs, list(all_routes())

    def name_of(self, method: str, path: str) -> str:
        match = resolve(path)
        own = [route.template for route in self.routes if route.view is match.func]
        template = next((one for one in own if one == f"/{match.route}"), own[0])
        return " ".join([method, *(match.kwargs[key] for key in APART if key in match.kwargs), template])

    def request(self, **request: Any) -> Any:
        def send() -> Any:
            response = Client.request(self, **request)
            if response.streaming:
                sum(map(len, response.streaming_content))
            return response

        if self.costs.get(name := self.name_of(request["REQUEST_METHOD"], request["PATH_INFO"])):
            return send()
        response, cost = measured(send)
        # A page that sends one elsewhere, or refuses, has not done its work.
        if response.status_code < (300 if request["REQUEST_METHOD"] == "GET" else 400):
            self.costs[name] = cost
        return response


class Walk:
    def __init__(self) -> None:
        self.costs: dict[str, Cost | None] = dict.fromkeys(route.template for route in all_routes())
        self.study, root = Study.objects.get(slug=SLUG), User.objects.get()
        self.sent: set[str] = set()
        self.files = list(self.study.results.get(layer=Layer.FILES).files)
        simulate_calibration(self.study, "desktop", default_rng(0))
        Team.objects.create(name="A team").memberships.create(user=root, role=Role.OWNER)
        self.tokens = {
            "o": self.study.channels.create(name="A hall").token,
            "t": self.study.outside_teams.create(name="A lab").token,
            "c": self.study.calibration_token,
        }
        self.study.translations.create(code="nl", name="Nederlands")
        self.client = Meter(self.costs, headers={"Authorization": f"Token {issue_token(root, 'A token')}"})
        self.client.force_login(root)

    def values(self, route: Route, study: Study, name: str, converter: str) -> list[Any]:
        if name == "name":
            figures = [file.removesuffix(".svg") for file in self.files if file.endswith(".svg")]
            return figures[:1] if converter == "slug" else ["readings.csv", "report.html", ARCHIVE]
        words = {"slug": [study.slug], "table": list(TABLES), "kind": ["jpg", "svg"], "code": ["nl"]}
        words |= {"token": [self.tokens.get(route.template[1], "none")], "app_label": ["auth"]}
        words |= {key: [1] for key in ("position", "number", "first")} | {"index": [0], "last": [8]}
        wanted = MODEL_OF.get(name, name.replace("_", ""))
        if name == "object_id":
            wanted = route.template.split("/<")[0].split("/")[-1]
        for model in apps.get_models():
            if name not in words and model._meta.model_name == wanted:
                rows = model._base_manager.order_by("-pk" if name == "field" else "pk")
                own = rows.filter(study=study) if hasattr(model, "study_id") else rows
                return list(own.values_list("pk", flat=True)[:1]) or [0]
        return words.get(name, [0])

    def ask(self, study: Study, *prefixes: str) -> None:
        """Get what is not yet measured under these addresses, and send each form that it shows."""
        for route in all_routes():
            if route.template.startswith(prefixes):
                for address in route.addresses(lambda *what, route=route: self.values(route, study, *what)):
                    if not self.costs.get(self.client.name_of("GET", address)):
                        self.get(address)

    def get(self, address: str) -> None:
        with undone():
            response = self.client.get(address)
        if response.status_code == 200 and "html" in response["Content-Type"] and not response.streaming:
            for form in Page(address, response.text).forms:
                self.send(form)

    def send(self, form: Form) -> None:
        """As the page shows it, with a word in what must be filled."""
        path = urlsplit(form.action).path
        if "logout" in path or self.costs.get(self.client.name_of("POST", path)) or form.action in self.sent:
            return
        self.sent.add(form.action)
        needed = {
            name: one.other()
            for name, one in form.shown.items()
            if "required" in one.attributes and one.type != "file" and not any(one.values)
        }
        with undone():
            self.client.post(form.action, form.values | needed | next(iter(form.buttons), {}))

    def read(self) -> None:
        """A reader takes part from start to thanks, and their routes are asked on the way."""
        reader = ApiReader(self.study)
        reader.client, self.tokens["r"] = Meter(self.costs), reader.invitation.token
        reader.get("")
        reader.client.post(f"/o/{self.tokens['o']}/start", start_body(), "application/json")
        reader.client.post(f"/c/{self.tokens['c']}/calibration", calibration_body(), "application/json")
        reader.begin().post("sitting", sitting())
        self.ask(self.study, "/r/")
        for _ in self.study.conditions.all():
            reader.read()
            if reader.readings.filter(stored=0, opens_at__isnull=False).exists():
                self.ask(self.study, "/r/")
                reader.readings.update(opens_at=None)
        reader.post("answers", {})
        self.job("scores", scores_job)
        self.ask(self.study, "/r/")
        close_study(self.study)
        self.ask(self.study, "/admin/studies/<slug:slug>/readings/release/")
        release(self.study, unfinished_readers(self.study), "a benchmark")
        self.job("feedback", feedback_job)
        self.ask(self.study, "/r/", "/admin/studies/<slug:slug>/readings/")

    def job(self, name: str, work: Callable[[int], None]) -> None:
        _, self.costs[f"job:{name}"] = measured(lambda: work(self.study.id))


def measure(case: Case, file: Path) -> None:
    logging.disable(logging.WARNING)
    # A server does these once.
    practice_jpeg()
    for module in ("ndimage", "spatial", "special", "stats"):
        import_module(f"scipy.{module}")
    with undone():
        walk = Walk()
        walk.ask(walk.study, "/")
        # Much of the admin is only for a draft.
        walk.client.post(f"/admin/studies/{SLUG}/copy/")
        draft = Study.objects.latest("id")
        walk.tokens["e"] = draft.experts.create(name="An expert").token
        walk.ask(draft, "/admin/studies/", "/e/")
        walk.read()
    file.write_text(json.dumps(walk.costs))
