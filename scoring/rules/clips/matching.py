"""Matching each point on a clip to the nearest lesion of the moment before it."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from scoring.rules.clips.search import SearchTree
from scoring.rules.clips.tracks import Tracks
from scoring.rules.frames import FrameSet
from scoring.rules.matching import Matches
from scoring.rules.points import Points

# A hand lags a moving target, so a point is held against the video frames of this long before it too.
ALLOWANCE_SECONDS = 1.0


class Variant(NamedTuple):
    """One way to match. `boxes` takes a lesion's bounding box in each video frame for its outline.

    A lesion beyond `reach` pixels is left unmatched, which is quicker where only hits matter.
    """

    allowance: float = ALLOWANCE_SECONDS
    reach: float = math.inf
    boxes: bool = False


def match_clip_points(
    clips: FrameSet,
    tracks_of: Callable[[int], Tracks],
    points: Points,
    allowance: float = ALLOWANCE_SECONDS,
    reach: float = math.inf,
) -> Matches:
    """Measure each point once, for any tolerance up to `reach`. Of lesions as near, it takes the one seen last."""
    return match_variants(clips, tracks_of, points, [Variant(allowance, reach)])[0]


def match_variants(
    clips: FrameSet, tracks_of: Callable[[int], Tracks], points: Points, variants: Sequence[Variant]
) -> list[Matches]:
    """The matches under each variant. `tracks_of(clip)` is asked once for a clip, and for one clip at a time."""
    size, first_lesion = len(points.frame), clips.first_lesion
    found = [Matches(np.full(size, -1, np.intp), np.full(size, np.inf)) for _ in variants]
    by_clip = np.argsort(points.frame, kind="stable")
    bounds = points.frame[by_clip].searchsorted(np.arange(len(clips.lesions) + 1))
    for clip in np.flatnonzero(clips.lesions * np.diff(bounds)).tolist():
        own, outlines = by_clip[bounds[clip] : bounds[clip + 1]], SearchTree.of(tracks_of(clip))
        pixels, last = np.floor(points.xy[own].T).astype(np.int32, order="C"), points.video_frames[own]
        for variant, matches in zip(variants, found, strict=True):
            tree = outlines.of_boxes() if variant.boxes else outlines
            first = clips.timings[clip].earliest_within(last, variant.allowance)
            lesion, matches.distance[own] = tree.nearest(pixels, first, last, variant.reach)
            matches.lesion[own] = np.where(lesion < 0, -1, lesion + first_lesion[clip])
    return found
