"""A study's analyses, lined up by person."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from survey.baselines.totals import MIN_PUBLIC_GROUP
from survey.readings.models import NO_GROUP, Participant
from survey.results.analysis import Analysis
from survey.results.facts import Facts

EVERYONE = ""


@dataclass(frozen=True)
class People:
    """`rows` has, by participant id, the row of their finished reading in each analysis, or None.

    `groups` has the (people, conditions) rows of each group that readers may be compared with.
    """

    analyses: list[Analysis]
    rows: dict[int, list[int | None]]
    groups: dict[str, NDArray[np.intp]]

    @classmethod
    def of(cls, analyses: list[Analysis]) -> "People":
        rows: dict[int, list[int | None]] = {}
        for at, analysis in enumerate(analyses):
            finished = analysis.facts.finished
            for row, reading in enumerate(analysis.facts.readings):
                own = rows.setdefault(reading.participant_id, [None] * len(analyses))
                own[at] = row if finished[row] else None
        simulated = _simulated(analyses[0].facts)
        included = [
            own
            for person, own in rows.items()
            if person not in simulated
            and all(row is not None and one.included[row] for one, row in zip(analyses, own, strict=True))
        ]
        return cls(
            analyses, rows, _groups(analyses[0], np.array(included, np.intp).reshape(-1, len(analyses)))
        )

    @property
    def compared(self) -> NDArray[np.intp]:
        """The rows of all in `groups`."""
        return np.concatenate([np.empty((0, len(self.analyses)), np.intp), *self.groups.values()])


def _simulated(facts: Facts) -> set[int]:
    """A reader would take them for colleagues, except in a demo, whose pages say what they are."""
    people = (reading.participant for reading in facts.readings if not facts.study.synthetic)
    return {person.id for person in people if person.source == Participant.Source.SIMULATED}


def _groups(first: Analysis, included: NDArray[np.intp]) -> dict[str, NDArray[np.intp]]:
    """Everyone together only if no group is large enough: beside those that are, it would give the others away."""
    named = {
        name: included[own[included[:, 0]]] for name, own in first.all_groups.items() if name != NO_GROUP
    }
    for groups in (named, {EVERYONE: included}):
        if large := {name: rows for name, rows in groups.items() if len(rows) >= MIN_PUBLIC_GROUP}:
            return large
    return {}
