"""A clip's lesions as the runs of one tall image, and putting changed rectangles back in order."""

from dataclasses import dataclass

import numpy as np

from scoring.rules.clips.rectangles import as_runs, of_rows, pixels
from scoring.rules.clips.tracks import Tracks
from scoring.rules.lesions import MIN_LESION_AREA
from scoring.rules.regions import Indices


@dataclass(frozen=True)
class Stacked:
    """Each lesion of each video frame lies below the last, after a blank row. Positions are a `RunLengthLabels`'.

    Runs that meet or overlap are one. `run_of` is, for each rectangle, the run that holds its top row.
    """

    tracks: Tracks
    starts: Indices
    stops: Indices
    run_of: Indices

    @classmethod
    def of(cls, tracks: Tracks) -> "Stacked":
        width, height = tracks.size
        owner, starts, stops = as_runs(tracks.rectangles, _picture(tracks) * (height + 1), width)
        top_rows = owner.searchsorted(np.arange(len(tracks.lesion)))
        order = starts.argsort(kind="stable")
        reach = np.maximum.accumulate(stops[order])
        opens = starts[order] > np.append(-1, reach)[:-1]
        merged = starts[order][opens]
        return cls(
            tracks, merged, reach[np.roll(opens, -1)], merged.searchsorted(starts[top_rows], "right") - 1
        )

    def as_tracks(self) -> Tracks:
        """With a rectangle for each run."""
        (width, height), length = self.tracks.size, self.tracks.length
        rows, left = np.divmod(self.starts, width + 1)
        picture, top = np.divmod(rows, height + 1)
        video_frame, lesion = np.divmod(picture, self.tracks.count + 1)
        rectangles = of_rows(top, left, left + self.stops - self.starts)
        return Tracks(
            (width, height), length, video_frame.astype(np.int32), lesion.astype(np.uint16), rectangles
        )


def _picture(tracks: Tracks) -> Indices:
    """For each rectangle, a number for its lesion in its video frame."""
    return tracks.video_frame.astype(np.intp) * (tracks.count + 1) + tracks.lesion


def tidied(*parts: Tracks) -> tuple[Tracks, list[int]]:
    """Rectangles that may break the rules of `Tracks`, made to keep them. Also each lesion's number in the parts."""
    given = _concatenated(*parts)
    runs = Stacked.of(given).as_tracks()
    pictures, of_given = np.unique(_picture(given), return_inverse=True)
    of_runs = pictures.searchsorted(_picture(runs))
    areas = np.bincount(of_runs, pixels(runs.rectangles))
    # Only rectangles that overlap become runs, so that boxes stay boxes.
    overlaps, is_visible = np.bincount(of_given, pixels(given.rectangles)) > areas, areas >= MIN_LESION_AREA
    kept = _concatenated(
        given.take((is_visible & ~overlaps)[of_given]), runs.take((is_visible & overlaps)[of_runs])
    )
    kept = kept.take(kept.video_frame.argsort(kind="stable"))
    numbers, lesion = np.unique(kept.lesion, return_inverse=True)
    tracks = Tracks(kept.size, kept.length, kept.video_frame, (lesion + 1).astype(np.uint16), kept.rectangles)
    return tracks, numbers.tolist()


def _concatenated(*parts: Tracks) -> Tracks:
    columns = zip(*((part.video_frame, part.lesion, part.rectangles) for part in parts), strict=True)
    return Tracks(parts[0].size, parts[0].length, *map(np.concatenate, columns))
