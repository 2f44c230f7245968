"""The frames that a reader got wrong, with what they did on each."""

from collections import defaultdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scoring.rules.contours import lesion_contours, simplified
from survey.feedback.people import People
from survey.feedback.stills import Stills
from survey.results.analysis import Analysis
from survey.results.answer_metrics import diagnoses_of

Data = dict[str, Any]

# Of each kind. A page with more would not load on a phone, and nobody would look at them all.
MOST_FRAMES = 100


def _errors(analysis: Analysis) -> dict[str, NDArray[np.bool_]]:
    """By kind, (readings, frames). Without points, a rating on the wrong half of the scale is the error."""
    facts, found = analysis.facts, {}
    task, has_lesion = facts.condition, facts.frame_set.lesions > 0
    if task.takes_points:
        found["missed"] = analysis.counts.fn > 0
        found["false"] = analysis.counts.fp > 0
    elif task.rating:
        middle = (task.rating_levels + 1) / 2
        found["doubted"] = has_lesion & (facts.frame_rating < middle)
        found["suspected"] = ~has_lesion & (facts.frame_rating > middle)
    if task.diagnoses:
        found["misdiagnosed"] = facts.diagnosis != diagnoses_of(facts).truth
    return found


class Mistakes:
    def __init__(self, people: People) -> None:
        self.people, self.errors = people, list(map(_errors, people.analyses))
        self.facts = people.analyses[0].facts
        # By condition and kind, the percentage of the compared readers who made no such error on each frame.
        self.right = [
            {
                kind: np.rint(100 * (~wrong[rows]).mean(0)).astype(int)
                for kind, wrong in own.items()
                if len(rows)
            }
            for own, rows in zip(self.errors, people.compared.T, strict=True)
        ]
        self.stills = Stills(people.analyses) if self.facts.study.has_clips else None
        self.marks = [{} if self.stills else _marks(one) for one in people.analyses]
        self._outlines: dict[int, str] = {}

    def of(self, participant: int) -> dict[str, Data]:
        """By kind, the `count` of frames and the first `frames`, those that most others got right leading.

        A frame has a `look` for each condition that the reader finished. A clip's outlines and marks are in `stills`.
        """
        rows = {at: row for at, row in enumerate(self.people.rows[participant]) if row is not None}
        if not rows:
            return {}
        wrong = {
            kind: np.any([self.errors[at][kind][row] for at, row in rows.items()], 0)
            for kind in self.errors[0]
        }
        if "false" in wrong:
            wrong["false"] &= ~wrong["missed"]
        found = {}
        for kind, cells in wrong.items():
            columns = np.flatnonzero(cells)
            if self.right[0]:
                columns = columns[np.argsort(-self.right[0][kind][columns], kind="stable")]
            frames = [self._frame(kind, column, rows) for column in columns[:MOST_FRAMES].tolist()]
            found[kind] = {"count": len(columns), "frames": frames}
        return found

    def _frame(self, kind: str, column: int, rows: dict[int, int]) -> Data:
        frame = self.facts.frames[column]
        return {
            "id": frame.id,
            "size": [frame.width, frame.height],
            "lesions": int(self.facts.frame_set.lesions[column]),
            **(
                {"stills": self.stills.of(kind, column, rows)}
                if self.stills
                else {"outline": self._outline(column)}
            ),
            "diagnosis": frame.metadata.get(self.facts.condition.diagnosis_column),
            "looks": [self._look(kind, at, row, column) for at, row in rows.items()],
        }

    def _look(self, kind: str, at: int, row: int, column: int) -> Data:
        analysis = self.people.analyses[at]
        facts, counts = analysis.facts, analysis.counts
        rating, diagnosis = float(facts.frame_rating[row, column]), facts.diagnosis[row, column]
        return {
            "condition": at,
            "wrong": bool(self.errors[at][kind][row, column]),
            "others": int(self.right[at][kind][column]) if self.right[at] else None,
            "marks": self.marks[at].get((row, column), []),
            "found": int(counts.tp[row, column]),
            "false": int(counts.fp[row, column]),
            "rating": None if np.isnan(rating) else rating,
            "diagnosis": facts.condition.diagnosis_values[diagnosis] if diagnosis >= 0 else None,
        }

    def _outline(self, column: int) -> str:
        """As an SVG path."""
        if column not in self._outlines:
            frame = self.facts.frames[column]
            lesions = lesion_contours(self.facts.labels(column)) if frame.reference and frame.lesions else []
            rings = (simplified(ring).tolist() for own in lesions for ring in own)
            self._outlines[column] = "".join(
                "M" + " ".join(f"{x:.0f},{y:.0f}" for x, y in ring) + "Z" for ring in rings
            )
        return self._outlines[column]


def _marks(analysis: Analysis) -> dict[tuple[int, int], list[list[int]]]:
    points, marks = analysis.facts.points, defaultdict(list)
    places = np.rint(points.xy).astype(int).tolist()
    for row, column, xy in zip(points.reader.tolist(), points.frame.tolist(), places, strict=True):
        marks[row, column].append(xy)
    return marks
