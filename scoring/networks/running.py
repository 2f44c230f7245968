"""Running a network on every frame, and gathering its detections as those of its saved maps would be."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from scoring.files.options import ReadOptions
from scoring.networks.clip_frames import ClipFrames
from scoring.networks.inputs import GREY
from scoring.networks.network import Network
from scoring.networks.pipeline import Frame, Pipeline, frame_centroids
from scoring.networks.probabilities import OutputRange
from scoring.networks.questions import check_two_channels, settle
from scoring.networks.samples import Samples
from scoring.networks.settings import CLASSES, LOGITS, NORMALISATIONS, NetworkSettings
from scoring.networks.wording import listed
from scoring.parallel import map_in_parallel
from scoring.rules.centroids import Centroids, Detector
from scoring.rules.detections import Detections
from scoring.rules.ground_truth import GroundTruth
from scoring.rules.masks import scales

# One frame can show that values are no probabilities, but it takes several to show that they are no logits.
FRAMES_TO_TELL = 16


@dataclass(frozen=True)
class _FrameResult:
    """One frame's range of values, its centroids, and the share of its pixels that are marked."""

    seen: OutputRange
    centroids: Centroids
    marked: float


def run_network(
    network: Network,
    frames: Sequence[Frame],
    truth: GroundTruth | None,
    threshold: float,
    settings: NetworkSettings,
    options: ReadOptions,
    progress: Callable[[int, int], None] | None = None,
    sweep: bool = True,
) -> tuple[Detections, dict[str, Any]]:
    """The detections, and the record of the file and settings that `wording.methods_sentence` takes.

    `truth` only chooses and scores the frames of a preview. Do not call this inside `using_processes`.
    """
    on_clips = isinstance(frames, ClipFrames)
    detector = Detector(scales.PROBABILITIES, threshold, sweep, on_clips)
    network.prepare(settings.input_size)
    pipeline = settle(
        network, settings, options, Samples(network, frames, truth, threshold, options.as_given)
    )
    step, seen, marked = network.layout.batch, OutputRange(), 0.0
    left = iter(frames)
    batches = iter(lambda: list(islice(left, step)), [])
    run_batch = partial(_run_batch, pipeline, threshold, detector.thresholds, options.for_study)
    with map_in_parallel(run_batch, batches) as done:
        try:
            results = (result for batch in done for result in batch)
            for count, result in enumerate(results, 1):
                seen, marked = seen + result.seen, marked + result.marked / len(frames)
                can_tell = count >= min(FRAMES_TO_TELL, len(frames)) and not options.as_given
                if (pipeline.output != LOGITS or can_tell) and not seen.fits(pipeline.output):
                    raise pipeline.contradiction(seen)
                if not (settings.classes or {"0", "1"} & set(options.labels)):
                    check_two_channels(pipeline, seen)
                detector.add(result.centroids, result.centroids.size)
                if progress:
                    progress(count, len(frames))
        finally:
            network.close()  # Or an error would wait for the frames that are under way.
    found = detector.detections()
    if pipeline.output == CLASSES:
        found = replace(found, kind="masks", threshold=None, sweep=[], ratings=None, heat_maps=None)
    record = _record(pipeline) | ({"clips": True} if on_clips else {})
    return replace(found, notes=_notes(pipeline, settings, seen, marked) + found.notes), record


def _run_batch(
    pipeline: Pipeline, threshold: float, thresholds: list[float], detailed: bool, frames: Sequence[Frame]
) -> list[_FrameResult]:
    outputs = pipeline.run([pipeline.network.layout.stretch(frame.open()) for frame in frames])
    results = []
    for frame, planes in zip(frames, outputs, strict=True):
        seen, probability = pipeline.range_of(frame, planes), pipeline.probability(planes)
        centroids = frame_centroids(frame, probability, threshold, thresholds, detailed)
        results.append(
            _FrameResult(seen, centroids, np.count_nonzero(probability >= threshold) / probability.size)
        )
    return results


def _notes(pipeline: Pipeline, settings: NetworkSettings, seen: OutputRange, marked: float) -> list[str]:
    doubt = "" if 0 < marked < 0.5 else " Check the normalisation."
    notes = [f"The network's output ran {seen}, and marked {marked:.1%} of the pixels.{doubt}"]
    if settings.normalise not in ("", pipeline.normalise):
        notes.append("The network takes whole numbers from 0 to 255, so its frames were not normalised.")
    if len(pipeline.network.maps) > 1 and not settings.output_name:
        notes.append(
            f'Of its {len(pipeline.network.maps)} maps, the largest was scored: "{pipeline.map.name}".'
        )
    found = sorted((seen.numbers or set()) - {0})
    if pipeline.output == CLASSES and not pipeline.classes and len(found) > 1:
        notes.append(f"The classes {listed(found)} all counted as lesions.")
    return notes


def _record(pipeline: Pipeline) -> dict[str, Any]:
    network, layout = pipeline.network, pipeline.network.layout
    blue_first = pipeline.bgr or NORMALISATIONS[pipeline.normalise].blue_first
    return {
        "sha256": network.loaded.sha256,
        "runtime": network.loaded.runtime,
        "input_size": list(layout.size),
        "colours": "grey" if layout.channels == GREY else "BGR" if blue_first else "RGB",
        "normalise": pipeline.normalise,
        "output": pipeline.output,
        "output_name": pipeline.map.name if len(network.maps) > 1 else "",
        "output_size": list(pipeline.map.size),
        "channels": pipeline.map.channels,
        "classes": list(pipeline.classes),
    }
