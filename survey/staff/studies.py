"""The list of studies, and starting, copying or deleting one."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from scoring.errors import InputError
from survey.cutting import procedures
from survey.results.freshness import current_scores
from survey.staff.access import editor_view, owner_view, staff_view
from survey.staff.cutting.views import begin_cutting
from survey.studies import creating
from survey.studies.copying import copy_study
from survey.studies.deleting import delete_study
from survey.studies.models import Stimulus, Study
from survey.studies.texts import DEFAULT_TITLE
from survey.studies.uploads import posted_files
from survey.teams.members import move_study
from survey.teams.models import Role
from survey.teams.roles import teams_of


class NewStudyForm(forms.Form):
    title = forms.CharField(max_length=200, initial=DEFAULT_TITLE, help_text="Readers see this.")

    def __init__(self, data: Any, user: Any) -> None:
        super().__init__(data, label_suffix="")
        self.teams = teams_of(user, Role.EDITOR)
        # A superuser sees every team, and must not land in another's by default.
        if self.teams.count() > 1 or self.teams.exclude(memberships__user=user).exists():
            self.fields["team"] = forms.ModelChoiceField(
                self.teams, required=False, empty_label="A new team of my own"
            )
            self.fields["team"].initial = self.teams.filter(memberships__user=user).first()

    def team(self) -> Any:
        return self.cleaned_data["team"] if "team" in self.fields else self.teams.first()


@staff_view
def studies(request: HttpRequest) -> HttpResponse:
    visible = Study.objects.visible_to(request.user).select_related("team").order_by("-id")
    listed = visible.annotate(frame_count=Count("stimuli", Q(stimuli__role=Stimulus.Role.STUDY)))
    analysed = dict(current_scores(visible).values_list("study", "summary__flow__included"))
    return render(request, "staff/studies.html", {"studies": listed, "analysed": analysed})


@staff_view
def new_study(request: HttpRequest) -> HttpResponse:
    form = NewStudyForm(request.POST or None, request.user)
    if form.is_valid():
        try:
            title, files = form.cleaned_data["title"], posted_files(request)
            if procedures.is_lone_video(files):
                return begin_cutting(request, creating.create_draft(title, form.team(), request.user), files)
            study = creating.create_from_upload(title, form.team(), files, request.user)
            return redirect("staff:home", study.slug)
        except InputError as error:
            form.add_error(None, str(error))
    return render(request, "staff/new.html", {"form": form})


@editor_view
@require_POST
def upload_again(request: HttpRequest, study: Study) -> HttpResponse:
    if procedures.is_lone_video(files := posted_files(request)):
        return begin_cutting(request, study, files)
    creating.upload_again(study, files, request.user)
    return redirect("staff:home", study.slug)


@editor_view
@require_POST
def copy(request: HttpRequest, study: Study) -> HttpResponse:
    made = copy_study(study, request.user)
    messages.success(
        request,
        f"This is the copy: a draft with the same design, {study.noun}s, texts and questions, and no readers.",
    )
    return redirect("staff:home", made.slug)


@owner_view
@require_POST
def move(request: HttpRequest, study: Study) -> HttpResponse:
    chosen = request.POST.get("team", "")
    team = get_object_or_404(
        teams_of(request.user, Role.OWNER), id=int(chosen) if chosen.isdecimal() and len(chosen) < 19 else 0
    )
    move_study(study, team, request.user)
    messages.success(request, f"The study belongs to {study.team}.")
    return redirect("staff:home", study.slug)


@owner_view
@require_POST
def delete(request: HttpRequest, study: Study) -> HttpResponse:
    delete_study(study, request.user)
    messages.success(request, f"{study.title} is deleted.")
    return redirect("staff:studies")
