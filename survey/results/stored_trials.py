"""A study's trials as arrays. A trial never changes, so those that were read before need not be read again."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast, Coalesce
from numpy.typing import NDArray

from scoring.rules.calibration import DEVICES
from scoring.rules.clips.playback import playback_faults
from survey.readings.frame_answers import Given
from survey.readings.models import Trial

BATCH = 5000
# `local_hour` is -1 where it is not known.
TRIAL = np.dtype(
    [
        *(("id", "i8"), ("reading", "i8"), ("stimulus", "i8"), ("position", "i4"), ("visible_ms", "f8")),
        *(("maybe_seen", "?"), ("local_hour", "i1"), ("device", "i1"), ("interrupted", "?")),
        ("disturbed", "?"),
    ]
)
# `video_frame` is -1 on a frame.
POINT = np.dtype(
    [("reading", "i8"), ("stimulus", "i8"), ("xy", "f8", 2), ("video_frame", "i4"), ("rating", "f8")]
)
# Of a trial that has answers. `confident` is 1 for high, 0 for low, and -1 where it was not given.
ANSWER = np.dtype(
    [("reading", "i8"), ("stimulus", "i8"), ("rating", "f8"), ("diagnosis", "O"), ("confident", "i1")]
)
CONFIDENT = {Trial.Confidence.HIGH.value: 1, Trial.Confidence.LOW.value: 0, None: -1}
NOTHING = Given.of(None)


@dataclass(frozen=True)
class StoredTrials:
    """Record arrays of TRIAL, POINT and ANSWER. A trial's points keep their order."""

    trials: NDArray[Any]
    points: NDArray[Any]
    answers: NDArray[Any]

    @classmethod
    def empty(cls) -> "StoredTrials":
        return cls(np.empty(0, TRIAL), np.empty(0, POINT), np.empty(0, ANSWER))

    def with_newer(self, source: QuerySet[Trial]) -> "StoredTrials":
        """These and any with a higher id. One with a lower id can still commit later: see `matching`."""
        return self._adding(source.filter(id__gt=int(self.trials["id"].max(initial=0))))

    def matching(self, source: QuerySet[Trial], stored: dict[int, int]) -> "StoredTrials":
        """Only these readings' trials, given how many each had stored when they were listed, after `with_newer`."""
        ids, expected = np.array(sorted(stored.items()), np.int64).reshape(-1, 2).T
        own = self.trials["reading"][np.isin(self.trials["reading"], ids)]
        is_whole = np.bincount(np.searchsorted(ids, own), minlength=len(ids)) == expected
        kept = StoredTrials(
            *(
                rows[np.isin(rows["reading"], ids[is_whole])]
                for rows in (self.trials, self.points, self.answers)
            )
        )
        lacking = ids[~is_whole].tolist()
        for start in range(0, len(lacking), BATCH):
            kept = kept._adding(source.filter(reading__in=lacking[start : start + BATCH]))
        return kept

    def _adding(self, source: QuerySet[Trial]) -> "StoredTrials":
        parts = [(self.trials, self.points, self.answers), *_read(source)]
        return StoredTrials(*map(np.concatenate, zip(*parts, strict=True))) if parts[1:] else self


def _read(source: QuerySet[Trial]) -> Iterator[tuple[NDArray[Any], ...]]:
    # As text, because most trials have no point and need no parsing.
    lists = [Cast(name, TextField()) for name in ("interruptions", "playback", "points", "answers")]
    columns = ("id", "reading", "stimulus", "position", "visible_ms", "maybe_seen")
    rows = source.values_list(*columns, Coalesce("local_hour", -1), "device", *lists).iterator(BATCH)
    while batch := list(islice(rows, BATCH)):
        trials = [
            (*same, DEVICES.index(device), *_marks(pauses, played))
            for *same, device, pauses, played, _, _ in batch
        ]
        points, answers = [], []
        for _, reading, frame, *_, places, text in (row for row in batch if row[-1] or row[-2] != "[]"):
            given = Given.of(json.loads(text)) if text else NOTHING
            for x, y, *video_frame, rating in given.rated(json.loads(places)):
                points.append((reading, frame, (x, y), *(video_frame or [-1]), rating))
            if text:
                answers.append((reading, frame, given.rating, given.diagnosis, CONFIDENT[given.confidence]))
        yield np.array(trials, TRIAL), np.array(points, POINT), np.array(answers, ANSWER)


def _marks(pauses: str, playback: str | None) -> tuple[bool, bool]:
    """Whether a trial was interrupted, and whether its clip played badly."""
    if not playback:
        return pauses != "[]", False
    # An attentive reader gives no input on lesion-free clips, and is then asked whether they are still there.
    interrupted = any(pause["kind"] != "idle" for pause in json.loads(pauses))
    return interrupted, bool(playback_faults(json.loads(playback)))
