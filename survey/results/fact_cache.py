"""What has been read of the facts that never change, so that scoring one more reader reads only theirs."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from scoring.rules.calibration import Run
from survey.readings.calibration import click_errors, runs_of
from survey.results.known_matches import KnownMatches
from survey.results.stored_trials import StoredTrials
from survey.studies import masks
from survey.studies.models import Stimulus, Study

STUDIES = 32


@dataclass
class FactCache:
    """One study's trials, calibration runs by id, label images by file name, and matches on clips.

    The database still says which of them exist and count, so nothing erased or excluded comes from here.
    """

    trials: StoredTrials = field(default_factory=StoredTrials.empty)
    runs: dict[int, Run] = field(default_factory=dict)
    run_lengths: dict[str, tuple[NDArray[np.integer], NDArray[np.intp]]] = field(default_factory=dict)
    matches: KnownMatches = field(default_factory=KnownMatches)

    def labels(self, frame: Stimulus) -> NDArray[np.integer]:
        """Decoding takes 10 ms and gives 4 MB. As runs of equal pixels, it is kept in a few kilobytes."""
        name = str(frame.truth.labels.name)
        if name not in self.run_lengths:
            pixels = masks.read_labels(frame).ravel()
            starts = np.r_[0, np.flatnonzero(pixels[1:] != pixels[:-1]) + 1]
            self.run_lengths[name] = pixels[starts], np.diff(starts, append=pixels.size)
        return np.repeat(*self.run_lengths[name]).reshape(frame.height, frame.width)

    def runs_of(self, study: Study) -> list[tuple[int | None, str, Run]]:
        """Each calibration run, oldest first, after its participant's id and the reason that it is excluded."""
        listed = list(runs_of(study).order_by("id").values_list("id", "browser__participant", "reason"))
        if new := [run for run, *_ in listed if run not in self.runs]:
            stored = study.calibration_runs.filter(id__gte=new[0]).select_related("browser")
            self.runs |= {run.id: click_errors(run) for run in stored.iterator()}
        self.runs = {run: self.runs[run] for run, *_ in listed if run in self.runs}
        return [
            (participant, reason, self.runs[run]) for run, participant, reason in listed if run in self.runs
        ]


def cache_of(study: Study) -> FactCache:
    """This process's cache for the study. Those of the most recent few are kept."""
    return _cache(study.id, study.created_at)


@lru_cache(STUDIES)
def _cache(study_id: int, created_at: datetime) -> FactCache:
    """An id can come round again in a new database, but not with the same time."""
    return FactCache()
