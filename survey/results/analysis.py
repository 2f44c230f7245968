"""The scoring rules, applied to a study's facts."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from scoring.files.baseline import BASELINE_READERS
from scoring.rules.agreement import Agreement
from scoring.rules.calibration import DEVICES
from scoring.rules.clips.alarms import alarms_per_minute
from scoring.rules.clips.reactions import Reactions, restricted
from scoring.rules.counts import Counts, count
from scoring.rules.flags import flag_reading
from scoring.rules.matching import Matches
from scoring.rules.metrics import ALARM_RATE, METRICS, REACTION, group_means, reader_metrics
from scoring.rules.outliers import find_outliers
from scoring.rules.tolerance import Tolerances
from scoring.stats.intervals import Interval, Panel, group_intervals
from survey.ai.scores import ModelScores
from survey.readings.models import NO_GROUP, Participant
from survey.results.answer_metrics import answer_metrics
from survey.results.facts import Facts
from survey.results.group_comparisons import GroupComparison, Members, compare_factors
from survey.results.model_comparison import ModelComparison, ReferenceGroup
from survey.results.model_scores import model_curve, model_scores
from survey.results.models import Status
from survey.results.spots import FalseSpot, false_spots
from survey.studies.agreement import agreement_of
from survey.studies.models import Annotation, Design
from survey.studies.outlines import current_outlines


@dataclass(frozen=True)
class Analysis:
    """`metrics` is (readings, METRICS), undefined for a partial reading and in a task without points.

    `frame_tolerance` is (DEVICES, frames). `all_groups` and `all_devices` mark readings whatever their status;
    `groups` and `devices` mark the included. A group goes by its value, or by its entry in `group_names`.
    """

    facts: Facts
    tolerances: Tolerances
    frame_tolerance: NDArray[np.float64]
    matches: Matches
    point_tolerance: NDArray[np.float64]
    counts: Counts
    metrics: NDArray[np.float64]
    all_groups: Members
    status: NDArray[np.str_]
    reasons: list[str]
    group_names: Mapping[str, str] = field(default_factory=dict)

    def named(self, names: Mapping[str, str]) -> "Analysis":
        groups = {names.get(value, value): members for value, members in self.all_groups.items()}
        return replace(self, all_groups=groups, group_names=names)

    def group_of(self, person: Participant) -> str:
        value = person.group(self.facts.study)
        return self.group_names.get(value, value)

    @cached_property
    def included(self) -> NDArray[np.bool_]:
        return self.status == Status.INCLUDED

    @cached_property
    def complete(self) -> NDArray[np.bool_]:
        """Those that saw every frame and are not excluded: the included readings and the outliers."""
        return np.isin(self.status, [Status.INCLUDED, Status.OUTLIER])

    @cached_property
    def all_devices(self) -> Members:
        return {name: np.array([r.device == name for r in self.facts.readings], bool) for name in DEVICES}

    @cached_property
    def groups(self) -> Members:
        return {name: members & self.included for name, members in self.all_groups.items()}

    @cached_property
    def devices(self) -> Members:
        return {name: members & self.included for name, members in self.all_devices.items()}

    @property
    def factor(self) -> str:
        """The short name of the question that defines the groups, such as "Experience"."""
        return self.facts.grouping.name

    @property
    def reference_group(self) -> str:
        """The name of the group that models are compared with."""
        value = self.facts.study.reference_group
        return self.group_names.get(value, value)

    @property
    def is_second_look(self) -> bool:
        return self.facts.study.design == Design.SECOND_LOOK and bool(self.facts.condition.prompts)

    def means(self, members: NDArray[np.bool_]) -> NDArray[np.float64]:
        return group_means(self.metrics[members])

    @cached_property
    def metrics_by_name(self) -> dict[str, NDArray[np.float64]]:
        """Every metric that the task has, with a value for each reading."""
        of_points = dict(zip(METRICS, self.metrics.T, strict=True))
        if self.facts.study.has_clips and self.facts.condition.takes_points:
            rate = alarms_per_minute(self.facts.frame_set, self.counts.fp)
            times = group_means(restricted(self.reactions.seconds).T)
            for name, values in ((ALARM_RATE, rate), (REACTION, times)):
                of_points[name] = np.where(self.facts.finished, values, np.nan)
        return (of_points if self.facts.condition.takes_points else {}) | answer_metrics(self)

    @cached_property
    def all_metrics(self) -> NDArray[np.float64]:
        """The same as (readings, metrics)."""
        return np.column_stack(list(self.metrics_by_name.values()))

    @cached_property
    def reactions(self) -> Reactions:
        """Of a study of clips."""
        return self.facts.reactions(self.facts.points, self.matches, self.counts)

    @cached_property
    def models(self) -> list[ModelScores]:
        facts = self.facts
        runs = facts.study.model_runs.all() if facts.condition.needs_masks else []
        return [model_scores(facts, run) for run in runs]

    @cached_property
    def model_reactions(self) -> list[Reactions]:
        """Of a study of clips, for each of `models`."""
        return [self.facts.reactions(one.points, one.matches, one.counts) for one in self.models]

    @cached_property
    def _outlines_by_id(self) -> dict[int, list[Annotation]]:
        return current_outlines(self.facts.study) if self.facts.condition.needs_masks else {}

    @cached_property
    def outlines(self) -> list[list[Annotation]]:
        """For each frame, the experts' outlines that count."""
        return [self._outlines_by_id.get(frame.id, []) for frame in self.facts.frames]

    @cached_property
    def agreement(self) -> dict[int, Agreement]:
        """By the id of each frame that has outlines, whether or not it is in the study."""
        ids = {frame: [outline.id for outline in own] for frame, own in self._outlines_by_id.items()}
        return agreement_of(self.facts.study, ids)

    @cached_property
    def panels(self) -> dict[str, Panel]:
        return {name: Panel(self.counts.tp[rows], self.counts.fp[rows]) for name, rows in self.groups.items()}

    @cached_property
    def intervals(self) -> dict[str, dict[str, Interval]]:
        """By each group that has readers, and then by metric of points."""
        frames = self.facts.frame_set
        return {name: group_intervals(frames, panel) for name, panel in self.panels.items() if len(panel.tp)}

    @property
    def judged_models(self) -> list[ModelScores]:
        """The models that are held to these readers: none, if the readers had prompts or teaching."""
        condition = self.facts.condition
        return self.models if condition.takes_points and condition.name in BASELINE_READERS else []

    @cached_property
    def model_comparisons(self) -> list[ModelComparison]:
        facts = self.facts
        group = ReferenceGroup(
            facts.frame_set,
            self.reference_group,
            self.panels[self.reference_group],
            facts.study.margin,
            facts.condition.name,
        )
        return [
            group.compare(one.model.name, one.counts, model_curve(facts, one)) for one in self.judged_models
        ]

    @cached_property
    def pairs(self) -> list[GroupComparison]:
        return compare_factors({"experience": self.groups, "device": self.devices}, self.all_metrics)

    @cached_property
    def spots(self) -> list[FalseSpot]:
        false = ~self.counts.hit & self.included[self.facts.points.reader]
        return false_spots(self.facts, false, int(self.included.sum()), self.models)

    @cached_property
    def flags(self) -> list[str]:
        facts, flags = self.facts, []
        rates = np.zeros(len(facts.readings))
        if facts.study.has_clips:
            rates = alarms_per_minute(facts.frame_set, self.counts.fp, facts.shown)
        for row, (reading, seen) in enumerate(zip(facts.readings, facts.shown, strict=True)):
            # A second look that only confirms the first is rightly quick, and a clip takes as long as it lasts.
            is_paced = reading.round.interleaved or facts.study.has_clips
            seconds = facts.seconds[row, seen] * (np.nan if is_paced else 1)
            points = int(self.point_counts[row].sum()) if facts.condition.takes_points else None
            interrupted, disturbed = int(facts.interrupted[row]), int(facts.disturbed[row].sum())
            flags.append(
                ", ".join(flag_reading(seconds, points, interrupted, len(seen), disturbed, rates[row]))
            )
        return flags

    @cached_property
    def point_counts(self) -> NDArray[np.int32]:
        """The points left, as (readings, frames)."""
        cells = np.zeros(self.facts.position.shape, np.int32)
        np.add.at(cells, (self.facts.points.reader, self.facts.points.frame), 1)
        return cells


def analyse(facts: Facts) -> Analysis:
    points, shown = facts.points, facts.shown
    tolerances = Tolerances(facts.runs)
    allowed = np.array([[tolerances.for_frame(device, f.width) for f in facts.frames] for device in DEVICES])
    tolerance = allowed[facts.device[points.reader, points.frame], points.frame]
    matches = facts.match(points)
    counts = count(facts.frame_set, shown, points, matches, tolerance)
    metrics = reader_metrics(facts.frame_set, counts)

    seen, finished = facts.seen, facts.finished
    metrics[~(finished & facts.condition.takes_points)] = np.nan
    status = np.where(finished, Status.INCLUDED.value, Status.PARTIAL.value)
    reasons = ["" if n == shown.shape[1] else f"{n} of {shown.shape[1]} {facts.noun}s" for n in seen.tolist()]
    for row, reading in enumerate(facts.readings):
        if reading.reason:
            status[row], reasons[row] = Status.EXCLUDED.value, reading.reason
    own = np.array([reading.participant.group(facts.study) for reading in facts.readings], str)
    groups = {
        name: own == name for name in [*facts.grouping.values, *([NO_GROUP] * (NO_GROUP in own.tolist()))]
    }
    eligible = [members & (status == Status.INCLUDED) for members in groups.values()]
    if facts.removes_outliers:
        for row, reason in find_outliers(metrics, eligible).items():
            status[row], reasons[row] = Status.OUTLIER.value, reason
    return Analysis(facts, tolerances, allowed, matches, tolerance, counts, metrics, groups, status, reasons)
