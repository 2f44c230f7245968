"""The page that makes, shows and revokes experts' links."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from scoring.errors import InputError
from survey.experts import links
from survey.experts.models import MAX_NAME
from survey.experts.progress import progress_of
from survey.site.links import absolute
from survey.staff.access import editor_view, frames_only, study_page
from survey.studies.lifecycle import is_frozen
from survey.studies.models import Stimulus, Study
from survey.studies.outlines import expert_names


class ExpertForm(forms.Form):
    name = forms.CharField(
        max_length=MAX_NAME,
        label="The expert's name",
        help_text="Their outlines are kept under it. Initials will do.",
    )


@editor_view
@frames_only
def experts(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        return _add(request, study)
    frames = study.stimuli.exclude(role=Stimulus.Role.OUT)
    return study_page(
        request,
        study,
        "drawing/experts",
        "outlines",
        rows=[(row, absolute(row.expert.get_absolute_url(), request)) for row in progress_of(study)],
        form=ExpertForm(label_suffix=""),
        has_ended=is_frozen(study),
        first=frames.first(),
        total=frames.count(),
        blanked=frames.exclude(blanks=[]).count(),
    )


def _add(request: HttpRequest, study: Study) -> HttpResponse:
    form = ExpertForm(request.POST)
    if not form.is_valid():
        raise InputError(f"Give the expert's name, in up to {MAX_NAME} characters.")
    expert = links.add_expert(study, form.cleaned_data["name"], request.user)
    messages.success(request, f"The link for {expert} is ready. Copy it, and send it to them alone.")
    if expert.name in expert_names(study):
        messages.warning(
            request,
            f"The study has outlines by {expert} already. What is drawn through this link takes their place.",
        )
    return redirect("staff:experts", study.slug)


@editor_view
@frames_only
@require_POST
def revoke(request: HttpRequest, study: Study, expert: int) -> HttpResponse:
    links.revoke_link(found := get_object_or_404(study.experts, id=expert), request.user)
    messages.success(request, f"The link for {found} is revoked. Their outlines so far still count.")
    return redirect("staff:experts", study.slug)


@editor_view
@frames_only
@require_POST
def renew(request: HttpRequest, study: Study, expert: int) -> HttpResponse:
    links.renew_link(found := get_object_or_404(study.experts, id=expert), request.user)
    messages.success(request, f"{found} has a new link, which leads to their work so far.")
    return redirect("staff:experts", study.slug)
