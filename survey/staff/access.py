"""Who may see a study's pages, and the frame that those pages share."""

import time
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import user_passes_test
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from scoring.errors import InputError
from survey.jobs.queue import owed
from survey.results.models import Result
from survey.studies.models import ANALYSE, Study

View = Callable[..., HttpResponseBase]

TABS = {"home": "Overview", "readings": "Readers", "results": "Results"}


def staff_view(view: View) -> View:
    return never_cache(user_passes_test(lambda user: user.is_staff)(view))


def study_view(view: View) -> View:
    """Hand the view its study. An InputError becomes a message on the study's home page."""

    @staff_view
    @wraps(view)
    def guarded(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponseBase:
        study = get_object_or_404(Study, slug=slug)
        try:
            return view(request, study, **arguments)
        except InputError as error:
            messages.error(request, str(error))
            return redirect("staff:home", slug)

    return guarded


def study_page(
    request: HttpRequest, study: Study, template: str, tab: str = "", **context: Any
) -> HttpResponse:
    # Work owed is read first: were it to finish in between, old numbers would pass as current.
    jobs = owed(ANALYSE, study.id)
    state: dict[str, Any] = {"updating": jobs.exists(), "failure": jobs.filter(failed=True).first()}
    state["since"] = time.time_ns() // 1000
    result = Result.objects.filter(study=study).first()
    shared = {"study": study, "tabs": TABS, "tab": tab or template, "result": result, **state}
    return render(request, f"staff/{template}.html", shared | context)
