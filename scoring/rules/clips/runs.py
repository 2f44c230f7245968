"""A clip's lesions as stretches of pixels, which are the same whether they came as boxes or as masks."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from scoring.rules.clips.rectangles import as_runs
from scoring.rules.clips.tracks import Tracks, precedence_of
from scoring.rules.frames import Size
from scoring.rules.regions import RunLengthLabels


@dataclass(frozen=True)
class Runs:
    """In ascending order. Positions are those of `RunLengthLabels`, with the video frames one below the other."""

    size: Size
    length: int
    starts: NDArray[np.int64]
    stops: NDArray[np.int64]
    lesion: NDArray[np.uint16]

    @classmethod
    def of(cls, tracks: Tracks) -> "Runs":
        """One for each row of each rectangle."""
        width, height = tracks.size
        own, starts, stops = as_runs(tracks.rectangles, tracks.video_frame.astype(np.intp) * height, width)
        order = (starts * (width + 1) + (stops - starts)).argsort(kind="stable")
        return cls(tracks.size, tracks.length, starts[order], stops[order], tracks.lesion[own[order]])

    def flattened(self) -> "Runs":
        """As few as can be, with no overlap. A pixel goes to the smallest lesion on it, as a point there does."""
        edges = np.unique(np.r_[self.starts, self.stops])
        number = np.zeros(len(edges), np.uint16)
        video_frame = self.starts // (self.size[1] * (self.size[0] + 1))
        precedence = precedence_of(video_frame, self.lesion, self.stops - self.starts)
        for place in np.unique(precedence)[::-1]:
            own = precedence == place
            begun, ended = (np.sort(at[own]).searchsorted(edges, "right") for at in (self.starts, self.stops))
            number[begun > ended] = self.lesion[own][begun[begun > ended] - 1]
        changes = np.flatnonzero(np.diff(number, prepend=0))
        edges, number = edges[changes], number[changes]
        marked = np.flatnonzero(number)
        return replace(self, starts=edges[marked], stops=edges[marked + 1], lesion=number[marked])

    def labels(self, video_frame: int) -> RunLengthLabels:
        """Of runs that are flattened."""
        width, height = self.size
        first, stop = (number * height * (width + 1) for number in (video_frame, video_frame + 1))
        own = slice(*self.starts.searchsorted([first, stop]))
        return RunLengthLabels(
            (height, width), self.starts[own] - first, self.stops[own] - first, self.lesion[own]
        )

    def tracks(self) -> Tracks:
        """With a rectangle for each run."""
        return Tracks.of_labels(self.size, self.length, ((at, self.labels(at)) for at in range(self.length)))
