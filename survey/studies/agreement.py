"""The experts' agreement on each of a study's frames."""

import threading
from datetime import datetime
from itertools import islice

from cachetools import LRUCache

from scoring.rules.agreement import Agreement, measure_agreement
from survey.studies import packed_runs
from survey.studies.models import Annotation, Study

FRAMES_AT_ONCE = 50

# An outline never changes, so the ids say everything. An id can come round again only in a new database.
_measured: LRUCache[tuple[datetime, tuple[int, ...]], Agreement] = LRUCache(20_000)
_lock = threading.Lock()


def outline_ids(study: Study) -> dict[int, dict[int, str]]:
    """By a frame's id, the ids of the outlines that count, in rising order, each with its author."""
    found: dict[int, dict[int, str]] = {}
    for frame, outline, name in study.annotations.current_outlines(study.id).values_list(
        "stimulus", "id", "author"
    ):
        found.setdefault(frame, {})[outline] = name
    return found


def agreement_of(study: Study, outlines: dict[int, dict[int, str]] | None = None) -> dict[int, Agreement]:
    """By a frame's id, whatever its role. A frame without outlines is absent. `outlines` is from `outline_ids`."""
    outlines = outline_ids(study) if outlines is None else outlines
    keys = {frame: (study.created_at, tuple(own)) for frame, own in outlines.items()}
    with _lock:
        found = {frame: _measured[key] for frame, key in keys.items() if key in _measured}
    missing = iter(keys.keys() - found.keys())
    while frames := list(islice(missing, FRAMES_AT_ONCE)):
        wanted = [outline for frame in frames for outline in outlines[frame]]
        runs = dict(Annotation.objects.filter(id__in=wanted).values_list("id", "runs"))
        for frame in frames:
            found[frame] = measure_agreement([packed_runs.unpack(runs[one]) for one in outlines[frame]])
            with _lock:
                _measured[keys[frame]] = found[frame]
    return found
