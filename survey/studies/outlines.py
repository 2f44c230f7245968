"""The experts' outlines: storing them, finding those that count, and setting an expert aside."""

import re
from collections.abc import Sequence
from datetime import datetime

from django.db import transaction
from django.db.models import Min

from scoring.files.names import fold
from scoring.rules.consensus import consensus_of
from scoring.rules.lesions import Region, Truth
from survey.studies import audit, masks, packed_runs
from survey.studies.models import Annotation, Stimulus, Study


def new_outline(expert_name: str, truth: Truth, form: str) -> Annotation:
    """An unsaved outline."""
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
def withdraw_expert_outline(frame: Stimulus, expert_name: str, since: datetime) -> None:
    """Stop counting what the expert has drawn on the frame since then. An uploaded or older outline counts again."""
    study = frame.study.lock()
    own = frame.annotations.filter(
        author=expert_name, origin=Annotation.Origin.EXPERT, form=Annotation.Form.DRAWN, created_at__gte=since
    )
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


def known_name(study: Study, name: str) -> str:
    """The study's own spelling of an expert's name, if it has one, so that nobody gets a second vote by another."""
    known = [*study.experts.values_list("name", flat=True), *expert_names(study)]
    return name if name in known else next((one for one in known if _plain(one) == _plain(name)), name)


def _plain(name: str) -> str:
    """Without what differs between a typed name and a folder's."""
    return re.sub(r'[\s_\\/:*?"<>|]+', " ", fold(name)).strip(" .")


@transaction.atomic
def set_aside(study: Study, expert_name: str, actor: object) -> None:
    """Count the expert's outlines no longer, later ones included. No frame's truth changes by that."""
    if study.lock().experts_aside.get_or_create(name=expert_name)[1]:
        audit.record_change(study, actor, f"Set aside the outlines of {expert_name}")


@transaction.atomic
def count_again(study: Study, expert_name: str, actor: object) -> None:
    if study.lock().experts_aside.filter(name=expert_name).delete()[0]:
        audit.record_change(study, actor, f"Counted the outlines of {expert_name} again")
