"""The matches of points on clips, kept so that scoring one more reader measures only theirs.

The tracks themselves are not kept: those of 200 long clips would take gigabytes.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from scoring.rules.clips.matching import match_clip_points
from scoring.rules.clips.tracks import Tracks
from scoring.rules.frames import FrameSet
from scoring.rules.matching import Matches
from scoring.rules.points import Points
from survey.studies.models import Stimulus

KNOWN = np.dtype([("place", "i8"), ("lesion", "i4"), ("distance", "f8")])


@dataclass
class KnownMatches:
    """By the clips' truths, of which only the latest are kept: records of KNOWN, in the order of their places."""

    tables: dict[Hashable, NDArray[np.void]] = field(default_factory=dict)

    def of(
        self, clips: list[Stimulus], scored: FrameSet, tracks_of: Callable[[int], Tracks], points: Points
    ) -> Matches:
        """Only the pixels and video frames that were not asked for before are measured."""
        # A task without masks scores no lesion, whatever the truth.
        truths = tuple(zip((clip.reference_id for clip in clips), scored.lesions.tolist(), strict=True))
        known = self.tables.get(truths, np.empty(0, KNOWN))
        extent = np.max([(clip.timing.length, clip.width, clip.height) for clip in clips], 0)
        pixels = np.floor(points.xy.T).astype(np.intp)
        places = np.ravel_multi_index((points.frame, points.video_frames, *pixels), (len(clips), *extent + 1))
        lacking = np.flatnonzero(~np.isin(places, known["place"]))
        if lacking.size:
            distinct, first = np.unique(places[lacking], return_index=True)
            matches, new = (
                match_clip_points(scored, tracks_of, points.take(lacking[first])),
                np.empty(len(distinct), KNOWN),
            )
            new["place"], new["lesion"], new["distance"] = distinct, matches.lesion, matches.distance
            known = np.insert(known, known["place"].searchsorted(distinct), new)
            self.tables = {truths: known}
        own = known[known["place"].searchsorted(places)]
        return Matches(own["lesion"].astype(np.intp), own["distance"].copy())
