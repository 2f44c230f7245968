"""The experts' outlines: storing them, finding those that count, and setting an expert aside."""

import re
from collections.abc import Sequence

from django.db import transaction
from django.db.models import Min

from scoring.errors import InputError
from scoring.rules.consensus import consensus_of
from scoring.rules.lesions import Region, Truth
from survey.studies import audit, masks, packed_runs
from survey.studies.models import Annotation, Stimulus, Study

MAX_NAME = 150


def new_outline(expert_name: str, truth: Truth, form: str) -> Annotation:
    """An unsaved outline."""
    if len(expert_name) > MAX_NAME:
        raise InputError(
            f'"{expert_name[:30]}…" is too long for an expert\'s name. Use up to {MAX_NAME} characters.'
        )
    runs = packed_runs.pack(truth.runs)
    return Annotation(
        origin=Annotation.Origin.EXPERT, author=expert_name, form=form, runs=runs, **masks.regions_of(truth)
    )


def add_expert_outline(frame: Stimulus, expert_name: str, truth: Truth, form: str) -> Annotation:
    """Store a new version of the expert's outline of the frame, unless their latest has the same lesions."""
    outline = new_outline(expert_name, truth, form)
    outline.stimulus = frame
    with transaction.atomic():
        study = frame.study.lock()
        latest = frame.annotations.filter(author=expert_name).latest_outlines().first()
        if latest and latest.runs == outline.runs:
            return latest
        outline.save()
        study.results_changed()
    return outline


@transaction.atomic
def withdraw_expert_outline(frame: Stimulus, expert_name: str) -> None:
    """Keep the expert's outlines of the frame, but count it as one that they have not done."""
    study = frame.study.lock()
    own = frame.annotations.filter(author=expert_name, origin=Annotation.Origin.EXPERT)
    if own.update(origin=Annotation.Origin.WITHDRAWN):
        study.results_changed()


def current_outlines(study: Study) -> dict[int, list[Annotation]]:
    """By a frame's id, the latest outline of each expert who is not set aside. A frame with none is absent."""
    found: dict[int, list[Annotation]] = {}
    for outline in study.annotations.current_outlines(study.id):
        found.setdefault(outline.stimulus_id, []).append(outline)
    return found


def outline_ids(study: Study) -> dict[int, dict[int, str]]:
    """As `current_outlines`, but only each outline's id, with its author. It is several times as fast."""
    found: dict[int, dict[int, str]] = {}
    current = study.annotations.current_outlines(study.id)
    for frame, outline, name in current.values_list("stimulus", "id", "author"):
        found.setdefault(frame, {})[outline] = name
    return found


def truth_of(outline: Annotation) -> Truth:
    lesions, specks = (tuple(Region(**one) for one in own) for own in (outline.lesions, outline.specks))
    return Truth(packed_runs.unpack(outline.runs), lesions, specks)


def consensus(outlines: Sequence[Annotation], rule: str) -> Truth:
    """The truth that a rule makes of one frame's outlines, of which there must be at least one."""
    return consensus_of([truth_of(outline) for outline in outlines], rule)


def expert_names(study: Study) -> list[str]:
    """Everyone who has an outline, set aside or not, in the order in which they began."""
    own = study.annotations.filter(origin=Annotation.Origin.EXPERT).values("author")
    return [row["author"] for row in own.annotate(first=Min("id")).order_by("first")]


def folder_name(expert_name: str) -> str:
    """The name, without what a folder's name cannot hold or would be hidden by."""
    return re.sub(r'[\\/:*?"<>|]|^\.|[. ]$', "_", expert_name)


@transaction.atomic
def set_aside(study: Study, expert_name: str, actor: object) -> None:
    """Count the expert's outlines no longer, later ones included. No frame's truth changes by that."""
    if study.lock().experts_aside.get_or_create(name=expert_name)[1]:
        audit.record_change(study, actor, f"Set aside the outlines of {expert_name}")


@transaction.atomic
def count_again(study: Study, expert_name: str, actor: object) -> None:
    if study.lock().experts_aside.filter(name=expert_name).delete()[0]:
        audit.record_change(study, actor, f"Counted the outlines of {expert_name} again")
