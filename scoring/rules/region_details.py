"""What a study's own model keeps of its masks beside their centroids: for prompts, and for ROC curves."""

from array import array
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from scoring.rules.detections import Detections, Ratings
from scoring.rules.frames import Size
from scoring.rules.heat_maps import HeatMap, heat_map
from scoring.rules.masks.mask import Mask
from scoring.rules.masks.scales import Scale
from scoring.rules.regions import Regions


@dataclass(frozen=True)
class RegionDetails:
    """One mask's regions at the declared threshold. `bounds` are (n, 4), in shares of the mask.

    A soft map has each region's highest value in `peaks`, as a share of full scale. Without a region, that holds
    the highest value of all.
    """

    bounds: NDArray[np.float64]
    peaks: NDArray[np.float64] | None = None
    heat_map: HeatMap | None = None


def without_regions(mask: Mask, scale: Scale) -> RegionDetails:
    peaks = np.array([mask.values.max()], float) / _full(mask, scale) if scale.soft else None
    return RegionDetails(np.empty((0, 4)), peaks)


def details_of(
    mask: Mask, scale: Scale, threshold: float, regions: Regions, corner: NDArray[np.intp]
) -> RegionDetails:
    """`regions` were found in the part of the mask that starts at the x, y `corner`."""
    bounds = (regions.bounds() + np.array([*corner, 0, 0])) / np.tile(mask.size, 2)
    if not scale.soft:
        return RegionDetails(bounds)
    (left, top), (height, width) = corner, regions.labels.shape
    window, level = mask.values[top : top + height, left : left + width], scale.level(mask, threshold)
    full = _full(mask, scale)
    peaks = regions.peaks(window[window >= level]).astype(float) / full
    return RegionDetails(bounds, peaks, heat_map(window, corner, mask.size, level, full))


def _full(mask: Mask, scale: Scale) -> int:
    return 1 if mask.values.dtype == bool else scale.full[mask.depth]


class GatheredDetails:
    """Every frame's details, in frame order. They are kept as bytes, since clips have so many video frames."""

    def __init__(self, on_clips: bool) -> None:
        self._on_clips, self._frames = on_clips, 0
        self._bounds, self._peaks, self._peak_counts = bytearray(), bytearray(), array("i")
        self._heat_maps: dict[int, HeatMap] = {}

    def add(self, own: RegionDetails, size: Size) -> None:
        """`size` is its frame's (width, height)."""
        self._bounds += (own.bounds * (*size, *size)).tobytes()
        if own.peaks is not None:
            self._peaks += own.peaks.tobytes()
            self._peak_counts.append(len(own.peaks))
        if heat := own.heat_map:
            self._heat_maps[self._frames] = HeatMap.of(heat.for_clip()) if self._on_clips else heat
        self._frames += 1

    def added_to(self, found: Detections) -> Detections:
        if not self._frames:
            return found
        found = replace(found, bounds=np.frombuffer(self._bounds).reshape(-1, 4))
        if not self._peak_counts:
            return found
        frame = np.arange(self._frames, dtype=np.intp).repeat(self._peak_counts)
        xy = np.full((len(frame), 2), np.nan)
        xy[np.isin(frame, found.frame)] = found.xy
        ratings = Ratings(frame, xy, np.frombuffer(self._peaks))
        return replace(found, ratings=ratings, heat_maps=self._heat_maps)
