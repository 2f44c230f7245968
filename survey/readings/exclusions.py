"""Exclusions: which readings the default rule leaves out, and excluding or putting back by hand."""

from collections import Counter
from collections.abc import Sequence, Sized
from statistics import median
from typing import Any

from django.db import transaction
from django.db.models import Case, Count, Exists, F, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce
from django.utils import timezone

from scoring.errors import InputError
from scoring.rules.flags import MIN_LESIONS_UNMARKED, TOO_FAST_SECONDS
from survey.readings.models import PILOT_READING, CalibrationRun, Participant, Reading, Trial
from survey.site.text import plural
from survey.studies import audit
from survey.studies.models import Condition, Design, Study

MAX_REASON = 300
TOO_FAST = f"Too fast: the median time on a frame is under {TOO_FAST_SECONDS:g} s"
EMPTY = "Empty: no point on any frame"
EMPTY_CLIPS = "Empty: no point on any clip"
BY_RULE = ~Q(reason="") & Q(participant__exclusion="")


def _judged(study: Study, readings: QuerySet[Any]) -> QuerySet[Any]:
    """Give readings of this study their `reason`, and the alias `complete`."""
    finished = Q(stored=study.frames.count()) & ~PILOT_READING
    too_fast = Q(median_ms__lt=TOO_FAST_SECONDS * 1000)
    if study.design == Design.TRAINING:
        finished &= ~Q(round__condition__name=Condition.Name.TEACHING)
    if study.design == Design.SECOND_LOOK:
        # Keeping an answer takes no time, so both looks go by the first.
        first = Reading.objects.filter(
            too_fast, participant=OuterRef("participant"), round__interleaved=False
        )
        too_fast = Q(Exists(first))
    by_rule = finished & Q(participant__reinstated=False)
    # A clip cannot be ended early, so the time on it says nothing of the reader.
    rules = [] if study.has_clips else [When(by_rule & too_fast, Value(TOO_FAST))]
    if _lesions_to_mark(study) >= MIN_LESIONS_UNMARKED:
        rules.append(When(by_rule & Q(point_count=0), Value(EMPTY_CLIPS if study.has_clips else EMPTY)))
    reason = Case(
        When(participant__exclusion__gt="", then=F("participant__exclusion")), *rules, default=Value("")
    )
    return readings.annotate(reason=reason).alias(complete=finished & Q(reason=""))


def _lesions_to_mark(study: Study) -> int:
    """Counted only as far as the rule needs."""
    marked = study.frames.filter(Exists(study.conditions.filter(takes_points=True)))
    lesions = marked.exclude(reference=None).exclude(reference__lesions=[])
    return sum(map(len, lesions.values_list("reference__lesions", flat=True)[:MIN_LESIONS_UNMARKED]))


def _listed(study: Study, pilots: bool) -> QuerySet[Any]:
    readings = study.readings.all() if pilots else study.readings.without_pilots()
    return readings.select_related("participant").defer("participant__consent")


def readings_of(study: Study, pilots: bool = False) -> QuerySet[Any]:
    """The study's readings, each with the `reason` for which it is excluded, or "", and whether it is `complete`.

    A complete reading is scored, saw every frame, and is neither a pilot's nor excluded.
    """
    return _judged(study, _listed(study, pilots))


def first_reason(study: Study, participant: OuterRef) -> Subquery:
    """Why the earliest of a participant's excluded readings is excluded, or NULL if none is."""
    own = _judged(study, Reading.objects.filter(~PILOT_READING, participant=participant))
    return Subquery(own.exclude(reason="").order_by("id").values("reason")[:1])


def readers_of(study: Study, pilots: bool = False) -> QuerySet[Any]:
    """Each person's first reading, whose `reason` and `complete` are the person's. Every count goes by this.

    A person is excluded if any of their readings is, and complete if each condition's is.
    """
    if study.design == Design.SINGLE:
        return readings_of(study, pilots)
    earlier = Reading.objects.filter(participant=OuterRef("participant"), id__lt=OuterRef("id"))
    done = readings_of(study).filter(complete=True).values("participant").alias(count=Count("id"))
    return (
        _listed(study, pilots)
        .filter(~Exists(earlier))
        .annotate(reason=Coalesce(first_reason(study, OuterRef("participant")), Value("")))
        .alias(complete=Q(participant__in=done.filter(count=len(study.scored_conditions))))
    )


def with_reading(study: Study, which: Q) -> Q:
    """Of `readers_of`, the people who have such a reading."""
    return Q(participant__in=study.readings.filter(which).values("participant"))


def excluded_by_rule(study: Study) -> QuerySet[Any]:
    return readings_of(study).filter(BY_RULE)


def complete_readers(study: Study) -> QuerySet[Reading]:
    """Outliers are among them, since only an analysis finds those."""
    return readers_of(study).filter(complete=True)


def counted_as(study: Study) -> str:
    """The noun for a row of `readers_of`."""
    return "reading" if study.design == Design.SINGLE else "reader"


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
            f"Nobody was excluded: the choice holds {plural(count, counted_as(study))} by now, "
            f"not {expected}. Check it again."
        )
    audit.record_change(study, actor, f"Excluded {plural(count, counted_as(study))}: {reason}")


@transaction.atomic
def put_back_readings(study: Study, reason: str, actor: object) -> int:
    """Undo every exclusion with this reason. A reading that the rule excludes as well stays out."""
    study.lock()
    count = _participants(readers_of(study).filter(BY_RULE, reason=reason)).update(reinstated=True)
    count += study.participants.exclude(exclusion="").filter(exclusion=reason).update(exclusion="")
    audit.record_change(study, actor, f"Undid the exclusion of {plural(count, counted_as(study))}: {reason}")
    return count


def reasons(study: Study) -> list[tuple[str, int]]:
    """Each reason in force, with its number of people."""
    counts = Counter(readers_of(study).exclude(reason="").values_list("reason", flat=True))
    return sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))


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
