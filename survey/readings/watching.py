"""How collection is going, straight from the readings. Nothing here is a score."""

from collections import Counter
from typing import Any

from django.db.models import Count, Q
from django.db.models.fields.json import KT

from scoring.calibration import DEVICES
from survey.readings.models import NO_GROUP, complete_readings
from survey.studies.models import Study

STRETCHES = 8


def funnel(study: Study) -> dict[str, int]:
    real = study.invitations.filter(pilot=False)
    return real.aggregate(
        invited=Count("id", Q(channel=None)), withdrawn=Count("withdrawn_at")
    ) | study.readings.counted().aggregate(
        started=Count("id"),
        reading=Count("id", Q(stored__gt=0)),
        complete=Count("id", Q(stored=study.frames.count())),
    )


def complete_by_group(study: Study) -> list[dict[str, Any]]:
    complete = complete_readings(study)
    cells = complete.values_list(KT(f"answers__{study.group_by}"), "device").annotate(Count("id")).order_by()
    counts = {(NO_GROUP if group is None else str(group), device): n for group, device, n in cells}
    rows = []
    for group in dict.fromkeys([*study.grouping.values, *(group for group, _ in counts)]):
        own = [counts.get((group, device), 0) for device in DEVICES]
        rows.append({"group": group, "devices": own, "all": sum(own), "quota": study.quotas.get(group)})
    return rows


def stopping_places(study: Study) -> list[tuple[str, int]]:
    """Where the unfinished readings stand."""
    total = study.frames.count()
    unfinished = study.readings.counted().filter(stored__lt=total)
    stored = Counter(
        dict(unfinished.filter(stored__gt=0).values_list("stored").annotate(Count("id")).order_by())
    )
    places = [
        ("Practice or calibration", unfinished.filter(stored=0, calibrated=False).count()),
        ("Frame 1", unfinished.filter(stored=0, calibrated=True).count()),
    ]
    step = -(-total // STRETCHES) or 1
    for first in range(2, total + 1, step):
        last = min(first + step - 1, total)
        label = f"Frame {first}" if first == last else f"Frames {first} to {last}"
        places.append((label, sum(stored[position - 1] for position in range(first, last + 1))))
    return places
