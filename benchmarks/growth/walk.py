"""A superuser who asks for pages, sends their forms, and does the worker's jobs."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from django.apps import apps
from django.contrib.auth.models import User
from django.contrib.messages import get_messages
from numpy.random import default_rng

from benchmarks.growth.cases import SLUG, Case, Cost
from benchmarks.growth.meter import Meter, Notes, measured, undone
from survey.api.models import issue_token
from survey.api.results import TABLES
from survey.demo.readers import simulate_calibration
from survey.jobs.leases import acquire, due_jobs
from survey.jobs.running import run_job
from survey.results import scheduling
from survey.results.archive import ARCHIVE
from survey.results.models import Layer
from survey.studies.models import Study
from survey.teams.models import Role, Team
from tests.support.pages import Form, Page
from tests.support.routes import Route, all_routes

OF_A_STUDY = "/admin/studies/<slug:slug>/"
MODEL_OF = {"frame": "stimulus", "model": "modelrun", "member": "membership", "link": "invitation"}
MODEL_OF |= {"field": "question", "pk": "totpdevice", "id": "user"}


def admin(study: Study, path: str = "") -> str:
    return f"/admin/studies/{study.slug}/{path}"


class Walk:
    def __init__(self, case: Case) -> None:
        self.case, self.notes = case, Notes(dict.fromkeys(route.template for route in all_routes()))
        self.study, self.root = Study.objects.get(slug=SLUG), User.objects.get()
        self.sent: set[str] = set()
        self.files = list(self.study.results.get(layer=Layer.FILES).files)
        simulate_calibration(self.study, "desktop", default_rng(0))
        self.team = Team.objects.create(name="A team")
        self.team.memberships.create(user=self.root, role=Role.OWNER)
        self.tokens = {
            "o": self.study.channels.create(name="A hall").token,
            "t": self.study.outside_teams.create(name="A lab").token,
            "c": self.study.calibration_token,
        }
        self.study.translations.create(code="nl", name="Nederlands")
        self.headers = {"Authorization": f"Token {issue_token(self.root, 'A token')}"}
        self.sign_in()

    def sign_in(self) -> None:
        self.root.refresh_from_db()
        self.client = Meter(self.notes, headers=self.headers)
        self.client.force_login(self.root)

    @contextmanager
    def scene(self, name: str) -> Iterator[None]:
        """What is done in it is measured under its name, and then undone."""
        self.notes.scene = name
        with undone():
            yield
        self.notes.scene = ""
        self.study.refresh_from_db()
        self.sign_in()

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
                rows = model._base_manager.order_by("-pk" if name in ("field", "upload") else "pk")
                own = rows.filter(study=study) if hasattr(model, "study_id") else rows
                return list(own.values_list("pk", flat=True)[:1]) or [0]
        return words.get(name, [0])

    def ask(self, study: Study, *prefixes: str) -> None:
        """Get what is not yet measured under these addresses, and try each form that it shows."""
        for route in all_routes():
            if route.template.startswith(prefixes):
                for address in route.addresses(partial(self.values, route, study)):
                    if not self.notes.costs.get(self.client.name_of("GET", address)):
                        self.look(address)

    def look(self, address: str) -> None:
        with undone():
            response = self.client.get(address)
        if response.status_code == 200 and "html" in response["Content-Type"] and not response.streaming:
            for form in Page(address, response.text).forms:
                self.try_form(form)

    def try_form(self, form: Form) -> None:
        """As the page shows it, with a word in what must be filled."""
        name = self.client.name_of("POST", urlsplit(form.action).path)
        sent = self.notes.name(form.action, form.first_field)
        if self.notes.costs.setdefault(name, None) or "logout" in form.action or sent in self.sent:
            return
        self.sent.add(sent)
        needed = {
            name: one.other()
            for name, one in form.shown.items()
            if "required" in one.attributes and one.type != "file" and not any(one.values)
        }
        with undone():
            self.client.post(form.action, form.values | needed | next(iter(form.buttons), {}))

    def get(self, address: str, **options: Any) -> Any:
        return _worked(self.client.get(address, **options))

    def post(self, address: str, values: Any = None, **options: Any) -> Any:
        # Otherwise the messages of the forms that were only tried would hide why this one is refused.
        self.client.cookies.pop("messages", None)
        return _worked(self.client.post(address, values or {}, **options))

    def call(self, address: str, body: Any = None) -> Any:
        return self.post(address, body, content_type="application/json").json()

    def submit(self, page: Any, field: str, values: Any = None, **options: Any) -> Any:
        """The form that has this field, of a page or its address, with these values in place of its own."""
        page = self.get(page) if isinstance(page, str) else page
        forms = Page(page.wsgi_request.get_full_path(), page.text).forms
        form = next(one for one in forms if field in one.fields)
        return self.post(form.action, form.values | next(iter(form.buttons), {}) | (values or {}), **options)

    def copy(self) -> Study:
        self.post(admin(self.study, "copy/"))
        return Study.objects.latest("id")

    def work(self) -> None:
        """Do the jobs that are due, and add up the costs of each kind. `export` measures those that make results."""
        totals: dict[str, Cost] = {}
        while due := [job for job in due_jobs() if job[0] not in scheduling.ALL_KINDS]:
            lease = acquire(*due[0])
            assert lease
            error, cost = measured(partial(run_job, lease))
            assert not error, error
            lease.end(error)
            name = self.notes.name(f"job:{lease.job.kind}")
            totals[name] = cost.after(totals.get(name, Cost(0, 0, 0)))
        self.notes.costs |= {name: cost for name, cost in totals.items() if name not in self.notes.costs}

    def finish(self, study: Study) -> None:
        """Read the study's last upload, which must end well."""
        self.work()
        upload = study.uploads.latest("id")
        assert upload.finished and not (upload.error or upload.question), upload.error or upload.question


def _worked(response: Any) -> Any:
    request = response.wsgi_request
    assert response.worked, (
        f"{request.method} {request.path} gave {response.status_code}: "
        f"{[str(one) for one in get_messages(request)]} {response.text}"
    )
    return response
