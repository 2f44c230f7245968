"""The experts' agreement on each of a study's frames."""

import threading
from collections.abc import Collection, Mapping
from datetime import datetime
from itertools import islice

from cachetools import LRUCache

from scoring.rules.agreement import Agreement, measure_agreement
from survey.studies import packed_runs
from survey.studies.models import Annotation, Study
from survey.studies.outlines import outline_ids

FRAMES_AT_ONCE = 50

# An outline never changes, so the ids say everything. An id can come round again only in a new database.
_measured: LRUCache[tuple[datetime, tuple[int, ...]], Agreement] = LRUCache(20_000)
_lock = threading.Lock()


def agreement_of(study: Study, outlines: Mapping[int, Collection[int]] | None = None) -> dict[int, Agreement]:
    """By a frame's id, whatever its role. A frame without outlines is absent.

    A caller who has read `outline_ids` passes them on, so that both describe the same moment.
    """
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
