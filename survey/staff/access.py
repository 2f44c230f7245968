"""Who may see a study's pages, and the frame that those pages share."""

import time
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import user_passes_test
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache

from scoring.errors import InputError
from survey.jobs.queue import owed
from survey.results.models import Result
from survey.studies.models import ANALYSE, Study
from survey.teams.models import Role
from survey.teams.roles import role_in

View = Callable[..., HttpResponseBase]

# Each tab's view, label and the role that it needs.
TABS = {
    "home": ("Overview", Role.ANALYST),
    "frames": ("Frames", Role.ANALYST),
    "design": ("Texts and questions", Role.EDITOR),
    "recruit": ("Invite", Role.EDITOR),
    "readings": ("Readers", Role.ANALYST),
    "results": ("Results", Role.ANALYST),
    "benchmark": ("Benchmark", Role.ANALYST),
    "audit": ("Log", Role.EDITOR),
}


def staff_view(view: View) -> View:
    return never_cache(user_passes_test(lambda user: user.is_staff)(view))


def _guard(view: View, to_read: int, to_change: int) -> View:
    @staff_view
    @wraps(view)
    def guarded(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponseBase:
        # To an outsider the study does not exist.
        study = get_object_or_404(Study.objects.visible_to(request.user), slug=slug)
        if role_in(request.user, study.team_id) < (
            to_read if request.method in ("GET", "HEAD") else to_change
        ):
            raise PermissionDenied
        try:
            return view(request, study, **arguments)
        except InputError as error:
            messages.error(request, str(error))
            back = request.headers.get("Referer", "") if request.method == "POST" else ""
            return (
                redirect(back)
                if url_has_allowed_host_and_scheme(back, request.get_host())
                else redirect("staff:home", slug)
            )

    return guarded


def study_view(view: View) -> View:
    """Hand the view its study. Any member may read, and editors may change. An InputError becomes a message."""
    return _guard(view, Role.ANALYST, Role.EDITOR)


def editor_view(view: View) -> View:
    return _guard(view, Role.EDITOR, Role.EDITOR)


def owner_view(view: View) -> View:
    return _guard(view, Role.OWNER, Role.OWNER)


def study_page(
    request: HttpRequest, study: Study, template: str, tab: str = "", **context: Any
) -> HttpResponse:
    # Work owed is read first: were it to finish in between, old numbers would pass as current.
    jobs = owed(ANALYSE, study.id)
    state: dict[str, Any] = {"updating": jobs.exists(), "failure": jobs.filter(failed=True).first()}
    state["since"] = time.time_ns() // 1000
    result = Result.objects.filter(study=study).first()
    role = role_in(request.user, study.team_id)
    state |= {"can_edit": role >= Role.EDITOR, "is_owner": role >= Role.OWNER}
    tabs = {name: label for name, (label, needed) in TABS.items() if role >= needed}
    shared = {"study": study, "tabs": tabs, "tab": tab or template, "result": result, **state}
    return render(request, f"staff/{template}.html", shared | context)
