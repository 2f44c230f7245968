"""A network's output on a few frames, with and without a lesion, for a person to look at."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from scoring.ambiguity import Preview
from scoring.evaluation import model_counts, model_metrics
from scoring.networks.clip_frames import ClipFrames
from scoring.networks.network import Network
from scoring.networks.pipeline import Frame, Pipeline, frame_centroids
from scoring.networks.probabilities import OutputRange
from scoring.networks.settings import LOGITS
from scoring.parallel import map_in_parallel
from scoring.rules.centroids import Detector
from scoring.rules.frames import FrameSet
from scoring.rules.ground_truth import GroundTruth
from scoring.rules.masks import scales

WITH_LESION, WITHOUT_LESION = 4, 2


@dataclass(frozen=True)
class SampleOutput:
    """What one pipeline gives on the samples. `output` is the kind of value that it was read as."""

    output: str
    seen: OutputRange
    previews: list[Preview]
    summary: str


class Samples:
    """Frames spread evenly over the set. They are decoded once, and only if an output is asked for.

    With `as_given`, declared logits that look like no kind of output are read as logits.
    """

    def __init__(
        self,
        network: Network,
        frames: Sequence[Frame],
        truth: GroundTruth | None,
        threshold: float,
        as_given: bool,
    ) -> None:
        self._network, self._threshold, self._as_given = network, threshold, as_given
        self.noun = "video frame" if isinstance(frames, ClipFrames) else "frame"
        self._truth: GroundTruth | None = None
        if not truth:
            self.frames = [frames[at] for at in _spread(np.arange(len(frames)), WITH_LESION + WITHOUT_LESION)]
            return
        lesions = truth.frames.lesions
        places = [
            *_spread(np.flatnonzero(lesions), WITH_LESION),
            *_spread(np.flatnonzero(lesions == 0), WITHOUT_LESION),
        ]
        self.frames = [frames[at] for at in places]
        self._truth = GroundTruth(
            FrameSet.build(lesions[places].tolist()), cache(lambda at: truth.labels_of(places[at]))
        )

    @cached_property
    def _stretched(self) -> list[NDArray[np.uint8]]:
        with map_in_parallel(lambda frame: self._network.layout.stretch(frame.open()), self.frames) as done:
            return list(done)

    def output_of(self, pipeline: Pipeline) -> SampleOutput:
        """Values that contradict the pipeline's kind of output are read as the kind that they look like."""
        outputs = pipeline.run(self._stretched)
        seen = sum(map(pipeline.range_of, self.frames, outputs), OutputRange())
        output = pipeline.output if pipeline.output and seen.fits(pipeline.output) else seen.kind
        if not output and self._as_given and pipeline.output == LOGITS:
            output = LOGITS
        if not output:
            return SampleOutput("", seen, [], "")
        maps = list(map(replace(pipeline, output=output).probability, outputs))
        detector = Detector(scales.PROBABILITIES, self._threshold, sweep=False)
        for frame, heat in zip(self.frames, maps, strict=True):
            detector.add(frame_centroids(frame, heat, self._threshold, [self._threshold]), frame.size)
        found = detector.detections()
        previews = [
            Preview(frame.name, frame.size, found.xy[found.frame == at], heat=heat)
            for at, (frame, heat) in enumerate(zip(self.frames, maps, strict=True))
        ]
        if not (truth := self._truth):
            return SampleOutput(output, seen, previews, f"Detections: {len(found.frame)}.")
        counts = model_metrics(truth.frames, model_counts(truth.frames, truth.labels_of, found))
        summary = (
            f"Lesions found: {counts['tp']} of {truth.frames.lesions.sum()}. False points: {counts['fp']}."
        )
        return SampleOutput(output, seen, previews, summary)


def _spread(places: NDArray[np.intp], most: int) -> list[int]:
    return [int(part[len(part) // 2]) for part in np.array_split(places, most) if len(part)]
