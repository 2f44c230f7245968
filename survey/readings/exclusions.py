"""Exclusions: which readings the default rule leaves out, and excluding or putting back by hand."""

from collections.abc import Sequence, Sized
from statistics import median
from typing import Any

from django.db import transaction
from django.db.models import Case, Count, F, Q, QuerySet, Value, When
from django.utils import timezone

from scoring.errors import InputError
from scoring.rules.flags import MIN_LESIONS_UNMARKED, TOO_FAST_SECONDS
from survey.readings.models import PILOT_READING, CalibrationRun, Participant, Reading, Trial
from survey.site.text import plural
from survey.studies import audit
from survey.studies.models import Study

MAX_REASON = 300
TOO_FAST = f"Too fast: the median time on a frame is under {TOO_FAST_SECONDS:g} s"
EMPTY = "Empty: no point on any frame"


def readings_of(study: Study, pilots: bool = False) -> QuerySet[Any]:
    """The study's readings, each with the `reason` for which it is excluded, or "", and whether it is `complete`.

    A complete reading saw every frame, and is neither a pilot's nor excluded. Every count goes by this.
    """
    finished = Q(stored=study.frames.count()) & ~PILOT_READING
    by_rule = finished & Q(participant__reinstated=False)
    rules = [When(by_rule & Q(median_ms__lt=TOO_FAST_SECONDS * 1000), Value(TOO_FAST))]
    with_lesion = study.frames.exclude(reference=None).exclude(reference__lesions=[])
    lesions = with_lesion.values_list("reference__lesions", flat=True)
    if sum(map(len, lesions[:MIN_LESIONS_UNMARKED])) >= MIN_LESIONS_UNMARKED:
        rules.append(When(by_rule & Q(point_count=0), Value(EMPTY)))
    reason = Case(
        When(participant__exclusion__gt="", then=F("participant__exclusion")), *rules, default=Value("")
    )
    readings: QuerySet[Any] = study.readings.all() if pilots else study.readings.without_pilots()
    readings = readings.select_related("participant").defer("participant__consent")
    return readings.annotate(reason=reason).alias(complete=finished & Q(reason=""))


def excluded_by_rule(study: Study) -> QuerySet[Any]:
    return readings_of(study).filter(~Q(reason=""), participant__exclusion="")


def complete_readings(study: Study) -> QuerySet[Reading]:
    """Outliers are among them, since only an analysis finds those."""
    return readings_of(study).filter(complete=True)


def effort(trials: Sequence[tuple[float | None, Sized]]) -> tuple[float | None, int]:
    """A reading's `median_ms` and `point_count`, from each trial's visible time and points."""
    times = [visible_ms for visible_ms, _ in trials if visible_ms is not None]
    return median(times) if times else None, sum(len(points) for _, points in trials)


def mark_finished(reading: int) -> None:
    """Call this in the transaction that stores a reading's last trial, so that a quota never counts it wrongly."""
    trials = list(Trial.objects.filter(reading=reading).values_list("visible_ms", "points"))
    median_ms, point_count = effort(trials)
    Reading.objects.filter(id=reading).update(
        completed_at=timezone.now(), median_ms=median_ms, point_count=point_count
    )


def valid_reason(text: str) -> str:
    reason = " ".join(text.split())
    if not (0 < len(reason) <= MAX_REASON and reason.isprintable()):
        raise InputError(f"Give a reason of up to {MAX_REASON} characters.")
    return reason


def _participants(readings: QuerySet[Reading]) -> QuerySet[Participant]:
    return Participant.objects.filter(id__in=readings.values("participant"))


def _set_exclusion(participant: Participant, reason: str) -> None:
    """Behind the study's lock, so that the log never names a reader who has just withdrawn."""
    participant.study.lock()
    if not Participant.objects.filter(id=participant.id).update(exclusion=reason):
        raise InputError("That reading has been erased.")


def exclude(participant: Participant, reason: str, actor: object) -> None:
    with audit.logged(participant.study, actor, f"Excluded {participant}: {reason}"):
        _set_exclusion(participant, reason)


def put_back(participant: Participant, actor: object) -> None:
    """Undo an exclusion, whether the researcher's or the default rule's."""
    study = participant.study
    with audit.logged(study, actor, f"Took {participant} back into the results"):
        _set_exclusion(participant, "")
        _participants(excluded_by_rule(study).filter(participant=participant)).update(reinstated=True)


@transaction.atomic
def exclude_readings(
    study: Study, chosen: QuerySet[Reading], expected: int, reason: str, actor: object
) -> None:
    """All of them, or none if they are not as many as the researcher was shown."""
    study.lock()
    if (count := _participants(chosen).update(exclusion=reason)) != expected:
        raise InputError(
            f"Nobody was excluded: the choice holds {plural(count, 'reading')} by now, not {expected}. "
            "Check it again."
        )
    audit.record_change(study, actor, f"Excluded {plural(count, 'reading')}: {reason}")


@transaction.atomic
def put_back_readings(study: Study, reason: str, actor: object) -> int:
    """Undo every exclusion with this reason. A reading that the rule excludes as well stays out."""
    study.lock()
    count = _participants(excluded_by_rule(study).filter(reason=reason)).update(reinstated=True)
    count += study.participants.exclude(exclusion="").filter(exclusion=reason).update(exclusion="")
    audit.record_change(study, actor, f"Undid the exclusion of {plural(count, 'reading')}: {reason}")
    return count


def reasons(study: Study) -> list[tuple[str, int]]:
    """Each reason in force, with its number of readings."""
    excluded = readings_of(study).exclude(reason="")
    return list(excluded.values_list("reason").annotate(count=Count("id")).order_by("-count", "reason"))


def set_run_exclusion(run: CalibrationRun, reason: str, actor: object) -> None:
    """An empty reason puts the run back."""
    named = _run_name(run)
    with audit.logged(run.study, actor, f"Excluded {named}: {reason}" if reason else f"Put back {named}"):
        CalibrationRun.objects.filter(id=run.id).update(exclusion=reason)


def _run_name(run: CalibrationRun) -> str:
    return f"the {run.browser.device} calibration run of {run.received_at:%Y-%m-%d %H:%M:%S} UTC"


def erase_from_log(study: Study, participants: QuerySet[Participant]) -> None:
    """Call this before the participants are erased: the reason for an exclusion is about them too."""
    runs = CalibrationRun.objects.filter(browser__participant__in=participants).select_related("browser")
    names = [*participants.values_list("name", flat=True), *map(_run_name, runs.defer("cards"))]
    excluded = tuple(f"Excluded {name}: " for name in names)
    restored = {
        words for name in names for words in (f"Took {name} back into the results", f"Put back {name}")
    }
    for entry in study.audit.filter(action__regex="^(Excluded|Took|Put back) "):
        if entry.action.startswith(excluded) or entry.action in restored:
            entry.action = "Excluded or put back a reading that has since been erased"
            entry.save(update_fields=["action"])
