"""Publishing a study's baseline as a numbered file, with its margin and its public page."""

import json
from functools import partial
from pathlib import Path
from typing import Any

from django.db import transaction
from django.utils import timezone

from scoring.errors import InputError
from scoring.files import baseline
from scoring.files.baseline import BASELINE_READERS
from scoring.stats.verdict import check_margin
from survey.baselines.content import content_of, summary_of
from survey.baselines.models import Publication
from survey.jobs.priority import at_low_priority
from survey.jobs.queue import enqueue, jobs_for
from survey.readings.exclusions import readings_of
from survey.readings.models import Participant
from survey.readings.monitoring import by_group
from survey.results.analysis import analyse
from survey.results.facts import gather
from survey.results.freshness import Outdated, derive, require_unerased
from survey.studies import audit, blanking
from survey.studies.lifecycle import require_truth
from survey.studies.models import Stimulus, Study

PUBLISH, RANK = "publish", "rank"


def require_points(study: Study) -> None:
    if not study.condition.takes_points:
        raise InputError(
            "A baseline counts the lesions that readers point at, and this study takes no points."
        )


def set_margin(study: Study, margin: float, actor: object) -> None:
    check_margin(margin)
    if margin != study.margin:
        with audit.logged(study, actor, f"Changed the margin from {study.margin:g} to {margin:g} points"):
            study.margin = margin
            study.save(update_fields=["margin"])


def set_public(study: Study, public: bool, actor: object) -> None:
    """Turn the public page of the latest baseline and its leaderboard on or off."""
    study.public = public
    with audit.logged(
        study, actor, f"Turned the public page {'on' if public else 'off'}", affects_results=False
    ):
        study.save(update_fields=["public"])


def request_publication(study: Study, actor: object) -> None:
    """Have a worker publish the baseline."""
    require_points(study)
    require_truth(study)
    for clip in study.frames if study.has_clips else ():
        blanking.video_name(clip)  # Refuses one that is still being blanked.
    condition = study.condition
    if not by_group(study, readings_of(study).filter(complete=True, round__condition=condition))[
        study.reference_group
    ]:
        when = BASELINE_READERS[condition.name]
        raise InputError(f"The reference group {study.reference_group} has no complete reading{when} yet.")
    with audit.logged(study, actor, "Asked for a baseline to be published", affects_results=False):
        enqueue(PUBLISH, study.id)


def is_publishing(study: Study) -> bool:
    return jobs_for(PUBLISH, study.id).filter(failed=False).exists()


def publish(
    study: Study, actor: object, margin: float | None = None, copy_to: Path | None = None
) -> tuple[Publication, bool]:
    """The baseline of the study as it stands, and whether it is new. Unchanged data keep their number.

    A `margin` becomes the study's own only if the baseline is published, and written to `copy_to`.
    """
    if margin is not None:
        check_margin(margin)
    require_points(study)
    require_truth(study)
    return derive(study, partial(_publish, study, actor, margin, copy_to))


def _publish(
    study: Study, actor: object, margin: float | None, copy_to: Path | None, revision: int
) -> tuple[Publication, bool]:
    facts = at_low_priority(gather, study)[0]
    facts.study.margin = facts.study.margin if margin is None else margin
    analysis = at_low_priority(analyse, facts)
    if not analysis.groups[analysis.reference_group].any():
        raise InputError(
            f"The reference group {analysis.reference_group} has no complete reading"
            f"{BASELINE_READERS[facts.condition.name]}, so there is no baseline yet."
        )
    sources = {
        one.participant.source
        for one, counts in zip(facts.readings, analysis.included, strict=True)
        if counts
    }
    if Participant.Source.SIMULATED in sources and not study.synthetic:
        raise InputError("A baseline stands for people. Exclude or remove the simulated readers first.")
    content, summary = at_low_priority(
        lambda: (json.loads(json.dumps(content_of(analysis))), summary_of(analysis))
    )
    masks = current_masks(facts.frames)
    with transaction.atomic():
        study = require_unerased(study, revision)
        if masks != current_masks(list(study.frames)):
            raise Outdated
        if margin is not None:
            set_margin(study, margin, actor)
        last = study.publications.last()
        if last and last.masks == masks and content.items() <= _as_read(last).items():
            made = last
        else:
            number, now = last.number + 1 if last else 1, timezone.now()
            file = baseline.dump({"number": number, "published": now.date().isoformat(), **content})
            made = study.publications.create(
                number=number, content=file, masks=masks, summary=summary, published_at=now
            )
            audit.record(study, actor, f"Published baseline {number}")
            enqueue(RANK, study.id)
            blanking.make_permanent(study)
        if copy_to:
            copy_to.write_text(made.content, "utf-8")
    return made, made is not last


def _as_read(publication: Publication) -> dict[str, Any]:
    frozen = baseline.Baseline.parse(publication.content, "The baseline")
    return frozen.document | {"cases_known": frozen.frames.cases_known}


def publish_job(study_id: int) -> None:
    if study := Study.objects.filter(id=study_id).first():
        try:
            publish(study, audit.SYSTEM)
        except InputError as error:
            audit.record(study, audit.SYSTEM, f"Published no baseline. {error}")


def masks_changed(publication: Publication) -> bool:
    """Whether the study's frames or masks differ from those that the baseline was published on."""
    return publication.masks != current_masks(list(publication.study.frames))


def current_masks(frames: list[Stimulus]) -> list[list[Any]]:
    return [[frame.id, frame.truth.labels.name or frame.truth.tracks.name or ""] for frame in frames]
