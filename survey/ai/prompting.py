"""Choosing the model whose output aided readers see, and how it is drawn."""

from django.db import transaction

from scoring.errors import InputError
from survey.ai.blanks import outdated
from survey.ai.heat_maps import has_gaps
from survey.ai.models import ModelRun
from survey.studies import audit
from survey.studies.designs import AIDED
from survey.studies.models import Condition, Study

Style = Condition.Prompts

NO_AIDED_CONDITION = (
    "Nobody reads with AI in this study, so it has no prompts. They need a crossover or a second look."
)
FINAL = (
    'Readers may have seen the prompts of "{}", so they stay. For others, copy the study from its Overview.'
)


def aided_condition(study: Study) -> Condition | None:
    return next((one for one in study.conditions.all() if one.prompts), None)


def require_aided(study: Study) -> Condition:
    if not (condition := aided_condition(study)):
        raise InputError(NO_AIDED_CONDITION)
    return condition


def prompting_run(study: Study) -> ModelRun | None:
    """The model that aided readers see, if there are any. Its detections are read when they are asked for."""
    runs = study.model_runs.filter(shown_as_prompts=True).defer(*ModelRun.DETECTIONS)
    return runs.first() if study.design in AIDED else None


def why_final(study: Study) -> str:
    """Why the prompts can no longer change, or "". Imported readings were made elsewhere, and fix nothing."""
    return FINAL.format(run.name) if study.opened_at and (run := prompting_run(study)) else ""


def require_choosable(study: Study) -> Condition:
    """The aided condition, if its prompts may be chosen now."""
    condition = require_aided(study)
    if why := why_final(study):
        raise InputError(why)
    return condition


def why_no_heat_map(run: ModelRun) -> str:
    """Why the model cannot be drawn as a heat map, or "". Any model can be drawn as boxes."""
    if run.kind == "soft maps" if run.on_clips else run.heat_maps is not None:
        return ""
    if run.kind == "soft maps":
        return f'"{run.name}" was stored without its maps. For a heat map, remove it and add it again.'
    return (
        f'"{run.name}" gave {run.kind}, and a heat map needs a score for each pixel: soft maps or a network.'
    )


def prompt_cautions(study: Study) -> list[str]:
    """What a researcher should mend while the prompts can still change."""
    if study.opened_at or not (run := prompting_run(study)):
        return []
    again = "Remove it under Results, Models, and add it again."
    if outdated(study, [run]):
        return [
            f'The blanked areas have changed since "{run.name}", which gives the prompts, was run. {again}'
        ]
    if study.conditions.filter(prompts=Style.HEAT_MAP).exists() and has_gaps(run):
        return [f'A blank that has been undone erased part of the heat map of "{run.name}". {again}']
    return []


@transaction.atomic
def choose_prompts(run: ModelRun, actor: object, style: str = "") -> str:
    """Show a stored run to aided readers, and return the style. Without one, it stays as it was if it can."""
    study = run.study.lock()
    condition = require_choosable(study)
    if not study.model_runs.filter(id=run.id).exists():
        raise InputError(f'The model "{run.name}" has been removed. Choose another.')
    if why := why_no_heat_map(run):
        if style == Style.HEAT_MAP:
            raise InputError(f"{why} It can be shown as boxes.")
        style = Style.BOXES
    condition.prompts, run.shown_as_prompts = style or condition.prompts, True
    study.model_runs.filter(shown_as_prompts=True).update(shown_as_prompts=False)
    run.save(update_fields=["shown_as_prompts"])
    condition.save(update_fields=["prompts"])
    audit.record_change(study, actor, f"Chose the {condition.prompts} of {run.name} as the prompts")
    return condition.prompts
