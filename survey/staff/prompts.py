"""The AI prompts page: choosing the model and the style, and seeing the frames as aided readers will."""

import json
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from scoring.errors import InputError
from survey.ai import prompting
from survey.ai.models import ModelRun
from survey.ai.prompt_counts import PromptCounts, prompt_counts
from survey.ai.prompt_export import description
from survey.ai.prompts import drawn
from survey.results.fact_cache import cache_of
from survey.site.text import reworded
from survey.staff.access import editor_view, locked, study_page, study_view
from survey.staff.ai_models import adding_context
from survey.staff.clips.player import player_settings
from survey.staff.forms import EditForm
from survey.studies.lifecycle import missing_truth
from survey.studies.models import Condition, Stimulus, Study

Listed = list[tuple[Stimulus, PromptCounts | None]]

PAGE = 12
# Each filter's label, and the count that a frame needs for it.
FILTERS = {
    "": ("All frames", ""),
    "right": ("Right prompts", "found"),
    "false": ("False prompts", "false"),
    "missed": ("Missed lesions", "missed"),
}


class PromptsForm(EditForm):
    model = forms.TypedChoiceField(coerce=int, widget=forms.RadioSelect)
    style = forms.ChoiceField(label="Drawn as", choices=Condition.Prompts.choices, widget=forms.RadioSelect)

    def __init__(self, study: Study, condition: Condition, data: Any = None) -> None:
        self.runs = study.model_runs.defer(*ModelRun.DETECTIONS).in_bulk()
        chosen = next((run.id for run in self.runs.values() if run.shown_as_prompts), None)
        super().__init__(data, initial={"model": chosen, "style": condition.prompts}, label_suffix="")
        self.fields["model"].choices = [  # type: ignore[attr-defined]
            (run.id, run.name + (" (boxes only)" if prompting.why_no_heat_map(run) else ""))
            for run in self.runs.values()
        ]


@study_view
def prompts(request: HttpRequest, study: Study) -> HttpResponse:
    condition, run = prompting.require_aided(study), prompting.prompting_run(study)
    context = {
        "choice": PromptsForm(study, condition),
        "final": prompting.why_final(study),
        "cautions": prompting.prompt_cautions(study),
        "no_truth": missing_truth(study),
        **adding_context(study),
    }
    if run:
        context |= _preview(request, study, condition, run)
    return study_page(request, study, "prompts", "home", run=run, **context)


def _preview(request: HttpRequest, study: Study, condition: Condition, run: ModelRun) -> dict[str, Any]:
    frames, chosen = list(study.frames), request.GET.get("show", "")
    context: dict[str, Any] = {
        "description": description(run, condition.prompts),
        "no_heat_map": prompting.why_no_heat_map(run),
    }
    listed: Listed = [(frame, None) for frame in frames]
    if all(frame.reference for frame in frames):
        counts, needed = (
            prompt_counts(run, frames, cache_of(study).labels),
            FILTERS.get(chosen, FILTERS[""])[1],
        )
        listed = [pair for pair in zip(frames, counts, strict=True) if not needed or getattr(pair[1], needed)]
        filters = {name: reworded(label, study.noun) for name, (label, _) in FILTERS.items()}
        context |= {"totals": _totals(counts), "filters": filters, "chosen": chosen}
        if study.has_clips:
            context["rate"] = 60 * context["totals"]["false"] / sum(clip.timing.seconds for clip in frames)
    page = Paginator(listed, PAGE).get_page(request.GET.get("page"))
    if study.has_clips:
        return context | {"page": page} | _playing(request, study, condition, run, list(page))
    shown = drawn(run, condition.prompts, [frame for frame, _ in page])
    cards = [(frame, own, json.dumps(shown[frame.id])) for frame, own in page]
    return context | {"page": page, "cards": cards}


def _playing(
    request: HttpRequest, study: Study, condition: Condition, run: ModelRun, listed: Listed
) -> dict[str, Any]:
    """The clip in the player: the one that is asked for, or else the page's first."""
    if not listed:
        return {}
    clip, counts = next((pair for pair in listed if str(pair[0].id) == request.GET.get("clip")), listed[0])
    shown = {"prompts": drawn(run, condition.prompts, [clip])[clip.id], "alarms": counts and counts.alarms}
    return {"playing": clip, "player": player_settings(study, clip), "shown": shown}


def _totals(counts: list[PromptCounts]) -> dict[str, int]:
    clear = [own for own in counts if not own.found + own.missed]
    return {
        "found": sum(own.found for own in counts),
        "lesions": sum(own.found + own.missed for own in counts),
        "false": sum(own.false for own in counts),
        "prompts": sum(own.prompts for own in counts),
        "alarmed": sum(own.prompts > 0 for own in clear),
        "clear": len(clear),
    }


@editor_view
@require_POST
@locked
def choose(request: HttpRequest, study: Study) -> HttpResponse:
    condition = prompting.require_choosable(study)
    form = PromptsForm(study, condition, request.POST)
    if not form.is_valid():
        raise InputError("Choose one of the study's models first.")
    run, style = form.runs[form.cleaned_data["model"]], form.cleaned_data["style"]
    if form.has_changed():
        style = prompting.choose_prompts(run, request.user, style if "style" in form.changed_data else "")
    messages.success(
        request, f"Saved. {run.name} is shown as {'boxes' if style == 'boxes' else 'a heat map'}."
    )
    return redirect("staff:prompts", study.slug)
