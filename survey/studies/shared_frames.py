"""Frames that several studies have, as copies do. They are known by their pixels."""

from django.db.models import Q, QuerySet

from survey.site.text import plural
from survey.studies.models import Design, Stimulus, Study


def _elsewhere(study: Study, frames: QuerySet[Stimulus]) -> QuerySet[Stimulus]:
    return Stimulus.objects.filter(fingerprint__in=frames.values("fingerprint")).exclude(study=study)


def scored_elsewhere(study: Study) -> QuerySet[Stimulus]:
    """Other studies' scored frames that are the same as one of this study's, whichever team holds them."""
    return _elsewhere(study, study.frames).filter(role=Stimulus.Role.STUDY)


def _distinct(frames: QuerySet[Stimulus]) -> int:
    return frames.values("fingerprint").distinct().count()


def known_truth_cautions(study: Study) -> list[str]:
    """Of the team's own studies only, or any upload would tell which frames other teams have."""
    if study.feedback_released_at:
        return []
    found, ours = [], Q(study__team=study.team_id)
    released = Q(role=Stimulus.Role.STUDY, study__feedback_released_at__isnull=False)
    taught = Q(role=Stimulus.Role.TEACHING, study__design=Design.TRAINING, study__opened_at__isnull=False)
    if count := _distinct(_elsewhere(study, study.frames).filter(ours, released | taught)):
        found.append(
            f"Readers of another study may have seen the truth of {plural(count, study.noun)} of this one, in "
            "their own results or as teaching. Do not invite them, or anyone they could have shown it to."
        )
    scored = Q(role=Stimulus.Role.STUDY, study__state=Study.State.OPEN)
    if study.design == Design.TRAINING and (
        count := _distinct(_elsewhere(study, study.teaching_frames).filter(ours, scored))
    ):
        found.append(
            f"Readers of another open study are scored on {plural(count, f'teaching {study.noun}')} of this "
            "one, whose truth is shown here. Close that study first, or do not invite its readers."
        )
    return found
