"""In place of a frame's heat map: when and where in a clip the readers' and the models' points fell."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from scoring.rules.calibration import DEVICES
from survey.results.gallery.data import GalleryData, Selection
from survey.studies.clips import lesions_of
from survey.studies.models import Stimulus

if TYPE_CHECKING:
    from survey.results.analysis import Analysis

# Of a clip's timeline.
BINS = 60


@dataclass(frozen=True)
class ReplayData(GalleryData):
    """With the video frame of each point of a reader or a model, and whether it found a lesion."""

    video_frame: NDArray[np.int32]
    hit: NDArray[np.bool_]
    model_video_frame: NDArray[np.int32]
    model_hit: NDArray[np.bool_]

    @classmethod
    def of(cls, analysis: "Analysis") -> "ReplayData":
        points, models = analysis.facts.points, analysis.models
        kept = analysis.included[points.reader]
        return cls(
            **vars(GalleryData.of(analysis)),
            video_frame=points.video_frames[kept].astype(np.int32),
            hit=analysis.counts.hit[kept],
            model_video_frame=np.array(
                [at for one in models for at in one.points.video_frames.tolist()], np.int32
            ),
            model_hit=np.concatenate([np.empty(0, bool), *(one.counts.hit for one in models)]),
        )


class ReplaySelection(Selection):
    data: ReplayData

    def series(self, column: int) -> list[dict[str, Any]]:
        """For replay.js: each group and each model, with its points as video frame, x, y and 1 for a hit."""
        data, own = self.data, self.chosen(column)
        sizes = (data.readers * self.cells).reshape(-1, len(DEVICES)).sum(1).tolist()
        of_readers = np.column_stack([data.video_frame[own], data.xy[own], data.hit[own]]).astype(int)
        group, theirs = data.cell[own] // len(DEVICES), data.model_points[:, 1] == column
        model, _, *xy = data.model_points[theirs].T
        of_models = np.column_stack([data.model_video_frame[theirs], *xy, data.model_hit[theirs]]).astype(int)
        return [
            *(
                {"name": name, "readers": sizes[at], "points": of_readers[group == at].tolist()}
                for at, name in enumerate(data.groups.tolist())
                if sizes[at]
            ),
            *(
                {"name": name, "points": of_models[model == at].tolist()}
                for at, name in enumerate(data.models.tolist())
            ),
        ]

    def timeline(self, clip: Stimulus, column: int) -> dict[str, Any]:
        """For report/timeline.html, as SVG paths: the lesions' spans, with hits above them and false points below."""
        own, timing = self.chosen(column), clip.timing
        edges = timing.edges * BINS / timing.seconds
        at, hit = edges[self.data.video_frame[own]].astype(int), self.data.hit[own]

        def bars(bins: NDArray[np.intp], base: int, direction: int) -> str:
            # The square root keeps a few stray points visible beside a crowd.
            heights = 10 * np.sqrt((np.bincount(bins) / max(self.readers, 1)).clip(max=1))
            return "".join(
                f"M{x} {base}v{direction * one:.1f}h.85V{base}z" for x, one in enumerate(heights) if one
            )

        spans = (span for lesion in lesions_of(clip) for span in lesion.spans)
        return {
            "bins": BINS,
            "lesions": "".join(
                f"M{edges[first]:.2f} -1H{edges[last + 1]:.2f}v2H{edges[first]:.2f}z" for first, last in spans
            ),
            "found": bars(at[hit], -1, -1),
            "false": bars(at[~hit], 1, 1),
        }
