"""From a model's masks to points: one for each region, at its centroid."""

from array import array
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from scoring.errors import InputError
from scoring.rules.detections import (
    CLIP_SWEEP_STEPS,
    SWEEP_STEPS,
    Cut,
    Detections,
    check_count,
    unused_threshold,
)
from scoring.rules.frames import Size
from scoring.rules.masks.mask import Mask
from scoring.rules.masks.scales import Scale
from scoring.rules.region_details import GatheredDetails, RegionDetails, details_of, without_regions
from scoring.rules.regions import find_regions


@dataclass(frozen=True)
class Centroids:
    """One mask's (n, 2) centroids in its own pixels, at each threshold where it is not too noisy.

    `size` is the mask's (width, height). `outside` counts the centroids at the declared threshold that lie
    outside their own region, as a crescent's does.
    """

    name: str
    size: Size
    xy: dict[float, NDArray[np.float64]]
    outside: int
    details: RegionDetails | None


def find_centroids(
    mask: Mask, scale: Scale, declared: float, thresholds: list[float], detailed: bool = False
) -> Centroids:
    """Cut a mask at ascending thresholds. Too many regions are an error only at the declared one.

    On the scale `HARD`, the mask holds marked pixels or instance numbers.
    """
    xy, outside, details = {}, 0, None
    values, corner = mask.values, np.zeros(2, np.intp)
    for step in thresholds:
        marked = values >= scale.level(mask, step) if scale.soft else values
        (rows,) = np.nonzero(marked.any(1))
        if not rows.size:
            xy[step], values = np.empty((0, 2)), values[:0]
            continue
        # Most of a map is empty, and what a higher threshold marks lies within what this one does.
        (columns,) = np.nonzero(marked[rows[0] : rows[-1] + 1].any(0))
        window = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        values, corner = values[window], corner + np.array([columns[0], rows[0]])
        try:
            regions = find_regions(marked[window], mask.name)
        except InputError:
            if step == declared:
                raise
            continue
        xy[step] = regions.centroids + corner
        if step == declared:
            x, y = regions.centroids.T.astype(np.intp)
            outside = int((regions.labels[y, x] != np.arange(1, len(x) + 1)).sum())
            details = details_of(mask, scale, declared, regions, corner) if detailed else None
    if detailed and not details:
        details = without_regions(mask, scale)
    return Centroids(mask.name, mask.size, xy, outside, details)


class Detector:
    """Gathers the centroids of a model's masks, in frame order, into its detections."""

    def __init__(self, scale: Scale, threshold: float, sweep: bool, on_clips: bool = False) -> None:
        if scale.soft and not 0 < threshold <= 1:
            raise InputError(
                f"The threshold is {threshold:g}, but for soft maps it is a share of full scale. "
                "Give one above 0 and at most 1, such as 0.5."
            )
        self.scale, self.threshold, self.sweep = scale, threshold, sweep and scale.soft
        self.on_clips, parts = on_clips, CLIP_SWEEP_STEPS if on_clips else SWEEP_STEPS
        self._steps = sorted({threshold, *(step / parts for step in range(1, parts) if self.sweep)})
        # A good map may be noise at a threshold that its author never chose. Such a threshold is dropped.
        self._found = {step: _Points() for step in self._steps}
        self._outside, self._resized, self._first_resized = 0, 0, ""
        self._details = GatheredDetails(on_clips)

    @property
    def thresholds(self) -> list[float]:
        """The ascending thresholds at which centroids are still wanted."""
        return list(self._found)

    def add(self, found: Centroids, size: Size) -> None:
        """Take the centroids for the next frame, whose (width, height) is `size`."""
        if found.size != tuple(size):
            stretch = _stretch(found.name, found.size, size)
            self._resized, self._first_resized = self._resized + 1, self._first_resized or stretch
        for step, points in list(self._found.items()):
            if step not in found.xy:
                del self._found[step]
                continue
            # Moving the points, not the pixels, neither merges nor loses a region.
            points.add(found.xy[step] * size / found.size)
            try:
                check_count(points.total, "The model", self.on_clips)
            except InputError:
                if step == self.threshold:
                    raise
                del self._found[step]
        self._outside += found.outside
        if found.details:
            self._details.add(found.details, size)

    def detections(self) -> Detections:
        scale, threshold, resized = self.scale, self.threshold, self._resized
        cuts = {step: points.cut(step) for step, points in self._found.items()}
        notes = scale.notes + ([] if scale.soft else unused_threshold(threshold, "these masks are hard"))
        if noisy := ", ".join(f"{step:g}" for step in self._steps if step not in cuts):
            notes.append(f"Left out of the curve for giving too many regions: the thresholds {noisy}.")
        if resized:
            noun = "clip" if self.on_clips else "frame"
            notes.append(
                f"Stretched to their {noun}'s size: {resized} of the masks, such as {self._first_resized}."
            )
        _, frame, xy = cuts[threshold]
        kind, applied = ("soft maps", threshold) if scale.soft else ("masks", None)
        sweep = list(cuts.values()) if self.sweep else []
        found = Detections(frame, xy, kind, applied, self._outside, notes, sweep)
        return self._details.added_to(found)


def _stretch(name: str, own: Size, size: Size) -> str:
    if own == (size[1], size[0]):
        raise InputError(
            f"{name} is {own[0]}×{own[1]}, but its frame is {size[0]}×{size[1]}, so it may be turned "
            "or transposed. Give it the way up that the frame is shown."
        )
    return f"{name} ({own[0]}×{own[1]} to {size[0]}×{size[1]})"


@dataclass
class _Points:
    """Those at one threshold, as bytes: an array for each video frame would take many times the memory."""

    counts: "array[int]" = field(default_factory=lambda: array("i"))
    xy: bytearray = field(default_factory=bytearray)
    total: int = 0

    def add(self, xy: NDArray[np.float64]) -> None:
        self.counts.append(len(xy))
        self.xy += xy.tobytes()
        self.total += len(xy)

    def cut(self, threshold: float) -> Cut:
        frame = np.arange(len(self.counts), dtype=np.intp).repeat(self.counts)
        return threshold, frame, np.frombuffer(self.xy).reshape(-1, 2)
