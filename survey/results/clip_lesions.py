"""Each lesion of a study's clips: when it is visible, and who found it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.rules.clips.tracks import ClipLesion
from scoring.stats.intervals import Interval
from scoring.stats.proportions import share_of_readers
from survey.results.analysis import Analysis
from survey.studies.clips import lesions_of
from survey.studies.models import Stimulus


@dataclass(frozen=True)
class LesionOutcome:
    """`number` counts within its clip. `found` has an entry for each reading, and `models` names those that did."""

    clip: Stimulus
    number: int
    lesion: ClipLesion
    found: NDArray[np.bool_]
    models: list[str]

    @property
    def spans(self) -> list[tuple[float, float]]:
        return visible_spans(self.clip, self.lesion)

    @property
    def visible_seconds(self) -> float:
        return sum(end - start for start, end in self.spans)

    def among(self, members: NDArray[np.bool_]) -> tuple[int, int, Interval]:
        """How many readers these are, how many found it, and their share."""
        readers, finders = int(members.sum()), int(self.found[members].sum())
        return readers, finders, share_of_readers(finders, readers)


def visible_spans(clip: Stimulus, lesion: ClipLesion) -> list[tuple[float, float]]:
    """The seconds at which it appears and is gone again."""
    edges = clip.timing.edges
    return [(float(edges[first]), float(edges[last + 1])) for first, last in lesion.spans]


def lesion_outcomes(analysis: Analysis) -> list[LesionOutcome]:
    lesions = [(clip, *own) for clip in analysis.facts.frames for own in enumerate(lesions_of(clip), 1)]
    return [
        LesionOutcome(
            clip,
            number,
            lesion,
            analysis.counts.found[:, at],
            [one.model.name for one in analysis.models if one.counts.found[0, at]],
        )
        for at, (clip, number, lesion) in enumerate(lesions)
    ]
