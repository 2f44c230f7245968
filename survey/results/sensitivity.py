"""Sensitivity analyses: the primary analysis repeated with one choice changed at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from scoring.rules.calibration import DEVICES, HD, SD
from scoring.rules.clips.alarms import alarms_per_minute
from scoring.rules.counts import Counts, count
from scoring.rules.frames import FrameSet
from scoring.rules.metrics import ALARM_RATE, group_means, named, reader_metrics
from scoring.rules.outliers import find_outliers
from scoring.rules.tolerance import scale_error
from scoring.stats.intervals import Interval, Panel, group_intervals
from scoring.stats.verdict import DECIDING, Verdict, judge
from survey.results.analysis import Analysis
from survey.results.recounts import Recount, recount, recount_clips

PRIMARY = "Primary analysis"
SWEEP_STEPS, SWEEP_SHARE = 9, 0.04


@dataclass(frozen=True)
class SensitivityAnalysis:
    """The results under one choice.

    `groups` holds each group's readers; `intervals` and `verdicts` are for the reference group. A model that the
    choice does not apply to has no verdict.
    """

    name: str
    groups: dict[str, Panel]
    intervals: dict[str, Interval]
    verdicts: list[Verdict | None]


class SensitivityAnalyses:
    """Runs the sensitivity analyses of one primary analysis, which it leaves unchanged."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.facts = analysis, analysis.facts
        self.complete = analysis.complete
        self.metrics = ("sens", "spec", "acc", *[ALARM_RATE] * self.facts.study.has_clips)

    def _counts(self, tolerance: NDArray[np.float64] | float) -> Counts:
        facts = self.facts
        return count(facts.frame_set, facts.shown, facts.points, self.analysis.matches, tolerance)

    def _without_outliers(
        self, frames: FrameSet, counts: Counts, readers: NDArray[np.bool_]
    ) -> NDArray[np.bool_]:
        metrics, kept = reader_metrics(frames, counts), readers.copy()
        groups = [members & readers for members in self.analysis.all_groups.values()]
        kept[list(find_outliers(metrics, groups))] = False
        return kept

    def _included(self, frames: FrameSet, counts: Counts, readers: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Those of the readers that the study's own rule keeps."""
        return self._without_outliers(frames, counts, readers) if self.facts.removes_outliers else readers

    def _other_outlier_rule(self) -> SensitivityAnalysis:
        counts = self.analysis.counts
        if self.facts.removes_outliers:
            return self._analyse("Outliers kept", counts, self.complete)
        kept = self._without_outliers(self.facts.frame_set, counts, self.complete)
        return self._analyse("Outliers removed", counts, kept)

    def _analyse(
        self, name: str, counts: Counts, readers: NDArray[np.bool_] | None = None
    ) -> SensitivityAnalysis:
        """The results for these counts of the readers, with the primary truth and models."""
        models: list[Counts | None] = [one.counts for one in self.analysis.judged_models]
        return self._analyse_recount(Recount(name, self.facts.frame_set, counts, models), readers)

    def _analyse_recount(
        self, counted: Recount, readers: NDArray[np.bool_] | None = None
    ) -> SensitivityAnalysis:
        """Unless `readers` are given, any outliers are found anew."""
        analysis, frames, counts = self.analysis, counted.frames, counted.readers
        kept = self._included(frames, counts, self.complete) if readers is None else readers
        groups = {
            group: Panel(counts.tp[rows & kept], counts.fp[rows & kept])
            for group, rows in analysis.all_groups.items()
        }
        reference, margin = groups[analysis.reference_group], self.facts.study.margin
        verdicts = [
            judge(frames, reference, Panel(one.tp, one.fp), margin, DECIDING) if one else None
            for one in counted.models
        ]
        intervals = group_intervals(frames, reference, self.metrics)
        return SensitivityAnalysis(counted.name, groups, intervals, verdicts)

    def _own_tolerance(self) -> tuple[NDArray[np.float64], int]:
        """Each point's tolerance by its reader's own calibration, and the number of readers who have one.

        A reader without a run, or on a later device, keeps the device's tolerance.
        """
        facts, tolerance = self.facts, self.analysis.point_tolerance.copy()
        errors = {size: np.full(len(facts.readings), np.nan) for size in (SD, HD)}
        calibrated_on = np.full(len(facts.readings), -1)
        for row, run in facts.own_runs.items():
            calibrated_on[row] = DEVICES.index(run.device)
            for size in errors:
                errors[size][row] = fmean(aim.error for aim in run.hits(size))
        widths, width_of = np.unique([one.width for one in facts.frames], return_inverse=True)
        by_width = np.array([scale_error(errors, width) for width in widths.tolist()])
        reader, frame = facts.points.reader, facts.points.frame
        usable = facts.device[reader, frame] == calibrated_on[reader]
        tolerance[usable] = by_width[width_of[frame], reader][usable]
        return tolerance, int((self.complete & (calibrated_on >= 0)).sum())

    def choices(self) -> list[SensitivityAnalysis]:
        analysis = self.analysis
        no_phone = self.complete & ~(self.facts.device == DEVICES.index("phone")).any(1)
        no_phone = self._included(self.facts.frame_set, analysis.counts, no_phone)
        return [
            self._analyse(PRIMARY, analysis.counts, analysis.included),
            self._other_outlier_rule(),
            self._analyse("Phones left out", analysis.counts, no_phone),
            self._analyse("No tolerance", self._counts(0.0)),
            *self._with_own_tolerance(),
            *self._without_disturbed(),
            *map(self._analyse_recount, self.recounts),
        ]

    def _with_own_tolerance(self) -> Iterator[SensitivityAnalysis]:
        if self.facts.study.calibrates:
            own, calibrated = self._own_tolerance()
            yield self._analyse(f"Each reader's own tolerance ({calibrated} have one)", self._counts(own))

    def _without_disturbed(self) -> Iterator[SensitivityAnalysis]:
        """Without the readers who had a clip that played badly, and without only those clips."""
        analysis, frames, disturbed = self.analysis, self.facts.frame_set, self.facts.disturbed
        if not (own := disturbed[self.complete]).any():
            return
        kept = self._included(frames, analysis.counts, self.complete & ~disturbed.any(1))
        name = f"Readers with poor playback left out ({own.any(1).sum()} had some)"
        yield self._analyse(name, analysis.counts, kept)
        # Intervals and verdicts need every reader to have every clip.
        members = analysis.groups[analysis.reference_group]
        means = named(group_means(reader_metrics(frames, analysis.counts, ~disturbed)[members]))
        rates = alarms_per_minute(frames, analysis.counts.fp, ~disturbed)
        means[ALARM_RATE] = float(group_means(rates[members]))
        yield SensitivityAnalysis(
            f"Clips with poor playback left out ({own.sum()} of {own.size} shown)",
            analysis.panels,
            {metric: Interval(means[metric]) for metric in self.metrics},
            [None] * len(analysis.judged_models),
        )

    @cached_property
    def _recounted(self) -> tuple[list[Recount], dict[float, Recount]]:
        return recount_clips(self.analysis) if self.facts.study.has_clips else (recount(self.analysis), {})

    @property
    def recounts(self) -> list[Recount]:
        return self._recounted[0]

    @property
    def by_allowance(self) -> dict[float, Recount]:
        """Only clips have any."""
        return self._recounted[1]

    def allowance_sweep(self) -> dict[float, SensitivityAnalysis]:
        """One allowance for readers and models alike. The readers are those of the primary analysis."""
        return {
            at: self._analyse_recount(one, self.analysis.included) for at, one in self.by_allowance.items()
        }

    def sweep(self) -> dict[float, SensitivityAnalysis]:
        """One tolerance in pixels for all readers. The readers are those of the primary analysis."""
        step = max(
            1,
            round(SWEEP_SHARE * np.median([frame.width for frame in self.facts.frames]) / (SWEEP_STEPS - 1)),
        )
        levels = range(0, step * SWEEP_STEPS, step)
        return {
            level: self._analyse(f"{level} px", self._counts(level), self.analysis.included)
            for level in levels
        }
