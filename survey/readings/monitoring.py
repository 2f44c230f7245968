"""How collection is going, straight from the readings. Nothing here is a score."""

from collections import Counter
from datetime import timedelta
from typing import Any

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from scoring.rules.calibration import DEVICES
from survey.readings.exclusions import complete_readers, readers_of, with_reading
from survey.readings.models import NO_GROUP, Reading
from survey.studies.designs import wait_of
from survey.studies.models import Design, Study

STRETCHES = 8
# From the opening of a round after a wait. Until then its reader is expected back.
OVERDUE_AFTER = timedelta(days=7)
AWAITED: dict[str, str] = {Design.CROSSOVER: "round 2", Design.TRAINING: "the post-test"}


def awaited_round(study: Study) -> str:
    """What readers come back for after a wait, or "" if the study has none."""
    return AWAITED[study.design] if study.design in AWAITED and wait_of(study) else ""


def waiting() -> Q:
    """The readings that may not begin yet."""
    return Q(opens_at__gt=timezone.now())


def due() -> Q:
    """The unfinished readings whose wait is over."""
    return Q(opens_at__lte=timezone.now(), completed_at=None)


def overdue() -> Q:
    return Q(opens_at__lte=timezone.now() - OVERDUE_AFTER, completed_at=None)


def expected_back(study: Study) -> QuerySet[Reading]:
    """Of `readers_of`, those who lack only the round after the wait, and may well still do it."""
    if study.feedback_released_at or not awaited_round(study):
        return Reading.objects.none()
    return readers_of(study).filter(
        with_reading(study, (waiting() | due()) & ~overdue()),
        reason="",
        participant__invitation__revoked=False,
    )


def funnel(study: Study) -> dict[str, int]:
    real = study.invitations.filter(pilot=False)
    links = real.aggregate(
        invited=Count("id", Q(channel=None)),
        withdrawn=Count("withdrawn_at"),
        screened_out=Count("id", ~Q(screened_out_by="")),
    )
    readers = readers_of(study)
    counts = readers.aggregate(
        started=Count("id"), reading=Count("id", Q(stored__gt=0)), excluded=Count("id", ~Q(reason=""))
    )
    if awaited_round(study):
        counts["expected"] = expected_back(study).count()
    return links | counts | {"complete": readers.filter(complete=True).count()}


def by_channel(readings: QuerySet[Reading]) -> dict[int, int]:
    """How many people these readings are of."""
    channels = readings.values_list("participant__invitation__channel")
    return dict(channels.annotate(Count("participant", distinct=True)).order_by())


def _by_group_and_device(study: Study, readers: QuerySet[Reading]) -> Counter[tuple[str, str]]:
    counts: Counter[tuple[str, str]] = Counter()
    # A JSON lookup would take a key such as "3" for an array's index.
    rows = readers.values_list("participant__answers", "device").annotate(Count("id")).order_by()
    for answers, device, count in rows:
        counts[answers.get(study.group_by, NO_GROUP), device] += count
    return counts


def by_group(study: Study, readers: QuerySet[Reading]) -> Counter[str]:
    return Counter(group for group, _ in _by_group_and_device(study, readers).elements())


def group_sizes(study: Study) -> Counter[str]:
    """The complete readers by group."""
    return by_group(study, complete_readers(study))


def complete_by_group(study: Study) -> list[dict[str, Any]]:
    counts = _by_group_and_device(study, complete_readers(study))
    rows, names = [], study.grouping.names
    for group in dict.fromkeys([*names, *(group for group, _ in counts)]):
        own, name = [counts[group, device] for device in DEVICES], names.get(group, group)
        rows.append({"group": name, "devices": own, "all": sum(own), "quota": study.quotas.get(group)})
    return rows


def preparing(study: Study) -> str:
    """The name of what comes before the frames."""
    return "Practice or calibration" if study.asks_calibration else "Practice"


def stopping_places(study: Study) -> list[tuple[str, int]]:
    """Where the unfinished readings of a study with one round stand."""
    total, noun = study.frames.count(), study.noun.title()
    unfinished = study.readings.without_pilots().filter(stored__lt=total, participant__exclusion="")
    stored = Counter(
        dict(unfinished.filter(stored__gt=0).values_list("stored").annotate(Count("id")).order_by())
    )
    places = [
        (preparing(study), unfinished.filter(stored=0, calibrated=False).count()),
        (f"{noun} 1", unfinished.filter(stored=0, calibrated=True).count()),
    ]
    step = -(-total // STRETCHES) or 1
    for first in range(2, total + 1, step):
        last = min(first + step - 1, total)
        label = f"{noun} {first}" if first == last else f"{noun}s {first} to {last}"
        places.append((label, sum(stored[position - 1] for position in range(first, last + 1))))
    return places
