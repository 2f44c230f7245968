"""How far each expert with a link has got."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Max

from survey.experts.models import Drawing, Expert
from survey.studies.lifecycle import is_frozen
from survey.studies.models import Annotation, Stimulus, Study


@dataclass(frozen=True)
class ExpertProgress:
    """Of `total` frames, `done` have the expert's answer, and `begun` have strokes but no answer."""

    expert: Expert
    done: int
    begun: int
    total: int
    saved_at: datetime | None

    @property
    def is_unfinished(self) -> bool:
        return not self.expert.revoked and (self.done < self.total or self.begun > 0)


def progress_of(study: Study) -> list[ExpertProgress]:
    frames = study.stimuli.exclude(role=Stimulus.Role.OUT)
    outlines = Annotation.objects.filter(stimulus__in=frames, origin=Annotation.Origin.EXPERT)
    drawings = Drawing.objects.filter(stimulus__in=frames)
    done = dict(outlines.values_list("author").annotate(Count("stimulus", distinct=True)))
    begun = dict(drawings.begun().values_list("expert").annotate(Count("id")))
    saved_at, total = dict(drawings.values_list("expert").annotate(Max("saved_at"))), frames.count()
    return [
        ExpertProgress(one, done.get(one.name, 0), begun.get(one.id, 0), total, saved_at.get(one.id))
        for one in study.experts.all()
    ]


def unfinished_experts(study: Study) -> list[ExpertProgress]:
    """Those whose work would be cut short if the study opened or got readers now."""
    return [] if is_frozen(study) else [row for row in progress_of(study) if row.is_unfinished]
