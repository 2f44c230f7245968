"""A study's home page: where it stands, and what to do next."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from scoring.errors import InputError
from survey.ai.prompting import prompt_cautions, prompting_run
from survey.experts.progress import unfinished_experts
from survey.readings import pilots
from survey.readings.models import PILOT_READING
from survey.readings.monitoring import funnel
from survey.readings.quotas import open_unless_full
from survey.staff import design_choice
from survey.staff.access import editor_view, locked, study_page, study_view
from survey.staff.cases import describe
from survey.staff.forms import EditForm
from survey.staff.uploads import latest_upload
from survey.studies import blanking, design_checks, designs, diagnoses, editing, lifecycle, review
from survey.studies.frame_states import outline_cautions
from survey.studies.importing import FRAMES_UPLOAD
from survey.studies.models import WARNED, Study
from survey.studies.shared_frames import known_truth_cautions
from survey.studies.translatable import language_obstacles
from survey.teams.models import Role
from survey.teams.roles import teams_of


class LabelForm(EditForm):
    label = forms.CharField(max_length=60, required=False)


@study_view
def home(request: HttpRequest, study: Study) -> HttpResponse:
    teams = teams_of(request.user, Role.OWNER).exclude(id=study.team_id or 0)
    if not study.stimuli.exists():
        return study_page(
            request, study, "empty", "home", upload=latest_upload(study, FRAMES_UPLOAD), tabs={}
        )
    counts, frozen = funnel(study), lifecycle.is_frozen(study)
    piloted = study.readings.filter(PILOT_READING).exclude(completed_at=None).exists()
    links = counts["invited"] + study.channels.filter(revoked=False).count()
    has_namesake = Study.objects.visible_to(request.user).filter(title=study.title).count() > 1
    needs_outlines, task = study.needs_outlines, study.condition
    prompting, teaching = prompting_run(study), design_checks.teaching_obstacle(study)
    unconfirmed = list(study.unconfirmed) if task.needs_masks else []
    done = {
        "outline": not needs_outlines,
        "identities": not unconfirmed,
        "teaching": frozen or not teaching,
        "prepare": frozen or piloted or bool(prompting),
        "prompts": frozen or study.design not in designs.AIDED or bool(prompting),
        "pilot": frozen or piloted,
        "open": frozen,
        "invite": frozen and bool(links or counts["started"]),
        "watch": study.state == Study.State.CLOSED or (frozen and not study.opened_at),
        "results": False,
    }
    return study_page(
        request,
        study,
        "home",
        summary=review.summary(study),
        limits=review.limits(study),
        cautions=outline_cautions(study) + review.cautions(study) + prompt_cautions(study),
        known_truth=[] if frozen else known_truth_cautions(study),
        needs_outlines=needs_outlines,
        unconfirmed=unconfirmed,
        being_blanked=blanking.waiting(study),
        undiagnosed=diagnoses.missing(study),
        obstacles=design_checks.obstacles(study),
        untranslated=[] if study.opened_at else language_obstacles(study),
        design=None if task.is_the_papers else design_choice.describe(study, study.design),
        task_words=review.task_words(task),
        is_aided=study.design in designs.AIDED,
        prompting=prompting,
        teaching=teaching,
        unfinished=unfinished_experts(study),
        warned=study.stimuli.filter(WARNED).count(),
        funnel=counts,
        frozen=frozen,
        piloted=piloted,
        # With imported readings only, the steps before the results are not needed, rather than done.
        done=done if study.opened_at or not frozen else {},
        next_step=next(step for step, finished in done.items() if not finished),
        teams=teams,
        cases=describe(study),
        labelling=LabelForm(initial={"label": study.label}) if study.label or has_namesake else None,
    )


@editor_view
@require_POST
@locked
def pilot(request: Any, study: Study) -> HttpResponse:
    if not study.frames.exists():
        raise InputError("The study has no frames to show.")
    lifecycle.require_complete_design(study)
    return redirect(pilots.make_link(study, request.user))


@editor_view
@require_POST
@locked
def open_study(request: HttpRequest, study: Study) -> HttpResponse:
    open_unless_full(study, request.user)
    messages.success(request, "The study is open. Next, invite readers.")
    return redirect("staff:recruit", study.slug)


@editor_view
@require_POST
@locked
def close_study(request: HttpRequest, study: Study) -> HttpResponse:
    lifecycle.close_study(study, request.user)
    messages.success(request, "The study is closed. Readers who have started may finish.")
    return redirect("staff:home", study.slug)


@editor_view
@require_POST
@locked
def set_label(request: HttpRequest, study: Study) -> HttpResponse:
    form = LabelForm(request.POST, initial={"label": study.label})
    if not form.is_valid():
        raise InputError("A label can have up to 60 characters.")
    if form.has_changed():
        editing.set_label(study, form.cleaned_data["label"], request.user)
    messages.success(request, "The label is saved.")
    return redirect("staff:home", study.slug)


@editor_view
def audit_log(request: HttpRequest, study: Study) -> HttpResponse:
    return study_page(
        request, study, "audit", page=Paginator(study.audit.all(), 100).get_page(request.GET.get("page"))
    )
