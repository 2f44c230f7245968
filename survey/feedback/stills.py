"""The video frames that show a reader's mistake in a clip."""

from collections import defaultdict
from typing import Any

import numpy as np

from scoring.rules.clips.borders import borders, svg_path
from survey.results.analysis import Analysis
from survey.results.clip_lesions import visible_spans
from survey.studies.clips import lesions_of

Data = dict[str, Any]

MOST_STILLS = 4


class Stills:
    """A still has its `video_frame`, the seconds `when` it is of, an `outline`, and `marks` as condition, x and y.

    The picture moves, so a mark is shown only on its own video frame.
    """

    def __init__(self, analyses: list[Analysis]) -> None:
        self.analyses, self.facts = analyses, analyses[0].facts
        self.alarms = list(map(_alarms, analyses))
        self._lesions: dict[int, list[Data]] = {}

    def of(self, kind: str, column: int, rows: dict[int, int]) -> list[Data]:
        """`rows` has the reader's row in each analysis that they finished."""
        timing, lesions = self.facts.frame_set.timings[column], self._of_lesions(column)
        if kind == "false":
            return [
                {"video_frame": at, "when": [float(timing.starts[at])], "marks": [[condition, x, y]]}
                for condition, row in rows.items()
                for at, x, y in sorted(self.alarms[condition][row, column])[: MOST_STILLS // len(rows)]
            ]
        if kind == "missed":
            own = self.facts.frame_set.frame_of_lesion == column
            found = np.all([self.analyses[at].counts.found[row, own] for at, row in rows.items()], 0)
            lesions = [lesion for lesion, is_found in zip(lesions, found, strict=True) if not is_found]
        middle = timing.length // 2
        return lesions[:MOST_STILLS] or [{"video_frame": middle, "when": [float(timing.starts[middle])]}]

    def _of_lesions(self, column: int) -> list[Data]:
        """Each lesion where it is largest, and when it is first and last visible."""
        if column not in self._lesions:
            clip, self._lesions[column] = self.facts.frames[column], []
            if clip.reference and clip.lesions:
                tracks = self.facts.tracks(column)
                for number, lesion in enumerate(lesions_of(clip), 1):
                    spans, rings = (
                        visible_spans(clip, lesion),
                        dict(borders(tracks, lesion.video_frame))[number],
                    )
                    still = {"video_frame": lesion.video_frame, "when": [spans[0][0], spans[-1][1]]}
                    self._lesions[column].append(still | {"outline": svg_path(rings)})
        return self._lesions[column]


def _alarms(analysis: Analysis) -> dict[tuple[int, int], list[list[int]]]:
    points, alarms = analysis.facts.points.take(analysis.counts.alarm), defaultdict(list)
    places = np.column_stack([points.video_frames, np.rint(points.xy)]).astype(int).tolist()
    for row, column, place in zip(points.reader.tolist(), points.frame.tolist(), places, strict=True):
        alarms[row, column].append(place)
    return alarms
