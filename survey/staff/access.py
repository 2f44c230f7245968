"""Who may see a study's pages, and the frame that those pages share."""

from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import prefetch_related_objects
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from scoring.errors import InputError
from survey.readings.models import has_simulated_readers
from survey.results.freshness import Freshness
from survey.staff.idempotency import idempotent
from survey.staff.responses import View, form_page, refuse, with_receipt
from survey.studies.models import Condition, Study
from survey.teams.models import Role
from survey.teams.roles import role_in

# Each tab's view, label and the role that it needs.
TABS = {
    "home": ("Overview", Role.ANALYST),
    "frames": ("Frames", Role.ANALYST),
    "outlines": ("Outlines", Role.ANALYST),
    "design": ("Texts and questions", Role.EDITOR),
    "recruit": ("Invite", Role.EDITOR),
    "readings": ("Readers", Role.ANALYST),
    "results": ("Results", Role.ANALYST),
    "benchmark": ("Benchmark", Role.ANALYST),
    "audit": ("Log", Role.EDITOR),
}


def staff_view(view: View) -> View:
    """Every admin view passes through here, so each of its forms acts once and is told that it was saved."""
    guarded = with_receipt(idempotent(view))

    @never_cache
    @wraps(guarded)
    def signed_in(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if request.user.is_staff:
            return guarded(request, **arguments)
        # A form's own address may take no GET, and its page holds the draft.
        return redirect_to_login(form_page(request) or request.get_full_path())

    return signed_in


def _guard(view: View, to_read: int, to_change: int) -> View:
    @staff_view
    @wraps(view)
    def guarded(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponseBase:
        # To an outsider the study does not exist.
        study = get_object_or_404(Study.objects.visible_to(request.user), slug=slug)
        only_reads = request.method in ("GET", "HEAD")
        if role_in(request.user, study.team_id) < (to_read if only_reads else to_change):
            raise PermissionDenied
        if only_reads:
            # Most parts of a page ask for the task.
            prefetch_related_objects([study], "conditions")
        try:
            return view(request, study, **arguments)
        except InputError as error:
            return refuse(request, str(error), reverse("staff:home", args=[slug]))

    return guarded


def study_view(view: View) -> View:
    """Hand the view its study. Any member may read, and editors may change. An InputError becomes a message."""
    return _guard(view, Role.ANALYST, Role.EDITOR)


def editor_view(view: View) -> View:
    return _guard(view, Role.EDITOR, Role.EDITOR)


def owner_view(view: View) -> View:
    return _guard(view, Role.OWNER, Role.OWNER)


def locked(view: View) -> View:
    """Handle a POST in one transaction, on the study as it is once no other change to it is under way.

    Not for a view that takes or writes files: on SQLite, readers would wait for it.
    """

    @wraps(view)
    def in_turn(request: HttpRequest, study: Study, **arguments: Any) -> HttpResponseBase:
        if request.method != "POST":
            return view(request, study, **arguments)
        with transaction.atomic():
            try:
                fresh = study.lock()
            except Study.DoesNotExist:
                raise Http404 from None
            return view(request, fresh, **arguments)

    return in_turn


def frames_only(view: View) -> View:
    """For experts' outlines, masks and their editor, none of which a study of clips has."""

    @wraps(view)
    def checked(request: HttpRequest, study: Study, **arguments: Any) -> HttpResponseBase:
        if study.has_clips:
            reason = "Experts' outlines and single masks are for still frames. To outline a clip, open it under Clips."
            return refuse(request, reason, reverse("staff:frames", args=[study.slug]))
        return view(request, study, **arguments)

    return checked


def _uses_outlines(study: Study, task: Condition) -> bool:
    """A study that came with masks, or needs none, has no such tab until it has an expert."""
    if study.came_bare and task.needs_masks:
        return True
    return study.experts.exists() or study.annotations.by_experts().exists()


def study_page(
    request: HttpRequest, study: Study, template: str, tab: str = "", **context: Any
) -> HttpResponse:
    state: dict[str, Any] = dict(vars(Freshness.of(study)))
    role = role_in(request.user, study.team_id)
    state |= {"can_edit": role >= Role.EDITOR, "is_owner": role >= Role.OWNER}
    state["is_simulated"] = has_simulated_readers(study)
    tabs = {name: label for name, (label, needed) in TABS.items() if role >= needed}
    task = study.condition
    tabs["frames"] = f"{study.noun.title()}s"
    if study.has_clips or (tab != "outlines" and not _uses_outlines(study, task)):
        del tabs["outlines"]
    if not task.takes_points:
        del tabs["benchmark"]
    shared = {"study": study, "task": task, "tabs": tabs, "tab": tab or template, **state}
    return render(request, f"staff/{template}.html", shared | context)
