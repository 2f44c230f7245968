"""One walk over every form of the admin: each is sent twice in turn, twice at once, and from a stale tab.

One that changes what results are computed from must also raise the study's revision. None may write to the
database from `survey/staff/` itself: the rule belongs in the app that owns the data.

A new form is walked by itself. If made-up values do not make it act, give it some in `samples`. If no page
shows it, add what it needs to `furnish_every_state`. tests/browser/test_unsaved.py walks the same pages.
"""

import re
import shutil
import traceback
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from pathlib import Path
from threading import Barrier

import pytest
from django.apps import apps
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.db.models import F
from django.test import Client
from django_otp.oath import totp
from django_otp.plugins.otp_totp.models import TOTPDevice

from survey.ai.models import ModelRun
from survey.readings.models import CalibrationRun, Invitation, Participant
from survey.results.models import Cause
from survey.studies.models import Annotation, Condition, Question, Revision, SetAsideExpert, Stimulus, Study
from tests.support.furnishing import furnish_every_state, starts
from tests.support.pages import Page, crawl
from tests.support.routes import all_routes
from tests.survey.qualtrics import surveys

# These store nothing but the session, or only lead to another form.
INERT = {("logout", ""), ("correct", "text:title:en"), ("recruit", "find")}
# Nobody is signed in on these pages. Their forms take only passwords, and a second sending is refused.
SIGNED_OUT = {"staff/login.html", "staff/people/welcome.html"}
UNCOUNTED = {"django_session", "staff_sentform"}
# Django's own forms write these.
DJANGO_TABLES = {"auth_user", "django_admin_log"}


def samples(folder):
    """By route, the values that its form needs. Bytes are a file's."""
    mask = (folder / "draft" / "masks" / "polyp-two.png").read_bytes()
    export = surveys.write(folder / "export.csv", surveys.table([surveys.ANA])).read_bytes()
    password = ["a new passphrase"]
    return {
        "account": {"old_password": ["password"], "new_password1": password, "new_password2": password},
        "two_step": {"code": lambda: [f"{totp(TOTPDevice.objects.get().bin_key):06}"]},
        "auth_user_change": {"email": ["ana@example.org"]},
        "team": {"account": ["new"]},
        "blank": {"right": ["20"], "bottom": ["20"]},
        "cases": {"table": b"frame,case\nopen-frame-a,1\nopen-frame-b,2\n"},
        "cut_points": {"starts": ["6"]},
        "frame_table": {"table": b"frame,kind\npolyp-one,b\n"},
        # Unticking one would take its fields off the page.
        "design": {"languages": ["en", "es"]},
        "branding": {"logo": mask},
        "languages": {"listed": ["pl"], "code": [], "name": [], "direction": []},
        "upload_translation": {"file": b"key,original,translation (en)\nmail.nameless,colleague,doctor\n"},
        "mask": {"mask": mask},
        "clip_lesions": {"video_frame": ["12"]},
        "question": {
            "kind": ["single"],
            "choices_en": ["A\r\nB\r\nMore than 1,000"],
            "choices_es": [""],
            "screens_out": [""],
            "shown_if": [""],
        },
        "new_question": {"kind": ["text"], "shown_if": [""]},
        "models": {"threshold": ["0.4"], "input_size": [""]},
        "add_contacts": {"pasted": ["ana@example.org"], "file": []},
        "import": {"files": export},
        "import_check": {
            **{
                f"frame-{n}": [name]
                for n, name in enumerate(["clear-a", "clear-b", "polyp-one", "polyp-two"])
            },
            **{f"size-{n}": ["320x180"] for n in range(4)},
            **{"group": ["0"], "group-0-0": [">1000"], "device": ["1"], "device-1-0": ["desktop"]},
        },
    }


def rows():
    """In plain SQL, since this runs hundreds of times."""
    with connection.cursor() as cursor:
        tables = {}
        for table in (model._meta.db_table for model in apps.get_models()):
            cursor.execute(f'SELECT * FROM "{table}" ORDER BY 1')
            tables[table] = cursor.fetchall()
        return tables


def differing(one, other, by=list):
    return [table for table in one.keys() - UNCOUNTED if by(one[table]) != by(other[table])]


def analysed():
    """For each study, its revision and what its results are computed from."""
    design = ("title", "group_by", "reference_group", "margin", "independent_frames", "design")
    design += ("removes_outliers", "positive_diagnosis", "diagnosis_threshold", "cut_points")
    parts = [
        Stimulus.objects.values(
            "study", "role", "case", "modality", "reference", "blanks", "out_for_disagreement", "metadata"
        ),
        Annotation.objects.by_experts().values("id", "origin", study=F("stimulus__study")),
        SetAsideExpert.objects.values("study", "name"),
        Question.objects.values("study", "key", "name", "place", "prompt", "choices"),
        Condition.objects.values("study", *Condition.TASK),
        Participant.objects.exclude(source="pilot").values("study", "answers", "exclusion", "reinstated"),
        Invitation.objects.filter(pilot=False).values("study"),
        CalibrationRun.objects.values("study", "exclusion"),
        ModelRun.objects.values("study", "name", "shown_as_prompts"),
        Cause.objects.values("name", study=F("frame__study")),
        Study.objects.values(*design, study=F("id")),
    ]
    found = [row for part in parts for row in part.order_by("id")]
    revisions = Revision.objects.values_list("study", "number")
    return {study: (number, [row for row in found if row["study"] == study]) for study, number in revisions}


class State:
    """The rows and files as they stand. Threads see only what is committed, so nothing can be rolled back."""

    def __init__(self, folder):
        self.rows, self.files = rows(), folder / "kept"
        self.analysed = analysed()
        shutil.copytree(settings.MEDIA_ROOT, self.files, dirs_exist_ok=True)

    def restore(self):
        with transaction.atomic(), connection.cursor() as cursor:
            for table in (table for table, now in rows().items() if now != self.rows[table]):
                cursor.execute(f'DELETE FROM "{table}"')
                for row in self.rows[table]:
                    cursor.execute(f'INSERT INTO "{table}" VALUES ({", ".join(["%s"] * len(row))})', row)
        for file in self.files.rglob("*.*"):
            if not (place := settings.MEDIA_ROOT / file.relative_to(self.files)).exists():
                shutil.copy(file, place)


class Walk:
    def __init__(self, folder):
        self.folder, root = folder, furnish_every_state(folder)
        self.samples, client = samples(folder), Client()
        client.force_login(root)
        found = list(crawl(client, *starts()))
        # A list that is not in Unicode is answered with a form of its own.
        address, names = "/admin/studies/draft/invite/contacts/", "email,name\na@example.org,Iñigo"
        asked = client.post(address, {"file": SimpleUploadedFile("list.csv", names.encode("mac-roman"))})
        found.append((Page(address, asked.text), asked))
        columns = client.post(address, {"pasted": "email,centre\na@example.org,North"})
        found.append((Page(address, columns.text), columns))
        address = "/admin/studies/closed/design/correct/"
        reviewed = client.post(address, {"text:title:en": "Another title"})
        found.append((Page(address, reviewed.text), reviewed))
        self.pages, self.cookies = [page for page, _ in found], client.cookies
        self.templates = {template.name for _, response in found for template in response.templates}
        self.acted, self.idle, self.edited, self.faults = set(), {}, set(), []

    def browser(self):
        client = Client(enforce_csrf_checks=True, raise_request_exception=False)
        client.cookies = deepcopy(self.cookies)
        return client

    def open(self, address):
        response = self.browser().get(address)
        self.templates |= {template.name for template in response.templates}
        return Page(address, response.text)

    def edits(self, form):
        """Another value for every field."""
        given = self.samples.get(form.route, {})
        return {
            name: given.get(name, b"frame,x,y\n" if one.type == "file" else None)
            or ([] if name in given else one.other())
            for name, one in form.shown.items()
        }

    def send(self, form, button, edits):
        data = form.values | button
        for name, value in edits.items():
            is_file = isinstance(value, bytes)
            suffix = "png" if is_file and value[1:4] == b"PNG" else "csv"
            data[name] = SimpleUploadedFile(f"file.{suffix}", value) if is_file else value
        return self.browser().post(form.action, data, headers={"Referer": form.page})

    def send_together(self, *sending):
        start = Barrier(2)

        def send(_):
            start.wait()
            try:
                return self.send(*sending)
            finally:
                connection.close()

        with ThreadPoolExecutor(2) as pool:
            return list(pool.map(send, range(2)))

    def visit(self, pages):
        state = None
        for form in (form for page in pages for form in page.forms if form.buttons or form.shown):
            for button in form.buttons or [{}]:
                name = (form.route, form.first_field, *map(str, button.items()))
                if name not in self.acted and name[:2] not in INERT:
                    state = state or State(self.folder)
                    self.try_form(name, form, button, state)

    def watch_writes(self, execute, sql, *arguments):
        written = re.match(r'(?:INSERT|UPDATE|DELETE)[^"]*"(\w+)"', sql)
        if written and written[1] not in UNCOUNTED | DJANGO_TABLES:
            modules = (frame.f_globals["__name__"] for frame, _ in traceback.walk_stack(None))
            writer = next(name for name in modules if name.startswith("survey."))
            if writer.startswith("survey.staff."):
                self.faults.append(("a view wrote to the database itself", writer, written[1]))
        return execute(sql, *arguments)

    def try_form(self, name, form, button, state):
        edits = {name: value() if callable(value) else value for name, value in self.edits(form).items()}
        with connection.execute_wrapper(self.watch_writes):
            first = self.send(form, button, edits)
        once = rows()
        if not differing(once, state.rows):
            told = re.findall(r'class="errorlist.*?</ul>', first.text, re.DOTALL)
            self.idle[name] = (form.page, first.status_code, told)
            return state.restore()
        self.acted.add(name)
        for study, (revision, inputs) in analysed().items():
            before = state.analysed.get(study)
            if before and before[0] == revision and before[1] != inputs:
                self.faults.append(("left stale results as current", name))

        again = self.send(form, button, edits)
        if (changed := differing(rows(), once)) or again.status_code >= 400:
            self.faults.append(("sent again", name, again.status_code, changed))
        # What it did may bring other forms to light, such as one that undoes it.
        if re.match("/admin/(?!system/)", first.get("Location", "")):
            self.visit([self.open(first.url)])
        state.restore()

        statuses = [reply.status_code for reply in self.send_together(form, button, edits)]
        if (changed := differing(rows(), once, len)) or max(statuses) >= 400:
            self.faults.append(("sent twice at once", name, statuses, changed))
        state.restore()

        if form.shown and not any(one.type in ("file", "password") for one in form.shown.values()):
            self.try_stale_tab(name, form, button, edits)
            state.restore()
        return None

    def showing(self, form):
        """The form as its page shows it now."""
        same = (one for one in self.open(form.page).forms if one.action == form.action)
        return next((one for one in same if one.shown.keys() == form.shown.keys()), None)

    def try_stale_tab(self, name, form, button, edits):
        """Another tab changes every field. This one then sends its form untouched, and with one edit."""
        # A page that only a POST leads to cannot be opened in another tab.
        if not (other := self.showing(form)):
            return
        self.send(other, button, edits)
        if not (theirs := self.showing(form)):
            return
        stored = [field for field in form.shown if theirs.values[field] != form.values[field]]
        if stored:
            self.edited.add(form.route)
        for own in ([], stored[:1]) if stored else ():
            self.send(form, button, {field: edits[field] for field in own})
            now = self.showing(form)
            if lost := [field for field in stored if now.values[field] != theirs.values[field]]:
                self.faults.append(("overwritten from a stale tab", name, lost))
                return


def unwalked(walk):
    """Forms that a template holds, and that the walk never met."""
    folder, routes = Path(settings.FRONTEND, "templates"), {name[0] for name in walk.acted | INERT}
    for file in sorted(folder.glob("staff/**/*.html")):
        template = file.relative_to(folder).as_posix()
        for tag in re.findall(r'<form [^>]*method="post"[^>]*>', file.read_text("utf-8")):
            route = re.search(r"action=\"{% url 'staff:(\w+)'", tag)
            if route[1] not in routes if route else template not in walk.templates | SIGNED_OUT:
                yield template, tag


def test_every_route_has_the_guard_against_acting_twice():
    def is_guarded(view):
        return bool(view) and (
            view.__code__.co_qualname.startswith("idempotent.")
            or is_guarded(getattr(view, "__wrapped__", None))
        )

    ours = (route for route in all_routes() if re.match("/admin/(?!system/)", route.template))
    assert {route.template for route in ours if not is_guarded(route.view)} == {
        "/admin/login/",
        "/admin/logout/",
        "/admin/welcome/<uidb64>/<token>/",
    }


@pytest.mark.long
def test_no_form_acts_twice_or_overwrites_what_its_user_left_alone(transactional_db, tmp_path, settings):
    settings.CAN_MAIL, settings.DEFAULT_FROM_EMAIL = True, "study@example.org"
    settings.MEDIA_ROOT = tmp_path / "files"
    walk = Walk(tmp_path)
    walk.visit(walk.pages)
    problems = [
        *walk.faults,
        *(("never acted", name, why) for name, why in walk.idle.items() if name not in walk.acted),
        *(("never shown", *form) for form in unwalked(walk)),
    ]
    assert not problems, "\n".join(map(str, problems))
    assert {"design", "question", "frame", "closing", "member_role", "auth_user_change"} <= walk.edited
