"""Asking for a clip or a still, and taking one back. Call these with the study locked."""

from django.db.models import QuerySet

from scoring.errors import InputError
from scoring.video import limits
from scoring.video.procedures import part_of
from survey.cutting.models import Cut, Procedure
from survey.jobs.queue import enqueue
from survey.studies import audit, deleting, diagnoses, pilot_runs
from survey.studies.frame_details import require_free_roles
from survey.studies.models import Condition, Study

CUT = "cut"
CLIP, STILL = "clip", "still"


def waiting(cuts: QuerySet[Cut]) -> QuerySet[Cut]:
    return cuts.filter(stimulus=None, error="")


def kind_of(study: Study) -> str:
    """What the study holds or is about to, or "" while it may still take either."""
    if study.stimuli.exists():
        return CLIP if study.has_clips else STILL
    first = waiting(Cut.objects.filter(procedure__study=study)).first()
    return "" if not first else CLIP if first.is_clip else STILL


def require_room(study: Study, cut: Cut) -> None:
    """Refuse a cut that the study cannot take as it now stands."""
    require_free_roles(study)
    if (held := kind_of(study)) not in ("", CLIP if cut.is_clip else STILL):
        raise InputError(
            f"This study holds {held}s, and cannot hold both. Start another study for the others."
        )
    if study.stimuli.filter(name=cut.name).exists():
        raise InputError("The study has that already.")
    if cut.is_clip:
        others = waiting(Cut.objects.filter(procedure__study=study)).exclude(id=cut.id)
        limits.check_count(study.stimuli.count() + others.count() + 1, "With this one, the study")


def ask(procedure: Procedure, first: int, last: int | None, actor: object) -> None:
    """Queue a clip from `first` to `last`, or without `last` a still."""
    if not procedure.preview:
        raise InputError("The video has not been read yet.")
    ends = [first] if last is None else [first, last]
    if not all(0 <= end < procedure.length for end in ends):
        raise InputError(f"The video frames run from 0 to {procedure.length - 1}.")
    if last is not None:
        if last <= first:
            raise InputError("A clip must end after it starts.")
        timing = part_of(procedure.timing, first, last)
        if timing.seconds > limits.MAX_CLIP_SECONDS * limits.LEEWAY:
            raise InputError(
                f"A clip may last {limits.MAX_CLIP_SECONDS // 60} minutes. Choose a shorter part."
            )
        limits.check_timing(timing, limits.MAX_CLIP_SECONDS, "That part")
    name = "-".join([f"procedure-{procedure.number}", *(f"{end:06}" for end in ends)])
    cut = Cut(procedure=procedure, name=name, first=first, last=last)
    if waiting(procedure.cuts.filter(name=name)).exists():
        raise InputError("The study has that already.")
    require_room(procedure.study, cut)
    procedure.cuts.filter(name=name).delete()
    cut.save()
    enqueue(CUT, procedure.id)
    audit.record(procedure.study, actor, f"Cut {cut}")


def remove(study: Study, cut: Cut, actor: object) -> None:
    """Delete it with any truth that it was given. Once the last is gone, the study may take either kind again."""
    if not cut.stimulus_id:
        cut.delete()
        return
    require_free_roles(study)
    if study.stimuli.count() > 1 and not study.frames.exclude(id=cut.stimulus_id).exists():
        raise InputError(f"The study needs at least one {study.noun} to score. Remove the others first.")
    pilot_runs.end(study)
    deleting.discard_files(doomed := study.stimuli.filter(id=cut.stimulus_id))
    doomed.delete()
    if study.has_clips and not study.stimuli.exists():
        study.has_clips = False
        study.save(update_fields=["has_clips"])
        study.conditions.update(max_points=Condition().max_points)
    diagnoses.follow_frames(study)
    audit.record(study, actor, f"Removed {cut}")
    study.data_erased()
