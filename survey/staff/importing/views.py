"""Uploading readings, checking a Qualtrics export, and seeing what was imported."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from scoring.errors import InputError
from survey.experts.progress import unfinished_experts
from survey.imports.qualtrics import checking, drafts, summary
from survey.imports.qualtrics.records import LEAVE_OUT
from survey.imports.readings_file import OTHER_PEOPLE
from survey.imports.task import require_points_alone
from survey.imports.uploading import receive
from survey.staff.access import editor_view, study_page
from survey.staff.importing import mapping_form
from survey.studies.lifecycle import require_truth
from survey.studies.models import Study


@editor_view
def choose(request: HttpRequest, study: Study) -> HttpResponse:
    require_truth(study)
    if study.feedback_released_at:
        raise InputError("Readers have been shown the truth, so the study takes no more readings. Copy it.")
    error = ""
    if request.method == "POST":
        try:
            received = receive(study, request.FILES.getlist("files"), request.user)
            return redirect("staff:import_check", study.slug, received.id)
        except InputError as refusal:
            error = str(refusal)
    earlier = list(study.uploads.filter(kind=drafts.KIND).order_by("-id"))
    for upload in earlier:
        drafts.notice_failure(upload)
    return study_page(
        request,
        study,
        "importing/choose",
        "readings",
        error=error,
        from_qualtrics=study.condition.is_the_papers and not study.has_clips,
        earlier=earlier,
        unfinished=unfinished_experts(study),
        kept_days=drafts.KEPT_FOR.days,
    )


@editor_view
def check(request: HttpRequest, study: Study, upload: int) -> HttpResponse:
    found = get_object_or_404(study.uploads, id=upload, kind=drafts.KIND)
    drafts.notice_failure(found)
    if "replace" in request.POST:
        if "offer" in found.options:
            drafts.accept_offer(found, request.user)
        return redirect("staff:import_check", study.slug, found.id)
    if not found.finished or found.question or not drafts.is_draft(found) or "offer" in found.options:
        otherwise = "" if drafts.is_draft(found) else OTHER_PEOPLE
        return study_page(request, study, "importing/outcome", "readings", upload=found, otherwise=otherwise)
    require_points_alone(study)
    export, mapping = drafts.summary_of(found), drafts.mapping_of(found)
    problems = [found.error] if found.error else []
    if request.method == "POST":
        mapping = mapping_form.posted_mapping(request.POST, export, mapping)
        problems = mapping_form.problems(study, export, mapping)
        if "checked" not in request.POST:
            problems.append(
                "Look at the pictures, and confirm below that the clicks are in the right places."
            )
        if not problems:
            drafts.start(found, mapping, request.user)
            return redirect("staff:import_check", study.slug, found.id)
    return study_page(
        request,
        study,
        "importing/check",
        "readings",
        upload=found,
        export=export,
        kept_until=found.created_at + drafts.KEPT_FOR,
        problems=problems,
        left_out=summary.left_out(export.left_out),
        cautions=checking.cautions(study, export, mapping),
        leave_out=LEAVE_OUT,
        **mapping_form.fields(study, export, mapping),
    )


@editor_view
@require_POST
def discard(request: HttpRequest, study: Study, upload: int) -> HttpResponse:
    found = get_object_or_404(study.uploads, id=upload, kind=drafts.KIND)
    drafts.discard(found, request.user)
    messages.success(request, f"{found.options['name']} is discarded. Nothing was imported.")
    return redirect("staff:import", study.slug)
