"""Which of a study's clips need the researcher first."""

from typing import Any

from django.db.models import Case, Q, QuerySet, When

from survey.studies.models import WARNED, Annotation, Stimulus, Study

UNSETTLED = Q(reference=None) | Q(reference__identities=Annotation.Identities.LINKED)


def unsettled(study: Study) -> QuerySet[Stimulus]:
    """Those that keep the study from opening: without truth, or with lesions to confirm."""
    return study.shown_frames.filter(UNSETTLED) if study.condition.needs_masks else study.stimuli.none()


def by_urgency(study: Study, clips: QuerySet[Stimulus]) -> QuerySet[Stimulus]:
    """The unsettled, then those with a warning, then the rest."""
    urgent = list(unsettled(study).values_list("id", flat=True))
    return clips.order_by(Case(When(id__in=urgent, then=0), When(WARNED, then=1), default=2), "id")


def describe(study: Study) -> dict[str, Any]:
    waiting = list(unsettled(study))
    return {
        "bare": [clip for clip in waiting if not clip.reference],
        "linked": [clip for clip in waiting if clip.reference],
        "has_truth": study.frames.exclude(reference=None).exists(),
    }
